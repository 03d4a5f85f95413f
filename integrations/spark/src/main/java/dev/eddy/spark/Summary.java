package dev.eddy.spark;

import static dev.eddy.expr.Expr.call;
import static dev.eddy.expr.Expr.literal;
import static dev.eddy.expr.Expr.when;

import dev.eddy.data.Batch;
import dev.eddy.data.DoubleColumn;
import dev.eddy.expr.Expr;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/// Aggregates that each split computes for itself, and that Spark then merges.
///
/// @param keys stored columns and those of folders
record Summary(List<StructField> keys, List<Aggregate> aggregates) implements Serializable {
  enum Function {
    COUNT,
    MIN,
    MAX,
    SUM
  }

  /// @param column null for `count(*)`
  record Aggregate(Function function, @Nullable StructField column, DataType type)
      implements Serializable {
    Expr over(FileColumns file) {
      if (column == null) {
        return call("count");
      }
      Expr result = call(name(), file.operand(column).value());
      // Spark casts a partial sum back to the column's type, so one that is too large must fail
      // here.
      return function == Function.SUM && type instanceof DecimalType
          ? result.cast(Types.toEddy(type))
          : result;
    }

    /// The aggregate of each row alone.
    Expr ofEachRow(FileColumns file) {
      if (column == null) {
        return literal(1);
      }
      Expr value = file.operand(column).value();
      return function == Function.COUNT ? when(value.isNull(), literal(0), literal(1)) : value;
    }

    private String name() {
      return function.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
      return name() + "(" + (column == null ? "*" : column.name()) + ")";
    }
  }

  /// Null unless Eddy computes all of it as Spark would.
  static @Nullable Summary of(Aggregation aggregation, StructType stored, StructType folders) {
    List<StructField> keys = new ArrayList<>();
    for (Expression key : aggregation.groupByExpressions()) {
      StructField column = find(key, stored.merge(folders, true));
      if (column == null || !isPlain(column)) {
        return null;
      }
      keys.add(column);
    }
    List<Aggregate> aggregates = new ArrayList<>();
    for (AggregateFunc function : aggregation.aggregateExpressions()) {
      Aggregate aggregate = of(function, stored);
      if (aggregate == null) {
        return null;
      }
      aggregates.add(aggregate);
    }
    return new Summary(keys, aggregates);
  }

  private static @Nullable Aggregate of(AggregateFunc function, StructType stored) {
    if (function instanceof CountStar) {
      return new Aggregate(Function.COUNT, null, DataTypes.LongType);
    }
    StructField column =
        function.children().length == 1 ? find(function.children()[0], stored) : null;
    if (column == null || !isPlain(column)) {
      return null;
    }
    DataType type = column.dataType();
    return switch (function) {
      case Count count when !count.isDistinct() ->
          new Aggregate(Function.COUNT, column, DataTypes.LongType);
      case Min _ -> new Aggregate(Function.MIN, column, type);
      case Max _ -> new Aggregate(Function.MAX, column, type);
      case Sum sum when !sum.isDistinct() -> sumOf(column);
      default -> null;
    };
  }

  /// Where a file lacks a column, Eddy would see null and not its default.
  private static boolean isPlain(StructField column) {
    return Types.isComparable(column.dataType()) && !column.hasExistenceDefaultValue();
  }

  private static @Nullable Aggregate sumOf(StructField column) {
    DataType type = column.dataType();
    if (Types.isFloating(type)) {
      return new Aggregate(Function.SUM, column, DataTypes.DoubleType);
    }
    if (Types.isIntegral(type)) {
      return new Aggregate(Function.SUM, column, DataTypes.LongType);
    }
    return type instanceof DecimalType ? new Aggregate(Function.SUM, column, type) : null;
  }

  /// The column that `expression` names, or null if it is anything else.
  static @Nullable StructField find(Expression expression, StructType columns) {
    return expression instanceof NamedReference reference
            && reference.fieldNames().length == 1
            && columns.getFieldIndex(reference.fieldNames()[0]).isDefined()
        ? columns.apply(reference.fieldNames()[0])
        : null;
  }

  /// Whether the least or greatest of some floats is zero. Eddy gives 0.0 for either zero, where
  /// Spark gives the one that came first.
  ///
  /// @param first the column of `groups` that holds the first aggregate
  boolean mayLoseSignOfZero(Batch groups, int first) {
    for (int i = 0; i < aggregates.size(); i++) {
      Aggregate aggregate = aggregates.get(i);
      if (aggregate.function() != Function.SUM && Types.isFloating(aggregate.type())) {
        DoubleColumn bounds = groups.doubles(first + i);
        for (int row = 0; row < groups.rowCount(); row++) {
          if (!bounds.isNull(row) && bounds.get(row) == 0) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /// The keys, then the aggregates.
  StructType output() {
    StructType output = new StructType(keys.toArray(StructField[]::new));
    for (Aggregate aggregate : aggregates) {
      output = output.add(aggregate.toString(), aggregate.type());
    }
    return output;
  }

  @Override
  public String toString() {
    return aggregates + " by " + keys.stream().map(StructField::name).toList();
  }
}
