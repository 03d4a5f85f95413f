/// The tight loops over values of one width, each with a scalar and a SIMD version. The SIMD
/// version is used only once the JIT has compiled it, since until then it allocates.
package dev.eddy.memory.kernel;
