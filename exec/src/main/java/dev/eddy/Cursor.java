package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Batch;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.Worker;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.index.KeyList;
import dev.eddy.exec.observe.Tracker;
import dev.eddy.exec.pipeline.Execution;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.ChosenRows;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.plan.QueryPlan;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitmapDataProvider;
import org.roaringbitmap.ImmutableBitmapDataProvider;
import org.roaringbitmap.longlong.ImmutableLongBitmapDataProvider;
import org.roaringbitmap.longlong.LongBitmapDataProvider;

/// Runs a query, again and again, and streams each result as non-empty batches in row order.
///
/// One thread at a time may drive a cursor; any thread may [#cancel] or [#close] it. Once warm, a
/// successful execution allocates nothing on the heap. After a failure it can be executed again.
///
/// Parameters count from 0. Their values are copied, stay bound, and take effect at the next
/// execution. A setter that does not suit its parameter throws [BadQueryException].
public final class Cursor implements AutoCloseable {
  final Query query;
  final Parameters parameters;
  final Driver driver;
  private final CursorStats stats;
  private final InList[] lists;
  private final @Nullable KeyList keys;
  private final ChosenRows chosen;

  Cursor(Query query, @Nullable Tracker tracker) {
    this.query = query;
    Engine engine = query.table().engine;
    MemoryAccount memory = engine.pool.account(MemoryAccount.Purpose.CURSORS, "a cursor");
    parameters = new Parameters(query.statement.parameters(), memory);
    parameters.advise(query.table().advice);
    driver = new Driver(query, parameters, tracker, () -> engine.remove(this));
    stats = new CursorStats(driver.worker);
    lists = new InList[query.parameterCount()];
    for (int i = 0; i < lists.length; i++) {
      lists[i] = new InList(driver, parameters, i);
    }
    keys = query.key == null ? null : new KeyList(query.key, memory);
    if (keys != null) {
      driver.worker.onRelease(keys::release);
    }
    chosen = new ChosenRows(memory);
    driver.worker.onRelease(chosen::release);
  }

  /// The columns of its batches.
  public Schema schema() {
    return query.schema();
  }

  public Cursor setNull(int index) {
    synchronized (driver) {
      parameter(index).setNull(index);
    }
    return this;
  }

  public Cursor setBoolean(int index, boolean value) {
    synchronized (driver) {
      parameter(index).setBoolean(index, value);
    }
    return this;
  }

  /// For integers and floats. Times and decimals have setters that state their unit or scale.
  public Cursor setLong(int index, long value) {
    synchronized (driver) {
      parameter(index).setLong(index, value);
    }
    return this;
  }

  public Cursor setDouble(int index, double value) {
    synchronized (driver) {
      parameter(index).setDouble(index, value);
    }
    return this;
  }

  /// Sets `unscaled` times ten to the power of minus `scale`.
  public Cursor setDecimal(int index, long unscaled, int scale) {
    synchronized (driver) {
      parameter(index).setDecimal(index, unscaled, scale);
    }
    return this;
  }

  /// Allocates.
  public Cursor setDecimal(int index, BigDecimal value) {
    synchronized (driver) {
      parameter(index).setDecimal(index, value);
    }
    return this;
  }

  public Cursor setDate(int index, long epochDay) {
    synchronized (driver) {
      parameter(index).setDate(index, epochDay);
    }
    return this;
  }

  public Cursor setTime(int index, long sinceMidnight, TimeUnit unit) {
    synchronized (driver) {
      parameter(index).setTime(index, sinceMidnight, unit);
    }
    return this;
  }

  public Cursor setTimestamp(int index, long sinceEpoch, TimeUnit unit) {
    synchronized (driver) {
      parameter(index).setTimestamp(index, sinceEpoch, unit);
    }
    return this;
  }

  public Cursor setUuid(int index, long mostSignificantBits, long leastSignificantBits) {
    synchronized (driver) {
      parameter(index).setUuid(index, mostSignificantBits, leastSignificantBits);
    }
    return this;
  }

  public Cursor setString(int index, CharSequence value) {
    synchronized (driver) {
      parameter(index).setString(index, value);
    }
    return this;
  }

  public Cursor setString(int index, MemorySegment utf8, long offset, int length) {
    synchronized (driver) {
      parameter(index).setString(index, utf8, offset, length);
    }
    return this;
  }

