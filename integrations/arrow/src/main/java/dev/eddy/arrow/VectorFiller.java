package dev.eddy.arrow;

import dev.eddy.data.BinaryColumn;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.ListColumn;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/// Copies values of one type into an Arrow vector, which it borrows and which starts all null.
final class VectorFiller {
  private final FieldVector vector;
  private final DataType type;
  private final VectorFiller[] children;
  private byte[] scratch = new byte[32];

  VectorFiller(FieldVector vector, DataType type) {
    this.vector = vector;
    this.type = type;
    List<FieldVector> vectors = vector.getChildrenFromFields();
    children = new VectorFiller[vectors.size()];
    boolean struct = type.kind() == DataType.Kind.STRUCT;
    Arrays.setAll(
        children,
        i -> new VectorFiller(vectors.get(i), struct ? type.fields().type(i) : type.element()));
  }

  /// Copies a row to the vector's `index`. Indices must come in order.
  void copy(Column column, int row, int index) {
    if (column.isNull(row)) {
      pad(index);
      return;
    }
    switch (type.kind()) {
      case BOOL -> ((BitVector) vector).setSafe(index, column.asBooleans().get(row) ? 1 : 0);
      case F16 -> putInteger(index, Float.floatToFloat16(column.asFloats().get(row)));
      case F32 -> putInteger(index, Float.floatToRawIntBits(column.asFloats().get(row)));
      case F64 -> putInteger(index, Double.doubleToRawLongBits(column.asDoubles().get(row)));
      case DECIMAL -> {
        ArrowBuf data = define(index);
        for (int word = 0; word < width() / 8; word++) {
          data.setLong(
              (long) index * width() + 8 * word, column.asDecimals().unscaledWord(row, word));
        }
      }
      case UUID -> {
        int length = toScratch(column.asBinaries(), row);
        define(index).setBytes((long) index * length, scratch, 0, length);
      }
      case UTF8, VARIANT, BINARY -> {
        int length = toScratch(column.asBinaries(), row);
        ((BaseVariableWidthVector) vector).setSafe(index, scratch, 0, length);
      }
      case STRUCT -> {
        ((StructVector) vector).setIndexDefined(index);
        for (int i = 0; i < children.length; i++) {
          children[i].copy(column.asStructs().column(i), row, index);
        }
      }
      case LIST, FIXED_SIZE_LIST, MAP -> copyList(column.asLists(), row, index);
      default -> putInteger(index, column.asLongs().get(row));
    }
  }

  private void copyList(ListColumn lists, int row, int index) {
    int start =
        vector instanceof ListVector variable
            ? variable.startNewValue(index)
            : ((FixedSizeListVector) vector).startNewValue(index);
    for (int i = 0; i < lists.length(row); i++) {
      children[0].copy(lists.elements(), lists.offset(row) + i, start + i);
    }
    if (vector instanceof ListVector variable) {
      variable.endValue(index, lists.length(row));
    }
  }

  /// Leaves a null. Under a null parent, a field that admits none gets a zero or an empty value,
  /// since other programs refuse a null there.
  private void pad(int index) {
    if (!type.isNullable()) {
      switch (vector) {
        case BaseFixedWidthVector fixed -> fixed.setIndexDefined(index);
        case BaseVariableWidthVector variable -> variable.setSafe(index, scratch, 0, 0);
        case StructVector struct -> struct.setIndexDefined(index);
        case ListVector lists -> lists.startNewValue(index);
        default -> ((FixedSizeListVector) vector).setNotNull(index);
      }
    }
    if (vector instanceof StructVector) {
      for (VectorFiller child : children) {
        child.pad(index);
      }
    } else if (vector instanceof FixedSizeListVector) {
      for (int i = 0; i < type.listSize(); i++) {
        children[0].pad(index * type.listSize() + i);
      }
    }
  }

  private int toScratch(BinaryColumn column, int row) {
    if (column.length(row) > scratch.length) {
      scratch = new byte[Math.max(column.length(row), scratch.length * 2)];
    }
    return column.copyTo(row, scratch, 0);
  }

  private void putInteger(int index, long value) {
    ArrowBuf data = define(index);
    switch (width()) {
      case 1 -> data.setByte(index, (byte) value);
      case 2 -> data.setShort(2L * index, (short) value);
      case 4 -> data.setInt(4L * index, (int) value);
      default -> data.setLong(8L * index, value);
    }
  }

  /// Marks a fixed-width value present, and returns the buffer that now has room for it.
  private ArrowBuf define(int index) {
    ((BaseFixedWidthVector) vector).setIndexDefined(index);
    return vector.getDataBuffer();
  }

  private int width() {
    return ((BaseFixedWidthVector) vector).getTypeWidth();
  }
}
