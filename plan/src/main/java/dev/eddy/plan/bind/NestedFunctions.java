package dev.eddy.plan.bind;

import static dev.eddy.plan.bind.Arguments.call;
import static dev.eddy.plan.bind.FunctionTable.ANY;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.ListFunction;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TextFunction;
import dev.eddy.plan.term.TypeRules;
import java.util.List;

/// Binds the functions of lists, maps and structs. Some of them take text too.
final class NestedFunctions {
  private NestedFunctions() {}

  static void addTo(FunctionTable table) {
    table.add(
        1,
        1,
        NestedFunctions::length,
        "length",
        "len",
        "array_length",
        "char_length",
        "character_length");
    table.add(0, ANY, NestedFunctions::listOf, "list_value", "list_pack");
    table.add(2, 2, NestedFunctions::extract, "array_extract", "list_extract", "list_element");
    table.add(3, 3, NestedFunctions::slice, "array_slice", "list_slice");
    table.add(2, 2, NestedFunctions::listContains, "list_contains", "array_contains");
    table.add(
        2,
        2,
        in -> isList(in) ? listContains(in) : TextFunctions.search(TextFunction.CONTAINS, in),
        "contains");
    table.add(2, 2, NestedFunctions::mapValue, "map_extract_value");
    table.add(
        1,
        1,
        in -> call(ListFunction.MAP_KEYS, Type.list(entryField(in, 0).nullable()), in.value(0)),
        "map_keys");
    table.add(
        1,
        1,
        in -> call(ListFunction.MAP_VALUES, Type.list(entryField(in, 1).nullable()), in.value(0)),
        "map_values");
    table.add(
        1,
        1,
        in -> Coercion.cast(call(Builtin.LENGTH, Type.I64, map(in)), Type.U64),
        "cardinality");
    table.add(2, 2, NestedFunctions::field, "struct_extract");
  }

  /// Whether the first argument is a list.
  private static boolean isList(Arguments in) {
    return TypeRules.isList(in.value(0).type());
  }

  private static Term map(Arguments in) {
    if (in.kind(0) != Kind.MAP) {
      throw in.needs("a map", 0);
    }
    return in.value(0);
  }

  /// The type of a map's keys, which are field 0, or of its values.
  private static Type entryField(Arguments in, int index) {
    return map(in).type().element().fields().type(index);
  }

  private static Term length(Arguments in) {
    return call(Builtin.LENGTH, Type.I64, isList(in) ? in.value(0) : in.text(0));
  }

  /// The elements are always nullable, so that any two lists of the same values have one type.
  private static Term listOf(Arguments in) {
    List<Term> elements = in.coercion.unify(in.values(), "a list", in.node);
    Type element = elements.isEmpty() ? Type.NULL : elements.getFirst().type();
    return new Term.Call(ListFunction.LIST_VALUE, elements, Type.list(element.nullable()));
  }

  private static Term extract(Arguments in) {
    return switch (in.kind(0)) {
      case LIST, FIXED_SIZE_LIST ->
          call(
              ListFunction.LIST_EXTRACT,
              in.value(0).type().element().nullable(),
              in.value(0),
              in.integer(1));
      case MAP -> mapValue(in);
      case STRUCT -> field(in);
      case UTF8, NULL ->
          call(TextFunction.SUBSTRING, Type.UTF8, in.text(0), in.integer(1), Literals.of(1L));
      default -> throw in.needs("a list, a map, a struct or text", 0);
    };
  }

  private static Term slice(Arguments in) {
    return isList(in)
        ? call(
            ListFunction.LIST_SLICE,
            Type.list(in.value(0).type().element()),
            in.value(0),
            in.integer(1),
            in.integer(2))
        : call(TextFunction.ARRAY_SLICE, Type.UTF8, in.text(0), in.integer(1), in.integer(2));
  }

  private static Term listContains(Arguments in) {
    if (!isList(in)) {
      throw in.needs("a list", 0);
    }
    Type element = in.value(0).type().element();
    Term wanted = in.coercion.parameter(in.value(1), element, "in " + in.node.name(), in.node);
    Term equality = in.equality(ScalarFunction.Matcher.searched(element, "element"), wanted);
    return call(new ScalarFunction.ListContains(equality), Type.BOOL, in.value(0), wanted);
  }

  private static Term mapValue(Arguments in) {
    Type key = entryField(in, 0);
    Term wanted = in.coercion.parameter(in.value(1), key, "as the key of a map", in.node);
    Term equality = in.equality(ScalarFunction.Matcher.searched(key, "key"), wanted);
    return call(
        new ScalarFunction.MapValue(equality), entryField(in, 1).nullable(), in.value(0), wanted);
  }

  private static Term field(Arguments in) {
    String name = in.literal(1);
    if (name == null) {
      throw in.node.error("a field's name must be written in 'single quotes'");
    }
    return Names.field(in.value(0), name, in.node);
  }
}
