package dev.eddy.spark;

import dev.eddy.data.Column;
import dev.eddy.data.ListColumn;
import dev.eddy.data.Schema;
import dev.eddy.data.StructColumn;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/// The views of structs, lists and maps. Their fields are set before Spark reads a row.
@SuppressWarnings("NullAway.Init")
final class NestedViews {
  private NestedViews() {}

  /// Fields match by name, and one that the file lacks is null.
  static final class Structs extends ColumnView {
    private final ColumnView[] fields;
    private final int[] positions;

    Structs(StructField whole, StructType wanted, Schema stored, FileColumns file) {
      super(whole.dataType());
      fields = new ColumnView[wanted.size()];
      positions = new int[fields.length];
      for (int i = 0; i < fields.length; i++) {
        StructField field = wanted.apply(i);
        StructField named =
            DataTypes.createStructField(whole.name() + "." + field.name(), field.dataType(), true);
        positions[i] = file.indexOf(stored, field.name());
        fields[i] =
            positions[i] < 0 ? nulls(field.dataType()) : of(named, stored.type(positions[i]), file);
      }
    }

    @Override
    void bind(Column next) {
      StructColumn structs = next.asStructs();
      for (int i = 0; i < fields.length; i++) {
        if (positions[i] >= 0) {
          fields[i].show(structs.column(positions[i]));
        }
      }
    }

    @Override
    public ColumnVector getChild(int index) {
      return fields[index];
    }
  }

  static final class Lists extends ColumnView {
    private final ColumnView elements;
    private ListColumn lists;

    Lists(ArrayType type, ColumnView elements) {
      super(type);
      this.elements = elements;
    }

    @Override
    void bind(Column next) {
      lists = next.asLists();
      elements.show(lists.elements());
    }

    @Override
    public @Nullable ColumnarArray getArray(int row) {
      return isNullAt(row)
          ? null
          : new ColumnarArray(elements, lists.offset(row), lists.length(row));
    }
  }

  static final class Maps extends ColumnView {
    private final ColumnView keys;
    private final ColumnView values;
    private ListColumn lists;

    Maps(MapType type, ColumnView keys, ColumnView values) {
      super(type);
      this.keys = keys;
      this.values = values;
    }

    @Override
    void bind(Column next) {
      lists = next.asLists();
      StructColumn entries = lists.elements().asStructs();
      keys.show(entries.column(0));
      values.show(entries.column(1));
    }

    @Override
    public @Nullable ColumnarMap getMap(int row) {
      return isNullAt(row)
          ? null
          : new ColumnarMap(keys, values, lists.offset(row), lists.length(row));
    }
  }
}
