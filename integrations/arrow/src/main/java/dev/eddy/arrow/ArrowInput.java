package dev.eddy.arrow;

import dev.eddy.TableWriter;
import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.ArrowSchema;
import dev.eddy.arrowschema.RangeIndex;
import dev.eddy.arrowschema.RowCopier;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import dev.eddy.memory.type.Fields;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One table, read from a file in either Arrow IPC format: file (Feather 2) or stream.
///
/// One thread at a time. The file is open only during [#open] and [#copyTo], which hold one record
/// batch at a time, off-heap and outside the engine's memory limit.
public final class ArrowInput implements AutoCloseable {
  private final Path path;
  private final @Nullable RangeIndex index;
  private final List<ArrowField> fields;
  private final ArrowSchema declared;

  /// The numbers of the fields that are read.
  private final List<Integer> chosen;

  private final Schema schema;
  private boolean closed;

  private ArrowInput(Path path) {
    this.path = path;
    try (ArrowFile file = new ArrowFile(path)) {
      declared = file.schema();
      index = indexOf(file);
      fields = file.read(() -> TimesOfDay.fieldsOf(file));
      chosen = IntStream.range(0, fields.size()).boxed().toList();
      Schema.Builder columns = file.read(() -> ArrowField.columns(fields));
      schema = file.read(() -> RangeIndex.after(columns, index));
    }
  }

  private ArrowInput(ArrowInput whole, Set<String> names) {
    path = whole.path;
    declared = whole.declared;
    index = whole.index != null && names.contains(whole.index.name()) ? whole.index : null;
    fields = whole.fields;
    chosen = whole.chosen.stream().filter(i -> names.contains(fields.get(i).name())).toList();
    schema = RangeIndex.after(ArrowField.columns(pick(fields)), index);
  }

  public static ArrowInput open(Path file) {
    return new ArrowInput(file);
  }

  /// The same rows with only the named columns, in the file's order. Other names are ignored. The
  /// other columns are not converted.
  public ArrowInput select(Set<String> names) {
    return new ArrowInput(this, names);
  }

  private <T> List<T> pick(List<T> ofEachField) {
    return chosen.stream().map(ofEachField::get).toList();
  }

  private static @Nullable RangeIndex indexOf(ArrowFile file) {
    ArrowSchema schema = file.schema();
    List<String> names = schema.fields().stream().map(ArrowField::name).toList();
    return file.<@Nullable RangeIndex>read(
        () -> RangeIndex.of(schema.metadata(), names, file::rowCount));
  }

  /// The columns, and after them pandas' named index if the file has it only as a range.
  /// Dictionaries, runs, views and large offsets are ways to store a type, and leave no trace.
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
    try (ArrowFile file = new ArrowFile(path)) {
      if (!file.schema().equals(declared)) {
        throw new EddyIoException(path + " changed while it was being read");
      }
      RowCopier copier = new RowCopier(path, writer, index);
      BatchCopier batches =
          new BatchCopier(writer, copier, pick(fields), file.order(), file::dictionaryOf);
      for (ArrayData batch; (batch = file.next()) != null; ) {
        batches.append(pick(batch.children()), batch.length());
        progress.accept(file.shareDone());
      }
      return copier.count();
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
