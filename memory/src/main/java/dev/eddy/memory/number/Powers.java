package dev.eddy.memory.number;

/// Powers of ten.
public final class Powers {
  /// The greatest exponent whose power a double holds exactly.
  public static final int EXACT_IN_DOUBLE = 22;

  /// The greatest exponent whose power a long holds.
  static final int IN_LONG = 18;

  private static final double[] DOUBLES = new double[1 - Byte.MIN_VALUE];

  static {
    for (int exponent = 0; exponent < DOUBLES.length; exponent++) {
      DOUBLES[exponent] = Double.parseDouble("1e" + exponent);
    }
  }

  private Powers() {}

  /// For the size of any decimal's scale.
  public static double asDouble(int exponent) {
    return DOUBLES[exponent];
  }

  /// The power, or 0 if no long holds it.
  public static long asLong(int exponent) {
    return exponent >= 0 && exponent <= IN_LONG ? (long) DOUBLES[exponent] : 0;
  }
}
