package dev.eddy.fuzz.compat;

import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// The layouts and array encodings that hold a file's rows: not those that only its footer lists,
/// nor those of its zone maps.
record Census(Set<String> layouts, Set<String> arrays) {
  static Census of(Path path) {
    Census census = new Census(new TreeSet<>(), new TreeSet<>());
    try (Eddy eddy = Eddy.create();
        Table table = eddy.open(path)) {
      VortexFile file = Internals.file(table);
      for (FlatLayout flat : file.readMetadata(root -> census.walk(root, new ArrayList<>()))) {
        Segment read = file.store().readNow(flat.segment().position(), flat.segment().length());
        census.arrays.addAll(List.of(flat.serialized(read.bytes()).describe().split("[(), ]+")));
        read.release();
      }
    }
    return census;
  }

  private List<FlatLayout> walk(Layout layout, List<FlatLayout> leaves) {
    layouts.add(layout.id());
    switch (layout) {
      case FlatLayout flat -> leaves.add(flat);
      case ZonedLayout zoned -> walk(zoned.data(), leaves);
      case DictLayout dict -> walk(dict.codes(), walk(dict.values(), leaves));
      case ChunkedLayout chunked -> {
        for (int i = 0; i < chunked.chunkCount(); i++) {
          walk(chunked.chunk(i), leaves);
        }
      }
      case StructLayout struct -> {
        for (int i = 0; i < struct.type().fields().size(); i++) {
          walk(struct.field(i), leaves);
        }
      }
      default -> throw new AssertionError("no release writes " + layout.id() + " by default");
    }
    return leaves;
  }
}
