package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// Types whose values compare with each other.
public enum Family {
  NULL,
  BOOL,
  NUMBER,
  TEXT,
  BINARY,
  UUID,
  /// Dates and timestamps.
  INSTANT,
  TIME,
  /// Structs, lists, maps and variants, which do not compare.
  NESTED;

  public static Family of(Type type) {
    return switch (type.kind()) {
      case NULL -> NULL;
      case BOOL -> BOOL;
      case U8, U16, U32, U64, I8, I16, I32, I64, F16, F32, F64, DECIMAL -> NUMBER;
      case UTF8 -> TEXT;
      case BINARY -> BINARY;
      case UUID -> UUID;
      case DATE, TIMESTAMP -> INSTANT;
      case TIME -> TIME;
      case STRUCT, LIST, FIXED_SIZE_LIST, MAP, VARIANT, UNSUPPORTED -> NESTED;
    };
  }
}
