package dev.eddy.table.index;

import dev.eddy.error.CorruptFileException;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.Failures;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.IndexHash;
import dev.eddy.io.index.StoredIndex;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Prefetcher;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.table.part.Derived;
import dev.eddy.table.part.Part;
import java.util.List;

/// The Bloom filter of a stored index, in memory. It tells that a file lacks a key without opening
/// it, for about 499 of 500 such keys.
public final class KeyFilter extends Derived {
  private final PagedBuffer cells;

  private KeyFilter(MemoryAccount memory) {
    cells = new PagedBuffer(memory, IndexHash.CELL_BYTES);
  }

  public static long byteSize(FileKeys.Index index) {
    return IndexHash.CELL_BYTES * IndexHash.cellCount(index.keyCount());
  }

  /// Shares the filter with any table that has it, or else reads it, and waits for that.
  public static KeyFilter of(Part part, FileKeys.Index index, MemoryAccount memory) {
    KeyFilter known = find(part, index, KeyFilter.class);
    if (known != null) {
      return known;
    }
    KeyFilter filter = new KeyFilter(memory);
    try {
      part.withFile(file -> filter.read(file, index));
    } catch (RuntimeException | Error e) {
      filter.release();
      throw e;
    }
    filter.offer(List.of(part), index);
    return filter;
  }

  private KeyFilter read(VortexFile file, FileKeys.Index description) {
    StoredIndex index = file.index(description);
    long total = IndexHash.cellCount(description.keyCount());
    for (int number = index.blockCount(); number < index.segmentCount(); number++) {
      int count = (int) Math.min(total - cells.size(), StoredIndex.CELLS_PER_PAGE);
      try {
        append(file.store().readNow(index.segment(number)), count);
      } catch (RuntimeException e) {
        throw Failures.at(file.name() + ", the filter of an index", e);
      }
    }
    return this;
  }

  private void append(Segment page, int count) {
    try {
      if (page.length() != count * IndexHash.CELL_BYTES) {
        throw new CorruptFileException("a page has the wrong size");
      }
      cells.append(page.bytes(), 0, count);
    } finally {
      page.release();
    }
  }

  public void prefetch(long hash, Prefetcher lines) {
    int cell = (int) IndexHash.cellOf(hash, cells.size());
    lines.add(cells.page(cell), cells.offset(cell));
  }

  /// False if no key has this [KeyBuffer#storedHash]. The index has some key.
  public boolean mayHold(long hash) {
    int cell = (int) IndexHash.cellOf(hash, cells.size());
    return IndexHash.isIn(cells.page(cell), cells.offset(cell), hash);
  }

  @Override
  protected void free() {
    cells.release();
  }
}
