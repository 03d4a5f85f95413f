package dev.eddy.testkit.model;

import dev.eddy.io.file.VortexFile;
import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.ListLayout;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.memory.type.Fields;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/// Finds the segments of a file.
public final class Segments {
  private Segments() {}

  /// Gives each flat layout, and the column that it belongs to, or null if it has several.
  public static void forEach(VortexFile file, BiConsumer<FlatLayout, String> visitor) {
    file.readMetadata(root -> {
      visit(null, visitor, root);
      return root;
    });
  }

  private static void visit(
      String column, BiConsumer<FlatLayout, String> visitor, Layout... layouts) {
    for (Layout layout : layouts) {
      switch (layout) {
        case null -> {}
        case FlatLayout flat -> visitor.accept(flat, column);
        case StructLayout struct -> {
          Fields fields = struct.type().fields();
          for (int i = 0; i < fields.size(); i++) {
            visit(column == null ? fields.name(i) : column, visitor, struct.field(i));
          }
          visit(column, visitor, struct.validity());
        }
        case ChunkedLayout chunked ->
            IntStream.range(0, chunked.chunkCount())
                .forEach(i -> visit(column, visitor, chunked.chunk(i)));
        case DictLayout dict -> visit(column, visitor, dict.values(), dict.codes());
        case ListLayout list ->
            visit(column, visitor, list.elements(), list.offsets(), list.validity());
        // The fields of a zone table over all the columns are not columns.
        case ZonedLayout zoned ->
            visit(column, visitor, zoned.data(), column == null ? null : zoned.zones());
      }
    }
  }
}
