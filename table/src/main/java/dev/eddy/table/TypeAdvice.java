package dev.eddy.table;

import java.util.Map;
import java.util.regex.Pattern;

/// What to tell a user who is surprised by a column's type, where a table had to infer that type.
///
/// @param byColumn a sentence or two for each such column
public record TypeAdvice(Map<String, String> byColumn) {
  public static final TypeAdvice NONE = new TypeAdvice(Map.of());

  /// `message`, which is about types, with a line for each of those columns that it names.
  public String addTo(String message) {
    StringBuilder all = new StringBuilder(message);
    byColumn.forEach((column, advice) -> {
      if (Pattern.compile("(?<!\\w)" + Pattern.quote(column) + "(?!\\w)").matcher(message).find()) {
        all.append('\n').append(advice);
      }
    });
    return all.toString();
  }
}
