package dev.eddy.parquet;

import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.memory.Facades;
import dev.hardwood.reader.ColumnReaders;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.DoubleConsumer;

/// One table, read from a Parquet file. One thread at a time.
///
/// The file is open, and Hardwood's decoding threads run, only during [#open] and [#copyTo].
public final class ParquetInput implements AutoCloseable {
  private final Path path;
  private final Set<Integer> nanosecondColumns;
  private final Schema schema;
  private boolean closed;

  private ParquetInput(Path path) {
    this.path = path;
    try (ParquetFile file = new ParquetFile(path)) {
      nanosecondColumns = file.nanosecondColumns();
      schema = columnsOf(file).schema();
    }
  }

  public static ParquetInput open(Path file) {
    return new ParquetInput(file);
  }

  /// The columns. A map is a list of structs of `key` and `value`.
  public Schema schema() {
    return schema;
  }

  /// Appends every row to a writer, and returns their number. Does not commit.
  ///
  /// @param writer has the types of [#schema], or ones that admit more nulls
  /// @param progress is told, now and then, the share that is done: from 0 to 1
  public long copyTo(TableWriter writer, DoubleConsumer progress) {
    if (closed) {
      throw new IllegalStateException("the input is closed");
    }
    Facades.get().unwrap(writer.schema()).requireRoomFor(Facades.get().unwrap(schema));
    try (ParquetFile file = new ParquetFile(path)) {
      ColumnTree columns = columnsOf(file);
      if (!columns.schema().equals(schema)) {
        throw new EddyIoException(path + " changed while it was being read");
      }
      long total = file.rowCount();
      long done = 0;
      for (Stretch stretch : file.stretches()) {
        ColumnReaders batches = file.decode(stretch);
        for (int rows; (rows = file.read(_ -> columns.next(batches))) > 0; done += rows) {
          if (Thread.currentThread().isInterrupted()) {
            throw new CancelledException("interrupted while reading " + path);
          }
          copyBatch(columns, rows, done, writer);
          progress.accept(Math.min(1, (double) (done + rows) / total));
        }
      }
      file.requireWhole(done);
      return done;
    }
  }

  private ColumnTree columnsOf(ParquetFile file) {
    return file.read(reader -> new ColumnTree(reader.getFileSchema(), nanosecondColumns));
  }

  private void copyBatch(ColumnTree columns, int rows, long firstRow, TableWriter writer) {
    Node[] nodes = columns.nodes();
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < nodes.length; column++) {
        try {
          nodes[column].write(writer, column, row);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
          writer.discardRow();
          throw new CorruptFileException(
              "%s, column \"%s\", row %d: the value is not a valid %s"
                  .formatted(path, schema.name(column), firstRow + row, schema.type(column)),
              e);
        }
      }
      writer.endRow();
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
