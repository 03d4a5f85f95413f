package dev.eddy.table.live;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.cache.Crc;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.VectorContext;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.rows.Endings;

/// The operations of one commit, as the bytes of a record of the log. An appender fills one, and
/// the table applies what it reads back from those bytes, just as recovery does. One thread at a
/// time.
public final class CommitRecord {
  // The kinds of operation, in a table with a key.
  public static final byte UPSERT = 0;
  public static final byte DELETE = 1;

  /// One that lost to a newer update, and changes nothing.
  public static final byte SKIP = 2;

  public static final int MAX_BYTES = 1 << 30;

  // The header.
  static final int CRC_AT = 0;
  static final int LENGTH_AT = 4;
  static final int SEQUENCE_AT = 8;
  static final int SYNCED_AT = 16;
  static final int POSITION_AT = 24;
  static final int ROWS_AT = 32;
  static final int VERSION_AT = 36;
  static final int HEADER_BYTES = 40;

  /// A record that has grown larger gives its memory back once it is cleared.
  private static final int KEPT_BYTES = 1 << 20;

  private final boolean keyed;
  private final ByteOutput out;
  private final ByteOutput kinds;
  private final Span bytes = new Span();
  private int rowCount;

  public CommitRecord(boolean keyed, MemoryAccount memory) {
    this.keyed = keyed;
    out = new ByteOutput(memory);
    kinds = new ByteOutput(memory);
  }

  public int rowCount() {
    return rowCount;
  }

  private void begin() {
    if (out.length() == 0) {
      out.zeros(HEADER_BYTES);
    }
  }

  /// Copies the first `count` rows of a struct of flat columns. They are upserts, unless [#setKind]
  /// says otherwise.
  public void add(Vector columns, int count, VectorContext w) {
    if (count == 0) {
      return;
    }
    begin();
    Frames.write(columns, count, out, w);
    if ((long) rowCount + count > Endings.MAX_CHUNK_ROWS || out.length() > MAX_BYTES) {
      throw new LimitReachedException(
          "a commit has at most 33 million rows and 1 GiB. Commit more often");
    }
    rowCount += count;
  }

  /// For a row that has been added, or that is about to be.
  public void setKind(int row, byte kind) {
    kinds.zeros(Math.max(0, row + 1 - kinds.length()));
    kinds.span().setByte(row, kind);
  }

  /// Ends the record, and lends its bytes. The header lacks what [#stamp] sets.
  public Span finish() {
    begin();
    if (keyed && rowCount > 0) {
      long at = out.zeros((rowCount + 7) & -8);
      // An empty copy from a buffer that was never allocated takes microseconds.
      if (kinds.length() > 0) {
        out.span().copyFrom(at, kinds.span(), 0, Math.min(kinds.length(), rowCount));
      }
    }
    bytes.wrap(out.span(), 0, out.length());
    bytes.setInt(LENGTH_AT, (int) out.length());
    bytes.setInt(ROWS_AT, rowCount);
    bytes.setInt(VERSION_AT, Manifest.VERSION);
    return bytes;
  }

  /// Completes a record for its place in a log.
  ///
  /// @param synced the last record that is known to be on the disk
  static void stamp(Span record, long sequence, long synced, long position, int salt) {
    record.setLong(SEQUENCE_AT, sequence);
    record.setLong(SYNCED_AT, synced);
    record.setLong(POSITION_AT, position);
    record.setInt(CRC_AT, checksum(record, 0, record.length(), salt));
  }

  static int checksum(Span bytes, long at, long length, int salt) {
    return Crc.of(bytes, at + LENGTH_AT, length - LENGTH_AT) ^ salt;
  }

  /// Keeps a record that lies among a user's values from passing for one of this log's.
  static int salt(long table, long log) {
    return (int) (table + log);
  }

  public void clear() {
    if (out.length() > KEPT_BYTES) {
      release();
    }
    out.truncate(0);
    kinds.truncate(0);
    rowCount = 0;
  }

  public void release() {
    out.release();
    kinds.release();
    rowCount = 0;
  }
}
