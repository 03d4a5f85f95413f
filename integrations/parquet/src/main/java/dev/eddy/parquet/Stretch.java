package dev.eddy.parquet;

import dev.hardwood.metadata.RowGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Neighbouring row groups that are decoded together, by the bytes of the file that they lie in.
///
/// Given a whole file, Hardwood lets a narrow column run many row groups ahead, and holds them all.
///
/// @param size their bytes once expanded
record Stretch(long start, long end, long rows, long size) {
  private static final long TARGET_SIZE = 1 << 23;

  /// Stretches that have rows, and that hold every row group once, in order.
  static List<Stretch> of(List<RowGroup> all) {
    List<RowGroup> groups = all.stream().filter(group -> group.numRows() > 0).toList();
    boolean inOrder =
        IntStream.range(1, groups.size())
            .allMatch(i -> start(groups.get(i - 1)) < start(groups.get(i)));
    List<Stretch> stretches = new ArrayList<>();
    long start = 0;
    long rows = 0;
    long size = 0;
    for (RowGroup group : groups) {
      if (inOrder && rows > 0 && size + group.totalByteSize() > TARGET_SIZE) {
        stretches.add(new Stretch(start, start(group), rows, size));
        start = start(group);
        rows = size = 0;
      }
      rows += group.numRows();
      size += group.totalByteSize();
    }
    if (rows > 0) {
      stretches.add(new Stretch(start, Long.MAX_VALUE, rows, size));
    }
    return stretches;
  }

  private static long start(RowGroup group) {
    return group.columns().getFirst().chunkStartOffset();
  }
}
