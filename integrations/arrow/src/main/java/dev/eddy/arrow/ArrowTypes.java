package dev.eddy.arrow;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/// The Arrow fields that hold the values of Eddy's types.
enum ArrowTypes {
  /// Strings and binaries are offsets into one buffer.
  OFFSETS,
  /// They are views, as Eddy holds them.
  VIEWS;

  private static final String EXTENSION_KEY = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;

  List<Field> fieldsOf(Schema schema) {
    return IntStream.range(0, schema.size())
        .mapToObj(i -> field(schema.name(i), schema.type(i)))
        .toList();
  }

  private Field field(String name, DataType type) {
    List<Field> children =
        switch (type.kind()) {
          case STRUCT -> fieldsOf(type.fields());
          case LIST, FIXED_SIZE_LIST -> List.of(field("item", type.element()));
          case MAP -> List.of(field("entries", type.element()));
          default -> List.of();
        };
    Map<String, String> metadata =
        switch (type.kind()) {
          case UUID -> Map.of(EXTENSION_KEY, "arrow.uuid");
          case VARIANT -> Map.of(EXTENSION_KEY, "arrow.json");
          default -> Map.of();
        };
    return new Field(name, new FieldType(type.isNullable(), of(type), null, metadata), children);
  }

  private ArrowType of(DataType type) {
    return switch (type.kind()) {
      case NULL -> ArrowType.Null.INSTANCE;
      case BOOL -> ArrowType.Bool.INSTANCE;
      case I8, U8 -> new ArrowType.Int(8, type.kind() == DataType.Kind.I8);
      case I16, U16 -> new ArrowType.Int(16, type.kind() == DataType.Kind.I16);
      case I32, U32 -> new ArrowType.Int(32, type.kind() == DataType.Kind.I32);
      case I64, U64 -> new ArrowType.Int(64, type.kind() == DataType.Kind.I64);
      case F16 -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
      case F32 -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case F64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL ->
          new ArrowType.Decimal(type.precision(), type.scale(), type.precision() > 38 ? 256 : 128);
      case UTF8, VARIANT -> this == VIEWS ? ArrowType.Utf8View.INSTANCE : ArrowType.Utf8.INSTANCE;
      case BINARY -> this == VIEWS ? ArrowType.BinaryView.INSTANCE : ArrowType.Binary.INSTANCE;
      case UUID -> new ArrowType.FixedSizeBinary(16);
      case DATE ->
          new ArrowType.Date(type.unit() == TimeUnit.DAYS ? DateUnit.DAY : DateUnit.MILLISECOND);
      case TIME -> new ArrowType.Time(unit(type), type.unit().toMillis(1) > 0 ? 32 : 64);
      case TIMESTAMP -> new ArrowType.Timestamp(unit(type), type.zone());
      case STRUCT -> ArrowType.Struct.INSTANCE;
      case LIST -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case FIXED_SIZE_LIST -> new ArrowType.FixedSizeList(type.listSize());
      case UNSUPPORTED -> throw new UnsupportedException(type + " cannot be written as Arrow");
    };
  }

  private static org.apache.arrow.vector.types.TimeUnit unit(DataType type) {
    String plural = type.unit().name();
    return org.apache.arrow.vector.types.TimeUnit.valueOf(plural.substring(0, plural.length() - 1));
  }
}
