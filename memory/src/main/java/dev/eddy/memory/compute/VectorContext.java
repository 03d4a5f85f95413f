package dev.eddy.memory.compute;

import dev.eddy.memory.Prefetcher;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.vector.Scratch;

/// What an operation on vectors needs besides its inputs: scratch memory for its results, and the
/// kernels. Each worker has one, and one thread uses it at a time.
public class VectorContext {
  private final Scratch scratch;
  private final Kernels kernels;
  private final Prefetcher prefetcher = new Prefetcher();

  public VectorContext(Scratch scratch, Kernels kernels) {
    this.scratch = scratch;
    this.kernels = kernels;
  }

  public final Scratch scratch() {
    return scratch;
  }

  public final Kernels kernels() {
    return kernels;
  }

  public final Prefetcher prefetcher() {
    return prefetcher;
  }
}
