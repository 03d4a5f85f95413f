package dev.eddy.executor;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.LongUnaryOperator;

/// Tables of i64 columns, each a function of the row, and their results as lists.
final class Numbers {
  record Column(String name, LongUnaryOperator value) {}

  private Numbers() {}

  static void write(TableWriter writer, long rows, Column... columns) {
    try (writer) {
      for (long row = 0; row < rows; row++) {
        for (int i = 0; i < columns.length; i++) {
          writer.setLong(i, columns[i].value().applyAsLong(row));
        }
        writer.endRow();
      }
      writer.commit();
    }
  }

  static Schema schema(Column... columns) {
    Schema.Builder schema = Schema.builder();
    for (Column column : columns) {
      schema.add(column.name(), DataType.i64());
    }
    return schema.build();
  }

  static byte[] bytes(Eddy eddy, long rows, Column... columns) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(eddy.write(Channels.newChannel(bytes), schema(columns)).open(), rows, columns);
    return bytes.toByteArray();
  }

  static Table open(Eddy eddy, long rows, Column... columns) {
    return eddy.open(MemorySegment.ofArray(bytes(eddy, rows, columns)));
  }

  /// Each row as its values with spaces between them.
  static List<String> rows(Cursor cursor) {
    List<String> rows = new ArrayList<>();
    while (cursor.next()) {
      Batch batch = cursor.batch();
      for (int row = 0; row < batch.rowCount(); row++) {
        StringJoiner text = new StringJoiner(" ");
        for (int i = 0; i < batch.schema().size(); i++) {
          text.add(batch.column(i).isNull(row) ? "null" : "" + batch.longs(i).get(row));
        }
        rows.add(text.toString());
      }
    }
    return rows;
  }

  static List<String> rows(Select select) {
    try (Query query = select.prepare()) {
      return rows(query.cursor().execute());
    }
  }

  /// Runs an execution to its end without garbage, and returns the number of rows.
  static long drain(Cursor cursor) {
    long rows = 0;
    while (cursor.next()) {
      rows += cursor.batch().rowCount();
    }
    return rows;
  }
}
