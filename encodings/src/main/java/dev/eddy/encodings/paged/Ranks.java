package dev.eddy.encodings.paged;

import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Expansions;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;

/// Maps a row to its position among the valid rows. Its expansion has an entry for each 64 rows,
/// and one more at the end. An entry holds the rows' validity bits, and then the number of valid
/// rows before them.
final class Ranks implements Expansions.Source {
  private static final int ENTRY_BYTES = 12;
  private static final int ROWS_PER_STEP = 1 << 16;

  private final Expansions.Key key = new Expansions.Key(this, 1);
  private final Validity validity;
  private final int length;
  private final int storedCount;

  Ranks(Validity validity, int length, int storedCount) {
    this.validity = validity;
    this.length = length;
    this.storedCount = storedCount;
  }

  static boolean isValid(Span ranks, int row) {
    return (ranks.getLong((long) ENTRY_BYTES * (row >>> 6)) >>> row & 1) != 0;
  }

  /// The number of valid rows before `row`, which may be the length.
  static int before(Span ranks, int row) {
    long entry = (long) ENTRY_BYTES * (row >>> 6);
    return ranks.getInt(entry + 8) + Long.bitCount(ranks.getLong(entry) & ~(-1L << row));
  }

  @Override
  public Expansions.Key key() {
    return key;
  }

  @Override
  public long expandedBytes(int part) {
    return ENTRY_BYTES * (Mask.wordCount(length) + 1L);
  }

  @Override
  public void expand(Workspace w, int part, Span out) {
    long entry = 0;
    int valid = 0;
    for (long begin = 0; begin < length; begin += ROWS_PER_STEP) {
      int mark = w.scratch().mark();
      Mask bits = w.scratch().mask((int) Math.min(ROWS_PER_STEP, length - begin)).fill(true);
      validity.dropNulls(w, (int) begin, bits);
      for (int i = 0; i < bits.wordCount(); i++, entry += ENTRY_BYTES) {
        out.setLong(entry, bits.word(i));
        out.setInt(entry + 8, valid);
        valid += Long.bitCount(bits.word(i));
      }
      w.scratch().rewind(mark);
    }
    out.setLong(entry, 0);
    out.setInt(entry + 8, valid);
    Corrupt.unless(
        valid == storedCount, "an array stores more or fewer values than it has valid rows");
  }
}
