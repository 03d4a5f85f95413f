package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Passes the values whose [Keys] lie in a range that may wrap around: from a first key up to the
/// greatest 64-bit key, and on from the least up to a last key. Such a range is called an *arc*.
///
/// An arc can express every comparison and its negation, whether signed, unsigned or float. It is
/// still an arc after a constant is added or the width changes. Testing one takes a subtraction and
/// an unsigned comparison.
public final class Range extends Predicate {
  /// A mapping from integers to keys that never goes down.
  public interface Monotone {
    long keyOf(long input);
  }

  private long first;
  private long span;
  private boolean empty = true;

  /// From `first` up to `last`, both included.
  public Range set(long first, long last) {
    this.first = first;
    span = last - first;
    empty = false;
    return this;
  }

  public Range setEmpty() {
    empty = true;
    return this;
  }

  public Range setAll() {
    return set(0, -1);
  }

  /// The floats of `width` bytes between two bounds, which that width holds exactly. NaN is above
  /// every number and equal to itself, and the zeros are equal. For no lower bound include negative
  /// infinity, and for no upper bound include NaN.
  public Range setFloats(
      int width, double low, boolean includeLow, double high, boolean includeHigh) {
    long origin = Keys.ofFloat(width, Double.NEGATIVE_INFINITY);
    if ((!includeLow && Double.isNaN(low)) || (!includeHigh && high == Double.NEGATIVE_INFINITY)) {
      return setEmpty();
    }
    long from = includeLow ? lowestKey(width, low) : highestKey(width, low) + 1;
    long to = includeHigh ? highestKey(width, high) : lowestKey(width, high) - 1;
    return Long.compareUnsigned(from - origin, to - origin) > 0 ? setEmpty() : set(from, to);
  }

  private static long lowestKey(int width, double value) {
    return Double.isNaN(value)
        ? Keys.ofFloat(width, Double.POSITIVE_INFINITY) + 1
        : Keys.ofFloat(width, value == 0 ? -0.0 : value);
  }

  private static long highestKey(int width, double value) {
    return Double.isNaN(value)
        ? Keys.ofFloat(width, Double.NEGATIVE_INFINITY) - 1
        : Keys.ofFloat(width, value == 0 ? 0.0 : value);
  }

  /// Turns this into its complement.
  public Range negate() {
    return empty ? setAll() : isAll() ? setEmpty() : set(last() + 1, first - 1);
  }

  public boolean isEmpty() {
    return empty;
  }

  public boolean isAll() {
    return !empty && span == -1;
  }

  public long first() {
    return first;
  }

  public long last() {
    return first + span;
  }

  public boolean contains(long key) {
    return !empty && Long.compareUnsigned(key - first, span) <= 0;
  }

  /// Restricts this range to the `2^bits` keys that start at `min`. The result has both ends among
  /// those keys, or passes all of them, or none.
  public Range within(long min, int bits) {
    Range result = childRange();
    long size = Mask.lowBits(bits);
    long from = first - min;
    long to = last() - min;
    if (Long.compareUnsigned(from, size) > 0) {
      if (Long.compareUnsigned(from, to) <= 0) {
        return result.setEmpty();
      }
      from = 0;
    }
    to = Long.compareUnsigned(to, size) > 0 ? size : to;
    return empty
        ? result.setEmpty()
        : (to - from & size) == size ? result.setAll() : result.set(min + from, min + to);
  }

  public Range within(Type type) {
    return within(Keys.min(type), Keys.bits(type));
  }

  /// The range that passes `x` exactly when this one passes `x + reference`. The sum wraps in the
  /// integer `type`.
  public Range before(long reference, Type type) {
    Range result = within(type);
    if (result.empty || result.isAll()) {
      return result;
    }
    long min = Keys.min(type);
    long size = Mask.lowBits(Keys.bits(type));
    return result.set(
        min + (result.first - reference - min & size),
        min + (result.last() - reference - min & size));
  }

  /// The range of the inputs, from `min` to `max`, whose keys pass this range.
  public Range before(Monotone mapping, long min, long max) {
    Range result = childRange();
    if (empty || isAll()) {
      return empty ? result.setEmpty() : result.setAll();
    }
    long origin = mapping.keyOf(min);
    long from = first - origin;
    long to = last() - origin;
    long lastInput = lastAtMost(mapping, min, max, to);
    if (from == 0) {
      return result.set(min, lastInput);
    }
    long lastBelow = lastAtMost(mapping, min, max, from - 1);
    if (Long.compareUnsigned(from, to) <= 0) {
      return lastBelow == lastInput ? result.setEmpty() : result.set(lastBelow + 1, lastInput);
    }
    return lastBelow == max ? result.set(min, lastInput) : result.set(lastBelow + 1, lastInput);
  }

  /// The greatest input whose key is at most `distance` above that of `min`.
  private static long lastAtMost(Monotone mapping, long min, long max, long distance) {
    long origin = mapping.keyOf(min);
    long low = min;
    long high = max;
    while (low < high) {
      long middle = high - ((high - low) >>> 1);
      if (Long.compareUnsigned(mapping.keyOf(middle) - origin, distance) <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  @Override
  protected void testValid(Vector values, Mask mask, Workspace w) {
    Type type = values.type();
    if (empty || isAll()) {
      keepIf(!empty, mask);
      return;
    }
    Range own = within(type);
    if (own.empty || own.isAll()) {
      keepIf(!own.empty, mask);
    } else if (type.shape() != Shape.BITS) {
      w.kernels()
          .match(
              type.width(),
              values.data(),
              type.isFloat(),
              own.first,
              own.span & Mask.lowBits(Keys.bits(type)),
              mask);
    } else if (own.first == 1) {
      mask.and(values.bits());
    } else {
      mask.andNot(values.bits());
    }
  }

  private static void keepIf(boolean keep, Mask mask) {
    if (!keep) {
      mask.fill(false);
    }
  }

  @Override
  public boolean suitsSearch() {
    return !isAll();
  }

  @Override
  public Verdict prove(Vector min, Vector max, int zone) {
    long low = Keys.at(min, zone);
    long width = Keys.at(max, zone) - low;
    if (contains(low)) {
      return isAll() || Long.compareUnsigned(width, last() - low) <= 0 ? Verdict.ALL : Verdict.SOME;
    }
    return empty || Long.compareUnsigned(first - low, width) > 0 ? Verdict.NONE : Verdict.SOME;
  }
}
