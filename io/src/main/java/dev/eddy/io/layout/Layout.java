package dev.eddy.io.layout;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A node of a file's layout tree: how one column's rows are spread over segments.
///
/// Children are parsed on first visit, which must be inside `VortexFile.readMetadata`. Once visited
/// they are immutable, and any thread may use them.
public abstract sealed class Layout
    permits ChunkedLayout, DictLayout, FlatLayout, ListLayout, StructLayout, ZonedLayout {
  final LayoutNode node;

  Layout(LayoutNode node) {
    this.node = node;
  }

  /// A struct of no fields: the root of a table whose rows lie in the trees of other files.
  public static Layout ofRows(long rowCount) {
    Type empty = Type.struct(new Fields(List.of(), List.of()));
    return new StructLayout(new LayoutNode(null, 0, "vortex.struct", empty, rowCount, 0));
  }

  /// The id that the file gives this kind of layout.
  public final String id() {
    return node.id();
  }

  public final Type type() {
    return node.type();
  }

  public final long rowCount() {
    return node.rowCount();
  }

  /// The child that says which rows of a struct or list are not null, if there is one.
  public @Nullable Layout validity() {
    return null;
  }
}
