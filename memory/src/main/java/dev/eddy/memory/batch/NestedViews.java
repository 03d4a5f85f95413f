package dev.eddy.memory.batch;

import dev.eddy.data.Column;
import dev.eddy.data.ListColumn;
import dev.eddy.data.Schema;
import dev.eddy.data.StructColumn;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The views of columns that hold other columns.
public final class NestedViews {
  private NestedViews() {}

  /// See [StructColumn].
  public static final class Structs extends ColumnView implements StructColumn {
    private final Schema schema;
    private final ColumnView[] fields;

    Structs(String name, Type type) {
      super(name, type, null);
      schema = type.fields();
      fields = of(type.fields());
    }

    @Override
    void keepReachable(BatchOwner lender) {
      super.keepReachable(lender);
      for (ColumnView field : fields) {
        field.keepReachable(lender);
      }
    }

    @Override
    void bind(Vector vector, int rowCount, @Nullable Scratch scratch) {
      super.bind(vector, rowCount, scratch);
      for (int i = 0; i < fields.length; i++) {
        fields[i].bind(vector.child(i), rowCount, scratch);
      }
    }

    @Override
    void unbind() {
      super.unbind();
      for (ColumnView field : fields) {
        field.unbind();
      }
    }

    @Override
    public Schema schema() {
      return schema;
    }

    @Override
    public Column column(int index) {
      return fields[Objects.checkIndex(index, fields.length)];
    }
  }

  /// See [ListColumn].
  public static final class Lists extends ColumnView implements ListColumn {
    private final ColumnView elements;

    Lists(String name, Type type) {
      super(name, type, null);
      elements = of(name + "[]", type.element());
    }

    @Override
    void keepReachable(BatchOwner lender) {
      super.keepReachable(lender);
      elements.keepReachable(lender);
    }

    @Override
    void bind(Vector vector, int rowCount, @Nullable Scratch scratch) {
      super.bind(vector, rowCount, scratch);
      elements.bind(vector.child(0), vector.child(0).length(), scratch);
    }

    @Override
    void unbind() {
      super.unbind();
      elements.unbind();
    }

    @Override
    public int offset(int row) {
      return isNull(row) ? 0 : vector.listOffset(row);
    }

    @Override
    public int length(int row) {
      return isNull(row) ? 0 : vector.listSize(row);
    }

    @Override
    public Column elements() {
      return elements;
    }
  }
}
