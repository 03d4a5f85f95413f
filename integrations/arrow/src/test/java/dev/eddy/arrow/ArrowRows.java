package dev.eddy.arrow;

import dev.eddy.Cursor;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.arrays.Variant;
import dev.eddy.testkit.tables.Results;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.BaseListVector;

/// Rows as the plain objects of [Results], read through Arrow Java or through Eddy.
final class ArrowRows {
  private ArrowRows() {}

  static List<Object> of(Cursor cursor) {
    List<Object> rows = new ArrayList<>();
    while (cursor.next()) {
      Batch batch = cursor.batch();
      IntStream.range(0, batch.rowCount())
          .mapToObj(row ->
              IntStream.range(0, batch.schema().size())
                  .mapToObj(i -> Results.value(batch.column(i), row))
                  .toList())
          .forEach(rows::add);
    }
    return rows;
  }

  static List<Object> of(VectorSchemaRoot batch, Schema schema) {
    return IntStream.range(0, batch.getRowCount())
        .<Object>mapToObj(row -> fields(batch.getFieldVectors(), schema, row))
        .toList();
  }

  private static List<Object> fields(List<FieldVector> vectors, Schema schema, int row) {
    return IntStream.range(0, schema.size())
        .mapToObj(i -> value(vectors.get(i), schema.type(i), row))
        .toList();
  }

  private static Object value(FieldVector vector, DataType type, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOL -> ((BitVector) vector).get(row) != 0;
      case DECIMAL -> ((BigDecimal) vector.getObject(row)).unscaledValue();
      case UUID -> latin(((FixedSizeBinaryVector) storage(vector)).get(row));
      case UTF8, BINARY -> latin(((VariableWidthFieldVector) vector).get(row));
      case VARIANT ->
          Variant.shownAs(
              new String(((VariableWidthFieldVector) vector).get(row), StandardCharsets.UTF_8));
      case STRUCT -> fields(vector.getChildrenFromFields(), type.fields(), row);
      case LIST, FIXED_SIZE_LIST, MAP -> {
        BaseListVector lists = (BaseListVector) vector;
        FieldVector elements = vector.getChildrenFromFields().getFirst();
        yield IntStream.range(lists.getElementStartIndex(row), lists.getElementEndIndex(row))
            .mapToObj(i -> value(elements, type.element(), i))
            .toList();
      }
      default -> number(vector.getDataBuffer(), Type.of(type), row);
    };
  }

  private static FieldVector storage(FieldVector vector) {
    return vector instanceof ExtensionTypeVector<?> extension
        ? extension.getUnderlyingVector()
        : vector;
  }

  private static String latin(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  private static long number(ArrowBuf data, Type type, long row) {
    long value = 0;
    for (int i = type.width() - 1; i >= 0; i--) {
      value = value << 8 | (data.getByte(row * type.width() + i) & 0xFF);
    }
    if (type.kind() == DataType.Kind.F16) {
      return Values.floatBits(type, Float.float16ToFloat((short) value));
    }
    return type.isUnsigned() ? value : value << (-8 * type.width()) >> (-8 * type.width());
  }
}
