package dev.eddy.memory.text;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/// Spells names, text and lists so that the parser reads them back.
public final class Sql {
  private static final int BRIEF_LENGTH = 80;

  private Sql() {}

  public static String name(String name) {
    return Identifiers.isBareName(name) ? name : quoted(name);
  }

  public static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String path(List<String> names) {
    return join(names, ".", Sql::name);
  }

  public static String text(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /// The start of some SQL, short enough for a message.
  public static String brief(Object sql) {
    String text = sql.toString();
    return text.codePointCount(0, text.length()) <= BRIEF_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, BRIEF_LENGTH)) + "...";
  }

  public static <T> String join(
      List<? extends T> items, String separator, Function<T, String> spelling) {
    StringJoiner text = new StringJoiner(separator);
    for (T item : items) {
      text.add(spelling.apply(item));
    }
    return text.toString();
  }

  /// The branches of a CASE, from pairs of a condition and a result, then one last result.
  public static String branches(List<?> parts) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      text.append(" WHEN ").append(parts.get(i)).append(" THEN ").append(parts.get(i + 1));
    }
    return text + " ELSE " + parts.getLast() + " END";
  }
}
