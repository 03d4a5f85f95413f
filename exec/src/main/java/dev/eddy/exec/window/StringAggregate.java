package dev.eddy.exec.window;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.term.Term;

/// The `string_agg` of each frame. The arguments are the text and the separator.
///
/// The values of a batch's frames are written once, end to end with their separators. Each result
/// is then a part of that text, so frames that overlap share their bytes.
final class StringAggregate extends FramedEvaluation {
  private static final int BYTES_PER_WORK = 64;

  private final int column;
  private final int separators;
  private final GrowableBuffer text;

  // The text has the rows from `low` to `high`, from byte `lowAt` to `length`. Each value has a
  // separator before it.
  private long low;
  private long high;
  private long lowAt;
  private long length;

  /// The values among those rows.
  private long count;

  /// Whether no result points to the bytes before [#lowAt].
  private boolean hasStaleBytes;

  StringAggregate(Term.Window call, RowQueue rows, Budget budget) {
    super(call, rows, budget, 1);
    column = columnOf(0);
    separators = columnOf(1);
    text = new GrowableBuffer(rows.memory);
  }

  @Override
  void restart(long row) {
    low = row;
    high = row;
    lowAt = length;
    count = 0;
  }

  @Override
  boolean computeRow(long row, long start, long end) {
    if (start < low || end < high || start > high) {
      restart(start);
    }
    if (hasStaleBytes && lowAt > length / 2) {
      text.span().copyFrom(0, text.span(), lowAt, length - lowAt);
      length -= lowAt;
      lowAt = 0;
    }
    hasStaleBytes = false;
    int gap =
        rows.isNull(separators, row) ? 0 : rows.column(separators, row).byteLength(rows.index(row));
    for (; low < start && budget.spend(1); low++) {
      if (!rows.isNull(column, low)) {
        lowAt += gap + rows.column(column, low).byteLength(rows.index(low));
        count--;
      }
    }
    for (; high < end && budget.spend(1); high++) {
      if (!rows.isNull(column, high)) {
        append(separators, row);
        append(column, high);
        count++;
      }
    }
    setResult(row, count == 0 ? RowPicker.NONE : (lowAt + gap) << 32 | (length - lowAt - gap));
    return low == start && high == end;
  }

  private void append(int source, long row) {
    Vector values = rows.column(source, row);
    int index = rows.index(row);
    int bytes = values.isNull(index) ? 0 : values.byteLength(index);
    if (bytes > 0) {
      text.reserve(Views.checkBufferSize(length + bytes))
          .copyFrom(length, values.byteSpan(index), values.byteOffset(index), bytes);
      length += bytes;
      budget.spend(bytes / BYTES_PER_WORK);
    }
  }

  @Override
  Vector result(int rowCount, Workspace w) {
    Span bytes = w.scratch().slice(text.reserve(length + 8), 0, length + 8);
    Vector values = w.scratch().fixed(call.type(), rowCount).addBuffer(bytes);
    Mask valid = w.scratch().mask(rowCount);
    for (int i = 0; i < rowCount; i++) {
      long part = results.getLong(8L * i);
      valid.put(i, part != RowPicker.NONE);
      if (part == RowPicker.NONE) {
        Views.setEmpty(values.data(), i);
      } else {
        Views.set(values.data(), i, bytes, 0, part >>> 32, (int) part);
      }
    }
    hasStaleBytes = true;
    return values.setValidity(valid);
  }

  @Override
  void release() {
    super.release();
    text.release();
    length = 0;
  }
}
