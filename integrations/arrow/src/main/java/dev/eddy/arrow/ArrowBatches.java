package dev.eddy.arrow;

import dev.eddy.TableWriter;
import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.RowCopier;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import dev.eddy.memory.type.Fields;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;

/// Copies Arrow Java's batches to a writer. Columns match by position, and the writer has the types
/// that `schemaOf` gives, or ones that admit more nulls. Everything is borrowed for the call, and
/// nothing is committed.
///
/// Types map as for [ArrowInput#schema]. A type or a value that has no counterpart throws
/// [`UnsupportedException`][dev.eddy.error.UnsupportedException]. A value that is not valid throws
/// [IllegalArgumentException]. Earlier rows of its batch may have been appended.
public final class ArrowBatches {
  private static final DictionaryProvider NO_DICTIONARIES =
      new DictionaryProvider.MapDictionaryProvider() {
        @Override
        public org.apache.arrow.vector.dictionary.Dictionary lookup(long id) {
          throw new IllegalArgumentException("a batch with dictionaries needs their provider");
        }
      };

  private ArrowBatches() {}

  public static Schema schemaOf(VectorSchemaRoot batch) {
    return schemaOf(batch, NO_DICTIONARIES);
  }

  public static Schema schemaOf(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    return ArrowField.columns(Vectors.fieldsOf(batch, dictionaries)).build();
  }

  public static Schema schemaOf(ArrowReader reader) {
    try {
      return schemaOf(reader.getVectorSchemaRoot(), reader);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public static void append(TableWriter writer, VectorSchemaRoot batch) {
    append(writer, batch, NO_DICTIONARIES);
  }

  public static void append(
      TableWriter writer, VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    List<ArrowField> fields = Vectors.fieldsOf(batch, dictionaries);
    Schema schema = ArrowField.columns(fields).build();
    Fields.of(writer.schema()).requireRoomFor(Fields.of(schema));
    if (batch.getRowCount() == 0) {
      return;
    }
    RowCopier copier = new RowCopier("the batch", writer, null, IllegalArgumentException::new);
    new BatchCopier(
            writer, copier, fields, Endianness.NATIVE, field -> dictionaryOf(field, dictionaries))
        .append(Vectors.arraysOf(batch.getFieldVectors(), fields), batch.getRowCount());
  }

  private static Dictionary dictionaryOf(ArrowField field, DictionaryProvider dictionaries) {
    FieldVector values =
        dictionaries.lookup(Objects.requireNonNull(field.dictionary()).id()).getVector();
    Dictionary dictionary = new Dictionary();
    dictionary.append(Vectors.arrayOf(values, field.decoded()));
    return dictionary;
  }

  /// Appends all the remaining batches, and returns their number of rows. For a C stream, pass the
  /// reader that Arrow's `Data.importArrayStream` gives.
  public static long append(TableWriter writer, ArrowReader reader) {
    long rows = 0;
    try {
      while (reader.loadNextBatch()) {
        append(writer, reader.getVectorSchemaRoot(), reader);
        rows += reader.getVectorSchemaRoot().getRowCount();
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return rows;
  }

  private static EddyIoException failure(IOException cause) {
    return new EddyIoException("the Arrow reader failed: " + cause.getMessage(), cause);
  }
}
