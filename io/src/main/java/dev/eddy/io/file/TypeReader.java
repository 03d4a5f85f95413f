package dev.eddy.io.file;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Extensions;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.encodings.wire.Primitives;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Limits;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.List;

/// Parses a file's DType. A type that Eddy lacks becomes a placeholder, so that other columns read.
public final class TypeReader {
  private final FlatBuffer flat;

  /// Tables may be shared, so a small block could otherwise unfold into a huge type.
  private long bytesLeft;

  private final Limits limits;
  private long columns;

  private TypeReader(FlatBuffer flat, Limits limits) {
    this.limits = limits;
    this.flat = flat;
    bytesLeft = 16 * flat.bytes().length();
  }

  public static Type read(FlatBuffer flat, Limits limits) {
    try {
      return new TypeReader(flat, limits).type(flat.root(), 0);
    } catch (IllegalArgumentException e) {
      throw Corrupt.because("a type is impossible: " + e.getMessage());
    }
  }

  private void spend(long bytes) {
    bytesLeft -= bytes;
    Corrupt.unless(bytesLeft >= 0, "a type unfolds to far more than its own size");
  }

  private Type type(int dtype, int depth) {
    if (depth > limits.typeDepth()) {
      throw new LimitReachedException(
          "a type nests more than the limit of " + limits.typeDepth() + " levels");
    }
    spend(16);
    int tag = (int) flat.unsigned(dtype, 0, 1);
    int table = flat.reference(dtype, 1);
    Corrupt.unless(tag != 0 && table != 0, "a type is missing");
    return switch (tag) {
      case 1 -> Type.NULL;
      case 2 -> nullableAt(Type.BOOL, table, 0);
      case 3 -> nullableAt(Primitives.byNumber(flat.unsigned(table, 0, 1)), table, 1);
      case 4 ->
          nullableAt(
              Type.decimal((int) flat.unsigned(table, 0, 1), (byte) flat.unsigned(table, 1, 1)),
              table,
              2);
      case 5 -> nullableAt(Type.UTF8, table, 0);
      case 6 -> nullableAt(Type.BINARY, table, 0);
      case 7 -> nullableAt(struct(table, depth), table, 2);
      case 8 -> nullableAt(Type.list(type(flat.reference(table, 0), depth + 1)), table, 1);
      case 9 -> extension(table, depth);
      case 10 ->
          nullableAt(
              Type.fixedSizeList(
                  type(flat.reference(table, 0), depth + 1), (int) flat.unsigned(table, 1, 4)),
              table,
              2);
      case 11 -> nullableAt(Type.VARIANT, table, 0);
      case 12 -> Type.unsupported("union");
      case 13 ->
          nullableAt(
              Type.map(
                  type(flat.reference(table, 0), depth + 1),
                  type(flat.reference(table, 1), depth + 1)),
              table,
              3);
      default -> Type.unsupported("type " + tag);
    };
  }

  private Type nullableAt(Type type, int table, int slot) {
    return type.withNullability(flat.bool(table, slot));
  }

  private String string(int vector) {
    spend(flat.length(vector, 1));
    return flat.string(vector);
  }

  private Type struct(int table, int depth) {
    int nameVector = flat.reference(table, 0);
    int typeVector = flat.reference(table, 1);
    columns += flat.length(typeVector, 4);
    if (columns > limits.columns()) {
      throw new LimitReachedException(
          "there are more than "
              + limits.columns()
              + " columns and fields. Raise the column limit");
    }
    List<String> names = new ArrayList<>();
    List<Type> types = new ArrayList<>();
    for (int i = 0; i < Math.max(flat.length(nameVector, 4), flat.length(typeVector, 4)); i++) {
      names.add(string(flat.referenceAt(nameVector, i)));
      types.add(type(flat.referenceAt(typeVector, i), depth + 1));
    }
    return Type.struct(new Fields(names, types));
  }

  private Type extension(int table, int depth) {
    String id = string(flat.reference(table, 0));
    Type storage = type(flat.reference(table, 1), depth + 1);
    Span metadata = flat.slice(flat.reference(table, 2));
    spend(metadata.length());
    return Extensions.type(id, storage, metadata);
  }
}
