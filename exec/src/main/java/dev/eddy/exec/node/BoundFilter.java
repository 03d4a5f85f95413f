package dev.eddy.exec.node;

import dev.eddy.encodings.predicate.BytesRange;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.node.PlanNode;
import org.jspecify.annotations.Nullable;

/// Drops the rows of one column that lie beyond a bound, which tightens as a top-N goes. Until
/// there is a bound it passes every row; after that it also drops nulls, which sort last.
public final class BoundFilter extends RowFilter {
  private final Type type;
  private final boolean descending;
  private final Predicate within;
  private final MatchFilter match;
  private final VectorBuilder kept;
  private boolean bounded;
  private boolean inclusive;

  /// `column` is of a type that this [#supports].
  public BoundFilter(Nodes nodes, PlanNode column, Layout root, boolean descending) {
    type = column.type();
    this.descending = descending;
    kept = new VectorBuilder(nodes.worker().scratch().memory(), type);
    within =
        type.shape() == Shape.VIEWS
            ? new BytesRange(nodes.worker().scratch().memory())
            : new Range();
    match = new MatchFilter(nodes.forPredicate(Nodes.Variation.ALWAYS), column, root, within, null);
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
  public void adopt(BoundFilter other, Scratch scratch) {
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

  @Override
  public long boundary(long row) {
    return match.boundary(row);
  }

  @Override
  public @Nullable Verdict prove(long generation, long begin, Proof proof) {
    Verdict verdict = bounded ? match.prove(generation, begin, proof) : Verdict.SOME;
    // The bound may have moved by the time that these rows are filtered.
    return verdict == Verdict.ALL ? Verdict.SOME : verdict;
  }

  @Override
  public boolean fetch(long generation, long begin, Mask mask) {
    return match.fetch(generation, begin, mask);
  }

  @Override
  public void narrow(long begin, Mask mask) {
    if (bounded) {
      match.narrow(begin, mask);
    }
  }
}
