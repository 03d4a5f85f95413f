package dev.eddy.csv;

import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.DateText;
import dev.eddy.csv.cell.NumberText;
import dev.eddy.csv.cell.Words;
import dev.eddy.data.DataType;
import org.jspecify.annotations.Nullable;

/// What the cells of one column of one file show about its type.
final class ColumnEvidence {
  /// How many cells of text settle a column, once they outnumber the rest.
  private static final int ENOUGH_TEXT = 100;

  final String name;
  final int position;
  final @Nullable DataType declared;
  final NumberEvidence numbers = new NumberEvidence();
  final DateEvidence dates;
  long booleans;
  long texts;
  long missing;

  /// The first cell of each kind.
  @Nullable Sighting number;

  @Nullable Sighting date;
  @Nullable Sighting bool;
  @Nullable Sighting text;
  @Nullable Sighting marker;

  /// The first `""` in a row of quoted cells, whose writer had no other way to spell a null.
  @Nullable Sighting quotedBlank;

  private final Nulls nulls;
  private final boolean declaredTemporal;
  private boolean settled;
  private boolean filled;

  ColumnEvidence(String name, int position, Nulls nulls, Options options) {
    this.name = name;
    this.position = position;
    this.nulls = nulls;
    declared = options.types().get(name);
    DataType.Kind kind = declared == null ? DataType.Kind.NULL : declared.kind();
    declaredTemporal = kind == DataType.Kind.DATE || kind == DataType.Kind.TIMESTAMP;
    dates = new DateEvidence(options.dateOrder(), declaredTemporal);
    settled =
        switch (kind) {
          case UTF8, BINARY, UUID, BOOL, TIME -> true;
          default -> false;
        };
  }

  /// Takes account of one cell of a row. The parsers are scratch.
  void add(Row row, NumberText numberText, DateText dateText) {
    filled = filled || row.cell(position).trim().length() > 0;
    Cell cell = row.cell(position);
    nulls.observe(cell);
    if (cell.length() == 0 && cell.isQuoted()) {
      addQuotedBlank(row, cell);
    } else if (!settled && !nulls.isNullValue(cell) && cell.length() > 0) {
      addValue(row, cell, numberText, dateText);
    }
  }

  private void addQuotedBlank(Row row, Cell cell) {
    if (quotedBlank == null
        && !nulls.isNullText(cell)
        && nulls.mayQuoteNulls()
        && row.size() > 1
        && row.quotedCount() == row.size()) {
      quotedBlank = Sighting.of(row, cell);
    }
  }

  private void addValue(Row row, Cell cell, NumberText numberText, DateText dateText) {
    if (!declaredTemporal && numbers.add(row, cell, numberText)) {
      number = number == null ? Sighting.of(row, cell) : number;
    } else if (dates.add(row, cell, dateText)) {
      date = date == null ? Sighting.of(row, cell) : date;
    } else if (Words.isTrueOrFalse(cell)) {
      bool = booleans++ == 0 ? Sighting.of(row, cell) : bool;
    } else if (Words.isMissing(cell) && !nulls.isMarkedAsText(cell)) {
      marker = missing++ == 0 ? Sighting.of(row, cell) : marker;
    } else {
      text = texts++ == 0 ? Sighting.of(row, cell) : text;
      settled = declared == null && texts > ENOUGH_TEXT && texts > values();
    }
  }

  /// The number of cells that are numbers, dates, times or booleans.
  long values() {
    return numbers.count() + dates.count() + booleans;
  }

  boolean isEmpty() {
    return declared == null && !filled;
  }

  boolean holdsOnlyNumbers() {
    return texts == 0
        && values() == numbers.count()
        && numbers.hasPlainNumber()
        && !numbers.areCodes();
  }
}
