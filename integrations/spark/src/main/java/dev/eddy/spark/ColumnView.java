package dev.eddy.spark;

import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/// One of Eddy's columns as Spark reads it, with no copy. It borrows the column on show.
abstract class ColumnView extends ColumnVector {
  /// Null if every row is.
  private @Nullable Column column;

  private boolean mayHaveNulls = true;

  ColumnView(org.apache.spark.sql.types.DataType type) {
    super(type);
  }

  static ColumnView of(StructField field, DataType stored, FileColumns file) {
    var wanted = field.dataType();
    if (stored.kind() == DataType.Kind.NULL) {
      return nulls(wanted);
    }
    Types.checkReadsAs(field.name(), stored, wanted);
    return switch (Types.storage(wanted)) {
      case StructType struct -> new NestedViews.Structs(field, struct, stored.fields(), file);
      case ArrayType array ->
          new NestedViews.Lists(
              array, of(part(field, array.elementType()), stored.element(), file));
      case MapType map ->
          new NestedViews.Maps(
              map,
              of(part(field, map.keyType()), stored.element().fields().type(0), file),
              of(part(field, map.valueType()), stored.element().fields().type(1), file));
      case DecimalType decimal -> ScalarViews.decimals(decimal, stored);
      default -> ScalarViews.of(wanted, stored);
    };
  }

  private static StructField part(StructField whole, org.apache.spark.sql.types.DataType type) {
    return DataTypes.createStructField(whole.name(), type, true);
  }

  static ColumnView nulls(org.apache.spark.sql.types.DataType type) {
    return new ScalarViews.Nulls(type);
  }

  /// Hands over the typed column that the getters will read.
  abstract void bind(Column next);

  final void show(Column next) {
    column = next;
    mayHaveNulls = next.mayHaveNulls();
    bind(next);
  }

  @Override
  public final boolean isNullAt(int row) {
    return mayHaveNulls && (column == null || column.isNull(row));
  }

  @Override
  public final boolean hasNull() {
    return column == null || numNulls() > 0;
  }

  @Override
  public final int numNulls() {
    return column == null || !mayHaveNulls
        ? 0
        : (int) IntStream.range(0, column.rowCount()).filter(column::isNull).count();
  }

  @Override
  public final void close() {}

  // Spark calls only the getter of a column's type. Where that is not overridden, rows are null.

  @Override
  public boolean getBoolean(int row) {
    return false;
  }

  @Override
  public final byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public final short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public final int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public long getLong(int row) {
    return 0;
  }

  @Override
  public final float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public double getDouble(int row) {
    return 0;
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return null;
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    byte[] bytes = getBinary(row);
    return bytes == null ? null : UTF8String.fromBytes(bytes);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return null;
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    return null;
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    return null;
  }

  @Override
  public ColumnVector getChild(int index) {
    return nulls(((StructType) Types.storage(type)).apply(index).dataType());
  }
}
