package dev.eddy.encodings.scalar;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Writes the `ScalarValue` messages that [Scalars] reads.
public final class ScalarValues {
  private ScalarValues() {}

  public static ProtoBuilder ofBool(boolean value) {
    return new ProtoBuilder().present(Scalars.BOOL, value ? 1 : 0);
  }

  public static ProtoBuilder ofNull() {
    return new ProtoBuilder().present(Scalars.NULL, 0);
  }

  /// An integer, extended as its type says, or the bits of a float.
  public static ProtoBuilder ofNumber(Type type, long value) {
    ProtoBuilder message = new ProtoBuilder();
    return switch (type.kind()) {
      case F16 -> message.present(Scalars.F16, value & 0xFFFF);
      case F32 -> message.fixed(Scalars.F32, 4, value);
      case F64 -> message.fixed(Scalars.F64, 8, value);
      case U8, U16, U32, U64 -> message.present(Scalars.UNSIGNED, value);
      default -> message.present(Scalars.SIGNED, value << 1 ^ value >> 63);
    };
  }

  /// A row that is not null, of a vector of bools, fixed-width values or short strings.
  public static ProtoBuilder of(Vector values, int row) {
    Type type = values.type();
    ProtoBuilder message = new ProtoBuilder();
    return switch (type.kind()) {
      case BOOL -> ofBool(values.bits().get(row));
      case DECIMAL ->
          message.bytes(
              Scalars.BYTES, values.data().toArray((long) row * type.width(), type.width()));
      case UTF8, BINARY ->
          message.bytes(
              type.kind() == Kind.UTF8 ? Scalars.STRING : Scalars.BYTES,
              values.byteSpan(row).toArray(values.byteOffset(row), values.byteLength(row)));
      default -> ofNumber(type, values.longAt(row));
    };
  }
}
