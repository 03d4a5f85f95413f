package dev.eddy.exec.sort;

import static dev.eddy.memory.vector.Views.INLINE_BYTES;

import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;

/// One sort key as it lies in blocks, and its normalised form: a sequence of *words*, signed longs
/// that compare as the values should. Immutable.
///
/// A number has a word for each plane. A string has one for each [#STRING_BYTES] bytes.
final class KeyColumn {
  /// The last byte of a string's word says how many bytes were left, up to one more than these. A
  /// string then comes before one that only adds zero bytes to it.
  static final int STRING_BYTES = 7;

  /// For each such count, the bits of the string's own bytes, and the count as the last byte.
  private static final long[] STRING_MASKS = new long[16];

  static {
    for (int left = 0; left <= STRING_BYTES + 1; left++) {
      STRING_MASKS[left] = ~(-1L >>> (8 * Math.min(left, STRING_BYTES))) | left;
    }
  }

  final int firstPlane;
  final int nullPlane;
  final boolean isString;

  /// The bits of infinity at the top of a long; 0 unless this is a float.
  final long infinity;

  private final boolean unsigned;
  private final long direction;

  KeyColumn(RowLayout layout, int column, boolean descending) {
    Type type = layout.type(column);
    firstPlane = layout.firstPlane(column);
    nullPlane = layout.nullPlane(column);
    isString = type.shape() == Shape.VIEWS;
    unsigned = isString || type.isUnsigned();
    direction = descending ? -1 : 0;
    infinity = type.isFloat() ? infinity(type.width()) : 0;
  }

  private static long infinity(int width) {
    return switch (width) {
      case 8 -> Double.doubleToLongBits(Double.POSITIVE_INFINITY);
      case 4 -> (long) Float.floatToIntBits(Float.POSITIVE_INFINITY) << 32;
      default -> (long) Float.floatToFloat16(Float.POSITIVE_INFINITY) << 48;
    };
  }

  /// The words of a number.
  int wordCount() {
    return nullPlane - firstPlane;
  }

  /// The plane of a number's word. The most significant comes first.
  int planeOf(int word) {
    return nullPlane - 1 - word;
  }

  /// The bits to invert in a word, for its sign and the direction.
  long flip(int word) {
    return direction ^ (unsigned || word > 0 ? Long.MIN_VALUE : 0);
  }

  /// The word of a float whose bits are at the top of a long. Both zeros have the same, as do all
  /// NaNs.
  static long floatWord(long bits, long infinity) {
    long magnitude = bits & Long.MAX_VALUE;
    long sign = bits >> 63;
    return magnitude > infinity
        ? infinity + Long.lowestOneBit(infinity) / 2
        : (magnitude ^ sign) - sign;
  }

  /// The eight bytes of a string from `at`. Those past its end are arbitrary.
  static long bytesAt(long head, long tail, int at, Span[] pages) {
    int length = (int) head;
    if (length > INLINE_BYTES) {
      return pages[(int) tail].getLong((tail >>> 32) + Math.min(at, length));
    }
    return inlineBytesAt(head, tail, at);
  }

  static long inlineBytesAt(long head, long tail, int at) {
    return at < 4 ? head >>> (32 + 8 * at) | tail << (32 - 8 * at) : tail >>> (8 * at - 32);
  }

  /// The word of a string, before its [#flip], given its next bytes and how many it has left.
  static long stringWord(long bytes, int left) {
    int kept = Math.min(Math.max(left, 0), STRING_BYTES + 1);
    return (Long.reverseBytes(bytes) | 0xFF) & STRING_MASKS[kept & (STRING_MASKS.length - 1)];
  }

  boolean isNull(Block block, int row) {
    return block.uses(nullPlane) && block.plane(nullPlane).getByte(row) != 0;
  }

  int compare(Block a, int aRow, Block b, int bRow, StringPages strings) {
    boolean aNull = isNull(a, aRow);
    boolean bNull = isNull(b, bRow);
    if (aNull || bNull) {
      return Boolean.compare(aNull, bNull);
    }
    if (isString) {
      int sign = compareStrings(a, aRow, b, bRow, strings.spans());
      return direction == 0 ? sign : -sign;
    }
    int sign = 0;
    for (int word = 0; sign == 0 && word < wordCount(); word++) {
      sign = Long.compare(numberWord(a, aRow, word), numberWord(b, bRow, word));
    }
    return sign;
  }

  private long numberWord(Block block, long row, int word) {
    int width = block.width(firstPlane);
    long bits = block.plane(planeOf(word)).getLong(row * width) << (64 - 8 * width);
    return (infinity == 0 ? bits : floatWord(bits, infinity)) ^ flip(word);
  }

  private int compareStrings(Block a, int aRow, Block b, int bRow, Span[] pages) {
    long aHead = a.plane(firstPlane).getLong(8L * aRow);
    long bHead = b.plane(firstPlane).getLong(8L * bRow);
    long aTail = a.plane(firstPlane + 1).getLong(8L * aRow);
    long bTail = b.plane(firstPlane + 1).getLong(8L * bRow);
    if (aHead == bHead && aTail == bTail) {
      return 0;
    }
    if ((int) aHead > INLINE_BYTES && (int) bHead > INLINE_BYTES) {
      return Span.compare(
          pages[(int) aTail],
          aTail >>> 32,
          (int) aHead,
          pages[(int) bTail],
          bTail >>> 32,
          (int) bHead);
    }
    int sign = 0;
    for (int at = 0; sign == 0 && at < INLINE_BYTES; at += STRING_BYTES) {
      sign =
          Long.compareUnsigned(
              stringWord(bytesAt(aHead, aTail, at, pages), (int) aHead - at),
              stringWord(bytesAt(bHead, bTail, at, pages), (int) bHead - at));
    }
    return sign;
  }
}
