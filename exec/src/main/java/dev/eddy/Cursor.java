package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.engine.CursorDriver;
import dev.eddy.exec.engine.CursorDriver.Call;
import dev.eddy.exec.engine.CursorHandle;
import dev.eddy.exec.engine.CursorInputs;
import dev.eddy.exec.engine.IdlePool;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.object.ObjectBinder;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitmapDataProvider;
import org.roaringbitmap.ImmutableBitmapDataProvider;
import org.roaringbitmap.longlong.ImmutableLongBitmapDataProvider;
import org.roaringbitmap.longlong.LongBitmapDataProvider;

/// Runs a query, again and again, and streams each result as non-empty batches in row order.
///
/// One thread at a time may drive a cursor; any thread may [#cancel] or [#close] it. If two
/// threads' calls are found to overlap, that call and all later ones throw [IllegalStateException].
/// Once warm, a successful execution allocates nothing on the heap. After a failure it can be
/// executed again.
///
/// Parameters count from 0. Their values are copied, stay bound, and take effect at the next
/// execution. A setter that does not suit its parameter throws [BadQueryException].
public final class Cursor implements AutoCloseable {
  private final CursorHandle handle;
  private final CursorDriver driver;
  private final CursorInputs inputs;
  private final CursorStats stats;
  private final InList[] lists;

  /// Where closing puts it, if it is borrowed.
  private final @Nullable IdlePool<Cursor> home;

  Cursor(CursorHandle handle, int parameterCount, @Nullable IdlePool<Cursor> home) {
    this.home = home;
    this.handle = handle;
    driver = handle.driver();
    inputs = driver.inputs();
    stats = new CursorStats(driver.context());
    lists = new InList[parameterCount];
    Arrays.setAll(lists, index -> new InList(handle, index));
  }

  Cursor lent() {
    driver.lend();
    return this;
  }

  boolean isClosed() {
    return driver.isClosed();
  }

  /// The columns of its batches.
  public Schema schema() {
    return handle.view().batch().schema();
  }

  public Cursor setNull(int index) {
    try (Call _ = driver.enter()) {
      parameter(index).setNull(index);
    }
    return this;
  }

  public Cursor setBoolean(int index, boolean value) {
    try (Call _ = driver.enter()) {
      parameter(index).setBoolean(index, value);
    }
    return this;
  }

  /// For integers and floats. Times and decimals have setters that state their unit or scale.
  public Cursor setLong(int index, long value) {
    try (Call _ = driver.enter()) {
      parameter(index).setLong(index, value);
    }
    return this;
  }

  public Cursor setDouble(int index, double value) {
    try (Call _ = driver.enter()) {
      parameter(index).setDouble(index, value);
    }
    return this;
  }

  /// Sets `unscaled` times ten to the power of minus `scale`.
  public Cursor setDecimal(int index, long unscaled, int scale) {
    try (Call _ = driver.enter()) {
      parameter(index).setDecimal(index, unscaled, scale);
    }
    return this;
  }

  /// Allocates.
  public Cursor setDecimal(int index, BigDecimal value) {
    try (Call _ = driver.enter()) {
      parameter(index).setDecimal(index, value);
    }
    return this;
  }

  public Cursor setDate(int index, long epochDay) {
    try (Call _ = driver.enter()) {
      parameter(index).setDate(index, epochDay);
    }
    return this;
  }

  public Cursor setTime(int index, long sinceMidnight, TimeUnit unit) {
    try (Call _ = driver.enter()) {
      parameter(index).setTime(index, sinceMidnight, unit);
    }
    return this;
  }

  public Cursor setTimestamp(int index, long sinceEpoch, TimeUnit unit) {
    try (Call _ = driver.enter()) {
      parameter(index).setTimestamp(index, sinceEpoch, unit);
    }
    return this;
  }

  public Cursor setUuid(int index, long mostSignificantBits, long leastSignificantBits) {
    try (Call _ = driver.enter()) {
      parameter(index).setUuid(index, mostSignificantBits, leastSignificantBits);
    }
    return this;
  }

  public Cursor setString(int index, CharSequence value) {
    try (Call _ = driver.enter()) {
      parameter(index).setString(index, value);
    }
    return this;
  }

  public Cursor setString(int index, MemorySegment utf8, long offset, int length) {
    try (Call _ = driver.enter()) {
      parameter(index).setString(index, utf8, offset, length);
    }
    return this;
  }

  public Cursor setBytes(int index, byte[] value) {
    try (Call _ = driver.enter()) {
      parameter(index).setBytes(index, value);
    }
    return this;
  }

