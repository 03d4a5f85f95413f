package dev.eddy;

import dev.eddy.data.Batch;
import dev.eddy.data.Schema;
import dev.eddy.exec.engine.Engine;
import dev.eddy.exec.object.RecordInput;
import dev.eddy.io.write.OpenWriter;
import dev.eddy.io.write.stage.RowInput;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.concurrent.TimeUnit;

/// Streams rows into one Vortex file, which appears at [#commit] or not at all.
///
/// One thread at a time may write; any thread may [#close]. It buffers off-heap, under its engine's
/// memory limit, and allocates nothing for each row.
///
/// A row takes one value for each column, in any order, and then [#endRow]. `index` counts columns
/// from 0; inside a struct it counts that struct's fields, and inside a list its elements, which
/// come in order. Values are copied.
///
/// A value that does not suit its column throws [IllegalArgumentException], and a call out of turn
/// [IllegalStateException]. Neither changes anything, so writing can go on. If the sink fails or
/// memory runs out as rows are written, the writer closes and throws an
/// [`EddyException`][dev.eddy.error.EddyException].
///
/// With a parallelism above 1, the engine's other threads compress its rows, also between calls.
/// The file's bytes stay the same.
public final class TableWriter implements AutoCloseable {
  private final Engine engine;
  private final OpenWriter file;
  private final RowInput rows;
  private final RecordInput records;

  TableWriter(Engine engine, OpenWriter file) {
    this.engine = engine;
    this.file = file;
    rows = file.rows();
    records = new RecordInput(rows);
  }

  public Schema schema() {
    return rows.schema();
  }

  /// The rows so far.
  public long rowCount() {
    return rows.rowCount();
  }

  public TableWriter setNull(int index) {
    rows.setNull(index);
    return this;
  }

  public TableWriter setBoolean(int index, boolean value) {
    rows.setBoolean(index, value);
    return this;
  }

  /// For integers, a u64 as its bits, and floats. Times and decimals have setters that state their
  /// unit or scale.
  public TableWriter setLong(int index, long value) {
    rows.setLong(index, value);
    return this;
  }

  /// For floats of any width, to which it is rounded.
  public TableWriter setDouble(int index, double value) {
    rows.setDouble(index, value);
    return this;
  }

  /// Sets `unscaled` times ten to the power of minus `scale`, which the column must hold exactly.
  public TableWriter setDecimal(int index, long unscaled, int scale) {
    rows.setDecimal(index, unscaled, scale);
    return this;
  }

  /// Allocates.
  public TableWriter setDecimal(int index, BigDecimal value) {
    rows.setDecimal(index, value);
    return this;
  }

  /// Sets a decimal of any precision, at the column's scale, from a 256-bit two's-complement
  /// integer. `word0` is the least significant.
  public TableWriter setUnscaledWords(int index, long word0, long word1, long word2, long word3) {
    rows.setUnscaledWords(index, word0, word1, word2, word3);
    return this;
  }

  public TableWriter setDate(int index, long epochDay) {
    rows.setDate(index, epochDay);
    return this;
  }

  /// The column's own unit must hold the value exactly, as for a timestamp.
  public TableWriter setTime(int index, long sinceMidnight, TimeUnit unit) {
    rows.setTime(index, sinceMidnight, unit);
    return this;
  }

  public TableWriter setTimestamp(int index, long sinceEpoch, TimeUnit unit) {
    rows.setTimestamp(index, sinceEpoch, unit);
    return this;
  }

  public TableWriter setUuid(int index, long mostSignificantBits, long leastSignificantBits) {
    rows.setUuid(index, mostSignificantBits, leastSignificantBits);
    return this;
  }

  public TableWriter setString(int index, CharSequence value) {
    rows.setString(index, value);
    return this;
  }

  public TableWriter setString(int index, byte[] utf8, int offset, int length) {
    rows.setString(index, utf8, offset, length);
    return this;
  }

  public TableWriter setString(int index, MemorySegment utf8, long offset, int length) {
    rows.setString(index, utf8, offset, length);
    return this;
  }

  /// For binary values, the 16 bytes of a UUID, and UTF-8 text.
  public TableWriter setBytes(int index, byte[] value) {
    return setBytes(index, value, 0, value.length);
  }

  public TableWriter setBytes(int index, byte[] bytes, int offset, int length) {
    rows.setBytes(index, bytes, offset, length);
    return this;
  }

  public TableWriter setBytes(int index, MemorySegment bytes, long offset, int length) {
    rows.setBytes(index, bytes, offset, length);
    return this;
  }

  /// Until [#endStruct], setters address this struct's fields.
  public TableWriter beginStruct(int index) {
    rows.beginStruct(index);
    return this;
  }

  public TableWriter endStruct() {
    rows.endStruct();
    return this;
  }

  /// Until [#endList], setters add elements 0, 1, 2 and so on to this list, of either kind. A map
  /// is a list of structs, each of a key at index 0 and a value at index 1.
  public TableWriter beginList(int index) {
    rows.beginList(index);
    return this;
  }

  public TableWriter endList() {
    rows.endList();
    return this;
  }

  /// Adds the row, in which every column must have been set.
  public TableWriter endRow() {
    rows.endRow();
    return this;
  }

  /// Forgets the values set since the last [#endRow].
  public TableWriter discardRow() {
    rows.discardRow();
    return this;
  }

  /// Adds a record as a row, or nothing if a value is refused. Allocates.
  ///
  /// Components go to columns by name, as for a [RecordQuery]. Each needs a column, and a column
  /// that has none is null. Only floats are ever rounded.
  public TableWriter append(Record row) {
    records.append(row);
    return this;
  }

  /// Copies all of a batch's rows, or none if any is refused. Columns go by position, and must have
  /// the writer's types; their names and nullability may differ.
  public TableWriter append(Batch batch) {
    rows.append(batch);
    return this;
  }

  /// Copies the first `rowCount` rows of whole columns, or none if any is refused. The memory must
  /// not change during the call.
  public TableWriter append(int rowCount, ColumnData... columns) {
    rows.append(rowCount, ColumnData.unwrap(columns));
    return this;
  }

  /// Finishes and publishes the file, and closes this writer. A path is synced to the disk first.
  ///
  /// @throws dev.eddy.error.EddyIoException if that fails. A file that was at the path is then
  ///   still there, unless the message says that only the last step failed: syncing the folder
  public void commit() {
    file.commit();
    engine.remove(this);
  }

  /// Frees the writer's memory. Without a [#commit], nothing is published.
  @Override
  public void close() {
    try {
      rows.close("the writer is closed");
    } finally {
      engine.remove(this);
    }
  }
}
