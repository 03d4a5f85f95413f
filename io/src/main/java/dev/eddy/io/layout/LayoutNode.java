package dev.eddy.io.layout;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.io.cache.Segment;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import org.jspecify.annotations.Nullable;

/// One table of the serialized layout tree, with the type that its parent gives it.
///
/// @param file null for a node that stands in no file, and so has no children
record LayoutNode(
    @Nullable LayoutReader file, int table, String id, Type type, long rowCount, int depth) {
  LayoutReader reader() {
    return requireNonNull(file);
  }

  Span metadata() {
    return reader().flat.slice(reader().flat.reference(table, 2));
  }

  int childCount() {
    return file == null ? 0 : file.flat.length(file.flat.reference(table, 3), 4);
  }

  Layout child(int index, Type childType) {
    return reader()
        .read(
            reader().flat.referenceAt(reader().flat.reference(table, 3), index),
            childType,
            depth + 1);
  }

  /// A child with a row for each of this node's.
  Layout alignedChild(int index, Type childType) {
    Layout child = child(index, childType);
    if (child.rowCount() != rowCount) {
      throw Corrupt.because(
          id + " has " + rowCount + " rows, but its child has " + child.rowCount());
    }
    return child;
  }

  Segment onlySegment() {
    int segments = reader().flat.reference(table, 4);
    Corrupt.unless(
        reader().flat.length(segments, 4) == 1, "a flat layout does not have exactly one segment");
    return reader()
        .footer
        .segment((int) reader().flat.unsignedAt(reader().flat.element(segments, 0, 4), 4));
  }

  void expectChildren(int count) {
    if (childCount() != count) {
      throw Corrupt.because(
          id + " has " + childCount() + " children, where " + count + " are needed");
    }
  }
}
