package dev.eddy.plan.bind;

import static dev.eddy.plan.bind.Coercion.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Matching;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.plan.term.TypeRules;

/// Checks the operand types of each operator, and builds its term.
final class Operations {
  private static final Term UNKNOWN = new Term.Literal(Type.BOOL.nullable(), null);

  private final Coercion coercion;

  Operations(Coercion coercion) {
    this.coercion = coercion;
  }

  Term compare(Comparison comparison, Term left, Term right, Syntax at) {
    if (adaptability(left) > adaptability(right)) {
      return compare(comparison.mirrored(), right, left, at);
    }
    Term a = Coercion.typed(left, at);
    if (a.type().kind() == Kind.NULL) {
      return UNKNOWN;
    }
    Term b = coercion.adapt(right, a.type(), a, at);
    Family first = Family.of(a.type());
    Family second = Family.of(b.type());
    if (second == Family.NULL) {
      if (!Terms.isConstant(b) || first == Family.NESTED) {
        return UNKNOWN;
      }
      b = cast(b, a.type());
    } else if (isPair(first, second, Family.BOOL, Family.NUMBER)) {
      a = first == Family.BOOL ? cast(a, Type.I8) : a;
      b = second == Family.BOOL ? cast(b, Type.I8) : b;
    } else if (isPair(first, second, Family.UUID, Family.TEXT)) {
      a = cast(a, Type.UUID);
      b = cast(b, Type.UUID);
    } else if (first == Family.NESTED
        || (first != second && !isPair(first, second, Family.BINARY, Family.TEXT))) {
      throw Coercion.mismatch("cannot compare", a, "with", b, at);
    }
    boolean written = b instanceof Term.Literal || b instanceof Term.Parameter;
    if (!written && (a.type().isFloat() || b.type().isFloat())) {
      Type common = TypeRules.commonNumber(a.type(), b.type());
      a = cast(a, common);
      b = cast(b, common);
    }
    return Terms.isConstant(b)
        ? Term.Check.of(a, Condition.Interval.of(comparison, b))
        : new Term.Compare(comparison, a, b);
  }

  /// How readily a term takes its type from the other side of a comparison. The side that adapts
  /// less goes on the left, and is the one tested.
  private static int adaptability(Term term) {
    if (term instanceof Term.Literal literal) {
      return literal.value() == null
          ? 5
          : Coercion.isTextLiteral(term) ? 4 : term.type().isFloat() ? 2 : 3;
    }
    return Coercion.isUntyped(term) ? 6 : Terms.isConstant(term) ? 1 : 0;
  }

  private static boolean isPair(Family a, Family b, Family one, Family other) {
    return (a == one && b == other) || (a == other && b == one);
  }

  Term like(Term left, Term right, Matching matching, Syntax at) {
    Term text = coercion.require(left, Type.UTF8, "LIKE", at);
    Term pattern = coercion.require(right, Type.UTF8, "LIKE", at);
    if (pattern instanceof Term.Literal(Type _, LiteralValue.Text(String written))) {
      int index = 0;
      while (index < written.length()) {
        index += written.charAt(index) == matching.escape() ? 2 : 1;
      }
      if (index > written.length()) {
        throw at.error("a LIKE pattern must not end with its escape character");
      }
    }
    return Terms.isConstant(pattern)
        ? Term.Check.of(text, new Condition.Pattern(pattern, matching, false))
        : new Term.Like(text, pattern, matching, false);
  }

