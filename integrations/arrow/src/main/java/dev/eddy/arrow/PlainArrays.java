package dev.eddy.arrow;

import dev.eddy.ColumnData;
import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.Storage;
import dev.eddy.data.DataType.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Shows a writer the little-endian arrays that it can copy whole. It borrows their buffers.
final class PlainArrays {
  private PlainArrays() {}

  /// Returns null if any must be read value by value.
  static ColumnData @Nullable [] of(List<ArrayData> arrays, List<ArrowField> fields) {
    ColumnData[] columns = new ColumnData[arrays.size()];
    for (int i = 0; i < columns.length; i++) {
      ArrayData array = arrays.get(i);
      ColumnData column = values(array, fields.get(i));
      if (column == null) {
        return null;
      }
      columns[i] = array.validity() == null ? column : column.withValidity(array.validity());
    }
    return columns;
  }

  private static @Nullable ColumnData values(ArrayData array, ArrowField field) {
    if (field.dictionary() != null || array.length() == 0) {
      return null;
    }
    ColumnData[] children = of(array.children(), field.children());
    if (children == null) {
      return null;
    }
    return switch (field.storage()) {
      case Storage.Bits _ -> ColumnData.values(array.buffer(0));
      case Storage.Fixed fixed when fixed.type().kind() == Kind.DECIMAL ->
          fixed.width() < Long.BYTES ? null : ColumnData.decimals(array.buffer(0), fixed.width());
      case Storage.Fixed fixed when fixed.type().kind() != Kind.BINARY ->
          ColumnData.values(array.buffer(0));
      case Storage.Bytes bytes when bytes.offsetWidth() == Integer.BYTES ->
          ColumnData.strings(array.buffer(0), array.buffer(1));
      case Storage.Structs structs when structs.closed() == null -> ColumnData.structs(children);
      case Storage.Lists lists when lists.offsetWidth() == Integer.BYTES ->
          ColumnData.lists(array.buffer(0), children[0]);
      case Storage.Maps _ -> ColumnData.lists(array.buffer(0), children[0]);
      case Storage.FixedLists _ -> ColumnData.fixedSizeLists(children[0]);
      default -> null;
    };
  }
}
