package dev.eddy.io.write.stage;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Batch;
import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Takes a caller's rows, as single values, batches or Arrow buffers. It checks them, and passes
/// them to a [RowSink] as columns. `TableWriter` documents each setter.
///
/// One thread at a time adds rows. Every call that touches pooled memory holds a lock, so that
/// other threads may [#close] it or [#tryWhileIdle].
///
/// A wrong value is refused before anything changes. Once rows are on their way to the sink,
/// though, a failure closes the input, since its columns would no longer line up.
public final class RowInput {
  private static final Runnable NOTHING = RowInput::doNothing;

  private final CallLock lock = new CallLock();
  private final Type type;
  private final Field[] fields;
  private final RowSink sink;
  private final RowStage stage;
  private final Scratch scratch;
  private final ArrowImport arrow;
  private final Vector struct = new Vector();
  private final AtomicLong rowCount = new AtomicLong();

  // What is being appended. A lambda that held it would be garbage.
  private @Nullable Chunk givenChunk;
  private List<ArrowColumn> givenColumns = List.of();
  private int givenRows;
  private final Runnable copyChunk = this::copyGivenChunk;
  private final Runnable copyColumns = this::copyGivenColumns;

  /// Why no call is allowed; null while the input is open and idle.
  private @Nullable String obstacle;

  private boolean writing;
  private boolean closed;

  /// Takes ownership of `sink`.
  public RowInput(Fields columns, RowSink sink, MemoryAccount memory) {
    this.sink = sink;
    type = Type.struct(columns);
    fields = Field.of(columns);
    stage = new RowStage(fields, memory, sink);
    scratch = new Scratch(memory);
    arrow = new ArrowImport(scratch);
  }

  private static void doNothing() {}

  private void checkOpen() {
    String reason = obstacle;
    if (reason != null) {
      throw new IllegalStateException(reason);
    }
  }

  private RowStage stage() {
    checkOpen();
    return stage;
  }

  public Fields schema() {
    return type.fields();
  }

  public long rowCount() {
    return rowCount.get();
  }

  public void setNull(int index) {
    lock.lock();
    try {
      stage().slot(index).addNull();
    } finally {
      lock.unlock();
    }
  }

  public void setBoolean(int index, boolean value) {
    lock.lock();
    try {
      stage().slot(index).addBoolean(value);
    } finally {
      lock.unlock();
    }
  }

  public void setLong(int index, long value) {
    StagedColumn column = stage().slot(index);
    addWord(column, Conversions.ofLong(column.field, value));
  }

  private void addWord(StagedColumn column, long value) {
    if (!column.tryAddWord(value)) {
      addWordToBuffers(column, value);
    }
  }

  private void addWordToBuffers(StagedColumn column, long value) {
    lock.lock();
    try {
      checkOpen();
      column.addWord(value);
    } finally {
      lock.unlock();
    }
  }

  public void setDouble(int index, double value) {
    StagedColumn column = stage().slot(index);
    addWord(column, Conversions.ofDouble(column.field, value));
  }

  public void setDecimal(int index, long unscaled, int scale) {
    StagedColumn column = stage().slot(index);
    Type decimal = column.field.type;
    if (decimal.kind() == Kind.DECIMAL && decimal.scale() == scale && decimal.width() == 8) {
      addWord(column, unscaled);
      return;
    }
    lock.lock();
    try {
      checkOpen();
      column.addDecimal(unscaled, scale);
    } finally {
      lock.unlock();
    }
  }

  public void setDecimal(int index, BigDecimal value) {
    lock.lock();
    try {
      stage().slot(index).addDecimal(value);
    } finally {
      lock.unlock();
    }
  }

  public void setUnscaledWords(int index, long word0, long word1, long word2, long word3) {
    lock.lock();
    try {
      stage().slot(index).addUnscaled(word0, word1, word2, word3);
    } finally {
      lock.unlock();
    }
  }

  public void setDate(int index, long epochDay) {
    StagedColumn column = stage().slot(index);
    addWord(column, Conversions.ticks(column.field, Kind.DATE, epochDay, TimeUnit.DAYS));
  }

  public void setTime(int index, long sinceMidnight, TimeUnit unit) {
    StagedColumn column = stage().slot(index);
    addWord(column, Conversions.ticks(column.field, Kind.TIME, sinceMidnight, unit));
  }

  public void setTimestamp(int index, long sinceEpoch, TimeUnit unit) {
    StagedColumn column = stage().slot(index);
    addWord(column, Conversions.ticks(column.field, Kind.TIMESTAMP, sinceEpoch, unit));
  }

