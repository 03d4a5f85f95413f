package dev.eddy.exec.eval.node;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;

/// Makes and combines the vectors and masks of results, in scratch.
public final class ResultVectors {
  private ResultVectors() {}

  /// A vector of bits, fixed-width values or views, with unspecified content and no nulls.
  public static Vector allocate(Type type, int length, Scratch scratch) {
    return type.shape() == Shape.BITS
        ? scratch.vector(type, length).setBits(scratch.mask(length))
        : scratch.fixed(type, length);
  }

  /// A vector of any type, with no nulls of its own, whose values are zero or empty.
  public static Vector zeros(Type type, int length, Scratch scratch) {
    Vector result = scratch.vector(type, length);
    switch (type.shape()) {
      case NULLS -> result.setValidity(scratch.mask(length).fill(false));
      case BITS -> result.setBits(scratch.mask(length).fill(false));
      case FIXED, VIEWS -> result.setData(zeroBytes((long) length * type.width(), scratch));
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          result.addChild(zeros(type.fields().type(i), length, scratch));
        }
      }
      case LIST ->
          result
              .setData(zeroBytes(4L * length, scratch))
              .setSizes(zeroBytes(4L * length, scratch))
              .addChild(zeros(type.element(), 0, scratch));
      case FIXED_LIST ->
          result.addChild(
              zeros(
                  type.element(),
                  VectorBuilder.checkLength((long) length * type.listSize()),
                  scratch));
    }
    return result;
  }

  /// Lists with no elements, and as yet no vector of those.
  public static Vector emptyLists(Type type, int length, Scratch scratch) {
    return scratch
        .vector(type, length)
        .setData(zeroBytes(4L * length, scratch))
        .setSizes(zeroBytes(4L * length, scratch));
  }

  public static void setList(Vector lists, int row, int offset, int size) {
    lists.data().setInt(4L * row, offset);
    lists.sizes().setInt(4L * row, size);
  }

  public static Rows zeroRows(int count, Scratch scratch) {
    return scratch.rows(zeroBytes(4L * count, scratch), count);
  }

  private static Span zeroBytes(long count, Scratch scratch) {
    Span bytes = scratch.allocate(count);
    bytes.fill(0, count, 0);
    return bytes;
  }

  /// Gives `result` the nulls of two operands, using `validity` if there are any.
  public static void setNulls(Vector result, Mask validity, Vector a, Vector b) {
    if (a.validity() != null || b.validity() != null) {
      result.setValidity(keepValid(keepValid(validity.fill(true), a), b));
    }
  }

  /// Clears the bits of `rows` where `values` is null, and returns `rows`.
  static Mask keepValid(Mask rows, Vector values) {
    Mask valid = values.validity();
    if (valid != null) {
      rows.and(valid);
    }
    return rows;
  }

  /// A new mask of the rows that are reached and are not null.
  public static Mask live(Mask reached, Vector values, Scratch scratch) {
    return keepValid(scratch.copy(reached), values);
  }
}
