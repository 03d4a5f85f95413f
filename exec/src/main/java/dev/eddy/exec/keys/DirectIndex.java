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
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Remembers keys' ids in an array, where the columns are dictionaries or integers of a small
/// range. A key's place there is its *code*, which has a [Digit] for each column.
///
/// It is only a cache. When a batch does not fit, it starts again with other digits, or stands
/// aside for a while. One thread at a time.
final class DirectIndex {
  private static final int UNKNOWN = -1;

  /// A row may pay for clearing so many entries, so time and memory grow with the rows.
  private static final int ENTRIES_PER_ROW = 16;

  private static final int FREE_ENTRIES = 256;

  // The least and most that a range's spare room is shifted by. See [Digit#layOut].
  private static final int MOST_ROOM = 3;
  private static final int LEAST_ROOM = 9;

  private final Digit[] digits;
  private final GrowableBuffer ids;
  private final long mostEntries;

  /// The number of codes; 0 while it stands aside.
  private int size;

  /// The rows that have come since it last started.
  private long rows;

  /// While it stands aside, the value of [#rows] at which it tries again.
  private long retryAt;

  DirectIndex(MemoryAccount memory, List<Type> types) {
    digits = types.stream().map(Digit::new).toArray(Digit[]::new);
    ids = new GrowableBuffer(memory);
    mostEntries = Pages.largePageBytes(memory) / 4;
  }

  /// The code of each row, in scratch or borrowed; null if these keys can have none.
  @Nullable Rows encode(Vector[] columns, Workspace w) {
    rows += columns[0].length();
    if (rows < retryAt || !suits(columns)) {
      return null;
    }
    Rows codes = load(columns, w) && size > 0 ? encodeLoaded(columns, w.scratch()) : null;
    return codes != null || !restart(columns, w) ? codes : encodeLoaded(columns, w.scratch());
  }

  /// As [#encode], but null too if it would have to start again.
  @Nullable Rows encodeAsIs(Vector[] columns, Workspace w) {
    return size > 0 && suits(columns) && load(columns, w)
        ? encodeLoaded(columns, w.scratch())
        : null;
  }

  private static boolean suits(Vector[] columns) {
    boolean suits = true;
    for (Vector column : columns) {
      suits &= Digit.suits(column);
    }
    return suits;
  }

  private boolean load(Vector[] columns, Workspace w) {
    boolean alike = true;
    for (int i = 0; i < digits.length; i++) {
      alike &= digits[i].load(columns[i], w);
    }
    return alike;
  }

  private @Nullable Rows encodeLoaded(Vector[] columns, Scratch scratch) {
    if (columns.length == 1 && columns[0].codes() != null && columns[0].validity() == null) {
      return columns[0].codes();
    }
    Rows codes = scratch.rows(columns[0].length());
    Blocks block = scratch.heapBlocks();
    for (int from = 0; from < codes.count(); from += Blocks.LENGTH) {
      int count = Math.min(Blocks.LENGTH, codes.count() - from);
      Arrays.fill(block.ints, 0, count, 0);
      for (int i = 0; i < digits.length; i++) {
        if (!digits[i].appendTo(columns[i], from, count, block)) {
          return null;
        }
      }
      codes.distances().copyFrom(4L * from, block.ints, count);
    }
    return codes;
  }

  /// Forgets the ids, and makes room for the loaded keys, if that is worth its while.
  private boolean restart(Vector[] columns, Workspace w) {
    // A dictionary's values take more memory than its entries, so one alone may have any size.
    long most = columns.length == 1 && columns[0].codes() != null ? Digit.TOO_MANY - 1 : mostEntries;
    long wanted = layOut(columns, most, w);
    if (wanted > most) {
      // The keys may have moved on, as times do.
      for (Digit digit : digits) {
        digit.forgetRange();
      }
      wanted = layOut(columns, most, w);
    }
    size = 0;
    if (wanted > most || wanted > FREE_ENTRIES + ENTRIES_PER_ROW * rows) {
      retryAt = wanted > most ? 2 * rows : wanted / ENTRIES_PER_ROW;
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
    for (int i = 0; i < digits.length; i++) {
      digits[i].measure(columns[i], w.scratch().heapBlocks());
    }
    long codes = Digit.TOO_MANY;
    for (int slack = MOST_ROOM; codes > most && slack <= LEAST_ROOM; slack++) {
      codes = 1;
      for (Digit digit : digits) {
        codes = Math.min(codes * digit.layOut(slack), Digit.TOO_MANY);
      }
    }
    return codes;
  }

  /// The id of each code, in scratch; negative where it is not known.
  Rows find(Rows codes, Workspace w) {
    return w.scratch().rows(Vectors.lookup(4, ids.span(), size, codes, w), codes.count());
  }

  /// Looks again for the listed rows.
  void find(Rows codes, Rows listed, Rows found) {
    Span table = ids.span();
    for (int i = 0, count = listed.count(); i < count; i++) {
      int row = listed.get(i);
      found.set(row, table.getInt(4L * codes.get(row)));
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
  Rows firstOfEachCode(Rows codes, Rows unknown, Scratch scratch) {
    Span table = ids.span();
    Rows firsts = scratch.rows(unknown.count());
    int listed = 0;
    for (int i = 0, count = unknown.count(); i < count; i++) {
      int row = unknown.get(i);
      long at = 4L * codes.get(row);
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
  void learn(Rows codes, Rows listed, Rows theirIds) {
    Span table = ids.span();
    for (int i = 0, count = listed.count(); i < count; i++) {
      table.setInt(4L * codes.get(listed.get(i)), theirIds.get(i));
    }
  }

  void release() {
    ids.release();
    size = 0;
    rows = 0;
    retryAt = 0;
    for (Digit digit : digits) {
      digit.release();
    }
  }
}
