package dev.eddy.spark;

import static dev.eddy.expr.Expr.literal;
import static dev.eddy.expr.Expr.nullLiteral;
import static java.util.Objects.requireNonNull;

import dev.eddy.expr.Expr;
import dev.eddy.spark.FileColumns.Operand;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/// Turns Spark's filters into Eddy's, where the two are true, false and null on the same rows.
///
/// Whether that can be done follows from Spark's types alone, so the driver decides it for every
/// file. Each private method returns null where it cannot.
final class Filters {
  // Before 1900, Spark's V1 interface gives times in another calendar.
  private static final long FIRST_DAY = LocalDate.of(1900, 1, 2).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 30).toEpochDay();
  private static final long MICROS_IN_A_DAY = 86_400_000_000L;

  private final StructType columns;
  private final FileColumns file;

  private Filters(StructType columns, FileColumns file) {
    this.columns = columns;
    this.file = file;
  }

  /// The filter with positions in `columns` for its names, or null if it must be left to Spark.
  static @Nullable Expression bind(Expression filter, StructType columns) {
    Expression bound =
        replace(
            filter,
            part ->
                part instanceof AttributeReference column
                    ? reference(column.name(), columns).getOrElse(() -> part)
                    : part);
    return isTranslatable(bound, columns) ? bound : null;
  }

  /// Those of the V1 interface's filters that Eddy can apply. Spark applies them all again.
  static List<Expression> ofHints(List<Filter> hints, StructType columns) {
    return hints.stream()
        .map(hint -> StructFilters.filterToExpression(hint, name -> reference(name, columns)))
        .filter(filter -> filter.isDefined() && isTranslatable(filter.get(), columns))
        .map(Option::get)
        .toList();
  }

  /// @param filter from [#bind] or [#ofHints]
  static Expr translate(Expression filter, StructType columns, FileColumns file) {
    return requireNonNull(new Filters(columns, file).condition(filter));
  }

  static List<String> describe(List<Expression> filters, StructType columns) {
    Function<Expression, Expression> naming =
        part ->
            part instanceof BoundReference column
                ? DataTypeUtils.toAttribute(columns.apply(column.ordinal()))
                : part;
    return filters.stream().map(filter -> replace(filter, naming).sql()).toList();
  }

  private static boolean isTranslatable(Expression filter, StructType columns) {
    return new Filters(columns, FileColumns.NONE).condition(filter) != null;
  }

  private static Option<BoundReference> reference(String name, StructType columns) {
    return columns
        .getFieldIndex(name)
        .map(index -> new BoundReference((int) index, columns.apply((int) index).dataType(), true));
  }

  private static Expression replace(Expression root, Function<Expression, Expression> leaves) {
    return root.children().isEmpty()
        ? leaves.apply(root)
        : root.mapChildren(child -> replace(child, leaves));
  }

  private @Nullable Expr condition(Expression filter) {
    return switch (filter) {
      case And and -> both(condition(and.left()), condition(and.right()), Expr::and);
      case Or or -> both(condition(or.left()), condition(or.right()), Expr::or);
      case Not not -> then(condition(not.child()), Expr::not);
      case IsNull test -> then(path(test.child()), path -> file.uncast(path).isNull());
      case IsNotNull test -> then(path(test.child()), path -> file.uncast(path).isNotNull());
      case BinaryComparison test when Types.isComparable(test.left().dataType()) ->
          comparison(test);
      case In in when in.list().forall(item -> item instanceof Literal) ->
          in(
              in.value(),
              Scala.list(in.list()).stream().map(item -> ((Literal) item).value()).toList());
      // A hashed set tells -0.0 from 0.0.
      case InSet in when !Types.isFloating(in.child().dataType()) ->
          in(in.child(), new ArrayList<>(CollectionConverters.asJava(in.hset())));
      case StartsWith test -> like(test.left(), test.right(), text -> escaped(text) + "%");
      case EndsWith test -> like(test.left(), test.right(), text -> "%" + escaped(text));
      case Contains test -> like(test.left(), test.right(), text -> "%" + escaped(text) + "%");
      case Like test ->
          like(
              test.left(),
              test.right(),
              text -> text.indexOf(test.escapeChar()) < 0 ? text.replace("\\", "\\\\") : null);
      default ->
          filter.dataType().equals(DataTypes.BooleanType)
              ? then(operand(filter), Operand::value)
              : null;
    };
  }

  private @Nullable Expr comparison(BinaryComparison test) {
    if (test.right() instanceof Literal constant) {
      return then(operand(test.left()), column -> compare(column, test, false, constant));
    }
    if (test.left() instanceof Literal constant) {
      return then(operand(test.right()), column -> compare(column, test, true, constant));
    }
    // Two times that Spark rounds to the same may differ in the file.
    return isTime(test.left().dataType())
        ? null
        : both(
            then(operand(test.left()), Operand::value),
            then(operand(test.right()), Operand::value),
            (left, right) -> compare(left, test, false, right));
  }

  private static @Nullable Expr compare(
      Operand column, BinaryComparison test, boolean swapped, Literal constant) {
    Expr value = constant.value() == null ? null : constant(constant.value(), constant.dataType());
    if (value == null || !column.finer()) {
      return then(value, _ -> compare(column.value(), test, swapped, requireNonNull(value)));
    }
    Expr next = time(((Number) constant.value()).longValue() + 1, constant.dataType());
    Expr stored = column.value();
    Expr equal = stored.ge(value).and(stored.lt(next));
    return switch (test) {
      case EqualTo _ -> equal;
      case EqualNullSafe _ -> equal.and(stored.isNotNull());
      case LessThan _ -> swapped ? stored.ge(next) : stored.lt(value);
      case LessThanOrEqual _ -> swapped ? stored.ge(value) : stored.lt(next);
      case GreaterThan _ -> swapped ? stored.lt(value) : stored.ge(next);
      case GreaterThanOrEqual _ -> swapped ? stored.lt(next) : stored.ge(value);
      default -> null;
    };
  }

  private static @Nullable Expr compare(
      Expr column, BinaryComparison test, boolean swapped, Expr other) {
    Expr left = swapped ? other : column;
    Expr right = swapped ? column : other;
    return switch (test) {
      case EqualTo _ -> left.eq(right);
      case EqualNullSafe _ ->
          left.eq(right)
              .and(left.isNotNull())
              .and(right.isNotNull())
              .or(left.isNull().and(right.isNull()));
      case LessThan _ -> left.lt(right);
      case LessThanOrEqual _ -> left.le(right);
      case GreaterThan _ -> left.gt(right);
      case GreaterThanOrEqual _ -> left.ge(right);
      default -> null;
    };
  }

  private @Nullable Expr in(Expression tested, List<? extends @Nullable Object> members) {
    DataType type = tested.dataType();
    Operand column = Types.isComparable(type) && !members.isEmpty() ? operand(tested) : null;
    List<@Nullable Expr> constants =
        members.stream()
            .<@Nullable Expr>map(member -> member == null ? nullLiteral() : constant(member, type))
            .toList();
    if (column == null || constants.stream().anyMatch(Objects::isNull)) {
      return null;
    }
    Expr value = column.value();
    if (column.finer()) {
      value =
          Expr.call(
              "date_trunc",
              literal(type.equals(DataTypes.DateType) ? "day" : "microsecond"),
              value);
    }
    return value.in(constants.stream().map(Objects::requireNonNull).toList());
  }

  private @Nullable Expr like(
      Expression tested, Expression argument, Function<String, @Nullable String> pattern) {
    if (Types.isComparable(tested.dataType())
        && argument instanceof Literal constant
        && constant.value() instanceof UTF8String text
        && text.isValid()) {
      return both(
          then(operand(tested), Operand::value),
          then(pattern.apply(text.toString()), Expr::literal),
          (column, spelled) -> column.like(spelled, '\\'));
    }
    return null;
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_");
  }

  private @Nullable Operand operand(Expression column) {
    return then(path(column), file::operand);
  }

  private @Nullable List<StructField> path(Expression column) {
    if (column instanceof BoundReference root) {
      StructField field = columns.apply(root.ordinal());
      // Where a file lacks it, Eddy would see null and not the default.
      return field.hasExistenceDefaultValue() ? null : new ArrayList<>(List.of(field));
    }
    if (column instanceof GetStructField field) {
      List<StructField> path = path(field.child());
      if (path != null) {
        path.add(field.childSchema().apply(field.ordinal()));
      }
      return path;
    }
    return null;
  }

  private static @Nullable Expr constant(Object value, DataType type) {
    return switch (value) {
      case Number ticks when isTime(type) -> {
        long day =
            Math.floorDiv(ticks.longValue(), type.equals(DataTypes.DateType) ? 1 : MICROS_IN_A_DAY);
        yield day >= FIRST_DAY && day <= LAST_DAY ? time(ticks.longValue(), type) : null;
      }
      case Number number when Types.isFloating(type) -> literal(number.doubleValue());
      case Number number when Types.isIntegral(type) -> literal(number.longValue());
      case Decimal decimal -> literal(decimal.toJavaBigDecimal());
      case Boolean truth -> literal(truth);
      case UTF8String text when text.isValid() -> literal(text.toString());
      case byte[] bytes -> literal(bytes);
      default -> null;
    };
  }

  private static boolean isTime(DataType type) {
    return type.equals(DataTypes.DateType)
        || type.equals(DataTypes.TimestampType)
        || type.equals(DataTypes.TimestampNTZType);
  }

  /// @param ticks days for a date, else microseconds
  private static Expr time(long ticks, DataType type) {
    if (type.equals(DataTypes.DateType)) {
      return literal(LocalDate.ofEpochDay(ticks));
    }
    Instant instant = Instant.EPOCH.plus(ticks, ChronoUnit.MICROS);
    return type.equals(DataTypes.TimestampType)
        ? literal(instant)
        : literal(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
  }

  private static <T, R> @Nullable R then(@Nullable T value, Function<T, @Nullable R> next) {
    return value == null ? null : next.apply(value);
  }

  private interface Joining {
    @Nullable Expr apply(Expr left, Expr right);
  }

  private static @Nullable Expr both(@Nullable Expr left, @Nullable Expr right, Joining joining) {
    return left == null || right == null ? null : joining.apply(left, right);
  }
}
