package dev.eddy.encodings.wire;

import dev.eddy.memory.type.Type;
import java.util.List;

/// The numbers that the format gives to primitive types.
public final class Primitives {
  private static final List<Type> TYPES =
      List.of(
          Type.U8, Type.U16, Type.U32, Type.U64, Type.I8, Type.I16, Type.I32, Type.I64, Type.F16,
          Type.F32, Type.F64);

  private Primitives() {}

  public static int numberOf(Type primitive) {
    return TYPES.indexOf(primitive.withNullability(false));
  }

  public static Type byNumber(long number) {
    if (number < 0 || number >= TYPES.size()) {
      throw Corrupt.because("there is no primitive type " + number);
    }
    return TYPES.get((int) number);
  }
}
