package dev.eddy.io.write.file;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.wire.Extensions;
import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.encodings.wire.Primitives;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;

/// Writes a file's DType.
public final class TypeWriter {
  /// The reference verifies flatbuffers to a depth of 64, and each level of a type takes two.
  static final int MAX_DEPTH = 28;

  private static final int REFERENCE = FlatBuilder.REFERENCE;
  private static final int EXTENSION = 9;

  private final FlatBuilder flat;

  private TypeWriter(FlatBuilder flat) {
    this.flat = flat;
  }

  /// Refuses a column that no file can hold, or that the reference could not read.
  public static void check(String column, Type type, int depth) {
    if (depth > MAX_DEPTH) {
      throw new LimitReachedException(
          "column \"" + column + "\" nests more than " + MAX_DEPTH + " levels");
    }
    switch (type.kind()) {
      case VARIANT, UNSUPPORTED ->
          throw new UnsupportedException(
              "column \"" + column + "\": this release of Eddy cannot write the type " + type);
      case STRUCT -> type.fields().types().forEach(field -> check(column, field, depth + 1));
      case LIST, FIXED_SIZE_LIST, MAP -> check(column, type.element(), depth + 1);
      case TIMESTAMP -> {
        if (zoneBytes(type).length > 0xFFFF) {
          throw new LimitReachedException(
              "column \"" + column + "\" has a time zone of more than 65,535 bytes");
        }
      }
      default -> {}
    }
  }

  public static void write(FlatBuilder flat, Type type) {
    flat.root(new TypeWriter(flat).dtype(type));
  }

  private long dtype(Type type) {
    long dtype = flat.table(1, REFERENCE);
    Type storage = type.storage();
    flat.set(dtype, 0, 1, storage != null ? EXTENSION : tag(type));
    flat.link(dtype, 1, storage != null ? extension(type, storage) : details(type));
    return dtype;
  }

  private static int tag(Type type) {
    return switch (type.kind()) {
      case NULL -> 1;
      case BOOL -> 2;
      case DECIMAL -> 4;
      case UTF8 -> 5;
      case BINARY -> 6;
      case STRUCT -> 7;
      case LIST -> 8;
      case FIXED_SIZE_LIST -> 10;
      case MAP -> 13;
      default -> 3;
    };
  }

  /// A table whose last slot says whether the type is nullable.
  private long table(Type type, int... widths) {
    long table = flat.table(widths);
    flat.set(table, widths.length - 1, 1, type.isNullable() ? 1 : 0);
    return table;
  }

  private long details(Type type) {
    long table;
    switch (type.kind()) {
      case NULL -> table = flat.table();
      case BOOL, UTF8, BINARY -> table = table(type, 1);
      case DECIMAL -> {
        table = table(type, 1, 1, 1);
        flat.set(table, 0, 1, type.precision());
        flat.set(table, 1, 1, type.scale());
      }
      case STRUCT -> {
        table = table(type, REFERENCE, REFERENCE, 1);
        Fields fields = type.fields();
        long names = flat.link(table, 0, flat.vector(fields.size(), REFERENCE));
        long types = flat.link(table, 1, flat.vector(fields.size(), REFERENCE));
        for (int i = 0; i < fields.size(); i++) {
          flat.linkAt(names, i, flat.string(fields.name(i)));
          flat.linkAt(types, i, dtype(fields.type(i)));
        }
      }
      case LIST -> {
        table = table(type, REFERENCE, 1);
        flat.link(table, 0, dtype(type.element()));
      }
      case FIXED_SIZE_LIST -> {
        table = table(type, REFERENCE, 4, 1);
        flat.link(table, 0, dtype(type.element()));
        flat.set(table, 1, 4, type.listSize());
      }
      case MAP -> {
        // The slot that is left out would promise sorted keys.
        table = table(type, REFERENCE, REFERENCE, 0, 1);
        Fields entry = type.element().fields();
        flat.link(table, 0, dtype(entry.type(0)));
        flat.link(table, 1, dtype(entry.type(1)));
      }
      default -> {
        table = table(type, 1, 1);
        flat.set(table, 0, 1, Primitives.numberOf(type));
      }
    }
    return table;
  }

  private long extension(Type type, Type storage) {
    Type.Extension opaque = type.extension();
    long table = flat.table(REFERENCE, REFERENCE, REFERENCE);
    flat.link(
        table,
        0,
        flat.string(
            opaque != null
                ? opaque.id()
                : "vortex." + type.kind().name().toLowerCase(Locale.ROOT)));
    flat.link(table, 1, dtype(storage));
    flat.link(
        table,
        2,
        flat.bytes(opaque != null ? HexFormat.of().parseHex(opaque.metadata()) : metadata(type)));
    return table;
  }

  private static byte[] metadata(Type type) {
    if (!type.isTemporal()) {
      return new byte[0];
    }
    byte unit = (byte) Extensions.UNITS.indexOf(type.unit());
    if (type.kind() != Kind.TIMESTAMP) {
      return new byte[] {unit};
    }
    byte[] zone = zoneBytes(type);
    return ByteBuffer.allocate(3 + zone.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(unit)
        .putShort((short) zone.length)
        .put(zone)
        .array();
  }

  private static byte[] zoneBytes(Type timestamp) {
    return Objects.requireNonNullElse(timestamp.zone(), "").getBytes(StandardCharsets.UTF_8);
  }
}
