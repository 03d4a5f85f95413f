package dev.eddy.csv.cell;

import java.util.Objects;

/// A view of one cell's characters. Borrows them from its row, until the next cell is asked for.
public final class Cell implements CharSequence {
  /// How many characters a message shows.
  public static final int SHOWN = 40;

  private char[] chars = {};
  private int start;
  private int length;
  private boolean quoted;

  public static Cell of(String text) {
    return new Cell().wrap(text.toCharArray(), 0, text.length(), false);
  }

  /// Users' text for a message: short, on one line, with nothing in it that a terminal would obey.
  public static String quote(CharSequence text) {
    int[] start = text.codePoints().limit(SHOWN + 1).toArray();
    StringBuilder shown = new StringBuilder("\"");
    for (int i = 0; i < Math.min(start.length, SHOWN); i++) {
      shown.appendCodePoint(Character.isISOControl(start[i]) ? '\ufffd' : start[i]);
    }
    return shown.append(start.length > SHOWN ? "...\"" : "\"").toString();
  }

  public Cell wrap(char[] chars, int start, int length, boolean quoted) {
    this.chars = chars;
    this.start = start;
    this.length = length;
    this.quoted = quoted;
    return this;
  }

  public boolean isQuoted() {
    return quoted;
  }

  /// Narrows this view to leave out spaces at either end.
  public Cell trim() {
    while (length > 0 && isSpace(chars[start])) {
      start++;
      length--;
    }
    while (length > 0 && isSpace(chars[start + length - 1])) {
      length--;
    }
    return this;
  }

  public static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\u00a0' || c == '\u202f';
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /// The character at `index`, or 0 past the end.
  public char peek(int index) {
    return index < length ? chars[start + index] : 0;
  }

  public boolean is(String text) {
    return length == text.length() && CharSequence.compare(this, text) == 0;
  }

  /// Whether the characters from `from` to `to` are `word`, which is in lower case, in any case.
  public boolean has(int from, int to, String word) {
    return to - from == word.length() && begins(from, to, word);
  }

  /// Whether those characters are the start of `word`, which is in lower case, in any case.
  public boolean begins(int from, int to, String word) {
    if (to - from > word.length()) {
      return false;
    }
    for (int i = from; i < to; i++) {
      if (Character.toLowerCase(peek(i)) != word.charAt(i - from)) {
        return false;
      }
    }
    return true;
  }

  public boolean isAnyOf(String[] lowerCaseWords) {
    for (String word : lowerCaseWords) {
      if (has(0, length, word)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public char charAt(int index) {
    return chars[start + Objects.checkIndex(index, length)];
  }

  @Override
  public CharSequence subSequence(int from, int to) {
    Objects.checkFromToIndex(from, to, length);
    return new String(chars, start + from, to - from);
  }

  @Override
  public String toString() {
    return new String(chars, start, length);
  }
}