  public Cursor setBytes(int index, byte[] value) {
    synchronized (driver) {
      parameter(index).setBytes(index, value);
    }
    return this;
  }

  public Cursor setBytes(int index, MemorySegment bytes, long offset, int length) {
    synchronized (driver) {
      parameter(index).setBytes(index, bytes, offset, length);
    }
    return this;
  }

  private Parameters parameter(int index) {
    driver.checkUsable();
    return parameters.expect(index, false);
  }

  /// The values of a parameter written as `IN ?`: always the same object.
  public InList inList(int index) {
    parameters.expect(index, true);
    return lists[index];
  }

  /// Forgets the keys of a [Select#lookup]. Like parameters, keys are copied, stay bound, and take
  /// effect at the next execution.
  public Cursor clearKeys() {
    synchronized (driver) {
      keys().clear();
    }
    return this;
  }

  /// Adds a key of an integer column. A u64 is given as its bits.
  public Cursor addKey(long key) {
    synchronized (driver) {
      keys().add(key);
    }
    return this;
  }

  /// Adds a key of a text column, or a UUID from its text.
  public Cursor addKey(CharSequence key) {
    synchronized (driver) {
      keys().add(key);
    }
    return this;
  }

  /// Adds a key from its bytes: UTF-8 text, binary, or the 16 bytes of a UUID.
  public Cursor addKey(MemorySegment bytes, long offset, int length) {
    synchronized (driver) {
      keys().add(bytes, offset, length);
    }
    return this;
  }

  /// Adds a key of a UUID column.
  public Cursor addKey(long mostSignificantBits, long leastSignificantBits) {
    synchronized (driver) {
      keys().add(mostSignificantBits, leastSignificantBits);
    }
    return this;
  }

  KeyList keys() {
    driver.checkUsable();
    if (keys == null) {
      throw new BadQueryException("only a query with lookup(column) takes keys");
    }
    return keys;
  }

  /// Has later executions see only these rows of the table, and abandons any under way. The numbers
  /// are copied, as unsigned, and stay until [#clearRows]; those past the end are ignored.
  public Cursor setRows(ImmutableBitmapDataProvider rows) {
    synchronized (driver) {
      driver.abandon();
      chosen.set(rows);
    }
    return started();
  }

  /// As [#setRows(ImmutableBitmapDataProvider)]. Going through a 64-bit bitmap makes garbage, once;
  /// executing over it makes none.
  public Cursor setRows(ImmutableLongBitmapDataProvider rows) {
    synchronized (driver) {
      driver.abandon();
      chosen.set(rows);
    }
    return started();
  }

  /// Has later executions see all rows again.
  public Cursor clearRows() {
    synchronized (driver) {
      driver.checkUsable();
      chosen.clear();
    }
    return this;
  }

  /// Gives each later execution a deadline, this long after it starts; with 0, none. A step taken
  /// after that throws [CancelledException], and [#next] waits no longer for a read. No timer runs,
  /// so an event loop must [#poll] at the deadline to hear of it.
  public Cursor setTimeout(long timeout, TimeUnit unit) {
    if (timeout < 0) {
      throw new IllegalArgumentException("the timeout cannot be negative: " + timeout);
    }
    driver.setTimeout(Math.min(unit.toNanos(timeout), Long.MAX_VALUE / 2));
    return this;
  }

  /// Starts on all rows, or for a lookup on its keys, abandoning any execution under way. Never
  /// blocks. For a key that is missing, deleted or filtered out, the row is all nulls with a row
  /// index of -1.
  ///
  /// @throws BadQueryException if a parameter has no value
  public Cursor execute() {
    if (keys == null) {
      return execute(0, Long.MAX_VALUE);
    }
    synchronized (driver) {
      Runner runner = begin();
      keys.resolve(requireNonNull(runner.version.index()), runner.take().start(keys.count()));
      driver.run(runner.take());
    }
    return started();
  }

  /// As [#execute()], on the table's rows from `beginRow` up to but excluding `endRow`. The range
  /// applies before the filter, and may run past the end of the table.
  public Cursor execute(long beginRow, long endRow) {
    if (beginRow < 0 || endRow < beginRow) {
      throw new IllegalArgumentException("rows " + beginRow + " to " + endRow + " are not a range");
    }
    refuseLookup();
    synchronized (driver) {
      Runner runner = begin();
      runner.scan().start(beginRow, Math.min(endRow, runner.version.table().rowCount()));
      driver.run(runner.scan());
    }
    return started();
  }

