package dev.eddy.arrowschema;

import dev.eddy.ColumnData;
import dev.eddy.TableWriter;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.UnsupportedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// Appends the rows of Arrow or Parquet batches to a writer, which it borrows. A value that fails
/// is named by its source, column and row, and its row is discarded.
public final class RowCopier {
  /// The values of one batch.
  public interface Cells {
    /// Writes a value at the writer's index `column`.
    void write(int column, int row);
  }

  private static final ValueLayout.OfLong I64 =
      ValueLayout.JAVA_LONG.withOrder(ByteOrder.LITTLE_ENDIAN);

  private final String source;
  private final BiFunction<String, Throwable, RuntimeException> invalid;
  private final TableWriter writer;
  private final @Nullable RangeIndex index;
  private final int storedColumns;
  private long count;

  public RowCopier(Path file, TableWriter writer, @Nullable RangeIndex index) {
    this(file.toString(), writer, index, CorruptFileException::new);
  }

  /// @param invalid makes the exception for a value that its own type rules out
  public RowCopier(
      String source,
      TableWriter writer,
      @Nullable RangeIndex index,
      BiFunction<String, Throwable, RuntimeException> invalid) {
    this.source = source;
    this.invalid = invalid;
    this.writer = writer;
    this.index = index;
    storedColumns = writer.schema().size() - (index == null ? 0 : 1);
  }

  public long count() {
    return count;
  }

  /// Appends a batch by whole columns if it can. If the writer refuses those, it goes value by
  /// value, which finds the one at fault.
  ///
  /// @param columns the same values as `cells`; null if some cannot be given whole
  public void append(ColumnData @Nullable [] columns, Cells cells, int rows) {
    if (columns == null || !appendWhole(columns, rows)) {
      appendEach(cells, rows);
    }
  }

  private boolean appendWhole(ColumnData[] stored, int rows) {
    try (Arena arena = Arena.ofConfined()) {
      ColumnData[] columns = Arrays.copyOf(stored, writer.schema().size());
      if (index != null) {
        MemorySegment values = arena.allocate(I64, rows);
        for (int row = 0; row < rows; row++) {
          values.setAtIndex(I64, row, index.valueAt(count + row));
        }
        columns[storedColumns] = ColumnData.values(values);
      }
      writer.append(rows, columns);
    } catch (IllegalArgumentException _) {
      return false;
    }
    count += rows;
    return true;
  }

  private void appendEach(Cells cells, int rows) {
    for (int row = 0; row < rows; row++, count++) {
      for (int column = 0; column < storedColumns; column++) {
        try {
          cells.write(column, row);
        } catch (UnsupportedException
            | IllegalArgumentException
            | IndexOutOfBoundsException
            | ArithmeticException e) {
          writer.discardRow();
          throw failure(writer.schema().name(column), e);
        }
      }
      if (index != null) {
        writer.setLong(storedColumns, index.valueAt(count));
      }
      writer.endRow();
    }
  }

  private RuntimeException failure(String column, RuntimeException cause) {
    String place = "%s, row %d, column \"%s\": ".formatted(source, count, column);
    String reason = String.valueOf(cause.getMessage());
    return switch (cause) {
      case UnsupportedException _ -> new UnsupportedException(place + reason, cause);
      // The writer has named the column.
      case IllegalArgumentException _ when reason.startsWith("column ") ->
          invalid.apply("%s, row %d, %s".formatted(source, count, reason), cause);
      default -> invalid.apply(place + "the value is damaged", cause);
    };
  }
}
