package dev.eddy.exec.object;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Column;
import dev.eddy.data.Columns;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.data.ListColumn;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.batch.ColumnObjects;
import dev.eddy.memory.batch.ColumnObjects.ValueReader;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.time.JavaTimes;
import dev.eddy.memory.type.RecordTypes;
import dev.eddy.memory.type.Type;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Makes an object of each row: a record, or the value of its one column. All types are checked
/// when it is made. Immutable.
public final class RowMapper<R> {
  private interface RowReader {
    @Nullable Object read(Columns columns, int row);
  }

  private final Class<R> target;
  private final RowReader reader;

  /// @throws BadQueryException if a component has no column, or cannot hold that column's type
  public RowMapper(Schema schema, Class<R> target) {
    @SuppressWarnings("unchecked") // The class of `long` is a Class<Long>.
    Class<R> boxed = (Class<R>) RecordTypes.boxed(target);
    this.target = boxed;
    if (target.isRecord()) {
      reader = records(schema, RecordShape.of(target));
    } else if (schema.size() == 1) {
      ValueReader values = values(schema.type(0), target, schema.name(0), "the result");
      reader = (columns, row) -> values.read(columns.column(0), row);
    } else {
      throw new BadQueryException(
          "%s is not a record, so the query needs exactly one column, and has %s"
              .formatted(target.getSimpleName(), schema));
    }
  }

  public @Nullable R map(Columns columns, int row) {
    return target.cast(reader.read(columns, row));
  }

  private static RowReader records(Schema schema, RecordShape shape) {
    int[] sources = shape.match(schema, BadQueryException::new);
    ValueReader[] readers = new ValueReader[sources.length];
    for (int i = 0; i < readers.length; i++) {
      readers[i] =
          values(
              schema.type(sources[i]), shape.typeOf(i), schema.name(sources[i]), shape.describe(i));
    }
    return (columns, row) -> {
      @Nullable Object[] values = new Object[readers.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = readers[i].read(columns.column(sources[i]), row);
      }
      return shape.make(values);
    };
  }

  /// @param name the column's, and `place` the component's, for messages
  private static ValueReader values(
      DataType type, java.lang.reflect.Type target, String name, String place) {
    Class<?> raw = RecordTypes.rawClass(target);
    if (raw == Optional.class) {
      ValueReader content = values(type, RecordTypes.content(target, 0), name, place);
      return (column, row) -> Optional.ofNullable(content.read(column, row));
    }
    ValueReader present =
        raw == Object.class || type.kind() == Kind.NULL
            ? Column::getObject
            : Type.of(type).childTypes().isEmpty() && type.kind() != Kind.STRUCT
                ? scalars(Type.of(type), RecordTypes.boxed(raw))
                : nested(type, target, name, place);
    if (present == null) {
      throw new BadQueryException(
          "column %s is %s, which %s cannot hold as %s. Change that type, or CAST the column"
              .formatted(Sql.quoted(name), type, place, raw.getSimpleName()));
    }
    return (column, row) -> {
      if (column.isNull(row)) {
        if (raw.isPrimitive()) {
          throw new BadQueryException(
              "column %s has a null, which %s cannot hold as %s. Declare it as %s"
                  .formatted(Sql.quoted(name), place, raw, RecordTypes.boxed(raw).getSimpleName()));
        }
        return null;
      }
      try {
        return present.read(column, row);
      } catch (Misfit _) {
        throw new BadQueryException(
            "column %s has the value %s, which %s cannot hold as %s"
                .formatted(
                    Sql.quoted(name),
                    Sql.brief(String.valueOf(column.getObject(row))),
                    place,
                    raw.getSimpleName()));
      }
    };
  }

  /// One value does not fit, though others of its type do.
  private static final class Misfit extends RuntimeException {}

  /// Null if the class does not suit the type.
  private static @Nullable ValueReader scalars(Type type, Class<?> target) {
    Class<?> natural =
        switch (type.kind()) {
          case BOOL -> Boolean.class;
          case UTF8, VARIANT -> String.class;
          case BINARY -> byte[].class;
          case UUID -> UUID.class;
          case DATE -> LocalDate.class;
          case TIME -> LocalTime.class;
          case F16, F32 -> Float.class;
          default -> Void.class;
        };
    if (target == natural) {
      return Column::getObject;
    }
    return switch (type.kind()) {
      case UTF8 -> target.isEnum() ? constants(target) : null;
      case TIMESTAMP -> timestamps(type, target);
      case F16, F32, F64 ->
          target == Double.class ? (column, row) -> column.asDoubles().get(row) : null;
      default -> type.isInteger() || type.kind() == Kind.DECIMAL ? exact(type, target) : null;
    };
  }

