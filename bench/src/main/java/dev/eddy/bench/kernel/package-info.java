/// JMH benchmarks of kernels, getters and expressions.
package dev.eddy.bench.kernel;
