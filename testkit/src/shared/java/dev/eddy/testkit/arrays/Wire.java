package dev.eddy.testkit.arrays;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/// The format's forms of types and scalars.
public final class Wire {
  private static final List<Kind> PTYPES =
      List.of(
          Kind.U8, Kind.U16, Kind.U32, Kind.U64, Kind.I8, Kind.I16, Kind.I32, Kind.I64, Kind.F16,
          Kind.F32, Kind.F64);

  /// A type's tag and slots, which hold Longs, Strings, byte[]s, Types, or Lists of them.
  private record Tagged(int tag, Object... slots) {}

  private Wire() {}

  static int ptype(Type type) {
    return PTYPES.indexOf(type.kind());
  }

  private static Tagged tagged(Type type) {
    long nullable = type.isNullable() ? 1 : 0;
    if (type.storage() != null) {
      String id =
          type.extension() != null
              ? type.extension().id()
              : "vortex." + type.kind().name().toLowerCase(Locale.ROOT);
      return new Tagged(9, id, type.storage(), extensionMetadata(type));
    }
    return switch (type.kind()) {
      case NULL -> new Tagged(1);
      case BOOL -> new Tagged(2, nullable);
      case DECIMAL -> new Tagged(4, (long) type.precision(), (long) type.scale(), nullable);
      case UTF8 -> new Tagged(5, nullable);
      case BINARY -> new Tagged(6, nullable);
      case STRUCT -> new Tagged(7, type.fields().names(), type.fields().types(), nullable);
      case LIST -> new Tagged(8, type.element(), nullable);
      case FIXED_SIZE_LIST -> new Tagged(10, type.element(), (long) type.listSize(), nullable);
      case VARIANT -> new Tagged(11, nullable);
      case MAP ->
          new Tagged(
              13, type.element().fields().type(0), type.element().fields().type(1), 0L, nullable);
      case UNSUPPORTED -> new Tagged(99);
      default -> new Tagged(3, (long) ptype(type), nullable);
    };
  }

  private static byte[] extensionMetadata(Type type) {
    Bytes metadata = new Bytes();
    if (type.isTemporal()) {
      metadata.fixed(1, Math.min(type.unit().ordinal(), 4));
    }
    if (type.kind() == Kind.TIMESTAMP) {
      String zone = Objects.requireNonNullElse(type.zone(), "");
      metadata.fixed(2, zone.length()).raw(zone);
    }
    return metadata.toArray();
  }

  public static FlatTable flatType(Type type) {
    Tagged tagged = tagged(type);
    return new FlatTable(
        FlatTable.of(tagged.tag()),
        new FlatTable(Stream.of(tagged.slots()).map(Wire::flatSlot).toArray()));
  }

  private static Object flatSlot(Object slot) {
    return switch (slot) {
      case Long number -> FlatTable.of(number);
      case Type type -> flatType(type);
      case List<?> items -> items.stream().map(Wire::flatSlot).toList();
      default -> slot;
    };
  }

  public static Bytes protoType(Type type) {
    Tagged tagged = tagged(type);
    Bytes fields = new Bytes();
    for (int i = 0; i < tagged.slots().length; i++) {
      addField(fields, i + 1, tagged.slots()[i]);
    }
    return new Bytes().message(tagged.tag(), fields);
  }

  private static void addField(Bytes fields, int field, Object slot) {
    switch (slot) {
      case Long number -> fields.number(field, number);
      case Type type -> fields.message(field, protoType(type));
      case String text -> addField(fields, field, text.getBytes(UTF_8));
      case List<?> items -> items.forEach(item -> addField(fields, field, item));
      default -> fields.message(field, new Bytes().raw((byte[]) slot));
    }
  }

  /// A `ScalarValue`, now and then in a form that only older writers used.
  public static Bytes scalar(Type type, Object value, Random random) {
    Bytes out = new Bytes();
    boolean old = random.nextInt(8) == 0;
    if (value == null) {
      return out.present(1, 0);
    }
    return switch (type.kind()) {
      case BOOL -> out.present(2, (Boolean) value ? 1 : 0);
      case F16 -> out.present(old ? 4 : 10, (Long) value & 0xFFFF);
      case F32 -> out.fixed(1, 0x2D).fixed(4, (Long) value);
      case F64 -> out.fixed(1, 0x31).fixed(8, (Long) value);
      case DECIMAL ->
          out.message(
              8,
              new Bytes().fixed(Values.widthFor(List.of(value), 32, random), (BigInteger) value));
      case UTF8, BINARY ->
          out.message((type.kind() == Kind.UTF8) != old ? 7 : 8, new Bytes().raw((String) value));
      case UUID -> scalar(type.storage(), Values.uuidBytes(value), random);
      case VARIANT -> ((Variant) value).scalar(random);
      case STRUCT, LIST, FIXED_SIZE_LIST, MAP -> {
        List<?> items = (List<?>) value;
        Bytes list = new Bytes();
        for (int i = 0; i < items.size(); i++) {
          Type item = type.kind() == Kind.STRUCT ? type.fields().type(i) : type.element();
          list.message(1, scalar(item, items.get(i), random));
        }
        yield out.message(9, list);
      }
      default -> integer((Long) value, type.isUnsigned() != (old && (Long) value >= 0));
    };
  }

  static Bytes integer(long value, boolean unsigned) {
    return unsigned
        ? new Bytes().present(4, value)
        : new Bytes().present(3, (value << 1) ^ (value >> 63));
  }
}
