package dev.eddy.parquet;

import dev.eddy.ColumnData;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.hardwood.Validity;
import dev.hardwood.reader.ColumnReader;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A column, or a part of a nested one, over the batch that Hardwood is at.
interface Node {
  DataType type();

  /// Borrows the arrays of a new batch, given the reader of each Parquet column by its index.
  void load(IntFunction<ColumnReader> batch);

  /// Writes the value that is `item` among those of its depth, at the writer's `index`.
  void write(TableWriter writer, int index, int item);

  /// The first `count` values of its depth; null if they must be written one by one.
  @Nullable ColumnData whole(int count, Buffers buffers);

  /// As [#whole], for each of some nodes.
  static ColumnData @Nullable [] whole(Node[] nodes, int count, Buffers buffers) {
    ColumnData[] columns = new ColumnData[nodes.length];
    for (int i = 0; i < nodes.length; i++) {
      ColumnData column = nodes[i].whole(count, buffers);
      if (column == null) {
        return null;
      }
      columns[i] = column;
    }
    return columns;
  }

  /// A group's nulls and offsets are a layer of each Parquet column below it.
  ///
  /// @param column the first such column
  record Layer(int column, int depth) {}

  /// Text that the file gives once, in its metadata.
  record Constant(String text) implements Node {
    @Override
    public DataType type() {
      return DataType.utf8();
    }

    @Override
    public void load(IntFunction<ColumnReader> batch) {}

    @Override
    public void write(TableWriter writer, int index, int item) {
      writer.setString(index, text);
    }

    @Override
    public @Nullable ColumnData whole(int count, Buffers buffers) {
      return null;
    }
  }

  /// A struct. One that is required has no layer.
  final class Struct implements Node {
    private final DataType type;
    private final @Nullable Layer layer;
    private final Node[] fields;
    private Validity validity = Validity.NO_NULLS;

    Struct(DataType type, Node[] fields, @Nullable Layer layer) {
      this.type = type;
      this.fields = fields;
      this.layer = layer;
    }

    @Override
    public DataType type() {
      return type;
    }

    Node[] fields() {
      return fields;
    }

    @Override
    public void load(IntFunction<ColumnReader> batch) {
      if (layer != null) {
        validity = batch.apply(layer.column()).getLayerValidity(layer.depth());
      }
      for (Node field : fields) {
        field.load(batch);
      }
    }

    @Override
    public void write(TableWriter writer, int index, int item) {
      if (validity.isNull(item)) {
        writer.setNull(index);
        return;
      }
      writer.beginStruct(index);
      for (int i = 0; i < fields.length; i++) {
        fields[i].write(writer, i, item);
      }
      writer.endStruct();
    }

    @Override
    public @Nullable ColumnData whole(int count, Buffers buffers) {
      ColumnData[] columns = Node.whole(fields, count, buffers);
      return columns == null
          ? null
          : buffers.withNulls(ColumnData.structs(columns), validity, count);
    }
  }

  /// A list or a map.
  final class Repeated implements Node {
    private final DataType type;
    private final Layer layer;
    private final Node element;
    private Validity validity = Validity.NO_NULLS;
    private int[] offsets = {};

    Repeated(DataType type, Node element, Layer layer) {
      this.type = type;
      this.element = element;
      this.layer = layer;
    }

    @Override
    public DataType type() {
      return type;
    }

    @Override
    public void load(IntFunction<ColumnReader> batch) {
      validity = batch.apply(layer.column()).getLayerValidity(layer.depth());
      offsets = batch.apply(layer.column()).getLayerOffsets(layer.depth());
      element.load(batch);
    }

    @Override
    public void write(TableWriter writer, int index, int item) {
      if (validity.isNull(item)) {
        writer.setNull(index);
        return;
      }
      writer.beginList(index);
      for (int i = offsets[item]; i < offsets[item + 1]; i++) {
        element.write(writer, i - offsets[item], i);
      }
      writer.endList();
    }

    @Override
    public @Nullable ColumnData whole(int count, Buffers buffers) {
      ColumnData elements = count == 0 ? null : element.whole(offsets[count], buffers);
      return elements == null
          ? null
          : buffers.withNulls(
              ColumnData.lists(buffers.of(offsets, count + 1), elements), validity, count);
    }
  }
}
