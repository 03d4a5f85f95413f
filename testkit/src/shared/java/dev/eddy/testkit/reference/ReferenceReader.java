package dev.eddy.testkit.reference;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Type;
import dev.vortex.api.DataSource;
import dev.vortex.api.Expression;
import dev.vortex.api.Partition;
import dev.vortex.api.ScanOptions;
import dev.vortex.api.Session;
import dev.vortex.arrow.ArrowAllocation;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.ipc.ArrowReader;

/// Reads one column as the objects of a `RandomTable`, with the Rust reference.
public final class ReferenceReader {
  private static final Session SESSION = Session.create();

  private ReferenceReader() {}

  public static DataSource open(Path file) {
    return DataSource.open(SESSION, file.toUri().toString());
  }

  public static List<Object> read(
      DataSource source, String name, DataType type, Optional<Expression> filter)
      throws IOException {
    ScanOptions options =
        ScanOptions.builder()
            .projection(Expression.select(new String[] {name}, Expression.root()))
            .filter(filter)
            .ordered(true)
            .build();
    List<Object> values = new ArrayList<>();
    for (Iterator<Partition> partitions = source.scan(options); partitions.hasNext(); ) {
      try (ArrowReader reader = partitions.next().scanArrow(ArrowAllocation.rootAllocator())) {
        while (reader.loadNextBatch()) {
          for (int row = 0; row < reader.getVectorSchemaRoot().getRowCount(); row++) {
            values.add(value(reader.getVectorSchemaRoot().getVector(0), type, row));
          }
        }
      }
    }
    return values;
  }

  private static Object value(FieldVector vector, DataType type, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOL -> ((BitVector) vector).get(row) != 0;
      case DECIMAL -> ((BigDecimal) vector.getObject(row)).unscaledValue();
      case UTF8, BINARY -> HexFormat.of().formatHex(((VariableWidthFieldVector) vector).get(row));
      case STRUCT ->
          IntStream.range(0, type.fields().size())
              .mapToObj(
                  i -> value(vector.getChildrenFromFields().get(i), type.fields().type(i), row))
              .toList();
      case LIST, FIXED_SIZE_LIST -> {
        BaseListVector lists = (BaseListVector) vector;
        FieldVector elements = vector.getChildrenFromFields().getFirst();
        yield IntStream.range(lists.getElementStartIndex(row), lists.getElementEndIndex(row))
            .mapToObj(i -> value(elements, type.element(), i))
            .toList();
      }
      default -> number(vector.getDataBuffer(), Type.of(type), row);
    };
  }

  private static long number(ArrowBuf data, Type type, long row) {
    long value = 0;
    for (int i = type.width() - 1; i >= 0; i--) {
      value = value << 8 | (data.getByte(row * type.width() + i) & 0xFF);
    }
    return type.isUnsigned() ? value : value << (-8 * type.width()) >> (-8 * type.width());
  }
}
