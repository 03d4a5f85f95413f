package dev.eddy;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.data.StringColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/// An engine and a folder, with ways to write small files and to read results as text.
abstract class FileTables {
  final Eddy eddy = Eddy.builder().simd(false).build();
  @TempDir Path folder;

  @AfterEach
  void closeEngine() {
    eddy.close();
  }

  /// Writes over any file that is there, in place.
  Path write(String name, Schema.Builder schema, Consumer<TableWriter> rows) {
    Path file = folder.resolve(name);
    try {
      Files.createDirectories(file.getParent());
      try (FileChannel channel =
              FileChannel.open(
                  file,
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE,
                  StandardOpenOption.TRUNCATE_EXISTING);
          TableWriter writer = eddy.write(channel, schema.build()).open()) {
        rows.accept(writer);
        writer.commit();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file;
  }

  /// A file of one i64 column, `x`.
  Path numbers(String name, long... values) {
    return write(
        name,
        Schema.builder().add("x", DataType.i64()),
        writer -> Arrays.stream(values).forEach(value -> writer.setLong(0, value).endRow()));
  }

  /// The values of one expression.
  static List<String> texts(Table table, String expression) {
    return texts(table.select("CAST(" + expression + " AS utf8)"));
  }

  static List<String> texts(Select select) {
    List<String> texts = new ArrayList<>();
    try (Cursor cursor = select.prepare().cursor()) {
      for (cursor.execute(); cursor.next(); ) {
        StringColumn column = cursor.batch().strings(0);
        for (int row = 0; row < column.rowCount(); row++) {
          texts.add(column.isNull(row) ? null : column.getString(row));
        }
      }
    }
    return texts;
  }
}
