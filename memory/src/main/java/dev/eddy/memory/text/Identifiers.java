package dev.eddy.memory.text;

import java.util.Locale;
import java.util.Set;

/// The rules for unquoted SQL names, shared by the lexer and by code that prints SQL.
public final class Identifiers {
  private static final Set<String> RESERVED =
      Set.of(
          "AND", "AS", "BETWEEN", "CASE", "ELSE", "END", "FALSE", "ILIKE", "IN", "IS", "LIKE",
          "NOT", "NULL", "OR", "THEN", "TRUE", "WHEN");

  private Identifiers() {}

  /// Whether a name needs no quotes.
  static boolean isBareName(String name) {
    return !name.isEmpty()
        && startsWord(name.charAt(0))
        && name.chars().allMatch(Identifiers::continuesWord)
        && !RESERVED.contains(key(name));
  }

  /// Whether a [#key] is a keyword that a name can only be in quotes.
  public static boolean isReserved(String key) {
    return RESERVED.contains(key);
  }

  public static boolean isBlank(int c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  public static boolean startsWord(int c) {
    return c == '_' || (c < 0x80 ? Character.isLetter(c) : !isBlank(c));
  }

  public static boolean continuesWord(int c) {
    return startsWord(c) || c == '$' || (c >= '0' && c <= '9');
  }

  /// An ASCII word in upper case, for matching keywords. Empty for any other word.
  public static String key(String word) {
    return word.chars().allMatch(c -> c < 0x80) ? word.toUpperCase(Locale.ROOT) : "";
  }
}
