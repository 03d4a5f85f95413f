package dev.eddy.exec.scan.filter;

import dev.eddy.encodings.predicate.BytesRange;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;

/// A bound on one column that tightens as a top-N goes. The sort sets it, and the scan below drops
/// the rows beyond it, nulls included, since they sort last. One thread at a time.
public final class RuntimeBound {
  private final Type type;
  private final boolean descending;
  private final Predicate within;
  private final VectorBuilder kept;
  private boolean bounded;
  private boolean inclusive;

  /// `type` is one that this [#supports].
  public RuntimeBound(Type type, boolean descending, MemoryAccount memory) {
    this.type = type;
    this.descending = descending;
    kept = new VectorBuilder(memory, type);
    within = type.shape() == Shape.VIEWS ? new BytesRange(memory) : new Range();
  }

  /// Whether there is a bound yet.
  boolean isSet() {
    return bounded;
  }

  /// Passes the values within the bound: always the same object.
  Predicate predicate() {
    return within;
  }

  public static boolean supports(Type type) {
    return type.shape() == Shape.VIEWS || (type.shape() == Shape.FIXED && type.width() <= 8);
  }

  /// Copies a new bound, unless it is null.
  ///
  /// @param inclusive whether rows that equal it still pass
  public void tighten(Vector values, int row, boolean inclusive, Scratch scratch) {
    if (values.isNull(row)) {
      return;
    }
    kept.clear();
    kept.append(values, row, 1);
    this.inclusive = inclusive;
    if (within instanceof BytesRange bytes) {
      Span bound =
          scratch.slice(values.byteSpan(row), values.byteOffset(row), values.byteLength(row));
      bytes.setAll();
      if (descending) {
        bytes.above(bound, inclusive);
      } else {
        bytes.below(bound, inclusive);
      }
    } else if (type.isFloat()) {
      double bound = values.doubleAt(row);
      if (descending) {
        ((Range) within).setFloats(type.width(), bound, inclusive, Double.NaN, true);
      } else {
        ((Range) within).setFloats(type.width(), Double.NEGATIVE_INFINITY, true, bound, inclusive);
      }
    } else {
      tighten((Range) within, values.longAt(row), inclusive ? 0 : 1);
    }
    bounded = true;
  }

  /// Copies the bound of a twin, if it has one.
  public void adopt(RuntimeBound other, Scratch scratch) {
    if (other.bounded) {
      tighten(other.kept.vector(), 0, other.inclusive, scratch);
    }
  }

  private void tighten(Range range, long bound, int gap) {
    long least = Keys.min(type);
    long greatest = least + Mask.lowBits(Keys.bits(type));
    if (gap > 0 && bound == (descending ? greatest : least)) {
      range.setEmpty();
    } else {
      range.set(descending ? bound + gap : least, descending ? greatest : bound - gap);
    }
  }

  /// Forgets the bound, and gives its memory back.
  public void release() {
    bounded = false;
    kept.release();
    if (within instanceof BytesRange bytes) {
      bytes.release();
    }
  }
}