  public void setUuid(int index, long mostSignificantBits, long leastSignificantBits) {
    lock.lock();
    try {
      stage().slot(index).addUuid(mostSignificantBits, leastSignificantBits);
    } finally {
      lock.unlock();
    }
  }

  public void setString(int index, CharSequence value) {
    StagedColumn column = stage().slot(index);
    if (!column.tryAddShort(value)) {
      addString(column, value);
    }
  }

  private void addString(StagedColumn column, CharSequence value) {
    lock.lock();
    try {
      checkOpen();
      column.addString(value);
    } finally {
      lock.unlock();
    }
  }

  public void setString(int index, byte[] utf8, int offset, int length) {
    lock.lock();
    try {
      stage().slot(index).addBytes(true, utf8, offset, length);
    } finally {
      lock.unlock();
    }
  }

  public void setString(int index, MemorySegment utf8, long offset, int length) {
    lock.lock();
    try {
      stage().slot(index).addBytes(true, utf8, offset, length);
    } finally {
      lock.unlock();
    }
  }

  public void setBytes(int index, byte[] bytes, int offset, int length) {
    lock.lock();
    try {
      stage().slot(index).addBytes(false, bytes, offset, length);
    } finally {
      lock.unlock();
    }
  }

  public void setBytes(int index, MemorySegment bytes, long offset, int length) {
    lock.lock();
    try {
      stage().slot(index).addBytes(false, bytes, offset, length);
    } finally {
      lock.unlock();
    }
  }

  public void beginStruct(int index) {
    lock.lock();
    try {
      stage().begin(index, true);
    } finally {
      lock.unlock();
    }
  }

  public void endStruct() {
    lock.lock();
    try {
      stage().end(true);
    } finally {
      lock.unlock();
    }
  }

  public void beginList(int index) {
    lock.lock();
    try {
      stage().begin(index, false);
    } finally {
      lock.unlock();
    }
  }

  public void endList() {
    lock.lock();
    try {
      stage().end(false);
    } finally {
      lock.unlock();
    }
  }

  public void discardRow() {
    lock.lock();
    try {
      stage().discardRow();
    } finally {
      lock.unlock();
    }
  }

  public void endRow() {
    if (stage().endRow()) {
      passOnIfFull();
    }
    count(1);
  }

  private void passOnIfFull() {
    lock.lock();
    try {
      if (stage().isFull()) {
        write(NOTHING, true);
      }
    } finally {
      lock.unlock();
    }
  }

  private void count(int rows) {
    rowCount.setRelease(rowCount.getPlain() + rows);
  }

  /// As [#endRow], for a delete.
  ///
  /// @param needed the columns that must have been set
  public void deleteRow(int[] needed) {
    lock.lock();
    try {
      stage().markDelete(needed);
      endRow();
    } finally {
      lock.unlock();
    }
  }

  /// @throws IllegalStateException if a row is unfinished
  public void checkBetweenRows() {
    stage().checkBetweenRows();
  }

  /// Passes on the staged rows, and then runs `step`, whose failure leaves the input open.
  ///
  /// @throws IllegalStateException if a row is unfinished
  public void drain(Runnable step) {
    lock.lock();
    try {
      stage().checkBetweenRows();
      write(NOTHING, true);
      step.run();
    } finally {
      lock.unlock();
    }
  }

  /// Forgets the staged rows, and then runs `step`.
  public void discardAll(Runnable step) {
    lock.lock();
    try {
      stage().clear();
      step.run();
    } finally {
      lock.unlock();
    }
  }

  public void append(Batch batch) {
    lock.lock();
    try {
      append(Fields.of(batch.schema()), ((ChunkView) batch).chunk());
    } finally {
      lock.unlock();
    }
  }

  /// Copies flat columns that are known to suit.
  public void appendChecked(Chunk chunk) {
    lock.lock();
    try {
      stage().checkBetweenRows();
      pass(chunk);
    } finally {
      lock.unlock();
    }
  }

  private void append(Fields schema, Chunk chunk) {
    stage().checkBetweenRows();
    checkColumnCount(schema.size());
    for (int i = 0; i < fields.length; i++) {
      fields[i].checkType(schema.type(i));
      fields[i].checkValues(chunk.column(i), 0, chunk.rowCount());
    }
    pass(chunk);
  }

  private void pass(Chunk chunk) {
    givenChunk = chunk;
    write(copyChunk, true);
    count(chunk.rowCount());
  }

