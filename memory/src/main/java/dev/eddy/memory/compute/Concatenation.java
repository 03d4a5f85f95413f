package dev.eddy.memory.compute;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;

/// Joins flat vectors of one type end to end, in scratch memory. The bytes of strings are borrowed.
///
/// The parts are collected as the children of a vector, which costs no garbage.
public final class Concatenation {
  private Concatenation() {}

  /// An empty collection of parts of `type`.
  public static Vector parts(Type type, Scratch scratch) {
    return scratch.vector(type, 0);
  }

  /// The rows of each of `parts` in turn.
  public static Vector join(Vector parts, Scratch scratch) {
    Type type = parts.type();
    if (parts.childCount() <= 1) {
      return parts.childCount() == 1 ? parts.child(0) : Vectors.nulls(type, 0, scratch);
    }
    long total = 0;
    boolean hasNulls = false;
    for (int i = 0; i < parts.childCount(); i++) {
      total += parts.child(i).length();
      hasNulls |= parts.child(i).validity() != null;
    }
    Vector all = allocate(type, VectorBuilder.checkLength(total), scratch);
    switch (type.shape()) {
      case STRUCT -> {
        for (int field = 0; field < type.fields().size(); field++) {
          all.addChild(joinChildren(parts, field, type.fields().type(field), scratch));
        }
      }
      case LIST, FIXED_LIST -> all.addChild(joinChildren(parts, 0, type.element(), scratch));
      default -> {}
    }
    Mask valid = hasNulls ? scratch.mask(all.length()).fill(true) : null;
    int elements = 0;
    for (int i = 0, at = 0; i < parts.childCount(); at += parts.child(i++).length()) {
      Vector part = parts.child(i);
      Mask partValid = part.validity();
      if (valid != null && partValid != null) {
        valid.and(at, partValid, 0, part.length());
      }
      if (type.shape() == Shape.LIST) {
        copyLists(part, elements, all, at);
        elements += part.child(0).length();
      } else {
        copyValues(part, all, at);
      }
    }
    return all.setValidity(valid);
  }

  private static Vector allocate(Type type, int count, Scratch scratch) {
    return switch (type.shape()) {
      case BITS -> scratch.vector(type, count).setBits(scratch.mask(count));
      case FIXED, VIEWS -> scratch.fixed(type, count);
      case LIST ->
          scratch
              .vector(type, count)
              .setData(scratch.allocate(4L * count))
              .setSizes(scratch.allocate(4L * count));
      case NULLS, STRUCT, FIXED_LIST -> scratch.vector(type, count);
    };
  }

  private static Vector joinChildren(Vector parts, int index, Type type, Scratch scratch) {
    Vector children = parts(type, scratch);
    for (int i = 0; i < parts.childCount(); i++) {
      children.addChild(parts.child(i).child(index));
    }
    return join(children, scratch);
  }

  private static void copyLists(Vector part, int elementsBefore, Vector all, int at) {
    all.sizes().copyFrom(4L * at, part.sizes(), 0, 4L * part.length());
    for (int row = 0; row < part.length(); row++) {
      all.data().setInt(4L * (at + row), part.listOffset(row) + elementsBefore);
    }
  }

  private static void copyValues(Vector part, Vector all, int at) {
    Shape shape = all.type().shape();
    long width = all.type().width();
    if (shape == Shape.BITS) {
      all.bits().copy(at, part.bits().words(), 0, part.length());
    } else if (width > 0) {
      all.data().copyFrom(width * at, part.data(), 0, width * part.length());
    }
    if (shape == Shape.VIEWS) {
      Span views = all.data();
      for (int row = at; row < at + part.length(); row++) {
        if (all.byteLength(row) > Views.INLINE_BYTES) {
          views.setInt(16L * row + 8, views.getInt(16L * row + 8) + all.bufferCount());
        }
      }
      all.addBuffers(part);
    }
  }
}
