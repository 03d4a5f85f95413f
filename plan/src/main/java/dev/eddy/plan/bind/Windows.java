package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.CallOptions;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.syntax.WindowSyntax;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.plan.term.TypeRules;
import dev.eddy.plan.term.WindowFunction;
import dev.eddy.plan.term.WindowFunction.Edge;
import dev.eddy.plan.term.WindowFunction.Frame;
import dev.eddy.plan.term.WindowFunction.Kind;
import dev.eddy.plan.term.WindowFunction.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds calls that have an OVER.
final class Windows {
  private static final Map<String, Kind> KINDS =
      Map.of(
          "row_number", Kind.ROW_NUMBER,
          "rank", Kind.RANK,
          "dense_rank", Kind.DENSE_RANK,
          "rank_dense", Kind.DENSE_RANK,
          "percent_rank", Kind.PERCENT_RANK,
          "cume_dist", Kind.CUME_DIST,
          "ntile", Kind.NTILE,
          "lag", Kind.LAG,
          "lead", Kind.LEAD,
          "nth_value", Kind.NTH_VALUE);

  private static final Map<String, String> AGGREGATES =
      Map.of("first_value", "first", "last_value", "last");

  private final Binder binder;
  private final Map<String, WindowSyntax> named;

  /// The function of a call and its operands, before its window is known.
  private record Head(
      Kind kind,
      @Nullable Aggregation aggregation,
      List<Term> operands,
      Type type,
      boolean distinct) {
    Head(Kind kind, List<Term> operands, Type type) {
      this(kind, null, operands, type, false);
    }
  }

  /// @param named the windows of the WINDOW clause, by their names in lower case
  Windows(Binder binder, Map<String, WindowSyntax> named) {
    this.binder = binder;
    this.named = named;
  }

  /// Whether a function has no meaning without an OVER.
  static boolean needsWindow(String lowerCaseName) {
    return KINDS.containsKey(lowerCaseName) || AGGREGATES.containsKey(lowerCaseName);
  }

  Term call(String lowerCaseName, Syntax.Call node) {
    Kind kind = KINDS.get(lowerCaseName);
    Head head =
        kind == null
            ? aggregate(AGGREGATES.getOrDefault(lowerCaseName, lowerCaseName), node)
            : head(kind, node);
    WindowSyntax over = resolve(requireNonNull(node.options().over()), node, named.size());
    List<Term> partition =
        over.partitionBy().stream().map(key -> key(key, "PARTITION BY")).toList();
    List<Ordering> order = Aggregates.order(over.orderBy(), binder);
    List<Term> offsets = new ArrayList<>();
    Frame frame = frame(over.frame(), order, offsets, node);
    List<Term> arguments = new ArrayList<>(head.operands);
    Stream.of(arguments, offsets, partition, order.stream().map(Ordering::term).toList())
        .flatMap(List::stream)
        .forEach(operand -> binder.checkBeforeWindows(operand, "a window function", node));
    if (head.distinct) {
      if (frame.start() != Edge.UNBOUNDED_PRECEDING) {
        throw node.error(
            "Eddy supports DISTINCT only in a frame that starts at UNBOUNDED PRECEDING");
      }
      arguments =
          new ArrayList<>(
              Aggregates.distinct(requireNonNull(head.aggregation), arguments, partition, order));
    }
    boolean framed = head.kind == Kind.AGGREGATE || head.kind == Kind.NTH_VALUE;
    arguments.addAll(framed ? offsets : List.of());
    WindowFunction function =
        new WindowFunction(head.kind, head.aggregation, framed ? frame : Frame.WHOLE);
    return new Term.Window(function, List.copyOf(arguments), partition, order, head.type);
  }

  private Term key(Syntax node, String clause) {
    return Coercion.comparable(binder.value(node), clause, node);
  }

  private Head aggregate(String name, Syntax.Call node) {
    if (!Aggregates.names().contains(name)) {
      throw node.error(
          node.name() + " is not a window function or an aggregate, and takes no OVER");
    }
    Term.Aggregate call = Aggregates.bind(name, node, binder);
    if (!call.order().isEmpty()) {
      throw node.error("Eddy does not support ORDER BY among the arguments of a window function");
    }
    boolean counts = call.function() == Aggregation.COUNT_DISTINCT;
    return new Head(
        Kind.AGGREGATE,
        counts ? Aggregation.COUNT : call.function(),
        call.operands(),
        call.type(),
        counts || call.distinct());
  }

  private Head head(Kind kind, Syntax.Call node) {
    CallOptions options = node.options();
    if (options.filter() != null || !options.orderBy().isEmpty()) {
      throw node.error(node.name() + " takes no FILTER, and no ORDER BY among its arguments");
    }
    Arguments in = Aggregates.arguments(node, node.arguments(), binder);
    if (kind == Kind.LAG || kind == Kind.LEAD || kind == Kind.NTH_VALUE) {
      List<Term> operands = new ArrayList<>(kind == Kind.NTH_VALUE ? nth(in) : shift(in));
      if (options.ignoresNulls()) {
        operands.add(operands.getFirst());
      }
      return new Head(kind, operands, operands.getFirst().type().nullable());
    }
    if (options.ignoresNulls()) {
      throw node.error(node.name() + " takes no IGNORE NULLS");
    }
    if (kind == Kind.NTILE) {
      in.checkCount(1, 1);
      return new Head(kind, List.of(in.integer(0)), Type.I64.nullable());
    }
    in.checkCount(0, 0);
    return new Head(
        kind, List.of(), kind == Kind.PERCENT_RANK || kind == Kind.CUME_DIST ? Type.F64 : Type.I64);
  }

