package dev.eddy.csv;

import dev.eddy.csv.cell.Look;
import java.util.List;

/// One of the first rows of a file, kept to find the file's layout.
///
/// @param afterGap whether an empty row comes just before it
record Line(long number, List<Field> fields, boolean afterGap) {
  /// @param text trimmed, unless quoted
  record Field(String text, Look look, boolean quoted) {
    static final Field ABSENT = new Field("", Look.NOTHING, false);

    /// Whether there is anything in it. Quotes alone count, since they were put there on purpose.
    boolean isFilled() {
      return quoted || !text.isBlank();
    }

    boolean isBare(String word) {
      return !quoted && text.equals(word);
    }

    /// Whether no program would quote it but one that quotes all text.
    boolean isPlain() {
      return !text.isEmpty()
          && text.equals(text.strip())
          && text.chars().allMatch(c -> Character.isLetterOrDigit(c) || "_.:/- ".indexOf(c) >= 0);
    }
  }

  int width() {
    return fields.size();
  }

  Field field(int column) {
    return column < width() ? fields.get(column) : Field.ABSENT;
  }

  Look look(int column) {
    return field(column).look();
  }

  long filled() {
    return fields.stream().filter(Field::isFilled).count();
  }

  long quoted() {
    return fields.stream().filter(Field::quoted).count();
  }

  long values() {
    return fields.stream().filter(field -> field.look().isValue()).count();
  }

  /// Whether it starts a table that was copied from Markdown.
  boolean isCodeFence() {
    return width() == 1 && !field(0).quoted() && field(0).text().startsWith("```");
  }

  /// Whether it may be a comment. A spreadsheet quotes a comment that holds a separator.
  boolean startsWithHash() {
    return field(0).text().startsWith("#")
        && (!field(0).quoted() || (filled() == 1 && width() > 1));
  }
}
