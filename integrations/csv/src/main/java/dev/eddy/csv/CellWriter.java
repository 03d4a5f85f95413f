package dev.eddy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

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
  private final Nulls nulls;
  private final Options options;

  CellWriter(
      ColumnFormat format,
      TableWriter writer,
      int index,
      Nulls nulls,
      Options options,
      NumberText number,
      DateText date) {
    this.format = format;
    this.writer = writer;
    this.index = index;
    this.nulls = nulls;
    this.options = options;
    text = format.type().kind() == Kind.UTF8;
    values = new ValueWriter(format.type(), format.decimalMark(), format.dateOrder(), number, date);
  }

  void write(Row row) {
    byte[] whole = row.longCell(format.position());
    if (whole != null && text) {
      writer.setString(index, whole, 0, whole.length);
      return;
    }
    Cell cell = whole != null ? Cell.of(new String(whole, UTF_8)) : row.cell(format.position());
    if (format.position() >= row.size()
        || (text ? nulls.isNullText(cell) : nulls.isNullValue(cell))) {
      writer.setNull(index);
    } else if (!values.write(cell, writer, index)) {
      if (!options.isNullText(cell)) {
        throw refusal(Sighting.of(row, cell));
      }
      writer.setNull(index);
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
