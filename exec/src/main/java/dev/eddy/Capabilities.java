package dev.eddy;

/// Which optional speed-ups an engine has, at the time of asking. `toString` also says why not.
/// Immutable.
public final class Capabilities {
  private final boolean simd;
  private final boolean ioUring;
  private final String description;

  Capabilities(boolean simd, String kernels, boolean ioUring, String reads) {
    this.simd = simd;
    this.ioUring = ioUring;
    description = "SIMD: " + kernels + "\nReads: " + reads;
  }

  /// Whether kernels switch to SIMD once warm. It needs `--add-modules jdk.incubator.vector`.
  public boolean simd() {
    return simd;
  }

  /// Whether files are read through io_uring. It needs Linux and `--enable-native-access`.
  public boolean ioUring() {
    return ioUring;
  }

  @Override
  public String toString() {
    return description;
  }
}