  Term arithmetic(Operator operator, Term left, Term right, Syntax at) {
    boolean nullMinusDate =
        operator == Operator.SUBTRACT
            && right.type().kind() == Kind.DATE
            && left.type().kind() == Kind.NULL
            && !Coercion.isUntyped(left);
    Term a = nullMinusDate ? cast(left, Type.DATE) : operand(left, right, at);
    Term b = operand(right, a, at);
    boolean nullable = a.type().isNullable() || b.type().isNullable();
    if (a.type().kind() == Kind.DATE || b.type().kind() == Kind.DATE) {
      return dateArithmetic(operator, a, b, nullable, at);
    }
    if (Family.of(a.type()) != Family.NUMBER || Family.of(b.type()) != Family.NUMBER) {
      throw noOperator(operator, a, b, at);
    }
    boolean literals = TypeRules.isIntegerLiteral(a) && TypeRules.isIntegerLiteral(b);
    Type type =
        literals
            ? TypeRules.arithmetic(operator, a.type(), b.type())
            : TypeRules.arithmetic(
                operator, TypeRules.beside(a, b.type()), TypeRules.beside(b, a.type()));
    if (type == null) {
      throw at.error(
          "the product of "
              + Coercion.describe(a)
              + " and "
              + Coercion.describe(b)
              + " needs a scale that no decimal has. Cast one side to f64 or to a smaller scale");
    }
    Type result = type.withNullability(nullable);
    return type.isFloat()
        ? new Term.Arithmetic(operator, cast(a, type), cast(b, type), result)
        : new Term.Arithmetic(operator, a, b, result);
  }

  /// Types an operand of arithmetic that has no type of its own.
  private Term operand(Term term, Term other, Syntax at) {
    Type beside = other.type();
    boolean number = Family.of(beside) == Family.NUMBER;
    if (Coercion.isUntyped(term)) {
      Coercion.typed(other, at);
      // A parameter's type is fixed before its value is known, so it gets room to spare.
      boolean widened = !number || (beside.isInteger() && beside.kind() != Kind.U64);
      return coercion.adapt(term, widened ? Type.I64 : beside, other, at);
    }
    if (term.type().kind() == Kind.NULL) {
      return cast(term, number ? beside : Type.I64);
    }
    return number && Coercion.isTextLiteral(term)
        ? cast(coercion.adapt(term, beside, other, at), beside)
        : term;
  }

  private static Term dateArithmetic(
      Operator operator, Term a, Term b, boolean nullable, Syntax at) {
    boolean dateFirst = a.type().kind() == Kind.DATE;
    Term other = dateFirst ? b : a;
    boolean shift =
        other.type().isInteger()
            && (operator == Operator.ADD || (operator == Operator.SUBTRACT && dateFirst));
    boolean difference = other.type().kind() == Kind.DATE && operator == Operator.SUBTRACT;
    if (!shift && !difference) {
      throw noOperator(operator, a, b, at);
    }
    return new Term.Arithmetic(
        operator, inDays(a), inDays(b), (shift ? Type.DATE : Type.I64).withNullability(nullable));
  }

  private static Term inDays(Term term) {
    return term.type().isInteger() ? term : cast(term, Type.DATE);
  }

  private static RuntimeException noOperator(Operator operator, Term a, Term b, Syntax at) {
    return Coercion.mismatch("cannot compute", a, operator.toString(), b, at);
  }

  Term sign(boolean negative, Term operand, Syntax at) {
    Term value =
        Coercion.typed(operand, at).type().kind() == Kind.NULL ? cast(operand, Type.I64) : operand;
    if (Family.of(value.type()) != Family.NUMBER) {
      throw at.error("type mismatch: a sign needs a number, but got " + Coercion.describe(value));
    }
    return negative ? new Term.Negate(value, value.type()) : value;
  }

  /// A cast may leave any element of a list null.
  private static Type withNullElements(Type type) {
    return TypeRules.isList(type)
        ? TypeRules.listLike(type, withNullElements(type.element()))
        : type;
  }

  Term convert(Term operand, Type written, boolean lenient, Syntax at) {
    Type type = withNullElements(written);
    if (Coercion.isUntyped(operand) && TypeRules.isList(type) && type.element().isFloat()) {
      return coercion.floatList(operand, type, "in a CAST", at);
    }
    Term value = Coercion.typed(coercion.parameter(operand, type, "in a CAST", at), at);
    if (!TypeRules.converts(value.type(), type)) {
      throw at.error(
          "type mismatch: cannot cast " + Coercion.describe(value) + " to " + TypeNames.of(type));
    }
    if (value instanceof Term.Literal literal
        && literal.value() != null
        && TypeRules.same(value.type(), type)) {
      // The cast stays, since a bare literal would adapt to its neighbour.
      return new Term.Cast(value, value.type().withNullability(lenient), lenient);
    }
    Term converted = cast(value, type);
    return lenient && converted != value && converted instanceof Term.Cast
        ? new Term.Cast(value, type.nullable(), true)
        : converted;
  }
}
