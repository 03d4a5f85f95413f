package dev.eddy.io.verify;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.List;

/// Tests the order that a file records. For each sort column it marks the rows that come before,
/// and after, the row above them. The first column in which two neighbours differ must have them in
/// order.
final class OrderCheck implements KeyCheck {
  private final List<Column> columns;
  private final long rowCount;

  private static final class Column implements ValueSink {
    final FileKeys.SortColumn key;
    final RowMarks before;
    final RowMarks after;
    final VectorBuilder last;
    long row;

    Column(FileKeys.SortColumn key, Type type, MemoryAccount memory) {
      this.key = key;
      before = new RowMarks(memory);
      after = new RowMarks(memory);
      last = new VectorBuilder(memory, type);
    }

    @Override
    public void accept(Vector values) {
      for (int i = 0; i < values.length(); i++, row++) {
        int order =
            row == 0
                ? 0
                : i == 0 ? compare(values, 0, last.vector(), 0) : compare(values, i, values, i - 1);
        if (order != 0) {
          (order < 0 ? before : after).set(row);
        }
      }
      if (values.length() > 0) {
        last.clear();
        last.append(values, values.length() - 1, 1);
      }
    }

    private int compare(Vector a, int aRow, Vector b, int bRow) {
      if (a.isNull(aRow) || b.isNull(bRow)) {
        return Boolean.compare(a.isNull(aRow), b.isNull(bRow));
      }
      // Adding zero makes the two zeros equal. NaN is the greatest.
      int order =
          a.type().isFloat()
              ? Double.compare(a.doubleAt(aRow) + 0.0, b.doubleAt(bRow) + 0.0)
              : Keys.compare(a, aRow, b, bRow);
      return key.descending() ? -Integer.signum(order) : order;
    }
  }

  OrderCheck(VortexFile file, MemoryAccount memory) {
    columns =
        file.keys().order().stream()
            .map(key -> new Column(key, file.columns().type(key.column()), memory))
            .toList();
    rowCount = file.rowCount();
  }

  @Override
  public String name() {
    return "the sort order";
  }

  @Override
  public ValueSink sinkFor(int column) {
    ValueSink sink = ValueSink.NONE;
    for (Column each : columns) {
      sink = each.key.column() == column ? sink.and(each) : sink;
    }
    return sink;
  }

  @Override
  public void finish() {
    for (long row = 0; row < rowCount; row += 64) {
      long decided = 0;
      for (Column column : columns) {
        long wrong = column.before.word(row) & ~decided;
        if (wrong != 0) {
          throw Corrupt.because(
              "row " + (row + Long.numberOfTrailingZeros(wrong)) + " is out of order");
        }
        decided |= column.after.word(row);
      }
    }
  }

  @Override
  public void release() {
    for (Column column : columns) {
      column.before.release();
      column.after.release();
      column.last.release();
    }
  }
}
