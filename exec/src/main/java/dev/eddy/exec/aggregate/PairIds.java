package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct pairs of two ids from 0, in the order first seen. One thread at a time.
final class PairIds {
  private final LongHashTable ids;

  /// For each id, the first of its pair in the low half of a long, and the second in the high.
  private final PagedBuffer pairs;

  /// The id of each pair seen lately, at `first << directShift | second`.
  private final KnownIds direct;

  private int directShift;
  private int count;

  PairIds(MemoryAccount memory) {
    ids = new LongHashTable(memory);
    pairs = new PagedBuffer(memory, 8);
    direct = new KnownIds(memory);
  }

  int count() {
    return count;
  }

  int first(int id) {
    return (int) pairs.getLong(id);
  }

  int second(int id) {
    return (int) (pairs.getLong(id) >>> 32);
  }

  /// The id of each row's pair, in scratch. The halves are below the two bounds.
  Rows assign(Rows firsts, int firstBound, Rows seconds, int secondBound, Workspace w) {
    int rows = firsts.count();
    Rows codes = codes(firsts, firstBound, seconds, secondBound, w.scratch());
    if (codes == null) {
      return assignByHash(firsts, seconds, w.scratch());
    }
    Rows result = direct.translate(codes, w);
    if (result != null) {
      return result;
    }
    for (int row = 0; row < rows; row++) {
      if (direct.get(codes.get(row)) == KnownIds.UNKNOWN) {
        long pair = pair(firsts, seconds, row);
        direct.set(codes.get(row), idOf(pair, ids.hash(pair)));
      }
    }
    return requireNonNull(direct.translate(codes, w));
  }

  /// Each pair's place in [#direct]; null if there could be too many.
  private @Nullable Rows codes(
      Rows firsts, int firstBound, Rows seconds, int secondBound, Scratch scratch) {
    int shift = Integer.SIZE - Integer.numberOfLeadingZeros(secondBound - 1);
    if ((long) firstBound << shift > KnownIds.MOST_COMBINED) {
      return null;
    }
    if (shift != directShift) {
      directShift = shift;
      direct.clear();
    }
    direct.reserve(firstBound << shift);
    return KnownIds.combine(firsts, 1 << shift, seconds, scratch);
  }

  private Rows assignByHash(Rows firsts, Rows seconds, Scratch scratch) {
    int rows = firsts.count();
    Span hashes = scratch.allocate(8L * rows);
    for (int row = 0; row < rows; row++) {
      hashes.setLong(8L * row, ids.hash(pair(firsts, seconds, row)));
    }
    Rows result = scratch.rows(rows);
    for (int row = 0; row < rows; ) {
      for (int end = ids.prefetchNext(hashes, row, rows); row < end; row++) {
        result.set(row, idOf(pair(firsts, seconds, row), hashes.getLong(8L * row)));
      }
    }
    return result;
  }

  private static long pair(Rows firsts, Rows seconds, int row) {
    return (long) seconds.get(row) << 32 | firsts.get(row);
  }

  private int idOf(long pair, long hash) {
    long id = ids.putIfAbsent(hash, count);
    return id == LongHashTable.ABSENT ? append(pair) : (int) id;
  }

  private int append(long pair) {
    pairs.growUninitialized(ValueIds.checkCount(count + 1));
    pairs.setLong(count, pair);
    return count++;
  }

  void release() {
    ids.release();
    pairs.release();
    direct.release();
    count = 0;
  }
}
