package dev.eddy;

import dev.eddy.data.Batch;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.live.OpenAppender;
import dev.eddy.exec.live.OpenLiveTable;
import dev.eddy.exec.object.RecordInput;
import dev.eddy.io.write.stage.ArrowColumn;
import dev.eddy.io.write.stage.RowInput;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// Adds, replaces and deletes the rows of a [LiveTable]. No query sees them before [#commit].
///
/// Its setters and appends are those of [TableWriter], and a value that they refuse changes
/// nothing. One thread at a time may use it, and a table may have several. Once warm it makes no
/// garbage, but for a few kilobytes whenever the table starts a new part.
///
/// In a table with a key, each row replaces the one that has its key. A null is refused in the key,
/// and in the columns of `newestBy` and `partitionBy`. A commit has at most 33 million rows and 1
/// GiB. If its rows pass that or the memory limit, the appender closes and throws
/// [LimitReachedException].
public final class Appender implements AutoCloseable {
  private final OpenAppender open;
  private final RowInput rows;
  private final RecordInput records;
  private final List<ArrowColumn> unwrapped = new ArrayList<>();

  Appender(OpenAppender open) {
    rows = open.input();
    records = new RecordInput(rows);
    this.open = open;
  }

  public Schema schema() {
    return rows.schema();
  }

  public Appender setNull(int index) {
    rows.setNull(index);
    return this;
  }

  public Appender setBoolean(int index, boolean value) {
    rows.setBoolean(index, value);
    return this;
  }

  public Appender setLong(int index, long value) {
    rows.setLong(index, value);
    return this;
  }

  public Appender setDouble(int index, double value) {
    rows.setDouble(index, value);
    return this;
  }

  public Appender setDecimal(int index, long unscaled, int scale) {
    rows.setDecimal(index, unscaled, scale);
    return this;
  }

  public Appender setDecimal(int index, BigDecimal value) {
    rows.setDecimal(index, value);
    return this;
  }

  public Appender setUnscaledWords(int index, long word0, long word1, long word2, long word3) {
    rows.setUnscaledWords(index, word0, word1, word2, word3);
    return this;
  }

  public Appender setDate(int index, long epochDay) {
    rows.setDate(index, epochDay);
    return this;
  }

  public Appender setTime(int index, long sinceMidnight, TimeUnit unit) {
    rows.setTime(index, sinceMidnight, unit);
    return this;
  }

  public Appender setTimestamp(int index, long sinceEpoch, TimeUnit unit) {
    rows.setTimestamp(index, sinceEpoch, unit);
    return this;
  }

  public Appender setUuid(int index, long mostSignificantBits, long leastSignificantBits) {
    rows.setUuid(index, mostSignificantBits, leastSignificantBits);
    return this;
  }

  public Appender setString(int index, CharSequence value) {
    rows.setString(index, value);
    return this;
  }

  public Appender setString(int index, byte[] utf8, int offset, int length) {
    rows.setString(index, utf8, offset, length);
    return this;
  }

  public Appender setString(int index, MemorySegment utf8, long offset, int length) {
    rows.setString(index, utf8, offset, length);
    return this;
  }

  public Appender setBytes(int index, byte[] value) {
    return setBytes(index, value, 0, value.length);
  }

  public Appender setBytes(int index, byte[] bytes, int offset, int length) {
    rows.setBytes(index, bytes, offset, length);
    return this;
  }

  public Appender setBytes(int index, MemorySegment bytes, long offset, int length) {
    rows.setBytes(index, bytes, offset, length);
    return this;
  }

  public Appender beginStruct(int index) {
    rows.beginStruct(index);
    return this;
  }

  public Appender endStruct() {
    rows.endStruct();
    return this;
  }

  public Appender beginList(int index) {
    rows.beginList(index);
    return this;
  }

  public Appender endList() {
    rows.endList();
    return this;
  }

  public Appender endRow() {
    rows.endRow();
    return this;
  }

  public Appender discardRow() {
    rows.discardRow();
    return this;
  }

  /// As [TableWriter#append(Record)], and like it allocates.
  public Appender append(Record row) {
    records.append(row);
    return this;
  }

  public Appender append(Batch batch) {
    rows.append(batch);
    return this;
  }

  public Appender append(int rowCount, ColumnData... columns) {
    rows.append(rowCount, ColumnData.unwrap(columns, unwrapped));
    return this;
  }

  /// As [#endRow], but deletes the row that has this key, if there is one. Only the key need be
  /// set; with `newestBy`, also that column and the one of `partitionBy`.
  ///
  /// @throws IllegalStateException if the table has no key
  public Appender deleteRow() {
    open.deleteRow();
    return this;
  }

  /// As [#deleteRow], for the key in a record's components. Allocates.
  public Appender delete(Record key) {
    records.putPartial(key, open::deleteRow);
    return this;
  }

  /// Applies the rows since the last commit, in order, and all or none of them. When it returns
  /// they are as safe as the table's [Durability] says, and every execution that starts sees them.
  ///
  /// If it throws an [`EddyException`][dev.eddy.error.EddyException], the rows are forgotten and
  /// the appender can go on. Only if the disk failed a sync may they still be there when the table
  /// is next opened.
  ///
  /// @throws EddyIoException if the log cannot be written, or the table's background work has
  ///   failed
  /// @throws LimitReachedException if the rows do not fit within the memory limit
  /// @throws IllegalStateException if a row is unfinished
  public void commit() {
    open.commit(OpenLiveTable.NO_POSITION);
  }

  /// As [#commit()], and stores a number of the caller's with the rows, such as an offset in their
  /// source. [LiveTable#position] gives it back, after a crash too.
  ///
  /// @param position 0 or more
  public void commit(long position) {
    if (position < 0) {
      throw new IllegalArgumentException("a position cannot be negative: " + position);
    }
    open.commit(position);
  }

  /// Forgets the rows since the last commit.
  public void rollback() {
    open.rollback();
  }

  /// Whether a commit would now wait for sealing to catch up.
  public boolean wouldBlock() {
    return open.wouldBlock();
  }

  /// Frees its memory, and forgets the rows that were not committed. Any thread may call it.
  @Override
  public void close() {
    rows.close("the appender is closed");
  }
}
