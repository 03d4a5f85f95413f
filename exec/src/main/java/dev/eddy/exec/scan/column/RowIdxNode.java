package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.PartList;
import org.jspecify.annotations.Nullable;

/// Yields row numbers, and proves exactly which rows a range of them holds.
final class RowIdxNode extends ColumnNode<PartList> {
  RowIdxNode(ScanContext context) {
    super(context);
  }

  @Override
  public long boundary(PartList parts, long row) {
    return parts.rowCount();
  }

  @Override
  public boolean fetch(PartList parts, long row, @Nullable Rows only) {
    return true;
  }

  @Override
  public Vector read(PartList parts, long begin, Selection selection) {
    Vector numbers = context.scratch().fixed(Type.I64, selection.count());
    Rows rows = selection.rows();
    for (int i = 0; i < selection.count(); i++) {
      numbers.data().setLong(8L * i, begin + (rows == null ? i : rows.get(i)));
    }
    return numbers;
  }

  @Override
  public Verdict prove(PartList parts, Predicate predicate, long begin, Proof proof) {
    if (!(predicate instanceof Range range)) {
      return Verdict.SOME;
    }
    boolean inside = range.contains(begin);
    long untilChange =
        proof.isBackward()
            ? begin - (inside ? range.first() - 1 : range.last())
            : (inside ? range.last() + 1 : range.first()) - begin;
    if (untilChange > 0) {
      proof.shortenTo(untilChange);
    }
    return inside ? Verdict.ALL : Verdict.NONE;
  }
}