  private static List<Term> nth(Arguments in) {
    in.checkCount(2, 2);
    return List.of(Coercion.typed(in.value(0), in.node), in.integer(1));
  }

  /// The default takes the type of the value, as in DuckDB.
  private static List<Term> shift(Arguments in) {
    in.checkCount(1, 3);
    Term value = Coercion.typed(in.value(0), in.node);
    Term offset = in.count() > 1 ? in.integer(1) : Literals.of(1L);
    Term otherwise =
        in.count() > 2 ? in.adapted(2, value.type()) : Coercion.cast(Literals.NULL, value.type());
    return List.of(
        value,
        offset,
        TypeRules.same(otherwise.type(), value.type())
            ? otherwise
            : in.operations.convert(otherwise, value.type(), false, in.node));
  }

  /// Fills in what a window takes from the one that it names.
  private WindowSyntax resolve(WindowSyntax window, Syntax at, int namesLeft) {
    String name = window.base();
    if (name == null) {
      return window;
    }
    WindowSyntax found = named.get(name.toLowerCase(Locale.ROOT));
    if (found == null || namesLeft == 0) {
      throw at.error(
          found == null
              ? "there is no window named " + Sql.quoted(name)
              : "the window " + Sql.quoted(name) + " is defined by itself");
    }
    WindowSyntax base = resolve(found, at, namesLeft - 1);
    boolean sorts = !window.orderBy().isEmpty();
    if ((!window.partitionBy().isEmpty() && !base.partitionBy().isEmpty())
        || (sorts && !base.orderBy().isEmpty())
        || (base.frame() != null && (sorts || window.frame() != null))) {
      throw at.error(
          "a window may add to "
              + Sql.quoted(name)
              + ", but not change its PARTITION BY, ORDER BY or frame");
    }
    return new WindowSyntax(
        null,
        window.partitionBy().isEmpty() ? base.partitionBy() : window.partitionBy(),
        sorts ? window.orderBy() : base.orderBy(),
        window.frame() == null ? base.frame() : window.frame());
  }

  /// Adds the frame's arguments to `offsets`.
  private Frame frame(
      WindowSyntax.@Nullable Frame written, List<Ordering> order, List<Term> offsets, Syntax at) {
    if (written == null) {
      return order.isEmpty()
          ? Frame.WHOLE
          : new Frame(Unit.RANGE, Edge.UNBOUNDED_PRECEDING, Edge.CURRENT_ROW, false);
    }
    if (written.exclusion() != WindowSyntax.Exclusion.NO_OTHERS) {
      throw at.error("Eddy does not support EXCLUDE in a frame");
    }
    boolean mayRetreat = false;
    for (WindowSyntax.Bound bound : List.of(written.start(), written.end())) {
      Syntax offset = bound.offset();
      if (offset != null && written.unit() != Unit.RANGE) {
        offsets.add(binder.rowCount(offset, "a frame"));
      } else if (offset != null) {
        if (order.size() != 1) {
          throw offset.error("a RANGE with an offset needs exactly one ORDER BY key");
        }
        boolean subtract = (bound.edge() == Edge.PRECEDING) != order.getFirst().descending();
        mayRetreat |= range(order.getFirst().term(), offset, subtract, offsets);
      }
    }
    return new Frame(written.unit(), written.start().edge(), written.end().edge(), mayRetreat);
  }

  /// Adds a key and its value at the edge to `offsets`. Returns whether that edge may retreat.
  private boolean range(Term key, Syntax offset, boolean subtract, List<Term> offsets) {
    BindContext context = binder.context();
    Operand distance =
        new Intervals(context.coercion, context.operations, binder::bind).operand(offset);
    Term amount;
    Term edge;
    boolean mayRetreat = false;
    if (distance instanceof Operand.Length length) {
      if (Family.of(key.type()) != Family.INSTANT) {
        throw Arguments.needs("a RANGE of an interval", "dates or timestamps", key, offset);
      }
      amount = length.count();
      edge = TimeFunctions.shift(key, length, subtract);
      mayRetreat =
          length.unit().months() != 0 || (length.unit().days() != 0 && edge.type().zone() != null);
    } else {
      boolean isDate = key.type().kind() == DataType.Kind.DATE;
      if (!isDate && Family.of(key.type()) != Family.NUMBER) {
        throw Arguments.needs("a RANGE of a number", "numbers or dates", key, offset);
      }
      // A narrow or unsigned key would overflow at its ends.
      Term wide =
          !key.type().isInteger()
              ? key
              : Coercion.cast(
                  key, key.type().kind() == DataType.Kind.U64 ? Type.decimal(20, 0) : Type.I64);
      amount =
          context.coercion.parameter(
              Intervals.value(distance, offset),
              isDate ? Type.I32 : wide.type(),
              "of a frame",
              offset);
      if (Family.of(amount.type()) != Family.NUMBER) {
        throw Arguments.needs("a RANGE", "a number or an interval", amount, offset);
      }
      edge =
          context.operations.arithmetic(
              subtract ? Operator.SUBTRACT : Operator.ADD, wide, amount, offset);
    }
    if (amount != null && !Terms.isConstant(amount)) {
      throw offset.error("a frame takes a constant or a parameter, and cannot read a column");
    }
    offsets.addAll(List.of(Coercion.cast(key, edge.type()), edge));
    return mayRetreat;
  }
}
