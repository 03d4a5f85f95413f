package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TypeRules;
import java.util.ArrayList;
import java.util.List;

/// Gives types to what takes them from its context: parameters, text literals and NULL.
final class Coercion {
  private final List<ParameterInfo> parameters = new ArrayList<>();

  List<ParameterInfo> parameters() {
    return List.copyOf(parameters);
  }

  /// Makes room for parameters that a statement numbers, whether or not it comes to bind them all.
  void expectParameters(int count) {
    while (parameters.size() < count) {
      parameters.add(new ParameterInfo(parameters.size(), Type.NULL, "", false));
    }
  }

  /// A parameter that has the null type until [#adapt] gives it another.
  Term parameter(Syntax.Parameter node) {
    int index = node.index() == Syntax.Parameter.NEXT ? parameters.size() : node.index();
    expectParameters(index + 1);
    if (parameters.get(index).isList()) {
      throw node.error("a parameter that is a list can stand in only one place");
    }
    return new Term.Parameter(index, Type.NULL);
  }

  /// Has a typed parameter stand for a list of values.
  Term list(Term parameter) {
    ParameterInfo info = parameters.get(((Term.Parameter) parameter).index());
    parameters.set(
        info.index(), new ParameterInfo(info.index(), info.type(), info.context(), true));
    return parameter;
  }

  static boolean isUntyped(Term term) {
    return term instanceof Term.Parameter && term.type().kind() == Kind.NULL;
  }

  static boolean isTextLiteral(Term term) {
    return term instanceof Term.Literal literal && literal.text() != null;
  }

  /// Returns `term`, or throws if it is a parameter that nothing has given a type.
  static Term typed(Term term, Syntax at) {
    if (isUntyped(term)) {
      throw at.error("nothing tells the type of this parameter. Write CAST(? AS type)");
    }
    return term;
  }

  /// Returns `term`, or throws if its values have no order, which `what` needs.
  static Term comparable(Term term, String what, Syntax at) {
    if (Family.of(term.type()) == Family.NESTED) {
      throw at.error(
          "type mismatch: " + what + " needs values that compare, but got " + describe(term));
    }
    return term;
  }

  /// Reads a parameter or a text literal as a value of the family of `type`. Other terms are
  /// unchanged.
  Term adapt(Term term, Type type, Term neighbour, Syntax at) {
    if (isUntyped(term)) {
      return parameter(
          term, type, neighbour instanceof Term.Column ? "beside " + neighbour : "", at);
    }
    Family family = Family.of(type);
    if (!isTextLiteral(term)
        || family == Family.TEXT
        || family == Family.NULL
        || family == Family.NESTED) {
      return term;
    }
    if (family == Family.BINARY) {
      return cast(term, type);
    }
    try {
      return Literals.read(requireNonNull(((Term.Literal) term).text()), type);
    } catch (BadQueryException e) {
      throw at.error(
          "type mismatch between "
              + describe(neighbour)
              + " and "
              + describe(term)
              + ": "
              + e.getMessage());
    }
  }

  /// Types an untyped parameter. Other terms are unchanged.
  Term parameter(Term term, Type type, String context, Syntax at) {
    if (!isUntyped(term)) {
      return term;
    }
    if (Family.of(type) == Family.NESTED) {
      throw at.error("a parameter cannot be a " + TypeNames.of(type));
    }
    int index = ((Term.Parameter) term).index();
    declare(index, type, context, at);
    return new Term.Parameter(index, type.nullable());
  }

  /// Types an untyped parameter as a list of floats. Its value is held as its first use types it.
  Term floatList(Term parameter, Type type, String context, Syntax at) {
    int index = ((Term.Parameter) parameter).index();
    declare(index, type, context, at);
    return cast(new Term.Parameter(index, parameters.get(index).type()), type);
  }

  private void declare(int index, Type type, String context, Syntax at) {
    Type earlier = parameters.get(index).type();
    if (earlier.kind() == Kind.NULL) {
      parameters.set(index, new ParameterInfo(index, type.nullable(), context, false));
    } else if (Family.of(earlier) != Family.of(type)) {
      throw at.error(
          "type mismatch: this parameter cannot be both "
              + TypeNames.of(earlier)
              + " and "
              + TypeNames.of(type));
    }
  }

  /// Returns a term of exactly the kind of `type`, which `what` needs. Only NULL and `?` are
  /// converted.
  Term require(Term term, Type type, String what, Syntax at) {
    Term value = parameter(term, type, "of " + what, at);
    if (value.type().kind() != type.kind() && value.type().kind() != Kind.NULL) {
      throw at.error(
          "type mismatch: "
              + what
              + " needs "
              + TypeNames.of(type)
              + ", but got "
              + describe(value));
    }
    return value.type().kind() == Kind.NULL ? cast(value, type) : value;
  }

  /// A cast that is known to exist, or the term itself if it needs none.
  static Term cast(Term term, Type type) {
    if (term.type().kind() == Kind.NULL) {
      return new Term.Literal(type.nullable(), null);
    }
    return TypeRules.same(term.type(), type)
        ? term
        : new Term.Cast(term, type.withNullability(term.type().isNullable()), false);
  }

  /// Converts the alternatives of a CASE or a COALESCE to one type, folding from the first.
  List<Term> unify(List<Term> terms, String what, Syntax at) {
    Term witness = null;
    Type type = Type.NULL;
    int folded = 0;
    for (Term term : terms) {
      if (isUntyped(term) || isTextLiteral(term)) {
        continue;
      }
      Type sofar =
          folded == 1 && witness != null && !TypeRules.isIntegerLiteral(term)
              ? TypeRules.beside(witness, term.type())
              : type;
      boolean bothLiterals = folded == 1 && witness != null && TypeRules.isIntegerLiteral(witness);
      Type common =
          TypeRules.common(sofar, bothLiterals ? term.type() : TypeRules.beside(term, sofar));
      if (common == null) {
        throw mismatch(what + " cannot mix", witness == null ? term : witness, "and", term, at);
      }
      witness = type.kind() == Kind.NULL ? term : witness;
      type = common;
      folded++;
    }
    if (type.kind() == Kind.NULL && terms.stream().anyMatch(Coercion::isTextLiteral)) {
      type = Type.UTF8;
    }
    List<Term> unified = new ArrayList<>(terms.size());
    for (Term term : terms) {
      Term value = typed(adapt(term, type, witness == null ? term : witness, at), at);
      if (!TypeRules.converts(value.type(), type)) {
        throw mismatch(what + " cannot mix", witness == null ? term : witness, "and", term, at);
      }
      unified.add(cast(value, type));
    }
    return unified;
  }

  static BadQueryException mismatch(
      String problem, Term left, String joint, Term right, Syntax at) {
    return at.error(
        "type mismatch: " + problem + " " + describe(left) + " " + joint + " " + describe(right));
  }

  static String describe(Term term) {
    return Sql.brief(term) + " (" + Sql.brief(TypeNames.of(term.type())) + ")";
  }
}
