package dev.eddy.cli;

import dev.eddy.Cursor;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;

/// Rows that are ready to be copied.
///
/// @param copier appends every row to a writer, and tells the share that is done as it goes
record Input(Schema schema, BiConsumer<TableWriter, DoubleConsumer> copier) {
  /// Borrows the table.
  static Input of(Table table) {
    return new Input(
        table.schema(),
        (writer, progress) -> {
          try (Cursor cursor = table.select().prepare().cursor()) {
            for (cursor.execute(); cursor.next(); ) {
              writer.append(cursor.batch());
              progress.accept((double) cursor.stats().rowsReturned() / table.rowCount());
            }
          }
        });
  }

  Input withoutRows() {
    return new Input(schema, (_, _) -> {});
  }

  /// The rows of each part in turn. They all have one schema.
  static Input concat(List<Input> parts) {
    return new Input(
        parts.getFirst().schema,
        (writer, progress) -> {
          for (int i = 0; i < parts.size(); i++) {
            parts.get(i).copier.accept(writer, Progress.ofPart(progress, i, parts.size()));
          }
        });
  }
}
