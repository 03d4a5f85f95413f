package dev.eddy.exec.sort;

import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.SpanOrder;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// SQL's order of the values of one type that is not nested. Nulls are the caller's concern.
///
/// Each value has a *key*, a signed long that never contradicts the order. Where keys are *whole*,
/// they are equal only for equal values. Immutable.
public final class Order {
  private static final long INFINITY_BITS = Double.doubleToLongBits(Double.POSITIVE_INFINITY);

  private final Type type;
  private final boolean whole;
  private final SpanOrder spanOrder;

  /// Moves the upper half of u64 above the lower.
  private final long bias;

  private Order(Type type) {
    this.type = type;
    whole = type.width() <= 8;
    spanOrder = type.shape() == Shape.VIEWS ? SpanOrder.BYTES : SpanOrder.WIDE;
    bias = type.isUnsigned() && type.width() == 8 ? Long.MIN_VALUE : 0;
  }

  public static Order of(Type type) {
    return new Order(type);
  }

  public boolean hasWholeKeys() {
    return whole;
  }

  /// Where the bytes of values lie, if their keys are not whole.
  public SpanOrder spanOrder() {
    return spanOrder;
  }

  public long key(Vector values, int row) {
    if (whole) {
      return type.shape() == Shape.NULLS ? 0 : Keys.canonical(type, Keys.at(values, row)) ^ bias;
    }
    if (type.shape() == Shape.VIEWS) {
      int length = Math.min(values.byteLength(row), 8);
      long head =
          length == 0
              ? 0
              : values.byteSpan(row).getLongPadded(values.byteOffset(row))
                  & Mask.lowBits(8 * length);
      return Long.reverseBytes(head) ^ Long.MIN_VALUE;
    }
    long at = (long) row * type.width();
    long low = values.data().getLong(at);
    for (int word = 8; word < type.width(); word += 8) {
      if (values.data().getLong(at + word) != low >> 63) {
        return values.data().getLong(at + type.width() - 8) < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
      }
    }
    return low;
  }

  /// The key of each row, in scratch or borrowed.
  public Span keys(Vector values, Workspace w) {
    if (type.isIntegerBacked() && bias == 0) {
      return Integers.toLongs(values, w);
    }
    if (type.isFloat() && type.width() == 8) {
      return areOwnKeys(values.data(), values.length())
          ? values.data()
          : keysOfDoubles(values.data(), values.length(), w.scratch());
    }
    Span keys = w.scratch().allocate(8L * values.length());
    for (int row = 0, count = values.length(); row < count; row++) {
      keys.setLong(8L * row, key(values, row));
    }
    return keys;
  }

  /// Whether no double has a sign, or is a NaN.
  private static boolean areOwnKeys(Span doubles, int count) {
    long signs = 0;
    for (int row = 0; row < count; row++) {
      long bits = doubles.getLong(8L * row);
      signs |= bits | (INFINITY_BITS - bits);
    }
    return signs >= 0;
  }

  private static Span keysOfDoubles(Span doubles, int count, Scratch scratch) {
    Span keys = scratch.allocate(8L * count);
    long[] block = scratch.heapBlocks().longs;
    for (int from = 0; from < count; from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, count - from);
      doubles.copyTo(8L * from, block, size);
      toKeys(block, size);
      keys.copyFrom(8L * from, block, size);
    }
    return keys;
  }

  /// As [Keys#canonical] of [Keys#ofFloatBits], with no branch, so that C2 vectorises it.
  private static void toKeys(long[] doubles, int count) {
    for (int i = 0; i < count; i++) {
      long magnitude = doubles[i] & Long.MAX_VALUE;
      long negative = -((doubles[i] & -magnitude) >>> 63);
      long nan = -((INFINITY_BITS - magnitude) >>> 63);
      doubles[i] = ((magnitude ^ negative) & ~nan) | ((INFINITY_BITS + 1) & nan);
    }
  }

  /// The values that whole keys stand for, as a vector of `as`.
  public Vector values(Type as, Span keys, int count, Scratch scratch) {
    if (type.shape() == Shape.BITS) {
      Mask bits = scratch.mask(count);
      for (int row = 0; row < count; row++) {
        bits.put(row, keys.getLong(8L * row) == 1);
      }
      return scratch.vector(as, count).setBits(bits);
    }
    Vector values = scratch.fixed(as, count);
    int width = type.width();
    long nanKey = type.isFloat() ? Keys.ofFloat(width, Double.POSITIVE_INFINITY) + 1 : 0;
    for (int row = 0; row < count; row++) {
      long key = keys.getLong(8L * row) ^ bias;
      if (type.isFloat()) {
        key = Keys.ofFloatBits(width, key == nanKey ? Keys.ofFloat(width, Double.NaN) : key);
      }
      values.data().setAt(width, row, key);
    }
    return values;
  }

  public int compare(Vector a, int aRow, Vector b, int bRow) {
    return whole ? Long.compare(key(a, aRow), key(b, bRow)) : Keys.compare(a, aRow, b, bRow);
  }

  /// For values whose keys are not whole. Others compare by [#wholeKey].
  public int compare(Vector a, int aRow, PagedVector b, int bRow) {
    return spanOrder.compare(a, aRow, b.byteSpan(bRow), b.byteOffset(bRow), b.byteLength(bRow));
  }

  public long wholeKey(PagedVector values, int row) {
    long bits = values.longAt(row);
    return type.isFloat()
        ? Keys.canonical(type, Keys.ofFloatBits(type.width(), bits))
        : bits ^ bias;
  }
}
