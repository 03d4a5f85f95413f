package dev.eddy.io.index;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.io.cache.Segment;
import dev.eddy.memory.Prefetcher;
import dev.eddy.memory.Span;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// One index of an open file. Its segments are its [IndexBlock]s, in order, and then the pages of
/// its filter. It does no IO, and lasts until the file closes. Thread-safe.
public final class StoredIndex {
  /// Each page of a filter but the last has this many cells.
  public static final int CELLS_PER_PAGE = 1 << 14;

  /// Where a search gets its blocks, and leaves its rows.
  public interface Searcher {
    /// The bytes of a segment; or null if they have been asked for, and must be waited for.
    @Nullable Span bytesOf(Segment block);

    /// Takes a row of the file. Returns false to end the search.
    boolean found(long row);
  }

  private final FileKeys.Index description;
  private final FlatBuffer flat;
  private final long rowCount;
  private final int lastHashes;
  private final int numbers;
  private final int blockCount;
  private final IntFunction<Segment> footer;
  private final AtomicReferenceArray<@Nullable Segment> segments;

  /// @param flat the file's [FileKeys], which it borrows
  /// @param footer gives the file's segments by their numbers
  public StoredIndex(
      FileKeys.Index description, FlatBuffer flat, long rowCount, IntFunction<Segment> footer) {
    this.description = description;
    this.flat = flat;
    this.rowCount = rowCount;
    this.footer = footer;
    int table =
        flat.referenceAt(flat.reference(flat.root(), FileKeys.INDEXES), description.number());
    lastHashes = flat.reference(table, FileKeys.LAST_HASHES);
    numbers = flat.reference(table, FileKeys.SEGMENTS);
    blockCount = flat.length(lastHashes, 8);
    long pages = Math.ceilDiv(IndexHash.cellCount(description.keyCount()), CELLS_PER_PAGE);
    Corrupt.unless(
        flat.length(numbers, 4) == blockCount + pages && (blockCount == 0) == (pages == 0),
        "an index has the wrong number of segments");
    segments = new AtomicReferenceArray<>(flat.length(numbers, 4));
  }

  public FileKeys.Index description() {
    return description;
  }

  public int blockCount() {
    return blockCount;
  }

  public int segmentCount() {
    return segments.length();
  }

  /// It allocates only the first time.
  public Segment segment(int number) {
    Segment segment = segments.get(number);
    if (segment == null) {
      segment = footer.apply((int) flat.unsignedAt(flat.element(numbers, number, 4), 4));
      segments.set(number, segment);
    }
    return segment;
  }

  /// The hash of a block's last entry.
  public long lastHash(int block) {
    return flat.bytes().getLong(lastHashes + 4 + 8L * block);
  }

  /// The first block that may have a key with this hash, or [#blockCount] if none may.
  public int firstBlock(long hash) {
    // Blocks cover about equal ranges of hashes, so this is seldom more than one out.
    int guess = (int) Math.unsignedMultiplyHigh(hash, blockCount);
    int low = Math.max(guess - 2, 0);
    int high = Math.min(guess + 2, blockCount);
    low = low > 0 && !endsBelow(low - 1, hash) ? 0 : low;
    high = high < blockCount && endsBelow(high, hash) ? blockCount : high;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (endsBelow(middle, hash)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private boolean endsBelow(int block, long hash) {
    return Long.compareUnsigned(lastHash(block), hash) < 0;
  }

  /// Lists the place in a block where a search for `hash` starts. Doing so for many keys before
  /// searching for any lets their cache misses overlap.
  ///
  /// @param again whether that place has been read, so that it lists where the search goes next
  public void prefetch(
      KeyFormat format, int block, Span bytes, long hash, boolean again, Prefetcher lines) {
    // With no keys' bytes, the length gives the count, and spares a miss on the header.
    int count = format.isWord() ? IndexBlock.mostEntries(bytes) : IndexBlock.count(bytes);
    long below = firstHashOf(block);
    double density = IndexBlock.density(count, below, lastHash(block));
    int guess = (int) ((double) ((hash >>> 1) - (below >>> 1)) * density);
    guess = Math.max(0, Math.min(guess, count - 1));
    if (!again) {
      lines.add(bytes, 0);
      lines.add(bytes, IndexBlock.place(guess));
    } else if (count > 0) {
      guess += (int) ((double) ((hash >>> 1) - (IndexBlock.hash(bytes, guess) >>> 1)) * density);
      for (int near = -4; near <= 4; near += 4) {
        lines.add(bytes, IndexBlock.place(guess + near));
      }
    }
  }

  private long firstHashOf(int block) {
    return block == 0 ? 0 : lastHash(block - 1);
  }

  /// Gives `searcher` the rows of a key, ascending. Returns false if it must wait for a block, and
  /// then be called again, when it gives the same rows again.
  ///
  /// @param first the key's [#firstBlock]
  public boolean search(KeyBuffer keys, int key, long hash, int first, Searcher searcher) {
    int block = first;
    // Only keys that collide or repeat make several blocks end in the same hash.
    if (block + 1 < blockCount && lastHash(block + 1) == hash && !keys.format().isWord()) {
      for (int high = hash == -1 ? blockCount : firstBlock(hash + 1); block < high; ) {
        int middle = (block + high) >>> 1;
        Span bytes = searcher.bytesOf(segment(middle));
        if (bytes == null) {
          return false;
        }
        int count = IndexBlock.count(bytes);
        if (IndexBlock.compare(bytes, count, count - 1, keys, key, hash) < 0) {
          block = middle + 1;
        } else {
          high = middle;
        }
      }
    }
    for (; block < blockCount; block++) {
      Span bytes = searcher.bytesOf(segment(block));
      if (bytes == null) {
        return false;
      }
      if (!searchBlock(block, bytes, keys, key, hash, searcher)) {
        break;
      }
    }
    return true;
  }

  /// Returns whether the key may go on in the next block.
  private boolean searchBlock(
      int block, Span bytes, KeyBuffer keys, int key, long hash, Searcher searcher) {
    int count = IndexBlock.count(bytes);
    int entry =
        IndexBlock.firstAtLeast(bytes, count, keys, key, hash, firstHashOf(block), lastHash(block));
    for (; entry < count; entry++) {
      if (IndexBlock.compare(bytes, count, entry, keys, key, hash) != 0) {
        return false;
      }
      long row = IndexBlock.row(bytes, entry);
      Corrupt.unless(row < rowCount, "an index names a row that its file lacks");
      if (!searcher.found(row) || description.distinct()) {
        return false;
      }
    }
    return true;
  }
}
