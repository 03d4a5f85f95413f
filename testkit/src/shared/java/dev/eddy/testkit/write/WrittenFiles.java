package dev.eddy.testkit.write;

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
import dev.eddy.io.verify.Report;
import dev.eddy.io.verify.Verifier;
import java.util.List;
import java.util.stream.IntStream;

/// Looks inside files.
public final class WrittenFiles {
  private WrittenFiles() {}

  public static Report verify(Table table) {
    return Verifier.verify(Internals.file(table));
  }

  /// The layouts and cascades that hold the data of the first column.
  public static String describe(Table table) {
    return describe(table, 0);
  }

  public static String describe(Table table, int column) {
    VortexFile file = Internals.file(table);
    return file.readMetadata(root ->
        describe(file, ((StructLayout) root).field(column))
            .replaceAll("(vortex|fastlanes)\\.", ""));
  }

  private static String describe(VortexFile file, Layout layout) {
    if (layout instanceof FlatLayout flat) {
      Segment segment = file.store().readNow(flat.segment());
      try {
        return flat.serialized(segment.bytes()).describe();
      } finally {
        segment.release();
      }
    }
    List<Layout> children =
        switch (layout) {
          case ChunkedLayout chunked ->
              IntStream.range(0, chunked.chunkCount()).mapToObj(chunked::chunk).toList();
          case StructLayout struct ->
              IntStream.range(0, struct.type().fields().size()).mapToObj(struct::field).toList();
          case DictLayout dictionary -> List.of(dictionary.values(), dictionary.codes());
          case ZonedLayout zoned -> List.of(zoned.data());
          default -> List.of();
        };
    return layout.id() + children.stream().map(child -> describe(file, child)).distinct().toList();
  }
}
