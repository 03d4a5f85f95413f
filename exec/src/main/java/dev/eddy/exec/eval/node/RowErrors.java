package dev.eddy.exec.eval.node;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.AsciiText;
import dev.eddy.memory.text.CastFormatter;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;

/// The errors that a row can cause. Each names the expression and the values.
public final class RowErrors {
  private RowErrors() {}

  public static BadQueryException divisionByZero(Term term) {
    return new BadQueryException("division by zero in " + Sql.brief(term) + ". Guard it with CASE");
  }

  public static BadQueryException overflow(
      Term term, Vector a, int aRow, Operator operator, Vector b, int bRow) {
    return new BadQueryException(
        "overflow in "
            + Sql.brief(term)
            + ": "
            + show(a, aRow)
            + " "
            + operator
            + " "
            + show(b, bRow)
            + " does not fit "
            + TypeNames.of(term.type())
            + ". Cast an operand to a wider type");
  }

  public static BadQueryException overflow(Term.Call call, Vector values, int row) {
    return new BadQueryException(
        "overflow in "
            + Sql.brief(call)
            + ": the result for "
            + show(values, row)
            + " does not fit "
            + TypeNames.of(call.type()));
  }

  public static BadQueryException overflow(Term.Call call) {
    return new BadQueryException(
        "overflow in " + Sql.brief(call) + ": a result does not fit " + TypeNames.of(call.type()));
  }

  public static BadQueryException invalid(Term.Call call, String problem) {
    return new BadQueryException("cannot compute " + Sql.brief(call) + ": " + problem);
  }

  public static BadQueryException badCast(Term.Cast cast, Vector values, int row) {
    return new BadQueryException(
        "cannot cast "
            + show(values, row)
            + " to "
            + TypeNames.inCast(cast.type())
            + " in "
            + Sql.brief(cast)
            + ". TRY_CAST gives null for such values");
  }

  private static String show(Vector values, int row) {
    return switch (values.type().kind()) {
      case UTF8 -> Sql.brief(Sql.text(new AsciiText().wrap(values, row).toString()));
      case BINARY -> "a value of " + values.byteLength(row) + " bytes";
      case LIST, FIXED_SIZE_LIST -> "a list of " + values.listSize(row) + " elements";
      default -> new CastFormatter().write(values, row).toString();
    };
  }
}
