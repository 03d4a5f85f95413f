package dev.eddy.arrow;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// The types that hold the values of Arrow's fields.
final class EddyTypes {
  private static final int MAX_NESTING = 60;

  private final DictionaryProvider dictionaries;
  private int nesting;

  EddyTypes(DictionaryProvider dictionaries) {
    this.dictionaries = dictionaries;
  }

  Schema schemaOf(List<Field> fields) {
    Schema.Builder schema = Schema.builder();
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      String name = Objects.requireNonNullElse(field.getName(), "");
      if (!names.add(name)) {
        throw new UnsupportedException("two columns are named \"" + name + "\"");
      }
      schema.add(name, of(field));
    }
    return schema.build();
  }

  DataType of(Field field) {
    if (++nesting > MAX_NESTING) {
      throw new LimitReachedException("columns are nested more than " + MAX_NESTING + " deep");
    }
    Field values =
        field.getDictionary() == null
            ? field
            : dictionaries.lookup(field.getDictionary().getId()).getVector().getField();
    DataType type = isUuid(field) ? DataType.uuid() : of(values, values.getType());
    nesting--;
    return field.isNullable() ? type.nullable() : type;
  }

  private static boolean isUuid(Field field) {
    return field.getType() instanceof ArrowType.ExtensionType extension
        ? extension.extensionName().equals(ArrowTypes.UUID_NAME)
        : ArrowTypes.UUID_NAME.equals(field.getMetadata().get(ArrowTypes.EXTENSION_KEY));
  }

  private DataType of(Field field, ArrowType arrowType) {
    List<Field> children = field.getChildren();
    return switch (arrowType) {
      case ArrowType.ExtensionType type -> of(field, type.storageType());
      case ArrowType.Null _ -> DataType.nullType();
      case ArrowType.Bool _ -> DataType.bool();
      case ArrowType.Int type -> integer(type);
      case ArrowType.Duration _ -> DataType.i64();
      case ArrowType.FloatingPoint type ->
          switch (type.getPrecision()) {
            case HALF -> DataType.f16();
            case SINGLE -> DataType.f32();
            case DOUBLE -> DataType.f64();
          };
      case ArrowType.Decimal type -> DataType.decimal(type.getPrecision(), type.getScale());
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ -> DataType.utf8();
      case ArrowType.Binary _,
          ArrowType.LargeBinary _,
          ArrowType.BinaryView _,
          ArrowType.FixedSizeBinary _ ->
          DataType.binary();
      case ArrowType.Date type ->
          DataType.date(type.getUnit() == DateUnit.DAY ? TimeUnit.DAYS : TimeUnit.MILLISECONDS);
      case ArrowType.Time type -> DataType.time(unit(type.getUnit()));
      case ArrowType.Timestamp type ->
          type.getTimezone() == null || type.getTimezone().isEmpty()
              ? DataType.timestamp(unit(type.getUnit()))
              : DataType.timestamp(unit(type.getUnit()), type.getTimezone());
      case ArrowType.Struct _ -> DataType.struct(schemaOf(children));
      case ArrowType.Map _ -> DataType.list(entry(children.getFirst().getChildren()));
      case ArrowType.List _,
          ArrowType.LargeList _,
          ArrowType.ListView _,
          ArrowType.LargeListView _ ->
          DataType.list(of(children.getFirst()));
      case ArrowType.FixedSizeList type ->
          DataType.fixedSizeList(of(children.getFirst()), type.getListSize());
      case ArrowType.RunEndEncoded _ -> of(children.get(1));
      default ->
          throw new UnsupportedException(
              "column \"%s\" is of the type %s, which cannot be read"
                  .formatted(field.getName(), arrowType));
    };
  }

  private DataType entry(List<Field> parts) {
    return DataType.struct(
        Schema.builder().add("key", of(parts.get(0))).add("value", of(parts.get(1))).build());
  }

  private static DataType integer(ArrowType.Int type) {
    boolean signed = type.getIsSigned();
    return switch (type.getBitWidth() / Byte.SIZE) {
      case Byte.BYTES -> signed ? DataType.i8() : DataType.u8();
      case Short.BYTES -> signed ? DataType.i16() : DataType.u16();
      case Integer.BYTES -> signed ? DataType.i32() : DataType.u32();
      default -> signed ? DataType.i64() : DataType.u64();
    };
  }

  private static TimeUnit unit(org.apache.arrow.vector.types.TimeUnit unit) {
    return TimeUnit.valueOf(unit.name() + "S");
  }
}
