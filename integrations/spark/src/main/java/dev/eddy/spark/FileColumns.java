package dev.eddy.spark;

import static dev.eddy.expr.Expr.nullLiteral;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import dev.eddy.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/// Finds a Spark table's columns in one of its files. Those that the file lacks are null.
record FileColumns(Schema schema, boolean caseSensitive) {
  static final FileColumns NONE = new FileColumns(Schema.builder().build(), true);

  record Stored(Expr column, DataType type) {}

  /// An expression that compares and sorts as the column does in Spark.
  ///
  /// @param finer whether it counts time in a smaller unit than Spark, which rounds it down
  record Operand(Expr value, boolean finer) {}

  @Nullable Stored find(StructField column) {
    return find(List.of(column));
  }

  /// @param path a column, then fields within it
  private @Nullable Stored find(List<StructField> path) {
    List<String> names = new ArrayList<>();
    DataType type = DataType.struct(schema);
    for (StructField step : path) {
      if (type.kind() != DataType.Kind.STRUCT) {
        throw Types.mismatch(String.join(".", names), type, "a struct");
      }
      Schema fields = names.isEmpty() ? schema : type.fields();
      int index = indexOf(fields, step.name());
      if (index < 0 || fields.type(index).kind() == DataType.Kind.NULL) {
        return null;
      }
      names.add(fields.name(index));
      type = fields.type(index);
    }
    Types.checkReadsAs(String.join(".", names), type, path.getLast().dataType());
    String[] within = names.subList(1, names.size()).toArray(String[]::new);
    return new Stored(Expr.column(names.getFirst(), within), type);
  }

  /// Returns -1 if there is no such field.
  int indexOf(Schema fields, String name) {
    int found = fields.indexOf(name);
    if (found >= 0 || caseSensitive) {
      return found;
    }
    for (int i = 0; i < fields.size(); i++) {
      if (fields.name(i).equalsIgnoreCase(name)) {
        if (found >= 0) {
          throw new UnsupportedException(
              "%s could be %s or %s. Set spark.sql.caseSensitive"
                  .formatted(name, fields.name(found), fields.name(i)));
        }
        found = i;
      }
    }
    return found;
  }

  /// An expression that is null where the column is.
  Expr uncast(List<StructField> path) {
    Stored stored = find(path);
    return stored == null ? nullLiteral() : stored.column();
  }

  Operand operand(StructField column) {
    return operand(List.of(column));
  }

  Operand operand(List<StructField> path) {
    var wanted = path.getLast().dataType();
    Stored stored = find(path);
    if (stored == null) {
      boolean typed = Types.isComparable(wanted);
      return new Operand(typed ? nullLiteral().cast(Types.toEddy(wanted)) : nullLiteral(), false);
    }
    Expr column = stored.column();
    DataType type = stored.type();
    boolean finer =
        switch (type.kind()) {
          case DATE -> type.unit() != TimeUnit.DAYS;
          case TIMESTAMP -> type.unit() == TimeUnit.NANOSECONDS;
          default -> false;
        };
    boolean asStored = wanted.equals(Types.toSpark(type));
    Expr value =
        switch (type.kind()) {
          // Spark has none of these. Beside a narrower float, a literal would be rounded.
          case UUID, TIME, VARIANT, F16 -> column.cast(Types.toEddy(wanted));
          case TIMESTAMP -> asStored ? column : sameTicks(column, type);
          default -> asStored ? column : column.cast(Types.toEddy(wanted));
        };
    return new Operand(value, finer);
  }

  /// Gives a timestamp a zone or takes its zone away, and keeps its count since 1970.
  private static Expr sameTicks(Expr column, DataType type) {
    Expr utc = column.cast(DataType.timestamp(type.unit(), "UTC"));
    return type.zone() == null ? utc : utc.cast(DataType.timestamp(type.unit()));
  }
}
