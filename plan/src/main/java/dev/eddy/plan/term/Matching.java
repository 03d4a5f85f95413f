package dev.eddy.plan.term;

import dev.eddy.memory.text.Sql;

/// How a LIKE reads its pattern.
///
/// @param escape an ASCII character, or [#NO_ESCAPE]
public record Matching(boolean ignoreCase, int escape) {
  public static final int NO_ESCAPE = -1;

  /// The SQL that follows the text being matched.
  public String sql(boolean negated, String pattern) {
    return (negated ? " NOT" : "")
        + (ignoreCase ? " ILIKE " : " LIKE ")
        + pattern
        + (escape == NO_ESCAPE ? "" : " ESCAPE " + Sql.text(Character.toString(escape)));
  }
}
