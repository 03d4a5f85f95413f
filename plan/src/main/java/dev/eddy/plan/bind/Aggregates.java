package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.CallOptions;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.SketchFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// Binds calls of aggregate functions. Many are written in terms of others, and a FILTER becomes an
/// operand that is null for the rows that fail it.
final class Aggregates {
  private static final String APPROXIMATE_COUNT = "approx_count_distinct";
  private static final Map<String, Aggregation> FUNCTIONS = new HashMap<>();

  static {
    for (Aggregation function : Aggregation.values()) {
      FUNCTIONS.putIfAbsent(function.toString(), function);
    }
    alias(Aggregation.COUNT_DISTINCT, APPROXIMATE_COUNT);
    alias(Aggregation.SUM, "count_if", "countif");
    alias(Aggregation.AVG, "mean");
    alias(Aggregation.MIN, "bool_and");
    alias(Aggregation.MAX, "bool_or");
    alias(Aggregation.FIRST, "any_value", "arbitrary");
    alias(Aggregation.ARG_MIN, "argmin", "min_by");
    alias(Aggregation.ARG_MAX, "argmax", "max_by");
    alias(Aggregation.VAR_SAMP, "variance");
    alias(Aggregation.STDDEV_SAMP, "stddev");
    alias(Aggregation.QUANTILE_CONT, "median", "percentile_cont");
    alias(Aggregation.QUANTILE_DISC, "quantile", "percentile_disc", "approx_quantile");
    alias(Aggregation.STRING_AGG, "group_concat", "listagg");
  }

  private Aggregates() {}

  private static void alias(Aggregation function, String... names) {
    for (String name : names) {
      FUNCTIONS.put(name, function);
    }
  }

  /// In lower case.
  static Set<String> names() {
    return Collections.unmodifiableSet(FUNCTIONS.keySet());
  }

  /// Binds a call of one of the [#names], apart from any OVER.
  static Term.Aggregate bind(String name, Syntax.Call node, Binder binder) {
    Aggregation function = requireNonNull(FUNCTIONS.get(name));
    CallOptions options = node.options();
    List<Syntax> written = new ArrayList<>(node.arguments());
    boolean distinct = false;
    if (!written.isEmpty() && written.getFirst() instanceof Syntax.Distinct marked) {
      distinct = true;
      written.set(0, marked.operand());
    } else if (function == Aggregation.COUNT
        && !written.isEmpty()
        && written.getFirst() instanceof Syntax.Star) {
      written.clear();
    }
    Arguments in = arguments(node, written, binder);
    List<Ordering> order = order(options.orderBy(), binder);
    if (options.withinGroup() != name.startsWith("percentile_")
        && function != Aggregation.STRING_AGG) {
      throw node.error(
          name
              + (options.withinGroup()
                  ? " takes no WITHIN GROUP"
                  : " needs WITHIN GROUP (ORDER BY ...)"));
    }
    List<Term> operands = operands(name, function, in, order);
    if (name.equals("median") && !interpolates(operands.getFirst().type())) {
      function = Aggregation.QUANTILE_DISC;
    }
    boolean picks = function == Aggregation.FIRST || function == Aggregation.LAST;
    if (options.ignoresNulls() && (!picks || options.over() == null)) {
      throw node.error(node.name() + " takes no IGNORE NULLS here");
    }
    if (binder.context().lacksRowOrder
        && name.matches("first|last")
        && order.isEmpty()
        && options.over() == null) {
      throw node.error(
          "a live table has no row order, so %s needs one. Write %s(x ORDER BY ts), or use arg_min or arg_max"
              .formatted(name, name));
    }
    boolean skipsNulls =
        options.ignoresNulls()
            || name.equals("any_value")
            || function == Aggregation.ARG_MIN
            || function == Aggregation.ARG_MAX;
    if (skipsNulls && binder.context().mayBeNull(operands.getFirst())) {
      operands = filter(function, operands, new Term.IsNull(operands.getFirst(), true));
    }
    if (options.filter() != null) {
      operands = filter(function, operands, binder.condition(options.filter(), "FILTER"));
    }
    if (distinct && function == Aggregation.COUNT) {
      function = Aggregation.COUNT_DISTINCT;
    }
    if (distinct || function == Aggregation.COUNT_DISTINCT) {
      Coercion.comparable(operands.getFirst(), function + "(DISTINCT)", node);
    }
    Term.Aggregate call =
        new Term.Aggregate(
            function,
            operands,
            distinct && function.countsRepeats(),
            function.dependsOnOrder() ? order : List.of(),
            type(function, operands));
    if (options.over() == null && Terms.operands(call).stream().anyMatch(Terms::hasAggregate)) {
      throw node.error("an aggregate cannot stand within another");
    }
    return call;
  }

