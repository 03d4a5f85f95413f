package dev.eddy.csv;

import dev.eddy.TableWriter;
import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.DateText;
import dev.eddy.csv.cell.NumberText;
import dev.eddy.csv.cell.ValueWriter;
import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;

/// Copies one column of one file to a writer. Borrows the writer and the parsers.
final class CellWriter {
  private final ColumnFormat format;
  private final boolean text;
  private final ValueWriter values;
  private final TableWriter writer;
  private final int index;
  private final Options options;

  CellWriter(
      ColumnFormat format,
      TableWriter writer,
      int index,
      Options options,
      NumberText number,
      DateText date) {
    this.format = format;
    this.writer = writer;
    this.index = index;
    this.options = options;
    text = format.type().kind() == Kind.UTF8;
    values = new ValueWriter(format.type(), format.decimalMark(), format.dateOrder(), number, date);
  }

  void write(Row row) {
    Cell cell = row.cell(format.position());
    if (options.isNull(cell) || (!text && options.isNull(cell.trim()))) {
      writer.setNull(index);
    } else if (!values.write(cell, writer, index)) {
      throw refusal(Sighting.of(row, cell));
    }
  }

  private BadQueryException refusal(Sighting cell) {
    String asNull =
        cell.isShownWhole()
            ? ", read it as null with " + options.spell(Option.NULL_TEXT, cell.text())
            : "";
    return new BadQueryException(
        "%s is not a value of %s. Give the column another type%s, or leave the row out with %s."
            .formatted(
                cell.in(format.name()),
                format.type().toString().replace("?", ""),
                asNull,
                options.spell(Option.SKIP_LINE, cell.line())));
  }
}
