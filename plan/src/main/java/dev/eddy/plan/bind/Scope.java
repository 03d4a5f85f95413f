package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;
import dev.eddy.plan.syntax.FromSyntax;
import dev.eddy.plan.syntax.Place;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The columns that a FROM clause, or a part of one, lets names mean. One thread at a time.
final class Scope {
  /// One column of one source.
  record Slot(Source source, int column) {
    String name() {
      return source.columns.name(column);
    }
  }

  private final Coercion coercion;
  private final List<Source> sources = new ArrayList<>();

  /// For the left column of each USING: those whose first value that is not null it stands for.
  private final Map<Slot, List<Slot>> merged = new HashMap<>();

  /// The right column of each USING, which needs its table's name.
  private final Set<Slot> hidden = new HashSet<>();

  Scope(Coercion coercion, Source... sources) {
    this.coercion = coercion;
    this.sources.addAll(List.of(sources));
  }

  /// A scope of this one's columns, and then another's.
  Scope with(Scope right, @Nullable Place at) {
    Scope both = new Scope(coercion);
    for (Scope side : List.of(this, right)) {
      both.sources.addAll(side.sources);
      both.merged.putAll(side.merged);
      both.hidden.addAll(side.hidden);
    }
    for (Source added : right.sources) {
      if (added.name != null
          && sources.stream().anyMatch(s -> Objects.equals(s.name, added.name))) {
        throw Names.error(
            at,
            "two tables are called " + Sql.quoted(added.name) + ". Give one another name with AS");
      }
    }
    return both;
  }

  List<Source> sources() {
    return sources;
  }

  void pad() {
    sources.forEach(source -> source.padded = true);
  }

  /// Has the left one of two columns stand for both.
  void merge(Slot left, Slot right, FromSyntax.JoinType type) {
    List<Slot> values = new ArrayList<>();
    if (type != FromSyntax.JoinType.RIGHT) {
      values.addAll(valuesOf(left));
    }
    if (type == FromSyntax.JoinType.RIGHT || type == FromSyntax.JoinType.FULL) {
      values.addAll(valuesOf(right));
    }
    merged.put(left, values);
    hidden.add(right);
  }

  private List<Slot> valuesOf(Slot slot) {
    return merged.getOrDefault(slot, List.of(slot));
  }

  /// What `*` stands for.
  List<Slot> slots() {
    return sources.stream().flatMap(Scope::slotsOf).filter(slot -> !hidden.contains(slot)).toList();
  }

  static Stream<Slot> slotsOf(Source source) {
    return IntStream.range(0, source.columns.size()).mapToObj(column -> new Slot(source, column));
  }

  /// Null if no source has this name.
  @Nullable Source source(String name) {
    List<Source> named = sources.stream().filter(source -> source.name != null).toList();
    int index = Names.indexOf(named.stream().map(s -> requireNonNull(s.name)).toList(), name);
    return index < 0 ? null : named.get(index);
  }

  /// The column that a name without a table means, or null if there is none.
  @Nullable Slot slot(String name, Syntax at) {
    List<Slot> found = new ArrayList<>();
    for (Source source : sources) {
      int column = source.columns.indexOf(name);
      if (column >= 0 && !hidden.contains(new Slot(source, column))) {
        found.add(new Slot(source, column));
      }
    }
    if (found.isEmpty()) {
      found = slots().stream().filter(slot -> slot.name().equalsIgnoreCase(name)).toList();
    }
    if (found.size() > 1) {
      throw at.error(
          "%s is ambiguous. Write %s or %s"
              .formatted(Sql.quoted(name), qualified(found.get(0)), qualified(found.get(1))));
    }
    return found.isEmpty() ? null : found.getFirst();
  }

  private String qualified(Slot slot) {
    String table = slot.source.name;
    return (table == null || sources.size() == 1 ? "" : Sql.name(table) + ".")
        + Sql.name(slot.name());
  }

  /// The value of a column that is named without its table.
  Term value(Slot slot, List<String> fields, Syntax at) {
    List<Term> values =
        valuesOf(slot).stream().map(s -> s.source.value(s.column, fields, at)).toList();
    if (values.size() == 1) {
      return values.getFirst();
    }
    List<Term> unified = coercion.unify(values, "USING", at);
    return new Term.Coalesce(unified, unified.getFirst().type().nullable());
  }

  /// What a name means, and the name as its column or field spells it; or null if it means nothing
  /// here.
  Binder.@Nullable Output find(Syntax.Name node) {
    List<String> parts = node.parts();
    Source table = parts.size() > 1 ? source(parts.getFirst()) : null;
    int column = table == null ? -1 : Names.indexOf(table.columns, parts.get(1));
    boolean qualified = table != null && column >= 0;
    Slot slot = table != null && qualified ? new Slot(table, column) : slot(parts.getFirst(), node);
    if (slot == null) {
      return null;
    }
    List<String> fields =
        Names.fields(slot.source.columns.type(slot.column), node, qualified ? 2 : 1);
    return new Binder.Output(
        fields.isEmpty() ? slot.name() : fields.getLast(),
        qualified ? slot.source.value(slot.column, fields, node) : value(slot, fields, node));
  }

  /// The error for a name that means nothing.
  BadQueryException unknown(Syntax.Name node) {
    List<String> parts = node.parts();
    Source table = parts.size() > 1 ? source(parts.getFirst()) : null;
    if (table != null) {
      return node.error(
          "%s has no column %s%s"
              .formatted(
                  Sql.name(parts.getFirst()),
                  Sql.quoted(parts.get(1)),
                  Names.advice(parts.get(1), table.columns.names(), "columns")));
    }
    List<String> names = slots().stream().map(Slot::name).toList();
    String dotted = String.join(".", parts);
    String first = parts.getFirst();
    if (names.contains(dotted)) {
      return node.error(
          "unknown column %s. Did you mean %s, in double quotes?"
              .formatted(Sql.quoted(first), Sql.quoted(dotted)));
    }
    List<String> tables = sources.stream().map(s -> s.name).filter(Objects::nonNull).toList();
    return node.error(
        parts.size() > 1 && !tables.isEmpty()
            ? "unknown table " + Sql.quoted(first) + Names.advice(first, tables, "tables")
            : "unknown column " + Sql.quoted(first) + Names.advice(first, names, "columns"));
  }
}