  /// The value of a call, given that of the aggregate or window that it was bound to.
  static Term finish(String name, Term aggregate) {
    return name.equals(APPROXIMATE_COUNT)
        ? Arguments.call(SketchFunction.DISTINCT_ESTIMATE, Type.I64, aggregate)
        : aggregate;
  }

  /// Binds arguments, none of which may be an interval.
  static Arguments arguments(Syntax.Call node, List<Syntax> written, Binder binder) {
    List<Operand> values =
        written.stream()
            .<Operand>map(argument -> new Operand.Value(binder.bind(argument)))
            .toList();
    return new Arguments(node, values, binder.context().coercion, binder.context().operations);
  }

  /// Binds the keys of an ORDER BY within a call or a window.
  static List<Ordering> order(List<Syntax> keys, Binder binder) {
    List<Ordering> order = new ArrayList<>();
    for (Syntax key : keys) {
      Syntax value = key instanceof Syntax.Order directed ? directed.operand() : key;
      order.add(Binder.ordering(key, Coercion.comparable(binder.value(value), "ORDER BY", key)));
    }
    return List.copyOf(order);
  }

  private static List<Term> operands(
      String name, Aggregation function, Arguments in, List<Ordering> order) {
    return switch (function) {
      case COUNT -> in.count() == 0 ? List.of() : List.of(only(in));
      case COUNT_DISTINCT ->
          List.of(
              Arguments.call(
                  SketchFunction.DISTINCT_TOKEN,
                  Type.I32,
                  Coercion.comparable(only(in), name, in.node)));
      case FIRST, LAST -> List.of(only(in));
      case SUM, AVG -> List.of(addend(name.startsWith("count") ? truth(in) : only(in), in));
      case MIN, MAX ->
          List.of(
              name.startsWith("bool") ? truth(in) : Coercion.comparable(only(in), name, in.node));
      case ARG_MIN, ARG_MAX -> {
        in.checkCount(2, 2);
        yield List.of(typed(in, 0), Coercion.comparable(typed(in, 1), name, in.node));
      }
      case VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP -> {
        in.checkCount(1, 1);
        yield List.of(in.real(0));
      }
      case COVAR_SAMP, COVAR_POP, CORR -> {
        in.checkCount(2, 2);
        yield List.of(in.real(0), in.real(1));
      }
      case QUANTILE_CONT, QUANTILE_DISC -> quantile(name, function, in, order);
      case STRING_AGG -> {
        in.checkCount(1, 2);
        Term value = typed(in, 0);
        yield List.of(
            value.type().kind() == DataType.Kind.UTF8
                ? value
                : in.operations.convert(value, Type.UTF8, false, in.node),
            in.count() == 1 ? Literals.of(",") : constant(in.text(1), "separator", in));
      }
    };
  }

  private static Term only(Arguments in) {
    in.checkCount(1, 1);
    return typed(in, 0);
  }

  private static Term typed(Arguments in, int index) {
    return Coercion.typed(in.value(index), in.node);
  }

  private static Term truth(Arguments in) {
    in.checkCount(1, 1);
    return in.coercion.require(in.value(0), Type.BOOL, in.node.name(), in.node);
  }

