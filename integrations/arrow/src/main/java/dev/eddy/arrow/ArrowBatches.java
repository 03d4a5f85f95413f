package dev.eddy.arrow;

import dev.eddy.ColumnData;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import dev.eddy.memory.Facades;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;

/// Copies Arrow Java's batches to a writer. Columns match by position, and the writer has the types
/// that `schemaOf` gives, or ones that admit more nulls. Everything is borrowed for the call, and
/// nothing is committed.
///
/// Types map as for [ArrowInput#schema]. One that has no counterpart throws [UnsupportedException].
/// A value that is not valid throws [IllegalArgumentException], and earlier rows of its batch may
/// have been appended.
public final class ArrowBatches {
  private static final DictionaryProvider NO_DICTIONARIES =
      new DictionaryProvider.MapDictionaryProvider() {
        @Override
        public Dictionary lookup(long id) {
          throw new IllegalArgumentException("a batch with dictionaries needs their provider");
        }
      };

  private ArrowBatches() {}

  public static Schema schemaOf(VectorSchemaRoot batch) {
    return schemaOf(batch, NO_DICTIONARIES);
  }

  public static Schema schemaOf(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    return new EddyTypes(dictionaries).schemaOf(batch.getSchema().getFields());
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
    Schema schema = schemaOf(batch, dictionaries);
    Facades.get().unwrap(writer.schema()).requireRoomFor(Facades.get().unwrap(schema));
    if (batch.getRowCount() == 0) {
      return;
    }
    List<Field> fields = batch.getSchema().getFields();
    ColumnData[] columns = PlainVectors.of(batch.getFieldVectors(), fields);
    if (columns != null) {
      writer.append(batch.getRowCount(), columns);
      return;
    }
    Values.writeRows(
        new VectorValues(dictionaries).of(batch),
        batch.getRowCount(),
        writer,
        (column, row, cause) ->
            new IllegalArgumentException(
                "column \"%s\" has no valid %s in row %d of the batch"
                    .formatted(schema.name(column), schema.type(column), row),
                cause));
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
