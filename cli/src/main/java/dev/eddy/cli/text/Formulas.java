package dev.eddy.cli.text;

import dev.eddy.memory.text.TextBuffer;

/// Which text gets a leading `'` in CSV, so that a spreadsheet does not run it.
public enum Formulas {
  /// None.
  EXACT,

  /// Text that starts with `=`, or that starts as a formula may and could call something.
  THAT_RUN,

  /// All text that starts as a formula may.
  ALL;

  private static final String STARTS = "=+-@\t\r";

  /// Whether the text from `start` on is to be escaped. Allocates nothing.
  boolean escapes(TextBuffer text, int start) {
    int first = start;
    while (first < text.length() && (text.at(first) == ' ' || text.at(first) == '\n')) {
      first++;
    }
    if (this == EXACT || first == text.length() || STARTS.indexOf(text.at(first)) < 0) {
      return false;
    }
    while (first + 1 < text.length() && text.at(first) <= ' ') {
      first++;
    }
    return this == ALL || text.at(first) == '=' || couldCall(text, first);
  }

  /// Looks for a function, `NAME(`; another program, `name|topic!item`; or another sheet or file,
  /// `name!A1`. The brackets of "+1 (555) 010-0100" follow no name.
  private static boolean couldCall(TextBuffer text, int from) {
    boolean inName = false;
    boolean afterBar = false;
    for (int i = from; i < text.length(); i++) {
      int c = text.at(i);
      int next = i + 1 < text.length() ? text.at(i + 1) : 0;
      if ((c == '(' && inName) || (c == '!' && (afterBar || startsReference(next)))) {
        return true;
      }
      afterBar |= c == '|';
      // Names may hold digits and points, and some spreadsheets allow spaces after them.
      inName = isLetter(c) || (inName && (c <= ' ' || c == '.' || (c >= '0' && c <= '9')));
    }
    return false;
  }

  private static boolean startsReference(int c) {
    return isLetter(c) || c == '$' || c == '\'' || (c >= '0' && c <= '9');
  }

  /// Any byte beyond ASCII may be part of a letter.
  private static boolean isLetter(int c) {
    return c >= 0x80 || c == '_' || Character.isLetter(c);
  }
}
