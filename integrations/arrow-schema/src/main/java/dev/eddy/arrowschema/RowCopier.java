package dev.eddy.arrowschema;

import dev.eddy.TableWriter;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.UnsupportedException;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// Appends the rows of Arrow or Parquet batches to a writer, which it borrows. A value that fails
/// is named by its source, column and row, and its row is discarded.
public final class RowCopier {
  /// The values of one batch.
  public interface Cells {
    /// Writes a value at the writer's index `column`.
    void write(int column, long row);
  }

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

  public void append(Cells cells, long rows) {
    for (long row = 0; row < rows; row++, count++) {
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
