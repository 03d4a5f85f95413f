package dev.eddy.exec.keys;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PageOrder;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Takes over from a [WordTable]'s hash table once its keys have proved to fill a range densely, as
/// ids do. It is an array with an entry for each of their [KeyCodes].
///
/// The layout is chosen once, so nothing ever moves back. Keys outside it stay in the hash table.
/// The array grows upwards with keys that ascend. One thread at a time.
final class DenseIndex {
  private static final OwnCompilation GATHER =
      new OwnCompilation(MethodHandles.lookup(), "gather", int[].class);

  /// A hash table of fewer keys is quick enough.
  private static final int MIN_KEYS = 1 << 15;

  /// With this many, the array takes no more memory than the hash table could.
  private static final int ENTRIES_PER_KEY = 16;

  /// The keys that are copied in for each row that comes meanwhile, so that copying catches up.
  private static final int COPIED_PER_ROW = 4;

  private static final int SLACK = 7;

  private enum Phase {
    WATCHING,
    CLEARING,
    COPYING,
    SERVING
  }

  private final KeyCodes codes;
  private final Vector[] stored;
  private final PageOrder order = new PageOrder();

  /// For each code that it covers, one more than its key's id; 0 if there is no such key.
  private final PagedBuffer ids;

  private Phase phase = Phase.WATCHING;

  /// The number of keys at which it next measures a batch.
  private long measureAt = MIN_KEYS;

  /// It acts as if there were at least so many keys.
  private int expected;

  private long laidOut;
  private int copied;

  /// The array cannot grow to cover this code, since the hash table has its key.
  private int ceiling;

  private boolean coveredAll;

  DenseIndex(MemoryAccount memory, List<Type> types) {
    codes = new KeyCodes(types);
    stored = new Vector[types.size()];
    ids = new PagedBuffer(memory, 4, Pages.largePageBytes(memory));
  }

  /// The code of each row of some flat columns, negative if its key belongs in the hash table; or
  /// null if they all do. Until it serves, each call does a little towards that.
  @Nullable Rows encode(Vector[] columns, KeyTable table, Workspace w) {
    switch (phase) {
      case WATCHING -> watch(columns, Math.max(table.count(), expected), w);
      case CLEARING -> clearPage();
      case COPYING -> copy(table, COPIED_PER_ROW * columns[0].length(), w);
      case SERVING -> {}
    }
    coveredAll = false;
    return phase == Phase.SERVING ? cover(columns, table.count(), w) : null;
  }

  /// Whether it has taken over, or is likely to by the time that there are so many keys.
  boolean couldServe(long keys) {
    return phase != Phase.WATCHING
        || (laidOut > 0 && laidOut < Digit.TOO_MANY && laidOut <= ENTRIES_PER_KEY * keys);
  }

  /// Whether the last [#encode] left no row to the hash table.
  boolean coveredAll() {
    return coveredAll;
  }

  private void watch(Vector[] columns, int keys, Workspace w) {
    if (keys < measureAt || !KeyCodes.suit(columns)) {
      return;
    }
    codes.measure(columns, w);
    laidOut = codes.layOut(SLACK);
    measureAt = Math.min(2L * keys, Math.ceilDiv(laidOut, ENTRIES_PER_KEY));
    if (keys >= measureAt && laidOut < Digit.TOO_MANY) {
      codes.openUpwards(laidOut);
      ceiling = Integer.MAX_VALUE;
      phase = Phase.CLEARING;
    }
  }

  private int pageEntries() {
    return 1 << ids.pageShift();
  }

  private void clearPage() {
    ids.grow((int) Math.min(laidOut, ids.size() + pageEntries()));
    phase = ids.size() == laidOut ? Phase.COPYING : phase;
  }

