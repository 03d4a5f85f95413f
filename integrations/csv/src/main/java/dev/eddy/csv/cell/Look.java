package dev.eddy.csv.cell;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What a cell looks like, before its column has a type.
public enum Look {
  /// A blank, or a word such as `NA` or `NaN`.
  NOTHING,
  TEXT,
  NUMBER,
  TEMPORAL,
  BOOLEAN,

  /// Text that is data and seldom a name: an email or network address, a URL, a UUID.
  ADDRESS;

  public boolean isValue() {
    return this != NOTHING && this != TEXT;
  }

  /// Finds the look of one cell after another. One thread only.
  public static final class Finder {
    private static final int MAX_ADDRESS = 2000;
    private static final Pattern ADDRESSES =
        Pattern.compile(
            "[\\w.+-]++@[\\w-]++\\.[\\w.-]++|https?://\\S++|\\d{1,3}(?:\\.\\d{1,3}){3}|"
                + ValueWriter.UUID_TEXT);

    private final NumberText number = new NumberText();
    private final DateText date = new DateText();
    private final Matcher address = ADDRESSES.matcher("");

    /// Trims the cell.
    public Look of(Cell cell) {
      if (cell.trim().length() <= MAX_ADDRESS && address.reset(cell).matches()) {
        return ADDRESS;
      } else if (number.parse(cell, '.') || number.parse(cell, ',')) {
        return number.isFinite() ? NUMBER : NOTHING;
      } else if (cell.length() == 0 || Words.isMissing(cell)) {
        return NOTHING;
      }
      return date.parse(cell) ? TEMPORAL : Words.isTrueOrFalse(cell) ? BOOLEAN : TEXT;
    }
  }
}
