package dev.eddy.cli;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;

/// Rows that are ready to be copied.
///
/// @param copier appends every row to a writer, and tells the share that is done as it goes
record Input(Schema schema, BiConsumer<TableWriter, DoubleConsumer> copier) {
  /// The table is open only while it is being read, so that there can be any number of these.
  ///
  /// @param types the types to cast columns to, by name
  static Input ofVortex(Supplier<Table> opener, Map<String, String> types) {
    try (Table table = opener.get()) {
      return new Input(
          cast(table, types).schema(), (writer, progress) -> copy(opener, types, writer, progress));
    }
  }

  private static void copy(
      Supplier<Table> opener,
      Map<String, String> types,
      TableWriter writer,
      DoubleConsumer progress) {
    try (Table table = opener.get();
        Cursor cursor = cast(table, types).cursor()) {
      for (cursor.execute(); cursor.next(); ) {
        writer.append(cursor.batch());
        progress.accept((double) cursor.stats().rowsReturned() / table.rowCount());
      }
    }
  }

  private static Query cast(Table table, Map<String, String> types) {
    Schema schema = table.schema();
    for (String name : types.keySet()) {
      // An unknown name fails here, with the nearest known one.
      table.select(schema.indexOf(name) >= 0 ? name : quoted(name)).prepare();
    }
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < schema.size() && !types.isEmpty(); i++) {
      String name = schema.name(i);
      if (schema.indexOf(name) != i) {
        throw new BadQueryException(
            "--type needs distinct column names, but two are " + quoted(name));
      }
      String type = types.get(name);
      columns.add(
          type == null ? name : "CAST(" + quoted(name) + " AS " + type + ") AS " + quoted(name));
    }
    return table.select(columns.toArray(new String[0])).prepare();
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /// The rows of each part in turn. A column admits nulls if it does in any part.
  ///
  /// @param files where the parts come from, for messages
  static Input concat(List<Input> parts, List<Path> files) {
    Schema schema = parts.getFirst().schema;
    for (int i = 1; i < parts.size(); i++) {
      schema = union(schema, files.getFirst(), parts.get(i).schema, files.get(i));
    }
    return new Input(
        schema,
        (writer, progress) -> {
          for (int i = 0; i < parts.size(); i++) {
            int done = i;
            parts
                .get(i)
                .copier
                .accept(writer, share -> progress.accept((done + share) / parts.size()));
          }
        });
  }

  private static Schema union(Schema first, Path firstFile, Schema other, Path otherFile) {
    if (first.equals(other)) {
      return first;
    }
    Schema.Builder union = Schema.builder();
    for (int i = 0; i < Math.max(first.size(), other.size()); i++) {
      if (i >= Math.min(first.size(), other.size())
          || !first.name(i).equals(other.name(i))
          || first.indexOf(first.name(i)) != i
          || !first.type(i).nullable().equals(other.type(i).nullable())) {
        throw new BadQueryException(
            "the inputs must have the same columns, but column %d is %s in %s, and %s in %s"
                .formatted(i + 1, describe(first, i), firstFile, describe(other, i), otherFile));
      }
      DataType type = first.type(i);
      union.add(first.name(i), type.isNullable() ? type : other.type(i));
    }
    return union.build();
  }

  private static String describe(Schema schema, int index) {
    return index < schema.size()
        ? quoted(schema.name(index)) + " " + schema.type(index)
        : "missing";
  }
}