  public Cursor setBytes(int index, MemorySegment bytes, long offset, int length) {
    try (Call _ = driver.enter()) {
      parameter(index).setBytes(index, bytes, offset, length);
    }
    return this;
  }

  /// Sets a list of floats, such as the `?` of `list_distance(embedding, ?)`.
  public Cursor setFloats(int index, float[] values) {
    try (Call _ = driver.enter()) {
      parameter(index).setFloats(index, values);
    }
    return this;
  }

  /// As [#setFloats(int, float[])], from `count` little-endian floats that start at byte `offset`.
  public Cursor setFloats(int index, MemorySegment values, long offset, int count) {
    try (Call _ = driver.enter()) {
      parameter(index).setFloats(index, values, offset, count);
    }
    return this;
  }

  /// As [#setFloats(int, float[])]. The values are rounded if the list's elements are narrower.
  public Cursor setDoubles(int index, double[] values) {
    try (Call _ = driver.enter()) {
      parameter(index).setDoubles(index, values);
    }
    return this;
  }

  /// As [#setDoubles(int, double[])], from `count` little-endian doubles that start at byte
  /// `offset`.
  public Cursor setDoubles(int index, MemorySegment values, long offset, int count) {
    try (Call _ = driver.enter()) {
      parameter(index).setDoubles(index, values, offset, count);
    }
    return this;
  }

  /// Sets a parameter to null, or to an object that suits its type. Allocates.
  ///
  /// It takes any class that [`Column.getObject`][dev.eddy.data.Column#getObject] gives for a
  /// single value, an enum as its name, `OffsetDateTime` and `ZonedDateTime`. A `LocalDate` or a
  /// `LocalDateTime` counts in the zone of the timestamps beside it. `IN ?` and a list of floats
  /// take a collection or an array.
  public Cursor setObject(int index, @Nullable Object value) {
    try (Call _ = driver.enter()) {
      ObjectBinder.set(inputs.parameters(), index, value);
    }
    return this;
  }

  private Parameters parameter(int index) {
    return inputs.parameters().expect(index, false);
  }

  /// The values of a parameter written as `IN ?`: always the same object.
  public InList inList(int index) {
    inputs.parameters().expect(index, true);
    return lists[index];
  }

  /// Forgets the keys of a [Select#lookup]. Like parameters, keys are copied, stay bound, and take
  /// effect at the next execution.
  ///
  /// A key of several columns is added by one call for each, in their order. A value that its
  /// column cannot hold exactly is no row's key.
  public Cursor clearKeys() {
    try (Call _ = driver.enter()) {
      inputs.keys().clear();
    }
    return this;
  }

  /// Adds a key of an integer column. A u64 is given as its bits.
  public Cursor addKey(long key) {
    try (Call _ = driver.enter()) {
      inputs.keys().add(key);
    }
    return this;
  }

  /// Adds a key of a text column, or a UUID from its text.
  public Cursor addKey(CharSequence key) {
    try (Call _ = driver.enter()) {
      inputs.keys().add(key);
    }
    return this;
  }

  /// Adds a key from its bytes: UTF-8 text, binary, or the 16 bytes of a UUID.
  public Cursor addKey(MemorySegment bytes, long offset, int length) {
    try (Call _ = driver.enter()) {
      inputs.keys().add(bytes, offset, length);
    }
    return this;
  }

  /// Adds a key of a UUID column.
  public Cursor addKey(long mostSignificantBits, long leastSignificantBits) {
    try (Call _ = driver.enter()) {
      inputs.keys().add(mostSignificantBits, leastSignificantBits);
    }
    return this;
  }

  /// Adds a key of a decimal column: `unscaled` times ten to the power of minus `scale`.
  public Cursor addDecimalKey(long unscaled, int scale) {
    try (Call _ = driver.enter()) {
      inputs.keys().addDecimal(unscaled, scale);
    }
    return this;
  }

  /// Allocates.
  public Cursor addDecimalKey(BigDecimal key) {
    try (Call _ = driver.enter()) {
      inputs.keys().addDecimal(key);
    }
    return this;
  }

  /// Adds a key of a date column.
  public Cursor addDateKey(long epochDay) {
    try (Call _ = driver.enter()) {
      inputs.keys().addTemporal(DataType.Kind.DATE, epochDay, TimeUnit.DAYS);
    }
    return this;
  }

  /// Adds a key of a time column.
  public Cursor addTimeKey(long sinceMidnight, TimeUnit unit) {
    try (Call _ = driver.enter()) {
      inputs.keys().addTemporal(DataType.Kind.TIME, sinceMidnight, unit);
    }
    return this;
  }

