package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// Remembers the id that each of a small range of codes stands for. One thread at a time.
final class KnownIds {
  static final int UNKNOWN = -1;

  /// While there can be no more combinations of codes than this, they are found without hashing.
  static final int MOST_COMBINED = 1 << 14;

  private final GrowableBuffer ids;
  private int size;

  KnownIds(MemoryAccount memory) {
    ids = new GrowableBuffer(memory);
  }

  /// One code for each pair of codes, the second of which is below `bound`. Both have a base of 0.
  static Rows combine(Rows firsts, int bound, Rows seconds, Scratch scratch) {
    Rows codes = scratch.rows(firsts.count());
    int[] high = scratch.heapBlocks().ints;
    int[] low = scratch.heapBlocks().moreInts;
    for (int from = 0; from < codes.count(); from += Blocks.LENGTH) {
      int rows = Math.min(Blocks.LENGTH, codes.count() - from);
      firsts.distances().copyTo(4L * from, high, rows);
      seconds.distances().copyTo(4L * from, low, rows);
      for (int row = 0; row < rows; row++) {
        low[row] += high[row] * bound;
      }
      codes.distances().copyFrom(4L * from, low, rows);
    }
    return codes;
  }

  /// Makes room for codes below `bound`.
  void reserve(int bound) {
    if (bound > size) {
      ids.reserve(4L * bound).fill(4L * size, 4L * (bound - size), UNKNOWN);
      size = bound;
    }
  }

  int get(int code) {
    return ids.span().getInt(4L * code);
  }

  void set(int code, int id) {
    ids.span().setInt(4L * code, id);
  }

  /// The id of each code, in scratch; null if any is unknown.
  @Nullable Rows translate(Rows codes, Workspace w) {
    int count = codes.count();
    Span found = Vectors.lookup(4, ids.span(), size, codes, w);
    return Kernels.allBelow(4, found, count, Integer.MAX_VALUE)
        ? w.scratch().rows(found, count)
        : null;
  }

  void clear() {
    size = 0;
  }

  void release() {
    clear();
    ids.release();
  }
}