  private void copyGivenChunk() {
    Chunk chunk = requireNonNull(givenChunk);
    struct.reset(type, chunk.rowCount());
    for (int i = 0; i < fields.length; i++) {
      struct.addChild(chunk.column(i));
    }
    sink.append(struct, chunk.rowCount());
  }

  public void append(int rows, List<ArrowColumn> columns) {
    if (rows < 0) {
      throw new IllegalArgumentException("the number of rows cannot be negative");
    }
    lock.lock();
    try {
      stage().checkBetweenRows();
      checkColumnCount(columns.size());
      check(rows, columns);
      givenRows = rows;
      givenColumns = columns;
      write(copyColumns, true);
      count(rows);
    } finally {
      lock.unlock();
    }
  }

  private void check(int rows, List<ArrowColumn> columns) {
    for (int i = 0; i < fields.length; i++) {
      arrow.checkLayout(fields[i], columns.get(i), rows);
    }
    for (int from = 0, count; from < rows; from += count) {
      count = startStep(columns, from, rows);
      for (int i = 0; i < fields.length; i++) {
        arrow.checkValues(fields[i], columns.get(i), from, count);
      }
    }
  }

  private void copyGivenColumns() {
    int rows = givenRows;
    List<ArrowColumn> columns = givenColumns;
    for (int from = 0, count; from < rows; from += count) {
      count = startStep(columns, from, rows);
      struct.reset(type, count);
      for (int i = 0; i < fields.length; i++) {
        struct.addChild(arrow.read(fields[i], columns.get(i), from, count));
      }
      sink.append(struct, count);
    }
  }

  /// Empties the scratch memory, and returns how many of the rows from `from` to import next.
  private int startStep(List<ArrowColumn> columns, int from, int rows) {
    long bytes = sink.stepBytes();
    scratch.limitBlockSize(bytes);
    if (sink.isShortOfMemory()) {
      scratch.release();
    } else {
      scratch.reset();
    }
    return ArrowImport.stepRows(fields, columns, from, rows - from, bytes);
  }

  private void checkColumnCount(int count) {
    if (count != fields.length) {
      throw new IllegalArgumentException(
          "the writer has " + fields.length + " columns, but was given " + count);
    }
  }

  /// Passes on the staged rows, runs `last`, and closes. Later calls fail for `reason`.
  ///
  /// @throws IllegalStateException if a row is unfinished
  public void finish(Runnable last, String reason) {
    lock.lock();
    try {
      stage().checkBetweenRows();
      write(last, false);
      close(reason);
    } finally {
      lock.unlock();
    }
  }

  /// Passes on the staged rows, and then runs `step`.
  private void write(Runnable step, boolean staysOpen) {
    obstacle = "a writer cannot be used from its own sink";
    writing = true;
    try {
      stage.drainTo(struct.reset(type, 0));
      step.run();
      if (staysOpen) {
        if (sink.isShortOfMemory()) {
          stage.trim();
          scratch.release();
        }
        sink.endCall();
      }
      writing = false;
      obstacle = null;
    } catch (RuntimeException | Error e) {
      writing = false;
      fail(e);
      throw e;
    }
  }

  /// Runs `step` on behalf of the input's owner, unless a call is under way. Staged values stay as
  /// they are. If `step` fails the input closes, and its owner's next call says why.
  ///
  /// @return false if a call is under way
  public boolean tryWhileIdle(Runnable step) {
    if (!lock.tryLock()) {
      return false;
    }
    try {
      if (!closed) {
        scratch.release();
        step.run();
      }
    } catch (RuntimeException e) {
      fail(e);
    } catch (Error e) {
      fail(e);
      throw e;
    } finally {
      lock.unlock();
    }
    return true;
  }

  /// Whether this thread is within a call on the input, as it is when the sink calls back.
  public boolean isUsedByCurrentThread() {
    return lock.isHeldByCurrentThread();
  }

  private void fail(Throwable failure) {
    try {
      close("the writer has failed: " + failure.getMessage());
    } catch (RuntimeException alsoFailed) {
      failure.addSuppressed(alsoFailed);
    }
  }

  /// Waits for the call under way, frees all memory and closes the sink. Later calls fail for
  /// `reason`.
  public void close(String reason) {
    lock.lock();
    try {
      if (writing) {
        throw new IllegalStateException(obstacle);
      }
      if (!closed) {
        closed = true;
        obstacle = reason;
        stage.release();
        scratch.release();
        sink.close();
      }
    } finally {
      lock.unlock();
    }
  }
}
