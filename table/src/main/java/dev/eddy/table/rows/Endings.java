package dev.eddy.table.rows;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Prefetcher;
import dev.eddy.memory.Span;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;

/// Which rows of one snapshot of a live table have been replaced or deleted, and since when. One
/// thread changes it while others read it, each as of the rows that it can see.
///
/// A bit for each row says that it has *ended*. Rows end only by a later row of the snapshot's last
/// chunk. For each word of bits, those later rows are linked, newest first, so a reader takes back
/// the endings that it cannot yet see. The next snapshot copies the bits, and starts with no links.
///
/// A *tombstone* is an ended row that still stands for its key, to turn older updates away. Only
/// the writer and compaction ask about those.
public final class Endings {
  public static final long MAX_ROWS = Integer.MAX_VALUE - 64;

  /// A link has a row of the last chunk, and six bits to spare.
  public static final int MAX_CHUNK_ROWS = (1 << 25) - 1;

  private final List<Buffer> buffers = new ArrayList<>(4);
  private final Mask ended = new Mask();
  private final Mask tombstones = new Mask();
  private final long chunkStart;

  /// For each word of bits: the last row of the chunk that ended one of its rows, plus 1; or 0.
  private final Span heads = new Span();

  /// For each row of the chunk that ended another: the head before it, over that row's bit.
  private final Span links = new Span();

  /// No row has ended yet.
  ///
  /// @param chunkStart the first row of the chunk that is being filled, or `rows` if none is
  public Endings(long rows, long chunkStart, MemoryAccount memory) {
    if (rows > MAX_ROWS) {
      throw new LimitReachedException(
          "a live table with a key holds at most 2^31 rows, with those that have been replaced");
    }
    this.chunkStart = chunkStart;
    long bytes = Mask.byteSize((int) rows);
    try {
      ended.wrap(allocate(new Span(), bytes, memory), (int) rows).fill(false);
      tombstones.wrap(allocate(new Span(), bytes, memory), (int) rows).fill(false);
      if (chunkStart < rows) {
        allocate(heads, bytes / 2, memory).fill(0, bytes / 2, 0);
        allocate(links, 4 * (rows - chunkStart), memory);
      }
    } catch (RuntimeException e) {
      release();
      throw e;
    }
  }

  private Span allocate(Span view, long bytes, MemoryAccount memory) {
    buffers.add(memory.allocate(bytes + 1));
    return buffers.getLast().view(view, 0, bytes);
  }

  /// The bit of each row that has ended so far. Only the writer may change it, and only for rows
  /// that no reader has seen.
  public Mask ended() {
    return ended;
  }

  /// As [#ended], for tombstones.
  public Mask tombstones() {
    return tombstones;
  }

  /// Takes the state of `count` rows of another, which is not changing.
  public void copy(long at, Endings other, long from, long count) {
    ended.copy((int) at, other.ended.words(), from, (int) count);
    tombstones.copy((int) at, other.tombstones.words(), from, (int) count);
  }

  /// Has a row that no reader can see yet end another. Returns false if that had ended already.
  public boolean end(long row, long by) {
    tombstones.clear((int) row);
    if (ended.get((int) row)) {
      return false;
    }
    long head = 4 * (row >>> 6);
    int own = (int) (by - chunkStart);
    links.setInt(4L * own, heads.getInt(head) << 6 | (int) (row & 63));
    VarHandle.releaseFence();
    heads.setInt(head, own + 1);
    VarHandle.releaseFence();
    ended.set((int) row);
    return true;
  }

  /// Lists what asking about a row, or ending it, would read.
  public void prefetch(long row, Prefetcher lines) {
    lines.add(ended.words(), row >>> 3);
    lines.add(tombstones.words(), row >>> 3);
    lines.add(heads, 4 * (row >>> 6));
  }

  /// The bits of the rows from `64 * index` that have ended for a reader who sees `visible` rows.
  public long word(long index, long visible) {
    if (index >= ended.wordCount()) {
      return 0;
    }
    long bits = ended.word((int) index);
    if (bits == 0 || heads.length() == 0) {
      return bits;
    }
    VarHandle.acquireFence();
    int head = heads.getInt(4 * index);
    VarHandle.acquireFence();
    while (head > visible - chunkStart) {
      int link = links.getInt(4L * (head - 1));
      bits &= ~(1L << link);
      head = link >>> 6;
    }
    return bits;
  }

  /// The bits of the rows from `64 * index` that no longer stand for their keys.
  public long supersededWord(long index) {
    return index >= ended.wordCount() ? 0 : ended.word((int) index) & ~tombstones.word((int) index);
  }

  /// As [#supersededWord], for the 64 rows from any. It may miss those that are ending meanwhile.
  public long supersededFrom(long row) {
    return supersededWord(row >>> 6) >>> row | supersededWord((row >>> 6) + 1) << 1 << ~row;
  }

  /// How many of its rows have ended for a reader who sees `visible`.
  public long countEnded(long visible) {
    long count = 0;
    for (long index = 0; 64 * index < visible; index++) {
      count +=
          Long.bitCount(
              word(index, visible) & Mask.lowBits((int) Math.min(64, visible - 64 * index)));
    }
    return count;
  }

  /// How many rows of a range no longer stand for their keys.
  public long countSuperseded(long from, long to) {
    return ended.count((int) from, (int) to) - tombstones.count((int) from, (int) to);
  }

  public void release() {
    buffers.forEach(Buffer::release);
    buffers.clear();
  }
}
