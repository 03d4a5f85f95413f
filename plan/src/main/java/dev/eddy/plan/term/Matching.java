package dev.eddy.plan.term;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;

/// How a LIKE reads its pattern.
///
/// @param escape an ASCII character, or [#NO_ESCAPE]
public record Matching(boolean ignoreCase, int escape) {
  public static final int NO_ESCAPE = -1;

  /// An empty `escape` means none.
  public static Matching of(boolean ignoreCase, String escape) {
    if (escape.length() > 1 || (escape.length() == 1 && escape.charAt(0) > 0x7F)) {
      throw new BadQueryException("ESCAPE takes one ASCII character, not " + Sql.text(escape));
    }
    return new Matching(ignoreCase, escape.isEmpty() ? NO_ESCAPE : escape.charAt(0));
  }

  /// The SQL that follows the text being matched.
  public String sql(boolean negated, String pattern) {
    return (negated ? " NOT" : "")
        + (ignoreCase ? " ILIKE " : " LIKE ")
        + pattern
        + (escape == NO_ESCAPE ? "" : " ESCAPE " + Sql.text(Character.toString(escape)));
  }
}
