package dev.eddy.parquet;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.RowGroup;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Neighbouring row groups that are decoded together, by the bytes of the file that they lie in.
///
/// Given a whole file, Hardwood lets a narrow column run many row groups ahead, and holds them all.
///
/// @param size the bytes of the columns that are decoded, once expanded
record Stretch(long start, long end, long rows, long size) {
  private static final long TARGET_SIZE = 1 << 23;

  /// Stretches that have rows, and that hold every row group once, in order.
  static List<Stretch> of(List<RowGroup> all, BitSet skipped) {
    List<RowGroup> groups = all.stream().filter(group -> group.numRows() > 0).toList();
    boolean inOrder =
        IntStream.range(1, groups.size())
            .allMatch(i -> start(groups.get(i - 1)) < start(groups.get(i)));
    List<Stretch> stretches = new ArrayList<>();
    long start = 0;
    long rows = 0;
    long size = 0;
    for (RowGroup group : groups) {
      long groupSize =
          chunks(group, skipped).mapToLong(chunk -> chunk.metaData().totalUncompressedSize()).sum();
      if (inOrder && rows > 0 && size + groupSize > TARGET_SIZE) {
        stretches.add(new Stretch(start, start(group), rows, size));
        start = start(group);
        rows = size = 0;
      }
      rows += group.numRows();
      size += groupSize;
    }
    if (rows > 0) {
      stretches.add(new Stretch(start, Long.MAX_VALUE, rows, size));
    }
    return stretches;
  }

  /// Those of the columns whose indices are not `skipped`.
  static Stream<ColumnChunk> chunks(RowGroup group, BitSet skipped) {
    return IntStream.range(0, group.columns().size())
        .filter(column -> !skipped.get(column))
        .mapToObj(group.columns()::get);
  }

  private static long start(RowGroup group) {
    return group.columns().getFirst().chunkStartOffset();
  }
}
