package dev.eddy.memory.vector;

/// One thread's few small heap arrays, which a hot loop copies values into a block at a time.
///
/// C2 vectorises a loop that stores to an array, but not one that stores to a span, since spans may
/// overlap. Nor does it run out of inlining budget over arrays. The content lasts only until the
/// loop calls other code.
public final class Blocks {
  public static final int LENGTH = 512;

  public final long[] longs = new long[LENGTH];
  public final long[] moreLongs = new long[LENGTH];
  public final int[] ints = new int[LENGTH];
  public final int[] moreInts = new int[LENGTH];

  Blocks() {}
}
