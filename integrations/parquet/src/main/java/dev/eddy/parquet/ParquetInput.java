package dev.eddy.parquet;

import dev.eddy.ColumnData;
import dev.eddy.TableWriter;
import dev.eddy.arrowschema.RowCopier;
import dev.eddy.data.Schema;
import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import dev.eddy.memory.type.Fields;
import dev.hardwood.reader.ColumnReaders;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One table, read from a Parquet file. One thread at a time.
///
/// The file is open, and Hardwood's decoding threads run, only during [#open] and [#copyTo].
public final class ParquetInput implements AutoCloseable {
  private final Path path;
  private final Map<Integer, TimeUnit> int96Units;
  private final Predicate<String> wanted;
  private final Schema schema;
  private boolean closed;

  private ParquetInput(Path path, Map<String, TimeUnit> chosenUnits) {
    this.path = path;
    wanted = _ -> true;
    try (ParquetFile file = new ParquetFile(path)) {
      int96Units = file.int96Units(chosenUnits);
      schema = columnsOf(file).schema();
    }
  }

  private ParquetInput(ParquetInput whole, Set<String> names) {
    path = whole.path;
    int96Units = whole.int96Units;
    wanted = whole.wanted.and(Set.copyOf(names)::contains);
    Schema.Builder kept = Schema.builder();
    for (int i = 0; i < whole.schema.size(); i++) {
      if (wanted.test(whole.schema.name(i))) {
        kept.add(whole.schema.name(i), whole.schema.type(i));
      }
    }
    schema = kept.build();
  }

  public static ParquetInput open(Path file) {
    return open(file, Map.of());
  }

  /// Opens a file, and reads the INT96 timestamps of some columns in a chosen unit. Finer digits
  /// are dropped.
  ///
  /// @param int96Units seconds or a finer unit, by the name of a top-level column. A name that has
  ///   no INT96 values is ignored
  public static ParquetInput open(Path file, Map<String, TimeUnit> int96Units) {
    if (int96Units.values().stream().anyMatch(unit -> unit.compareTo(TimeUnit.SECONDS) > 0)) {
      throw new IllegalArgumentException("a timestamp counts seconds or a finer unit");
    }
    return new ParquetInput(file, int96Units);
  }

  /// The same rows with only the named columns, in the file's order. Other names are ignored. The
  /// other columns are not decoded.
  public ParquetInput select(Set<String> names) {
    return new ParquetInput(this, names);
  }

  /// The columns, and after them pandas' named index if the file has it only as a range.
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
    Fields.of(writer.schema()).requireRoomFor(Fields.of(schema));
    try (ParquetFile file = new ParquetFile(path);
        Buffers buffers = new Buffers()) {
      ColumnTree columns = columnsOf(file);
      if (!columns.schema().equals(schema)) {
        throw new EddyIoException(path + " changed while it was being read");
      }
      long total = file.rowCount();
      Node[] nodes = columns.nodes();
      RowCopier copier = new RowCopier(path, writer, columns.index());
      file.select(columns.projection(), columns.skipped());
      for (ColumnReaders next; (next = file.nextStretch()) != null; ) {
        ColumnReaders batches = next;
        for (int rows; (rows = file.read(_ -> columns.next(batches))) > 0; ) {
          if (Thread.currentThread().isInterrupted()) {
            throw new CancelledException("interrupted while reading " + path);
          }
          int count = rows;
          copier.append(
              file.<ColumnData @Nullable []>read(_ -> Node.whole(nodes, count, buffers)),
              (column, row) -> nodes[column].write(writer, column, row),
              rows);
          buffers.clear();
          progress.accept(Math.min(1, (double) copier.count() / total));
        }
      }
      file.requireWhole(copier.count());
      return copier.count();
    }
  }

  private ColumnTree columnsOf(ParquetFile file) {
    return file.read(reader -> new ColumnTree(reader, int96Units, file.rowCount(), wanted));
  }

  @Override
  public void close() {
    closed = true;
  }
}
