package dev.eddy.arrow;

import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.memory.Facades;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;

/// One table, read from a file in either Arrow IPC format: file (Feather 2) or stream.
///
/// One thread at a time. The file is open only during [#open] and [#copyTo], which holds one record
/// batch at a time, off-heap and outside the engine's memory limit.
///
/// Arrow Java needs the JVM flag `--add-opens=java.base/java.nio=ALL-UNNAMED`.
public final class ArrowInput implements AutoCloseable {
  private final Path path;
  private final Schema schema;
  private boolean closed;

  private ArrowInput(Path path) {
    this.path = path;
    try (ArrowFile file = new ArrowFile(path)) {
      schema = file.schema();
    }
  }

  public static ArrowInput open(Path file) {
    return new ArrowInput(file);
  }

  /// The columns. Dictionaries, runs, views and large offsets are ways to store a type, and leave
  /// no trace. A map is a list of structs of `key` and `value`.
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
    try (ArrowFile file = new ArrowFile(path)) {
      if (!file.schema().equals(schema)) {
        throw new EddyIoException(path + " changed while it was being read");
      }
      long done = 0;
      while (file.next()) {
        long firstRow = done;
        Values.writeRows(
            file.columns(),
            file.rowCount(),
            writer,
            (column, row, cause) ->
                new CorruptFileException(
                    "%s: column \"%s\" has no valid %s in row %d"
                        .formatted(path, schema.name(column), schema.type(column), firstRow + row),
                    cause));
        done += file.rowCount();
        progress.accept(file.shareDone());
      }
      return done;
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
