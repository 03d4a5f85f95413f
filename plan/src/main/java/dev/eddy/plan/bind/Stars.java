package dev.eddy.plan.bind;

import dev.eddy.data.DataType;
import dev.eddy.memory.text.Sql;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Spells out `*` and `t.*`, with their EXCLUDE and REPLACE.
final class Stars {
  private Stars() {}

  static List<Binder.Output> expand(Syntax.Star star, Scope scope, Binder binder) {
    String name = star.table();
    Source table = name == null ? null : scope.source(name);
    if (name != null && table == null) {
      return fields(
          star, binder.value(new Syntax.Name(List.of(name.split("\\.", -1)), star.place())));
    }
    if (scope.sources().isEmpty()) {
      throw star.error("* needs a FROM clause");
    }
    List<Scope.Slot> slots =
        new ArrayList<>(table == null ? scope.slots() : Scope.slotsOf(table).toList());
    for (Syntax excluded : star.excluded()) {
      List<String> parts = excluded instanceof Syntax.Name column ? column.parts() : List.of("*");
      Source owner = parts.size() > 1 ? scope.source(parts.getFirst()) : null;
      List<Scope.Slot> candidates =
          slots.stream().filter(slot -> parts.size() == 1 || slot.source().equals(owner)).toList();
      slots.removeAll(named(candidates, parts.getLast(), excluded));
    }
    if (slots.isEmpty() && !star.excluded().isEmpty()) {
      throw star.error("EXCLUDE leaves no column");
    }
    Map<Scope.Slot, Term> replaced = new HashMap<>();
    for (Syntax node : star.replaced()) {
      Binder.Output output = binder.output(node);
      named(slots, output.name(), node).forEach(slot -> replaced.put(slot, output.term()));
    }
    List<Binder.Output> outputs = new ArrayList<>();
    for (Scope.Slot slot : slots) {
      Term value = replaced.get(slot);
      if (value == null) {
        value =
            table == null
                ? scope.value(slot, List.of(), star)
                : table.value(slot.column(), List.of(), star);
      }
      outputs.add(new Binder.Output(slot.name(), value));
    }
    return outputs;
  }

  private static List<Scope.Slot> named(List<Scope.Slot> slots, String name, Syntax at) {
    List<String> names = slots.stream().map(Scope.Slot::name).distinct().toList();
    int index = Names.indexOf(names, name);
    if (index < 0) {
      throw at.error("unknown column " + Sql.quoted(name) + Names.advice(name, names, "columns"));
    }
    return slots.stream().filter(slot -> slot.name().equals(names.get(index))).toList();
  }

  private static List<Binder.Output> fields(Syntax.Star star, Term struct) {
    if (struct.type().kind() != DataType.Kind.STRUCT) {
      throw star.error(Coercion.describe(struct) + " is neither a table nor a struct");
    }
    if (!star.excluded().isEmpty() || !star.replaced().isEmpty()) {
      throw star.error("Eddy does not support EXCLUDE or REPLACE among the fields of a struct");
    }
    return struct.type().fields().names().stream()
        .map(field -> new Binder.Output(field, Names.field(struct, field, star)))
        .toList();
  }
}
