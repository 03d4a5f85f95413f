package dev.eddy.exec.scan.column;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.KeySet;
import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.SpanRange;
import dev.eddy.encodings.predicate.SpanSet;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.tail.TailBounds;
import dev.eddy.table.tail.TailChunk;
import dev.eddy.table.tail.TailColumn;
import dev.eddy.table.tail.TailIndex;
import org.jspecify.annotations.Nullable;

/// Reads one column, or a field of one, from the chunks of a live table's tail. Tests use a chunk's
/// bounds, and its index if it has one on that column.
final class TailNode extends ColumnNode<TailChunk> {
  /// With fewer rows than this for each value sought, testing the rows is quicker.
  private static final int ROWS_PER_VALUE = 16;

  /// A search gives up once it has passed so many rows that come too late.
  private static final int MOST_ROWS_PASSED = 2048;

  private static final int UNLISTED = -1;

  private final ColumnPath path;

  // The field numbers that lead to it among these columns.
  private @Nullable Fields columns;
  private int[] numbers = {};

  private TailNode(ScanContext context, ColumnPath path) {
    super(context);
    this.path = path;
  }

  static ColumnNode<TailChunk> of(ScanContext context, ColumnScan scan) {
    ColumnNode<TailChunk>[] stored = newArray(1);
    stored[0] = new TailNode(context, scan.path());
    return scan.term() instanceof Term.Column
        ? stored[0]
        : new EvalNode<>(context, scan.term(), stored);
  }

  private TailColumn columnOf(TailChunk chunk) {
    if (chunk.columns() != columns) {
      columns = chunk.columns();
      numbers = toArray(requireNonNull(path.numbersIn(columns)));
    }
    TailColumn column = chunk.column(numbers[0]);
    for (int i = 1; i < numbers.length; i++) {
      column = column.field(numbers[i]);
    }
    return column;
  }

  @Override
  public long boundary(TailChunk chunk, long row) {
    return chunk.capacity();
  }

  @Override
  public boolean fetch(TailChunk chunk, long row, @Nullable Rows only) {
    return true;
  }

  @Override
  public Vector read(TailChunk chunk, long begin, Selection selection) {
    Rows rows = selection.rows();
    return rows == null
        ? columnOf(chunk).read((int) begin, selection.count(), context.workspace())
        : columnOf(chunk).take(context.scratch().shift(rows, (int) begin), context.workspace());
  }

  @Override
  public void match(TailChunk chunk, Predicate predicate, long begin, Mask mask) {
    columnOf(chunk);
    TailIndex index = chunk.indexOn(numbers[0]);
    int values = index == null ? UNLISTED : valueCount(predicate);
    if (index == null
        || values == UNLISTED
        || values > 1 + mask.length() / ROWS_PER_VALUE
        || !search(index, predicate, values, (int) begin, mask)) {
      super.match(chunk, predicate, begin, mask);
    }
  }

  /// Returns false if it has given up, and changed nothing.
  private boolean search(TailIndex index, Predicate predicate, int values, int begin, Mask mask) {
    Mask found = context.scratch().mask(mask.length()).fill(false);
    int passed = 0;
    for (int value = 0; value < values; value++) {
      for (int row = newest(index, predicate, value); row >= begin; row = index.before(row)) {
        if (row - begin < mask.length()) {
          found.set(row - begin);
        } else if (++passed > MOST_ROWS_PASSED) {
          return false;
        }
      }
    }
    mask.and(found);
    return true;
  }

  /// How many values pass, if the predicate lists them.
  private static int valueCount(Predicate predicate) {
    if (predicate instanceof Range range) {
      return !range.isEmpty() && range.first() == range.last() ? 1 : UNLISTED;
    } else if (predicate instanceof KeySet set) {
      return set.isNegated() ? UNLISTED : set.count();
    } else if (predicate instanceof SpanSet set) {
      return set.isNegated() ? UNLISTED : set.count();
    }
    return predicate instanceof SpanRange range && range.isPoint() && !range.isNegated()
        ? 1
        : UNLISTED;
  }

  private static int newest(TailIndex index, Predicate predicate, int value) {
    if (predicate instanceof SpanSet set) {
      return newest(index, set.memberSpan(value), set.memberOffset(value), set.memberLength(value));
    } else if (predicate instanceof SpanRange range) {
      return newest(index, range.point(), 0, range.pointLength());
    }
    long key = predicate instanceof KeySet set ? set.key(value) : ((Range) predicate).first();
    return index.newest(key, index.hash(key));
  }

  private static int newest(TailIndex index, Span bytes, long at, int length) {
    return index.newest(bytes, at, length, index.hash(bytes, at, length));
  }

  @Override
  public Verdict prove(TailChunk chunk, Predicate predicate, long begin, Proof proof) {
    TailColumn column = columnOf(chunk);
    TailIndex index = chunk.indexOn(numbers[0]);
    if (index != null && valueCount(predicate) == 1) {
      return newest(index, predicate, 0) == TailIndex.NO_ROW ? Verdict.NONE : Verdict.SOME;
    }
    TailBounds bounds = chunk.bounds(numbers[0]);
    if (bounds == null || predicate instanceof NotNull) {
      return Verdict.SOME;
    }
    Verdict verdict = predicate.prove(bounds.min(), bounds.max(), TailBounds.WHOLE);
    if (verdict == Verdict.SOME) {
      verdict = proveByZones(bounds, predicate, (int) begin, proof);
    }
    return verdict == Verdict.ALL && column.hasNulls() ? Verdict.SOME : verdict;
  }

  private static Verdict proveByZones(
      TailBounds bounds, Predicate predicate, int begin, Proof proof) {
    int step = proof.isBackward() ? -1 : 1;
    int first = TailBounds.zoneOf(begin);
    int furthest = TailBounds.zoneOf((int) (begin + step * (proof.rows() - 1)));
    Verdict verdict = predicate.prove(bounds.min(), bounds.max(), first);
    int last = first;
    while (last != furthest
        && predicate.prove(bounds.min(), bounds.max(), last + step) == verdict) {
      last += step;
    }
    long rows = TailBounds.ZONE_ROWS;
    proof.keepWithin(begin, (Math.min(first, last) - 1) * rows, Math.max(first, last) * rows);
    return verdict;
  }
}
