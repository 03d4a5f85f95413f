package dev.eddy.io.write.file;

import dev.eddy.encodings.encode.ArraySerializer;
import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.memory.Span;
import java.util.ArrayList;
import java.util.List;

/// Writes the nodes of a layout tree, each before its children, and lists the ids that they use.
final class LayoutWriter {
  static final byte[] NO_METADATA = {};

  private static final int REFERENCE = FlatBuilder.REFERENCE;

  final List<String> ids = new ArrayList<>();
  private final FlatBuilder flat;
  private final Span bytes;

  /// A node's table, and the vector of its children.
  record Parent(long table, long children) {}

  LayoutWriter(FlatBuilder flat, Span bytes) {
    this.flat = flat;
    this.bytes = bytes;
  }

  long flat(long rows, int segment) {
    long table = describe(flat.table(2, 8, 0, 0, REFERENCE), "vortex.flat", rows);
    bytes.setInt(flat.link(table, 4, flat.vector(1, 4)) + 4, segment);
    return table;
  }

  Parent parent(String id, long rows, byte[] metadata, int childCount) {
    long table = describe(flat.table(2, 8, REFERENCE, REFERENCE), id, rows);
    flat.link(table, 2, flat.bytes(metadata));
    return new Parent(table, flat.link(table, 3, flat.vector(childCount, REFERENCE)));
  }

  void setChild(Parent parent, int index, long child) {
    flat.linkAt(parent.children(), index, child);
  }

  private long describe(long table, String id, long rows) {
    flat.set(table, 0, 2, ArraySerializer.number(ids, id));
    flat.set(table, 1, 8, rows);
    return table;
  }
}
