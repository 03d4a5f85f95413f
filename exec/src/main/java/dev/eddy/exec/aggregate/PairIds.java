package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct pairs of two ids from 0, in the order first seen. One thread at a time.
final class PairIds {
  private final LongIds ids;
  private final Slots pairs;

  /// The id of each pair seen lately, at `first << directShift | second`.
  private final KnownIds direct;

  private int directShift;
  private int count;

  PairIds(MemoryAccount memory) {
    ids = new LongIds(memory);
    pairs = new Slots(memory, 8);
    direct = new KnownIds(memory);
  }

  int count() {
    return count;
  }

  /// One half of a pair: 0 for the first and 1 for the second.
  int half(int id, int which) {
    return pairs.reserve(count).getInt(8L * id + 4L * which);
  }

  /// The id of each row's pair, in scratch. The halves are below the two bounds.
  Rows assign(Rows firsts, int firstBound, Rows seconds, int secondBound, Workspace w) {
    int rows = firsts.count();
    Rows codes = codes(firsts, firstBound, seconds, secondBound, w.scratch());
    if (codes == null) {
      Rows result = w.scratch().rows(rows);
      for (int row = 0; row < rows; row++) {
        result.set(row, idOf(firsts.get(row), seconds.get(row)));
      }
      return result;
    }
    Rows result = direct.translate(codes, w);
    if (result != null) {
      return result;
    }
    for (int row = 0; row < rows; row++) {
      if (direct.get(codes.get(row)) == KnownIds.UNKNOWN) {
        direct.set(codes.get(row), idOf(firsts.get(row), seconds.get(row)));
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

  private int idOf(int first, int second) {
    long pair = (long) second << 32 | first;
    int id = ids.idOf(pair, count);
    if (id == count) {
      pairs.reserve(++count).setLong(8L * id, pair);
    }
    return id;
  }

  void release() {
    ids.release();
    pairs.release();
    direct.release();
    count = 0;
  }
}