  private static Term constant(Term value, String what, Arguments in) {
    if (!Terms.isConstant(value)) {
      throw in.node.error(
          "the " + what + " of " + in.node.name() + " must be a constant or a parameter");
    }
    return value;
  }

  private static Term addend(Term value, Arguments in) {
    Family family = Family.of(value.type());
    if (family == Family.BOOL || family == Family.NULL) {
      return Coercion.cast(value, Type.I8);
    }
    if (family != Family.NUMBER) {
      throw Arguments.needs(in.node.name().toLowerCase(Locale.ROOT), "a number", value, in.node);
    }
    return value;
  }

  private static List<Term> quantile(
      String name, Aggregation function, Arguments in, List<Ordering> order) {
    boolean within = in.node.options().withinGroup();
    boolean median = name.equals("median");
    int count = within || median ? 1 : 2;
    in.checkCount(count, count);
    if (within && order.size() != 1) {
      throw in.node.error(name + " takes one ORDER BY key");
    }
    Term value =
        Coercion.comparable(within ? order.getFirst().term() : typed(in, 0), name, in.node);
    Term fraction = median ? Literals.of(0.5) : constant(in.real(count - 1), "fraction", in);
    if (within && order.getFirst().descending()) {
      fraction = new Term.Negate(fraction, fraction.type());
    }
    Type type = value.type();
    if (function == Aggregation.QUANTILE_DISC || (median && !interpolates(type))) {
      return List.of(value, fraction);
    }
    if (!interpolates(type)) {
      throw Arguments.needs(name, "a number or a time", value, in.node);
    }
    if (type.kind() == DataType.Kind.DATE) {
      return List.of(Coercion.cast(value, TimeFunctions.TIMESTAMP), fraction);
    }
    return List.of(
        type.isInteger() || type.width() > 8 || type.width() == 0
            ? Coercion.cast(value, Type.F64)
            : value,
        fraction);
  }

  private static boolean interpolates(Type type) {
    return type.isTemporal() || Family.of(type) == Family.NUMBER || Family.of(type) == Family.NULL;
  }

  /// DuckDB's type.
  private static Type type(Aggregation function, List<Term> operands) {
    return switch (function) {
      case COUNT, COUNT_DISTINCT -> Type.I64;
      case SUM -> Aggregation.sumType(operands.getFirst().type()).nullable();
      case AVG -> Type.F64.nullable();
      default -> operands.getFirst().type().nullable();
    };
  }

  /// Operands with which a function leaves out the rows that do not meet `condition`.
  static List<Term> filter(Aggregation function, List<Term> operands, Term condition) {
    List<Term> filtered = new ArrayList<>(operands);
    int key = function.keyOperand();
    if (key == filtered.size()) {
      filtered.add(Literals.of(true));
    }
    filtered.set(key, where(condition, filtered.get(key)));
    return filtered;
  }

  /// Operands with which a function sees only the first row of each value in a partition.
  static List<Term> distinct(
      Aggregation function,
      List<Term> operands,
      List<? extends Term> partition,
      List<Ordering> order) {
    List<Term> keys = new ArrayList<>(partition);
    operands.stream().filter(operand -> !Terms.isConstant(operand)).forEach(keys::add);
    return filter(function, operands, isFirst(keys, order));
  }

  /// Whether a row is the first of its partition.
  static Term isFirst(List<? extends Term> partition, List<Ordering> order) {
    return Term.Check.of(
        Term.Window.rowNumber(partition, order),
        Condition.Interval.of(Comparison.EQ, Literals.number("1")));
  }

  /// `value`, or null for the rows that do not meet `condition`.
  static Term where(Term condition, Term value) {
    Type type = value.type().nullable();
    return type.kind() == DataType.Kind.NULL
        ? value
        : new Term.Case(List.of(condition, value, new Term.Literal(type, null)), type);
  }
}
