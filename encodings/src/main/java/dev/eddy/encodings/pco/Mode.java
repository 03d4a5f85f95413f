package dev.eddy.encodings.pco;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;

/// How a chunk makes each number from one or two latent streams.
///
/// Every mode arrives at a number's *rank*: the unsigned integer of the same width that sorts as
/// the number does.
final class Mode {
  private static final int CLASSIC = 0;
  private static final int INT_MULTIPLE = 1;
  private static final int FLOAT_MULTIPLE = 2;
  private static final int FLOAT_QUANTIZED = 3;
  private static final int DICTIONARY = 4;

  private Type type = Type.NULL;
  private int bits;
  private long top;
  private int kind;

  /// The multiplier's rank, the number of quantized bits, or the size of the dictionary.
  private long parameter;

  private Span dictionary = new Span();

  void read(Bits in, Type type, Scratch scratch) {
    this.type = type;
    bits = 8 * type.width();
    top = 1L << (bits - 1);
    kind = in.readInt(4);
    switch (kind) {
      case CLASSIC -> {}
      case INT_MULTIPLE -> {
        parameter = in.read(bits);
        Corrupt.unless(type.isInteger() && parameter != 0, "a pco multiplier is unsuitable");
      }
      case FLOAT_MULTIPLE -> {
        parameter = in.read(bits);
        Corrupt.unless(type.isFloat(), "a pco multiplier is unsuitable");
      }
      case FLOAT_QUANTIZED -> {
        parameter = in.read(8);
        Corrupt.unless(
            type.isFloat() && parameter > 0 && parameter <= fractionBits(),
            "a pco quantization is unsuitable");
      }
      case DICTIONARY -> {
        parameter = in.read(25);
        in.align();
        long start = in.position();
        in.moveTo(start + parameter * bits);
        dictionary = scratch.slice(in.bytes(), start / 8, parameter * type.width());
      }
      default ->
          throw new UnsupportedException(
              "this release of Eddy cannot read pco's mode number " + kind);
    }
  }

  private int fractionBits() {
    return bits == 64 ? 52 : bits == 32 ? 23 : 10;
  }

  int primaryBits() {
    return kind == DICTIONARY ? 32 : bits;
  }

  boolean hasSecondary() {
    return kind != CLASSIC && kind != DICTIONARY;
  }

  /// Writes `count` numbers to `out`. Overwrites `primary` with their ranks on the way.
  void join(Span primary, Span secondary, int count, Span out) {
    switch (kind) {
      case INT_MULTIPLE -> multiplyIntegers(primary, secondary, count);
      case FLOAT_MULTIPLE -> multiplyFloats(primary, secondary, count);
      case FLOAT_QUANTIZED -> appendLowBits(primary, secondary, count);
      case DICTIONARY -> lookUp(primary, count);
      default -> {}
    }
    int width = type.width();
    if (type.isFloat()) {
      for (int i = 0; i < count; i++) {
        out.setAt(width, i, floatOfRank(primary.getLong(8L * i)));
      }
    } else {
      long flip = type.isUnsigned() ? 0 : top;
      for (int i = 0; i < count; i++) {
        out.setAt(width, i, primary.getLong(8L * i) ^ flip);
      }
    }
  }

  /// All ones if the type's top bit is set in `value`, and otherwise zero.
  private long spreadTop(long value) {
    return value << (64 - bits) >> 63;
  }

  private long floatOfRank(long rank) {
    return rank ^ (~spreadTop(rank) | top);
  }

  private long rankOfFloat(long floatBits) {
    return floatBits ^ (spreadTop(floatBits) | top);
  }

  private void multiplyIntegers(Span multiples, Span remainders, int count) {
    for (int i = 0; i < count; i++) {
      multiples.setLong(8L * i, multiples.getLong(8L * i) * parameter + remainders.getLong(8L * i));
    }
  }

  /// The second stream corrects each product, in units of its last place.
  private void multiplyFloats(Span multiples, Span corrections, int count) {
    long base = floatOfRank(parameter);
    for (int i = 0; i < count; i++) {
      long product = multiply(wholeFloat(multiples.getLong(8L * i)), base);
      multiples.setLong(8L * i, rankOfFloat(product) + (corrections.getLong(8L * i) ^ top));
    }
  }

  /// The bits of the whole-numbered float that a latent stands for. Latents count outwards from the
  /// two zeros.
  private long wholeFloat(long latent) {
    long negative = ~spreadTop(latent);
    long magnitude = (latent ^ negative) & (top - 1);
    // Beyond this every float is whole, and the latent counts floats rather than integers.
    long exact = Math.min(magnitude, 2L << fractionBits());
    long exactBits =
        bits == 64
            ? Double.doubleToRawLongBits((double) exact)
            : bits == 32
                ? Float.floatToRawIntBits((float) exact)
                : Float.floatToFloat16((float) exact);
    return (exactBits + magnitude - exact) ^ (negative & top);
  }

  /// Multiplies two floats, given as bits, rounding to their own width.
  private long multiply(long a, long b) {
    if (bits == 64) {
      return Double.doubleToRawLongBits(Double.longBitsToDouble(a) * Double.longBitsToDouble(b));
    }
    if (bits == 32) {
      return Float.floatToRawIntBits(Float.intBitsToFloat((int) a) * Float.intBitsToFloat((int) b));
    }
    return Float.floatToFloat16(Float.float16ToFloat((short) a) * Float.float16ToFloat((short) b));
  }

  /// The low bits are those of the float itself, which a negative one's rank has inverted.
  private void appendLowBits(Span highs, Span lows, int count) {
    long lowMask = (1L << parameter) - 1;
    for (int i = 0; i < count; i++) {
      long high = highs.getLong(8L * i) << parameter;
      highs.setLong(8L * i, high + (lows.getLong(8L * i) ^ (~spreadTop(high) & lowMask)));
    }
  }

  private void lookUp(Span codes, int count) {
    for (int i = 0; i < count; i++) {
      long code = codes.getLong(8L * i) & 0xFFFFFFFFL;
      Corrupt.unless(code < parameter, "a pco code lies outside its dictionary");
      codes.setLong(8L * i, dictionary.signedAt(type.width(), code));
    }
  }
}
