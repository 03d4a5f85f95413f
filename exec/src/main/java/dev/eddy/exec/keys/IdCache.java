package dev.eddy.exec.keys;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Remembers keys' ids in a small array, by their [KeyCodes]. It serves keys that are dictionaries,
/// or integers of a small range.
///
/// When a batch does not fit, it starts again with other codes, or stands aside for a while. One
/// thread at a time.
final class IdCache {
  private static final int UNKNOWN = -1;

  /// A row may pay for clearing so many entries, so time and memory grow with the rows.
  private static final int ENTRIES_PER_ROW = 16;

  private static final int FREE_ENTRIES = 256;

  /// Beyond this, the table's own [DenseIndex] does as well.
  private static final int MAX_ENTRIES = 1 << 18;

  // The least and most that a range's spare room is shifted by. See [KeyCodes#layOut].
  private static final int MOST_ROOM = 3;
  private static final int LEAST_ROOM = 9;

  private final KeyCodes codes;
  private final GrowableBuffer ids;
  private final long mostEntries;

  /// The number of codes; 0 while it stands aside.
  private int size;

  /// The rows that have come since it last started.
  private long rows;

  /// While it stands aside, the value of [#rows] at which it tries again.
  private long retryAt;

  IdCache(MemoryAccount memory, List<Type> types) {
    codes = new KeyCodes(types);
    ids = new GrowableBuffer(memory);
    mostEntries = Math.min(Pages.largePageBytes(memory) / 4, MAX_ENTRIES);
  }

  /// The code of each row, in scratch or borrowed; null if these keys can have none.
  @Nullable Rows encode(Vector[] columns, Workspace w) {
    rows += columns[0].length();
    Rows found = encodeAsIs(columns, w);
    return found == null && rows >= retryAt && KeyCodes.suit(columns) && restart(columns, w)
        ? codes.encode(columns, w)
        : found;
  }

  /// As [#encode], but null too if it would have to start again.
  @Nullable Rows encodeAsIs(Vector[] columns, Workspace w) {
    if (size == 0 || !KeyCodes.suit(columns) || !codes.match(columns)) {
      return null;
    }
    Rows found = codes.encode(columns, w);
    return codes.wasComplete() ? found : null;
  }

  /// Forgets the ids, and makes room for some keys, if that is worth its while.
  private boolean restart(Vector[] columns, Workspace w) {
    // A dictionary's values take more memory than its entries, so one alone may have any size.
    long most =
        columns.length == 1 && columns[0].codes() != null ? Digit.TOO_MANY - 1 : mostEntries;
    long wanted = layOut(columns, most, w);
    if (wanted > most && size > 0) {
      // The keys may have moved on, as times do.
      codes.clear();
      wanted = layOut(columns, most, w);
    }
    size = 0;
    if (wanted > most || wanted > FREE_ENTRIES + ENTRIES_PER_ROW * rows) {
      retryAt = wanted > most ? 2 * rows : wanted / ENTRIES_PER_ROW;
      if (wanted > most) {
        codes.clear();
      }
      ids.release();
      return false;
    }
    if (ids.capacity() < 4 * wanted) {
      ids.release();
    }
    ids.reserve(4 * wanted).fill(0, 4 * wanted, UNKNOWN);
    size = (int) wanted;
    rows = 0;
    retryAt = 0;
    return true;
  }

  /// Measures the keys, and gives their ranges what room to spare `most` codes allow. Returns the
  /// number of codes.
  private long layOut(Vector[] columns, long most, Workspace w) {
    codes.measure(columns, w);
    long wanted = Digit.TOO_MANY;
    for (int slack = MOST_ROOM; wanted > most && slack <= LEAST_ROOM; slack++) {
      wanted = codes.layOut(slack);
    }
    return wanted;
  }

  /// The id of each code, in scratch; negative where it is not known.
  Rows find(Rows rowCodes, Workspace w) {
    return w.scratch().rows(Vectors.lookup(4, ids.span(), size, rowCodes, w), rowCodes.count());
  }

  /// Looks again for the listed rows.
  void find(Rows rowCodes, Rows listed, Rows found) {
    Span table = ids.span();
    for (int i = 0, count = listed.count(); i < count; i++) {
      int row = listed.get(i);
      found.set(row, table.getInt(4L * rowCodes.get(row)));
    }
  }

  static boolean areKnown(Rows found) {
    return Kernels.allBelow(4, found.distances(), found.count(), Integer.MAX_VALUE);
  }

  static Rows unknownRows(Rows found, Scratch scratch) {
    Rows unknown = scratch.rows(found.count());
    Blocks block = scratch.heapBlocks();
    int total = 0;
    for (int from = 0; from < found.count(); from += Blocks.LENGTH) {
      int count = Math.min(Blocks.LENGTH, found.count() - from);
      found.distances().copyTo(4L * from, block.ints, count);
      int listed = 0;
      for (int i = 0; i < count; i++) {
        block.moreInts[listed] = from + i;
        listed += block.ints[i] >>> 31;
      }
      unknown.distances().copyFrom(4L * total, block.moreInts, listed);
      total += listed;
    }
    unknown.truncate(total);
    return unknown;
  }

  /// The first of the `unknown` rows that has each code. The caller must [#learn] their ids.
  Rows firstOfEachCode(Rows rowCodes, Rows unknown, Scratch scratch) {
    Span table = ids.span();
    Rows firsts = scratch.rows(unknown.count());
    int listed = 0;
    for (int i = 0, count = unknown.count(); i < count; i++) {
      int row = unknown.get(i);
      long at = 4L * rowCodes.get(row);
      if (table.getInt(at) == UNKNOWN) {
        // Any id will do to mark it as seen.
        table.setInt(at, 0);
        firsts.set(listed++, row);
      }
    }
    firsts.truncate(listed);
    return firsts;
  }

  /// Remembers an id for the code of each listed row.
  void learn(Rows rowCodes, Rows listed, Rows theirIds) {
    Span table = ids.span();
    for (int i = 0, count = listed.count(); i < count; i++) {
      table.setInt(4L * rowCodes.get(listed.get(i)), theirIds.get(i));
    }
  }

  void release() {
    ids.release();
    size = 0;
    rows = 0;
    retryAt = 0;
    codes.clear();
  }
}
