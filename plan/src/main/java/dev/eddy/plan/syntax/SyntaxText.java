package dev.eddy.plan.syntax;

import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Matching;
import java.util.List;

/// Prints an expression as SQL that parses to the same meaning.
final class SyntaxText {
  private SyntaxText() {}

  static String of(Syntax node) {
    Object detail = node.detail();
    List<Syntax> all = node.operands();
    List<Syntax> rest = all.isEmpty() ? all : all.subList(1, all.size());
    return switch (node.form()) {
      case NAME -> Sql.path(((Syntax.Name) detail).parts());
      case LITERAL, PARAMETER, STAR, INTERVAL -> detail.toString();
      case COMPARE, ARITHMETIC -> Sql.join(all, " " + detail + " ", SyntaxText::nested);
      case BETWEEN ->
          nested(all.getFirst()) + " BETWEEN " + Sql.join(rest, " AND ", SyntaxText::nested);
      case IN -> nested(all.getFirst()) + " IN (" + Sql.join(rest, ", ", SyntaxText::of) + ")";
      case IN_PARAMETER -> nested(all.getFirst()) + " IN ?";
      case IS_NULL -> nested(all.getFirst()) + " IS NULL";
      case LIKE -> nested(all.getFirst()) + ((Matching) detail).sql(false, nested(all.getLast()));
      case AND, OR -> Sql.join(all, " " + node.form() + " ", SyntaxText::condition);
      case NOT -> "NOT " + nested(all.getFirst());
      case SIGN ->
          detail
              + (all.getFirst().form() == Syntax.Form.NAME
                  ? of(all.getFirst())
                  : "(" + all.getFirst() + ")");
      case CASE -> "CASE" + Sql.branches(all);
      case SWITCH -> "CASE " + all.getFirst() + Sql.branches(rest);
      case CAST, TRY_CAST ->
          node.form() + "(" + all.getFirst() + " AS " + TypeNames.of((Type) detail) + ")";
      case CALL -> detail + "(" + Sql.join(all, ", ", SyntaxText::of) + ")";
      case DISTINCT -> "DISTINCT " + all.getFirst();
      case ORDER -> all.getFirst() + " " + detail;
      case ALIAS -> all.getFirst() + " AS " + Sql.name((String) detail);
    };
  }

  private static String condition(Syntax node) {
    return node.form() == Syntax.Form.AND || node.form() == Syntax.Form.OR
        ? nested(node)
        : of(node);
  }

  private static String nested(Syntax node) {
    return switch (node.form()) {
      case NAME, LITERAL, PARAMETER, INTERVAL, SIGN, CASE, SWITCH, CAST, TRY_CAST, CALL -> of(node);
      default -> "(" + of(node) + ")";
    };
  }
}
