package dev.eddy.plan.bind;

import static dev.eddy.plan.term.DistanceFunction.LIST_COSINE_DISTANCE;
import static dev.eddy.plan.term.DistanceFunction.LIST_COSINE_SIMILARITY;
import static dev.eddy.plan.term.DistanceFunction.LIST_DISTANCE;
import static dev.eddy.plan.term.DistanceFunction.LIST_INNER_PRODUCT;
import static dev.eddy.plan.term.DistanceFunction.LIST_NEGATIVE_INNER_PRODUCT;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.DistanceFunction;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TypeRules;

/// Binds the inner products, cosines and distances of two lists of numbers.
final class DistanceFunctions {
  private DistanceFunctions() {}

  static void addTo(FunctionTable table) {
    add(table, LIST_INNER_PRODUCT, "inner_product", "dot_product");
    add(table, LIST_NEGATIVE_INNER_PRODUCT, "negative_inner_product", "negative_dot_product");
    add(table, LIST_COSINE_SIMILARITY, "cosine_similarity");
    add(table, LIST_COSINE_DISTANCE, "cosine_distance");
    add(table, LIST_DISTANCE, "distance");
    table.add(2, 2, in -> bind(LIST_COSINE_DISTANCE, in), "<=>");
    table.add(2, 2, in -> bind(LIST_DISTANCE, in), "<->");
  }

  private static void add(FunctionTable table, DistanceFunction function, String... names) {
    for (String name : names) {
      table.add(2, 2, in -> bind(function, in), "list_" + name, "array_" + name);
    }
  }

  private static Term bind(DistanceFunction function, Arguments in) {
    Type left = element(in, 0);
    Type right = element(in, 1);
    Type result =
        left.isFloat() || right.isFloat() ? TypeRules.commonNumber(left, right) : Type.F64;
    return Arguments.call(
        function,
        result.withNullability(function.isCosine()),
        operand(in, 0, result),
        operand(in, 1, result));
  }

  /// The null type for NULL, `[]` and a parameter that has no type yet.
  private static Type element(Arguments in, int index) {
    Type type = in.value(index).type();
    if (type.kind() == Kind.NULL) {
      return type;
    }
    if (!TypeRules.isList(type)
        || (Family.of(type.element()) != Family.NUMBER && type.element().kind() != Kind.NULL)) {
      throw in.needs("a list of numbers", index);
    }
    return type.element();
  }

  private static Term operand(Arguments in, int index, Type element) {
    Term value = in.value(index);
    if (Coercion.isUntyped(value)) {
      Term other = in.value(1 - index);
      String context = other instanceof Term.Column ? "beside " + other : "of " + in.node.name();
      return in.coercion.floatList(
          value, TypeRules.listLike(other.type(), element), context, in.node);
    }
    return value.type().kind() != Kind.NULL && TypeRules.same(value.type().element(), element)
        ? value
        : Coercion.cast(value, TypeRules.listLike(value.type(), element));
  }
}