  private void copy(KeyTable table, int most, Workspace w) {
    int mark = w.scratch().mark();
    Rows keys = w.scratch().range(copied, Math.min(most, table.count() - copied));
    if (keys.count() > 0) {
      for (int i = 0; i < stored.length; i++) {
        stored[i] = table.values(i, keys, w.scratch());
      }
      Rows theirCodes = cover(stored, table.count(), w);
      for (int i = 0; i < keys.count(); i++) {
        if (theirCodes.get(i) >= 0) {
          ids.setInt(theirCodes.get(i), copied + i + 1);
        }
      }
    }
    copied += keys.count();
    phase = copied == table.count() ? Phase.SERVING : phase;
    w.scratch().rewind(mark);
  }

  /// Encodes keys, grows to cover those that it may, and strikes out the others.
  private Rows cover(Vector[] columns, int keys, Workspace w) {
    Rows found = codes.encode(columns, w);
    coveredAll = codes.wasComplete();
    long reach =
        Math.min(
            (long) ENTRIES_PER_KEY * Math.max(keys, expected), (long) ids.size() + pageEntries());
    int bound = (int) Math.min(reach, ceiling);
    int[] block = w.scratch().heapBlocks().ints;
    for (int from = 0; from < found.count(); from += Blocks.LENGTH) {
      int count = Math.min(Blocks.LENGTH, found.count() - from);
      found.distances().copyTo(4L * from, block, count);
      int max = max(block, count);
      if (max >= bound) {
        strikeOut(block, count, bound);
        found.distances().copyFrom(4L * from, block, count);
        max = max(block, count);
      }
      ids.grow(max + 1);
    }
    return found;
  }

  private static int max(int[] values, int count) {
    int max = KeyCodes.NONE;
    for (int i = 0; i < count; i++) {
      max = Math.max(max, values[i]);
    }
    return max;
  }

  private void strikeOut(int[] block, int count, int bound) {
    coveredAll = false;
    for (int i = 0; i < count; i++) {
      if (block[i] >= bound) {
        ceiling = Math.min(ceiling, block[i]);
        block[i] = KeyCodes.NONE;
      }
    }
  }

  /// Sets the block's `moreLongs` to the id, or ABSENT, of each of some rows that has a code. It
  /// overwrites the block's ints.
  void getAll(Rows rowCodes, int from, int count, Blocks block) {
    int[] listed = block.ints;
    rowCodes.distances().copyTo(4L * from, listed, count);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int code = listed[i];
      listed[kept] = code;
      block.moreInts[kept] = i;
      kept += ~code >>> 31;
    }
    if (kept == 0) {
      return;
    }
    order.sort(listed, ids.pageShift(), kept);
    int[] found = order.arrange(listed);
    try {
      GATHER.method().invokeExact(this, found);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
    int[] rows = order.rows();
    for (int i = 0; i < kept; i++) {
      block.moreLongs[block.moreInts[rows[i]]] = found[i] - 1;
    }
  }

  /// Replaces codes, which are in page order, with their entries.
  @SuppressWarnings("unused") // It is called through GATHER.
  private void gather(int[] codes) {
    int mask = pageEntries() - 1;
    for (int run = 0, i = 0; run < order.runs(); run++) {
      Span page = ids.pageNumbered(order.page(run));
      for (int end = order.end(run); i < end; i++) {
        codes[i] = page.getInt(4L * (codes[i] & mask));
      }
    }
  }

  /// As [LongHashTable#putIfAbsent].
  long putIfAbsent(int code, int id) {
    Span page = ids.page(code);
    long at = ids.offset(code);
    int found = page.getInt(at);
    page.setInt(at, found == 0 ? id + 1 : found);
    return found - 1;
  }

  /// As [LongHashTable#expect].
  void expect(int keys) {
    expected = keys;
    measureAt = keys >= MIN_KEYS / 8 ? keys : MIN_KEYS;
  }

  void release() {
    ids.release();
    codes.clear();
    phase = Phase.WATCHING;
    measureAt = MIN_KEYS;
    copied = 0;
    laidOut = 0;
    expected = 0;
  }
}
