package dev.eddy.arrow;

import dev.eddy.ColumnData;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Shows a writer the vectors that it can copy whole. It borrows their buffers.
final class PlainVectors {
  private PlainVectors() {}

  /// Returns null if any must be read value by value.
  static ColumnData @Nullable [] of(List<FieldVector> vectors, List<Field> fields) {
    ColumnData[] columns = new ColumnData[vectors.size()];
    for (int i = 0; i < columns.length; i++) {
      FieldVector vector = vectors.get(i);
      ColumnData column = values(vector, fields.get(i));
      if (column == null) {
        return null;
      }
      columns[i] =
          vector.getNullCount() == 0
              ? column
              : column.withValidity(bytes(vector.getValidityBuffer()));
    }
    return columns;
  }

  private static @Nullable ColumnData values(FieldVector vector, Field field) {
    if (field.getDictionary() != null || vector.getValueCount() == 0 || isHuge(vector)) {
      return null;
    }
    ColumnData[] children = of(vector.getChildrenFromFields(), field.getChildren());
    if (children == null) {
      return null;
    }
    return switch (vector) {
      case DecimalVector _ -> ColumnData.decimals(bytes(vector.getDataBuffer()), 16);
      case Decimal256Vector _ -> ColumnData.decimals(bytes(vector.getDataBuffer()), 32);
      case FixedSizeBinaryVector _ -> null;
      case BaseFixedWidthVector _ -> ColumnData.values(bytes(vector.getDataBuffer()));
      case BaseVariableWidthVector _ ->
          ColumnData.strings(bytes(vector.getOffsetBuffer()), bytes(vector.getDataBuffer()));
      case StructVector _ -> ColumnData.structs(children);
      case ListVector _ -> ColumnData.lists(bytes(vector.getOffsetBuffer()), children[0]);
      case FixedSizeListVector _ -> ColumnData.fixedSizeLists(children[0]);
      default -> null;
    };
  }

  /// A byte buffer cannot span more than 2 GiB.
  private static boolean isHuge(FieldVector vector) {
    return vector.getFieldBuffers().stream()
        .anyMatch(bytes -> bytes.capacity() > Integer.MAX_VALUE);
  }

  private static MemorySegment bytes(ArrowBuf buffer) {
    return MemorySegment.ofBuffer(buffer.nioBuffer(0, (int) buffer.capacity()));
  }
}