  /// Adds a key of a timestamp column.
  public Cursor addTimestampKey(long sinceEpoch, TimeUnit unit) {
    try (Call _ = driver.enter()) {
      inputs.keys().addTemporal(DataType.Kind.TIMESTAMP, sinceEpoch, unit);
    }
    return this;
  }

  /// Adds a key from an object, of a class that [#setObject] takes. Allocates.
  public Cursor addObjectKey(Object key) {
    try (Call _ = driver.enter()) {
      ObjectBinder.addKey(inputs.keys(), key);
    }
    return this;
  }

  /// Has later executions see only these rows of the table, and abandons any under way. The numbers
  /// are copied, as unsigned, and stay until [#clearRows]; those past the end are ignored.
  ///
  /// They belong to one version of the table. Once a [TableRef] has moved on, executing throws
  /// [BadQueryException], unless the cursor holds that version.
  public Cursor setRows(ImmutableBitmapDataProvider rows) {
    try (Call _ = driver.enter()) {
      inputs.checkRowsHaveNumbers();
      driver.abandon();
      inputs.chooseRows(rows);
    }
    return started();
  }

  /// As [#setRows(ImmutableBitmapDataProvider)]. Going through a 64-bit bitmap makes garbage, once;
  /// executing over it makes none.
  public Cursor setRows(ImmutableLongBitmapDataProvider rows) {
    try (Call _ = driver.enter()) {
      inputs.checkRowsHaveNumbers();
      driver.abandon();
      inputs.chooseRows(rows);
    }
    return started();
  }

  /// Has later executions see all rows again.
  public Cursor clearRows() {
    try (Call _ = driver.enter()) {
      inputs.clearChosenRows();
    }
    return this;
  }

  /// Has later executions run on the version of a [TableRef]'s table that is current now, until
  /// [#releaseVersion] or [#close]. Row numbers then keep their meaning from one execution to the
  /// next. That version's memory and files are kept meanwhile. It allocates nothing.
  public Cursor holdVersion() {
    try (Call _ = driver.enter()) {
      inputs.holdVersion();
    }
    return this;
  }

  /// As [#holdVersion()], for the version that another cursor holds. Each releases it by itself.
  /// This counts as a use of both cursors.
  ///
  /// @throws IllegalArgumentException if `other` was prepared on another table or reference
  /// @throws IllegalStateException if it holds no version
  public Cursor holdVersionOf(Cursor other) {
    try (Call _ = driver.enter()) {
      driver.holdVersionOf(other.driver);
    }
    return this;
  }

  /// Has later executions run on whichever version is current when they start.
  public Cursor releaseVersion() {
    try (Call _ = driver.enter()) {
      inputs.releaseVersion();
    }
    return this;
  }

  /// Gives each later execution a deadline, this long after it starts; with 0, none. A step taken
  /// after that throws [`CancelledException`][dev.eddy.error.CancelledException], and [#next] waits
  /// no longer for a read. No timer runs, so an event loop must [#poll] at the deadline to hear of
  /// it.
  public Cursor setTimeout(long timeout, TimeUnit unit) {
    if (timeout < 0) {
      throw new IllegalArgumentException("the timeout cannot be negative: " + timeout);
    }
    try (Call _ = driver.enter()) {
      driver.setTimeout(Math.min(unit.toNanos(timeout), Long.MAX_VALUE / 2));
    }
    return this;
  }

  /// Starts on all rows, or for a lookup on its keys, abandoning any execution under way. Never
  /// blocks. For a key that is missing, deleted or filtered out, the row is all nulls with a row
  /// index of -1; or is left out, if the query aggregates or sorts.
  ///
  /// @throws BadQueryException if a parameter has no value
  public Cursor execute() {
    try (Call _ = driver.enter()) {
      driver.execute();
    }
    return started();
  }

  /// As [#execute()], on the table's rows from `beginRow` up to but excluding `endRow`. The range
  /// applies before the filter, and may run past the end of the table.
  public Cursor execute(long beginRow, long endRow) {
    if (beginRow < 0 || endRow < beginRow) {
      throw new IllegalArgumentException("rows " + beginRow + " to " + endRow + " are not a range");
    }
    try (Call _ = driver.enter()) {
      inputs.checkRowsHaveNumbers();
      driver.scan(beginRow, endRow);
    }
    return started();
  }

