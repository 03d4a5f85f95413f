package dev.eddy.bench.data;

/// SplitMix64. Unlike the JDK's generators, it can be given a new seed without allocating.
public final class Dice {
  private long state;

  public Dice(long seed) {
    state = mix(seed);
  }

  /// Scrambles a number. No two give the same result.
  public static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  public void seed(long seed) {
    state = mix(seed);
  }

  public long below(long bound) {
    state += 0x9E3779B97F4A7C15L;
    return Math.unsignedMultiplyHigh(mix(state), bound);
  }

  public int below(int bound) {
    return (int) below((long) bound);
  }

  /// From 0 up to 1.
  float fraction() {
    return below(1 << 24) * 0x1p-24f;
  }
}
