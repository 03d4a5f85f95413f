package dev.eddy.exec.scan.column;

import dev.eddy.io.layout.Layout;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;

/// Reads a few of a dictionary's values from their one segment, so that a lookup need not decode
/// them all.
final class ValueLookup {
  private final ScanContext context;
  private final ColumnNode<Layout> values;
  private final Selection selection = new Selection();

  ValueLookup(ScanContext context, ColumnNode<Layout> values) {
    this.context = context;
    this.values = values;
  }

  /// Pins what `codes` need of `layout`, and returns whether it has arrived.
  boolean fetch(Layout layout, Rows codes) {
    Span sorted = sort(codes);
    return values.fetch(layout, sorted.getLong(0), distances(sorted, codes.count()));
  }

  /// A value for each of `codes`, which have been fetched.
  Vector read(Layout layout, Rows codes) {
    Span sorted = sort(codes);
    Rows distances = distances(sorted, codes.count());
    Vector distinct = values.readFlat(layout, sorted.getLong(0), selection.listed(0, distances));
    Rows ranks = context.scratch().rows(codes.count());
    for (int i = 0; i < ranks.count(); i++) {
      ranks.set(i, LongSort.firstAtLeast(sorted, distances.count(), codes.get(i)));
    }
    return Vectors.take(distinct, ranks, context.workspace());
  }

  private Span sort(Rows codes) {
    Span sorted = context.scratch().allocate(8L * codes.count());
    for (int i = 0; i < codes.count(); i++) {
      sorted.setLong(8L * i, codes.get(i));
    }
    LongSort.sort(sorted, codes.count());
    return sorted;
  }

  /// Drops the repeats from `sorted`, and returns how far each code is from the first.
  private Rows distances(Span sorted, int count) {
    Rows distances = context.scratch().rows(count);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long code = sorted.getLong(8L * i);
      if (i == 0 || code != sorted.getLong(8L * (kept - 1))) {
        sorted.setLong(8L * kept, code);
        distances.set(kept++, (int) (code - sorted.getLong(0)));
      }
    }
    distances.truncate(kept);
    return distances;
  }
}