  private static ValueReader constants(Class<?> target) {
    Map<String, Object> byName = new HashMap<>();
    for (Object constant : requireNonNull(target.getEnumConstants())) {
      byName.put(((Enum<?>) constant).name(), constant);
    }
    return (column, row) -> {
      Object constant = byName.get(column.asStrings().getString(row));
      if (constant == null) {
        throw new Misfit();
      }
      return constant;
    };
  }

  private static @Nullable ValueReader timestamps(Type type, Class<?> target) {
    if (target == Instant.class) {
      return (column, row) -> column.asLongs().getInstant(row);
    } else if (target == LocalDateTime.class) {
      return (column, row) -> column.asLongs().getLocalDateTime(row);
    } else if (target == ZonedDateTime.class || target == OffsetDateTime.class) {
      ZoneId zone = JavaTimes.zoneOf(type);
      return (column, row) -> {
        ZonedDateTime time = requireNonNull(column.asLongs().getInstant(row)).atZone(zone);
        return target == ZonedDateTime.class ? time : time.toOffsetDateTime();
      };
    }
    return null;
  }

  private static @Nullable ValueReader exact(Type type, Class<?> target) {
    if (target == BigDecimal.class) {
      return RowMapper::decimalAt;
    } else if (target == Double.class) {
      return (column, row) -> decimalAt(column, row).doubleValue();
    } else if (type.kind() == Kind.DECIMAL && type.scale() > 0) {
      return null;
    } else if (target == BigInteger.class) {
      return (column, row) -> decimalAt(column, row).toBigInteger();
    } else if (target == Long.class) {
      return (column, row) -> integerAt(column, row, Long.SIZE);
    } else if (target == Integer.class) {
      return (column, row) -> (int) integerAt(column, row, Integer.SIZE);
    } else if (target == Short.class) {
      return (column, row) -> (short) integerAt(column, row, Short.SIZE);
    } else if (target == Byte.class) {
      return (column, row) -> (byte) integerAt(column, row, Byte.SIZE);
    }
    return null;
  }

  private static BigDecimal decimalAt(Column column, int row) {
    return switch (requireNonNull(column.getObject(row))) {
      case BigDecimal decimal -> decimal;
      case BigInteger large -> new BigDecimal(large);
      case Object small -> BigDecimal.valueOf(((Number) small).longValue());
    };
  }

  private static long integerAt(Column column, int row, int bits) {
    Kind kind = column.type().kind();
    if (kind == Kind.DECIMAL || kind == Kind.U64) {
      BigInteger value = decimalAt(column, row).toBigInteger();
      if (value.bitLength() >= bits) {
        throw new Misfit();
      }
      return value.longValue();
    }
    long value = column.asLongs().get(row);
    if (value >> (bits - 1) != value >> 63) {
      throw new Misfit();
    }
    return value;
  }

  /// Null if the class does not suit the type.
  private static @Nullable ValueReader nested(
      DataType type, java.lang.reflect.Type target, String name, String place) {
    Class<?> raw = RecordTypes.rawClass(target);
    if (type.kind() == Kind.STRUCT) {
      RowReader fields = raw.isRecord() ? records(type.fields(), RecordShape.of(raw)) : null;
      return fields == null ? null : (column, row) -> fields.read(column.asStructs(), row);
    }
    if (type.kind() == Kind.MAP && raw == Map.class) {
      Schema entry = type.element().fields();
      return maps(
          values(entry.type(0), RecordTypes.content(target, 0), name + "[].key", place),
          values(entry.type(1), RecordTypes.content(target, 1), name + "[].value", place));
    }
    if (!raw.isArray() && raw != List.class) {
      return null;
    }
    ValueReader elements =
        values(type.element(), RecordTypes.content(target, 0), name + "[]", place);
    Class<?> elementClass = raw.isArray() ? raw.componentType() : Object.class;
    return (column, row) -> {
      ListColumn lists = column.asLists();
      int first = lists.offset(row);
      int length = lists.length(row);
      Object array = Array.newInstance(elementClass, length);
      for (int i = 0; i < length; i++) {
        Array.set(array, i, elements.read(lists.elements(), first + i));
      }
      return raw.isArray() ? array : Collections.unmodifiableList(Arrays.asList((Object[]) array));
    };
  }

  private static ValueReader maps(ValueReader keys, ValueReader values) {
    return (column, row) ->
        Collections.unmodifiableMap(ColumnObjects.entries(column.asLists(), row, keys, values));
  }
}
