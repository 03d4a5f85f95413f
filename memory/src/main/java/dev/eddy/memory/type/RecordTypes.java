package dev.eddy.memory.type;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// The types that hold a record's components, as `Schema.of` lists them.
public final class RecordTypes {
  private static final Type INSTANT = Type.timestamp(NANOSECONDS, "UTC");
  private static final Map<Class<?>, Type> SCALARS =
      Map.ofEntries(
          entry(Boolean.class, Type.BOOL),
          entry(Byte.class, Type.I8),
          entry(Short.class, Type.I16),
          entry(Integer.class, Type.I32),
          entry(Long.class, Type.I64),
          entry(Float.class, Type.F32),
          entry(Double.class, Type.F64),
          entry(BigInteger.class, Type.decimal(38, 0)),
          entry(BigDecimal.class, Type.decimal(38, 18)),
          entry(String.class, Type.UTF8),
          entry(byte[].class, Type.BINARY),
          entry(UUID.class, Type.UUID),
          entry(LocalDate.class, Type.DATE),
          entry(LocalTime.class, Type.time(NANOSECONDS)),
          entry(LocalDateTime.class, Type.timestamp(NANOSECONDS, null)),
          entry(Instant.class, INSTANT),
          entry(OffsetDateTime.class, INSTANT),
          entry(ZonedDateTime.class, INSTANT));

  /// The records that are being described, from the outermost in.
  private final Set<Class<?>> enclosing = new HashSet<>();

  private RecordTypes() {}

  public static Fields fieldsOf(Class<? extends Record> record) {
    return new RecordTypes().fields(record);
  }

  private Fields fields(Class<?> record) {
    if (!record.isRecord()) {
      throw new IllegalArgumentException(record.getName() + " is not a record");
    }
    if (!enclosing.add(record)) {
      throw new IllegalArgumentException(
          record.getSimpleName() + " contains itself, which no column can");
    }
    List<String> names = new ArrayList<>();
    List<Type> types = new ArrayList<>();
    for (RecordComponent component : record.getRecordComponents()) {
      names.add(component.getName());
      types.add(of(component.getGenericType(), record.getSimpleName() + "." + component.getName()));
    }
    enclosing.remove(record);
    return new Fields(names, types);
  }

  private Type of(java.lang.reflect.Type declared, String component) {
    Class<?> raw = rawClass(declared);
    Type type;
    if (SCALARS.containsKey(boxed(raw))) {
      type = requireNonNull(SCALARS.get(boxed(raw)));
    } else if (raw.isEnum()) {
      type = Type.UTF8;
    } else if (raw.isRecord()) {
      type = Type.struct(fields(raw));
    } else if (raw.isArray() || raw == List.class) {
      type = Type.list(of(content(declared, 0), component));
    } else if (raw == Map.class) {
      Type key = of(content(declared, 0), component).withNullability(false);
      type = Type.map(key, of(content(declared, 1), component));
    } else if (raw == Optional.class) {
      type = of(content(declared, 0), component);
    } else {
      throw new IllegalArgumentException(
          "no column can hold %s, which is in %s".formatted(declared.getTypeName(), component));
    }
    return type.withNullability(!raw.isPrimitive());
  }

  public static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }

  /// `Object` for a type variable.
  public static Class<?> rawClass(java.lang.reflect.Type type) {
    return switch (type) {
      case Class<?> plain -> plain;
      case ParameterizedType generic -> (Class<?>) generic.getRawType();
      case GenericArrayType array -> rawClass(array.getGenericComponentType()).arrayType();
      default -> Object.class;
    };
  }

  /// The type of an array's elements, or a type argument; `Object` if it is not declared.
  public static java.lang.reflect.Type content(java.lang.reflect.Type type, int argument) {
    java.lang.reflect.Type content =
        switch (type) {
          case Class<?> array when array.isArray() -> array.componentType();
          case GenericArrayType array -> array.getGenericComponentType();
          case ParameterizedType generic -> generic.getActualTypeArguments()[argument];
          default -> Object.class;
        };
    return content instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : content;
  }
}