  /// As [#execute()], yielding one row for each of the first `count` row numbers, in their order.
  /// They are copied, and may repeat. A row that is deleted or fails the filter is all nulls, with
  /// a row index of -1; or is left out, if the query aggregates or sorts.
  ///
  /// @throws IndexOutOfBoundsException if a row is not in the table
  /// @throws BadQueryException if the query is reversed; or if the numbers may have been found in
  ///   an earlier version of a [TableRef]'s table, and the cursor holds no version
  public Cursor take(long[] rows, int count) {
    Objects.checkFromIndexSize(0, count, rows.length);
    try (Call _ = driver.enter()) {
      inputs.checkRowsHaveNumbers();
      driver.take(rows, count);
    }
    return started();
  }

  /// Runs the filter on all rows, waiting for reads, and adds the numbers of those that pass to
  /// `matches`, up to the query's limit. Returns how many passed. It reads no selected column, and
  /// only the bitmap allocates.
  ///
  /// @throws BadQueryException if the query aggregates or sorts, or the table has over 2^32 rows
  public long collect(BitmapDataProvider matches) {
    return collect(requireNonNull(matches), null);
  }

  /// As [#collect(BitmapDataProvider)], for a table of any size.
  public long collect(LongBitmapDataProvider matches) {
    return collect(null, requireNonNull(matches));
  }

  private long collect(@Nullable BitmapDataProvider narrow, @Nullable LongBitmapDataProvider wide) {
    try (Call _ = driver.enter()) {
      inputs.checkRowsHaveNumbers();
      driver.collect(narrow, wide);
    }
    started().next();
    return stats.rowsReturned();
  }

  private Cursor started() {
    driver.wakeIfWaiting();
    return this;
  }

  /// Abandons any execution under way, and lets go of its segments. Parameters stay bound.
  public void reset() {
    try (Call _ = driver.enter()) {
      driver.abandon();
    }
    driver.wakeIfWaiting();
  }

  /// Moves to the next batch, waiting for reads if need be, and returns false after the last.
  ///
  /// @throws dev.eddy.error.CancelledException if the execution is cancelled or passes its
  ///   deadline, or this thread is interrupted
  /// @throws dev.eddy.error.EddyException if the file, a read or a computed value is at fault
  public boolean next() {
    try {
      return driver.next();
    } finally {
      Reference.reachabilityFence(handle);
    }
  }

  /// As [#next], but does a bounded amount of work and never blocks.
  public Poll poll() {
    try {
      return switch (driver.poll()) {
        case OUTPUT, MORE_OUTPUT -> Poll.BATCH;
        case PROGRESS, NEED_INPUT -> Poll.AGAIN;
        case WAITING -> Poll.WAITING;
        case FINISHED -> Poll.DONE;
      };
    } finally {
      Reference.reachabilityFence(handle);
    }
  }

  /// Sets what runs, once, after each [Poll#WAITING]. It may run on any thread, even before `poll`
  /// has returned, so it should only schedule the next poll. It must not block.
  public Cursor onReady(@Nullable Runnable callback) {
    driver.checkThread();
    handle.setCallback(callback);
    return this;
  }

  /// The rows that the last [#next] or [#poll] found, borrowed until the next call of either, or
  /// until the execution is abandoned.
  public Batch batch() {
    driver.checkThread();
    if (!handle.view().isBound()) {
      throw new IllegalStateException(
          driver.isClosed()
              ? "the cursor is closed"
              : "there is no batch: call next or poll first");
    }
    return handle.view().batch();
  }

  /// Has later executions count each operator's rows and time for [#explain], or stops that.
  /// Counting slows them a little. It abandons any execution under way.
  public Cursor setProfiling(boolean enabled) {
    try (Call _ = driver.enter()) {
      driver.setProfiling(enabled);
    }
    return started();
  }

  /// As [Query#explain]. While it is profiling, each operator has the rows that it gave in the
  /// current or last execution, and the time that it took on all threads.
  public String explain() {
    try (Call _ = driver.enter()) {
      return driver.explain();
    }
  }

  public CursorStats stats() {
    return stats;
  }

  /// Makes the execution under way throw [`CancelledException`][dev.eddy.error.CancelledException]
  /// at its next step, waking it if it is waiting. Later executions are not affected. Any thread
  /// may call this.
  public void cancel() {
    driver.cancel();
  }

  /// Cancels any execution, and frees the cursor's memory. If another thread may still be reading a
  /// batch, the batch's memory is kept until that thread's next call or its end.
  ///
  /// A cursor that is dropped unclosed is freed some time after the garbage collector finds it.
  ///
  /// A cursor from [Query#borrow] goes back to its query instead. Closing that again, or from
  /// another thread, does nothing.
  @Override
  public void close() {
    if (home == null) {
      driver.close();
    } else if (driver.takeBack()) {
      handle.setCallback(null);
      if (!home.give(this)) {
        driver.close();
      }
    }
  }
}
