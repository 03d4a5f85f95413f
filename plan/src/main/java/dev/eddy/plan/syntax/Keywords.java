package dev.eddy.plan.syntax;

import java.util.Set;

/// The words that end an expression or a table in a statement. A lone expression has no clauses, so
/// there they are ordinary names.
final class Keywords {
  private static final Set<String> CLAUSES =
      words(
          "ALL ASC DESC DISTINCT EXCEPT FETCH FOR FROM GROUP HAVING INTERSECT INTO LATERAL LIMIT"
              + " OFFSET ON ORDER QUALIFY SELECT UNION USING WHERE WINDOW WITH");

  private static final Set<String> FOLLOWERS =
      words(
          "ANTI ASOF AT COLLATE CROSS FILTER FULL GLOB INNER ISNULL JOIN LEFT NATURAL NOTNULL OUTER"
              + " OVER PIVOT POSITIONAL RIGHT SEMI SIMILAR TABLESAMPLE UNPIVOT WITHIN");

  private static final Set<String> OTHER_STATEMENTS =
      words(
          "ALTER ANALYZE ATTACH BEGIN CALL CHECKPOINT COMMIT COPY CREATE DELETE DESCRIBE DETACH DROP"
              + " EXECUTE EXPLAIN EXPORT IMPORT INSERT INSTALL LOAD MERGE PIVOT PRAGMA PREPARE RESET"
              + " ROLLBACK SET SHOW SUMMARIZE TRUNCATE UNPIVOT UPDATE USE VACUUM");

  private Keywords() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  /// Whether a token can name a column or a table.
  static boolean isName(Lexer.Token token) {
    return token.isName() && !CLAUSES.contains(token.key());
  }

  /// Whether a token can be an alias that has no `AS` before it.
  static boolean isAlias(Lexer.Token token) {
    return isName(token) && !FOLLOWERS.contains(token.key());
  }

  static boolean startsClause(Lexer.Token token) {
    return CLAUSES.contains(token.key());
  }

  static boolean startsOtherStatement(Lexer.Token token) {
    return OTHER_STATEMENTS.contains(token.key());
  }
}
