package dev.eddy.memory.kernel;

/// The kernels of [Lanes], each with the narrowest and widest lane that has a SIMD twin.
enum KernelKind {
  UNPACK(1, 8),
  UNPACK_MATCH(1, 8),
  UNPACK_STRETCHES(2, 8),
  MATCH(1, 8),
  MATCH_SET(1, 1),
  ADD(1, 8),
  WIDEN(4, 8),
  NARROW(2, 8),
  ALP(4, 8),
  HIGH_PARTS(2, 2),
  JOIN_PARTS(4, 8),
  LOOKUP(4, 8),
  LOOKUP_PAIRS(8, 8),
  COMPACT(1, 8),
  BLEND(4, 8),
  EXPAND_RUNS(1, 8),
  COMBINE(4, 8),
  COMBINE_CONSTANT(4, 8),
  COMPARE(4, 8),
  SUM_BY_GROUP(8, 8),
  COUNT_BY_GROUP(4, 4),
  SUM_PRODUCTS(4, 8);

  /// One slot for each family and width.
  static final int SLOTS = 4 * values().length;

  private final int narrowest;
  private final int widest;

  KernelKind(int narrowest, int widest) {
    this.narrowest = narrowest;
    this.widest = widest;
  }

  boolean hasSimd(int width) {
    return width >= narrowest && width <= widest;
  }

  int slot(int width) {
    return 4 * ordinal() + Integer.numberOfTrailingZeros(width);
  }
}
