package dev.eddy.csv;

import dev.eddy.TableWriter;
import dev.eddy.csv.cell.DateText;
import dev.eddy.csv.cell.NumberText;
import dev.eddy.data.Schema;
import java.util.List;
import java.util.function.LongConsumer;

/// A file whose columns have their types, ready for the second pass.
///
/// @param columns in the table's order
record TypedFile(CsvFile file, List<ColumnFormat> columns, Options options) {
  long size() {
    return file.text().size();
  }

  Schema schema() {
    Schema.Builder schema = Schema.builder();
    columns.forEach(column -> schema.add(column.name(), column.type()));
    return schema.build();
  }

  /// Appends the rows, with nulls in the columns of `table` that this file lacks, and counts them.
  long copyTo(TableWriter writer, Schema table, LongConsumer bytesRead) {
    NumberText number = new NumberText();
    DateText date = new DateText();
    CellWriter[] cells = new CellWriter[table.size()];
    for (ColumnFormat column : columns) {
      int index = table.indexOf(column.name());
      cells[index] = new CellWriter(column, writer, index, file.nulls(), options, number, date);
    }
    file.text().requireUnchanged();
    long rows =
        file.copy(
            bytesRead,
            row -> {
              for (int i = 0; i < cells.length; i++) {
                if (cells[i] == null) {
                  writer.setNull(i);
                } else {
                  cells[i].write(row);
                }
              }
              writer.endRow();
            });
    file.text().requireUnchanged();
    return rows;
  }
}
