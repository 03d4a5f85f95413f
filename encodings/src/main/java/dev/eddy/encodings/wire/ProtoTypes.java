package dev.eddy.encodings.wire;

import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Parses the protobuf form of a type, which variants use for their typed parts.
public final class ProtoTypes {
  /// The reference stops at 32.
  public static final int MAX_DEPTH = 64;

  private ProtoTypes() {}

  public static Type read(@Nullable Proto message) {
    try {
      return type(message, 0);
    } catch (IllegalArgumentException e) {
      throw Corrupt.because("a type is impossible: " + e.getMessage());
    }
  }

  private static Type type(@Nullable Proto choice, int depth) {
    if (depth > MAX_DEPTH) {
      throw new LimitReachedException("a type nests more than " + MAX_DEPTH + " levels");
    }
    if (choice == null || !choice.rewind().next()) {
      throw Corrupt.because("a type is missing");
    }
    Proto fields = choice.message();
    int below = depth + 1;
    return switch (choice.field()) {
      case 1 -> Type.NULL;
      case 2 -> nullableAt(Type.BOOL, fields, 1);
      case 3 -> nullableAt(Primitives.byNumber(fields.number(1)), fields, 2);
      case 4 -> nullableAt(Type.decimal(fields.count(1), (int) fields.number(2)), fields, 3);
      case 5 -> nullableAt(Type.UTF8, fields, 1);
      case 6 -> nullableAt(Type.BINARY, fields, 1);
      case 7 -> nullableAt(struct(fields, below), fields, 3);
      case 8 -> nullableAt(Type.list(type(fields.message(1), below)), fields, 2);
      case 9 ->
          Extensions.type(
              Proto.text(bytes(fields, 1)), type(fields.message(2), below), bytes(fields, 3));
      case 10 ->
          nullableAt(
              Type.fixedSizeList(type(fields.message(1), below), fields.count(2)), fields, 3);
      case 11 -> nullableAt(Type.VARIANT, fields, 1);
      case 13 ->
          nullableAt(
              Type.map(type(fields.message(1), below), type(fields.message(2), below)), fields, 4);
      default ->
          throw new UnsupportedException(
              "this release of Eddy cannot read a variant that holds type " + choice.field());
    };
  }

  private static Type nullableAt(Type type, Proto fields, int field) {
    return type.withNullability(fields.number(field) != 0);
  }

  private static Span bytes(Proto fields, int field) {
    return fields.find(field) ? fields.bytes() : new Span();
  }

  private static Type struct(Proto fields, int depth) {
    List<String> names = new ArrayList<>();
    List<Type> types = new ArrayList<>();
    while (fields.next()) {
      if (fields.field() == 1) {
        names.add(Proto.text(fields.bytes()));
      } else if (fields.field() == 2) {
        types.add(type(fields.message(), depth));
      }
    }
    return Type.struct(new Fields(names, types));
  }
}
