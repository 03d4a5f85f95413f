package dev.eddy.encodings.runend;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.array.SortedArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import java.util.Objects;

/// `vortex.runend`: one value for each run of rows, and the row at which each run ends.
public final class RunEndArray extends EncodedArray {
  /// Runs that are shorter on average are quicker to work on once expanded.
  private static final int SHORTEST_KEPT_RUNS = 4;

  private final EncodedArray ends;
  private final SortedArray search;
  private final EncodedArray values;
  private final long offset;

  public RunEndArray(ArrayNode node) {
    super(node);
    node.expect(0, 2);
    Proto metadata = node.metadata();
    ends = node.searchedChild(0, metadata.integerType(1), metadata.count(2));
    values = node.child(1, type, ends.length());
    offset = metadata.number(3);
    node.check(offset >= 0 && offset < 1L << 62, "has an impossible offset");
    search = new SortedArray(ends, offset, length);
  }

  private int checkRun(int run) {
    Corrupt.unless(run < ends.length(), "the runs end before their array does");
    return run;
  }

  private int runOf(Workspace w, int row) {
    return checkRun(search.countAtMost(w, row));
  }

  /// The run of the last of `count` rows from `begin`, whose first is in `firstRun`.
  private int lastRun(Workspace w, int firstRun, int begin, int count) {
    int limit = (int) Math.min((long) firstRun + count - 1, ends.length());
    return checkRun(search.countAtMost(w, firstRun, limit, begin + count - 1, count));
  }

  /// Where each run ends among the `count` rows from `begin`; the last at `count`.
  private Rows endsWithin(Workspace w, int firstRun, int lastRun, int begin, int count) {
    int inner = lastRun - firstRun;
    Rows within = w.scratch().rows(inner + 1);
    Span stored = Integers.toLongs(ends.decode(w, firstRun, inner), w);
    long origin = offset + begin;
    long previous = 0;
    long disorder = 0;
    for (int run = 0; run < inner; run++) {
      long end = stored.getLong(8L * run) - origin;
      disorder |= end | end - previous - 1;
      within.set(run, (int) end);
      previous = end;
    }
    Corrupt.unless(disorder >= 0 && previous < count, "run ends are out of order");
    within.set(inner, count);
    return within;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    int first = runOf(w, begin);
    int last = lastRun(w, first, begin, count);
    if (first == last) {
      return Vectors.repeat(values.decode(w, first, 1), count, w);
    }
    Rows within = endsWithin(w, first, last, begin, count);
    return Vectors.expand(values.decode(w, first, within.count()), within, w);
  }

  @Override
  protected Vector unexpandedRange(Workspace w, int begin, int count) {
    int first = runOf(w, begin);
    Rows within = endsWithin(w, first, lastRun(w, first, begin, count), begin, count);
    Vector runs = values.decode(w, first, within.count());
    return within.count() > count / SHORTEST_KEPT_RUNS
        ? Vectors.expand(runs, within, w)
        : w.scratch().vector(type, count).setRuns(within, runs);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Rows runs = search.countAtMost(w, rows);
    checkRun(runs.max());
    return values.gather(w, runs);
  }

  @Override
  public void prefetch(Workspace w, int row) {
    if (ends.length() > 0) {
      ends.prefetch(w, search.guess(row));
      values.prefetch(w, search.guess(row));
    }
  }

  @Override
  public long longAt(Workspace w, int row) {
    return values.longAt(w, runOf(w, Objects.checkIndex(row, length)));
  }

  private int endOf(Workspace w, int run, int begin, Mask mask) {
    return Math.clamp(search.rowAt(w, run) - begin, 0, mask.length());
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    int first = runOf(w, begin);
    int last = lastRun(w, first, begin, mask.length());
    Mask passing = w.scratch().mask(last + 1 - first).fill(true);
    values.match(w, predicate, first, passing);
    int from = passing.nextSet(0);
    int to = passing.previousSet(passing.length()) + 1;
    if (to == 0) {
      mask.fill(false);
      return true;
    }
    if (passing.count(from, to) == to - from) {
      // The runs that pass are adjacent, as in sorted data, so only the two outer ends are needed.
      mask.fill(0, from == 0 ? 0 : endOf(w, first + from - 1, begin, mask), false);
      mask.fill(endOf(w, first + to - 1, begin, mask), mask.length(), false);
      return true;
    }
    Rows within = endsWithin(w, first, last, begin, mask.length());
    // Clears from the end of each passing run to the start of the next.
    int cleared = 0;
    for (int run = passing.nextSet(0); run < passing.length(); run = passing.nextSet(run + 1)) {
      mask.fill(cleared, run == 0 ? 0 : within.get(run - 1), false);
      cleared = within.get(run);
    }
    mask.fill(cleared, mask.length(), false);
    return true;
  }
}