  private void refuseLookup() {
    if (keys != null) {
      throw new BadQueryException("a lookup runs on its keys: call execute() with no rows");
    }
  }

  /// As [#execute()], yielding one row for each of the first `count` row numbers, in their order.
  /// They are copied, and may repeat. A row that is deleted or fails the filter is all nulls, with
  /// a row index of -1.
  ///
  /// @throws IndexOutOfBoundsException if a row is not in the table
  /// @throws BadQueryException if the query aggregates, sorts or is reversed
  public Cursor take(long[] rows, int count) {
    Objects.checkFromIndexSize(0, count, rows.length);
    synchronized (driver) {
      Runner runner = begin();
      long rowCount = runner.version.table().rowCount();
      Span copy = runner.take().start(count);
      for (int i = 0; i < count; i++) {
        long row = rows[i];
        if (row < 0 || row >= rowCount) {
          throw new IndexOutOfBoundsException("row " + row + " of a table of " + rowCount);
        }
        copy.setLong(8L * i, row);
      }
      driver.run(runner.take());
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
    refuseLookup();
    synchronized (driver) {
      driver.run(begin().collect().start(narrow, wide));
    }
    started().next();
    return stats.rowsReturned();
  }

  /// Runs a job that yields no batch to its end, on this cursor's plan.
  void run(BiFunction<QueryPlan, Worker, Execution> job) {
    synchronized (driver) {
      Runner runner = begin();
      driver.run(job.apply(runner.version.plan(), runner.worker));
    }
    next();
  }

  private Runner begin() {
    Runner runner = driver.abandon();
    driver.uncancel();
    parameters.commit();
    runner.worker.scope().choose(chosen.rows());
    return runner;
  }

  private Cursor started() {
    driver.wakeIfWaiting();
    return this;
  }

  /// Abandons any execution under way, and lets go of its segments. Parameters stay bound.
  public void reset() {
    synchronized (driver) {
      driver.abandon();
    }
    driver.wakeIfWaiting();
  }

  /// Moves to the next batch, waiting for reads if need be, and returns false after the last.
  ///
  /// @throws CancelledException if the execution is cancelled or passes its deadline, or this
  ///   thread is interrupted
  /// @throws EddyException if the file, a read or a computed value is at fault
  public boolean next() {
    Step step;
    do {
      step = driver.stepOrWait();
    } while (step == Step.PROGRESS || step == Step.WAITING);
    return step == Step.OUTPUT;
  }

  /// As [#next], but does a bounded amount of work and never blocks.
  public Poll poll() {
    return switch (driver.step()) {
      case OUTPUT -> Poll.BATCH;
      case PROGRESS -> Poll.AGAIN;
      case WAITING -> driver.wakeup.arm() ? Poll.WAITING : Poll.AGAIN;
      case FINISHED -> Poll.DONE;
    };
  }

  /// Sets what runs, once, after each [Poll#WAITING]. It may run on any thread, even before `poll`
  /// has returned, so it should only schedule the next poll. It must not block.
  public Cursor onReady(@Nullable Runnable callback) {
    driver.wakeup.setCallback(callback);
    return this;
  }

  /// The rows that the last [#next] or [#poll] found, borrowed until the next call of either, or
  /// until the execution is abandoned.
  public Batch batch() {
    if (!driver.view.isBound()) {
      throw new IllegalStateException(
          driver.isClosed()
              ? "the cursor is closed"
              : "there is no batch: call next or poll first");
    }
    return driver.view.batch();
  }

  public CursorStats stats() {
    return stats;
  }

  /// Makes the execution under way throw [CancelledException] at its next step, waking it if it is
  /// waiting. Later executions are not affected. Any thread may call this.
  public void cancel() {
    driver.cancel();
  }

  /// Cancels any execution, and frees the cursor's memory. If another thread may still be reading a
  /// batch, the memory is kept until that thread's next call, or until the engine closes.
  @Override
  public void close() {
    driver.close();
  }

  void free() {
    driver.free();
  }
}
