package dev.eddy.csv;

import dev.eddy.csv.Dialect.Escapes;
import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.Look;
import java.util.Objects;

/// Which cells of one file are null. The first pass must be over before text is told from null.
final class Nulls {
  private final Options options;
  private final char separator;
  private final boolean quotesText;

  /// Whether `NA` and `NULL` are null even in text: R wrote the file, or all other text is quoted.
  private final boolean bareWordsAreNull;

  private final boolean mayBeDump;

  /// Whether the file has a null text without quotes, so that one with quotes is text.
  private boolean hasBareNullText;

  /// Whether a database wrote `\N` for null, so that an empty cell is empty text.
  private boolean isDump;

  Nulls(Sample sample, Header header, Options options) {
    this.options = options;
    separator = sample.dialect().separator();
    quotesText = sample.quotesText();
    boolean hasBareText =
        sample.lines().stream()
            .filter(line -> line.number() >= header.firstDataLine())
            .flatMap(line -> line.fields().stream())
            .anyMatch(f -> !f.quoted() && (f.look() == Look.TEXT || f.look() == Look.ADDRESS));
    bareWordsAreNull = header.omitsRowNames() || (quotesText && !hasBareText);
    mayBeDump = !header.isPresent() || sample.dialect().escapes() == Escapes.ALL;
  }

  /// Whether quotes around a word such as `NA` were put there to say that it is text.
  boolean isMarkedAsText(Cell cell) {
    return cell.isQuoted() && !quotesText;
  }

  /// Whether `""` could be this file's only way to write a null.
  boolean mayQuoteNulls() {
    return quotesText && !isDump;
  }

  /// Takes account of a cell in the first pass.
  void observe(Cell cell) {
    if (!cell.isQuoted() && cell.length() > 0) {
      hasBareNullText |= options.isNullText(cell);
      isDump |= mayBeDump && isEscapedNull(cell);
    }
  }

  /// Whether a cell is null in a column of text.
  boolean isNullText(Cell cell) {
    if (cell.isQuoted()) {
      return options.isNullText(cell)
          && ((quotesText && (!hasBareNullText || cell.length() == 0)) || needsQuotes(cell));
    }
    return (cell.length() == 0 && !isDump)
        || options.isNullText(cell)
        || isEscapedNull(cell)
        || (bareWordsAreNull && (cell.is("NA") || cell.is("NULL")));
  }

  /// The same for any other column, where spaces do not count. Trims the cell.
  boolean isNullValue(Cell cell) {
    int length = cell.length();
    return isNullText(cell)
        || (cell.trim().length() < length && isNullText(cell))
        || (quotesText && options.isNullText(cell));
  }

  private boolean isEscapedNull(Cell cell) {
    return cell.is("\\N") && !Objects.equals(options.backslashEscapes(), false);
  }

  private boolean needsQuotes(Cell cell) {
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == separator || c == '"' || c == '\n' || c == '\r') {
        return true;
      }
    }
    return false;
  }
}
