package dev.eddy.memory.kernel;

/// What [Kernels#combine] does with two integers. Each wraps on overflow.
public enum Operation {
  ADD,
  SUBTRACT,
  MULTIPLY
}
