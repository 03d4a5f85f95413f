package dev.eddy.table.live;

import dev.eddy.error.CorruptFileException;
import dev.eddy.memory.Span;
import java.util.function.Consumer;

/// Finds the commits that follow a manifest. One thread at a time.
///
/// After a power cut, any record that was not synced may be torn or missing, even before whole
/// ones. So the commits end at the first that cannot be found. That is damage if the manifest, or
/// any later record, says that it had been synced.
public final class LogReader {
  private final Manifest manifest;
  private final Span record = new Span();
  private long sequence;
  private long synced;

  public LogReader(Manifest manifest) {
    this.manifest = manifest;
    sequence = manifest.start().sequence();
    synced = manifest.synced();
  }

  /// That of the last commit found.
  public long sequence() {
    return sequence;
  }

  /// Lends each commit of one log that comes next to `replay`. Logs are given in the order of their
  /// numbers.
  public void read(long number, Span log, Consumer<Span> replay) {
    int salt = CommitRecord.salt(manifest.id(), number);
    for (long at = 0; at <= log.length() - CommitRecord.HEADER_BYTES; ) {
      int length = lengthOfRecord(log, at, salt);
      if (length == 0) {
        at += 8;
        continue;
      }
      synced = Math.max(synced, log.getLong(at + CommitRecord.SYNCED_AT));
      if (log.getLong(at + CommitRecord.SEQUENCE_AT) == sequence + 1) {
        replay.accept(record.wrap(log, at, length));
        sequence++;
      }
      at += length;
    }
  }

  /// 0 unless a whole record starts there.
  private int lengthOfRecord(Span log, long at, int salt) {
    int length = log.getInt(at + CommitRecord.LENGTH_AT);
    long ahead = log.getLong(at + CommitRecord.SEQUENCE_AT) - sequence;
    // The cheap tests keep a search through a torn record linear.
    boolean whole =
        log.getInt(at + CommitRecord.VERSION_AT) == Manifest.VERSION
            && length >= CommitRecord.HEADER_BYTES
            && length % 8 == 0
            && length <= log.length() - at
            && ahead > 0
            && ahead < 1L << 32
            && log.getLong(at + CommitRecord.SYNCED_AT) < sequence + ahead
            && log.getInt(at + CommitRecord.CRC_AT) == CommitRecord.checksum(log, at, length, salt);
    return whole ? length : 0;
  }

  /// Follows the last log.
  ///
  /// @throws CorruptFileException if a commit that was synced is missing
  public void finish(String table) {
    if (sequence < synced) {
      throw new CorruptFileException(
          "the log of the live table %s is damaged: commit %d is missing or fails its checksum, though those up to %d had been synced. Restore the folder from a backup"
              .formatted(table, sequence + 1, synced));
    }
  }
}
