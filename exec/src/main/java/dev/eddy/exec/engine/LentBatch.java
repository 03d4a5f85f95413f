package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The batch that a cursor's reader has, if any. For the thread that is inside the cursor's guard.
///
/// A batch normally borrows from scratch memory and from the scan's segments, all of which must
/// then stay for as long as the reader takes. Once an engine's readers hold too much that way,
/// further batches are copies, and the rest of such a cursor's memory can give way.
final class LentBatch {
  /// Batches may keep this fraction of the memory limit before others are copied.
  private static final int BORROWED_SHARE = 8;

  /// About the least scratch memory that a cursor has.
  private static final long SCRATCH_BYTES = 64 * 1024;

  private final Reference<CursorHandle> handle;
  private final Fields schema;
  private final TaskContext context;
  private final AtomicLong borrowedInEngine;
  private final long mostBorrowed;

  private boolean out;
  private long borrowed;
  private VectorBuilder[] copies = {};

  /// The thread that took the last step.
  private @Nullable Thread reader;

  private boolean suspected;

  /// @param borrowedInEngine the bytes that all the engine's batches keep by borrowing
  LentBatch(
      Reference<CursorHandle> handle,
      Fields schema,
      TaskContext context,
      AtomicLong borrowedInEngine) {
    this.handle = handle;
    this.schema = schema;
    this.context = context;
    this.borrowedInEngine = borrowedInEngine;
    mostBorrowed = context.scratch().memory().pool().limit() / BORROWED_SHARE;
  }

  /// Notes that this thread is taking a step, which ends any batch.
  void startStep() {
    takeBack();
    reader = Thread.currentThread();
    suspected = false;
  }

  /// Shows a chunk of flat vectors as the batch.
  ///
  /// @param pinnedBytes the segments that must stay while the chunk does
  void lend(Chunk chunk, long pinnedBytes) {
    CursorHandle owner = handle.get();
    if (owner == null) {
      return;
    }
    out = true;
    if (borrowedInEngine.get() > mostBorrowed) {
      copy(chunk);
      owner.view().bind(chunk, null);
    } else {
      borrowed = pinnedBytes + Math.max(context.scratch().usedBytes(), SCRATCH_BYTES);
      borrowedInEngine.addAndGet(borrowed);
      owner.view().bind(chunk, context.scratch());
    }
  }

  private void copy(Chunk chunk) {
    if (copies.length == 0) {
      VectorBuilder[] made = new VectorBuilder[schema.size() + 1];
      Arrays.setAll(
          made, i -> context.resources().newBuilder(i < schema.size() ? schema.type(i) : Type.I64));
      copies = made;
    }
    int count = chunk.rowCount();
    Vector numbers = chunk.rowIndices(null, context.scratch());
    for (int i = 0; i < copies.length; i++) {
      copies[i].clear();
      copies[i].append(i < schema.size() ? chunk.column(i) : numbers, 0, count);
      if (i < schema.size()) {
        chunk.setColumn(i, copies[i].vector());
      }
    }
    chunk.setRows(count, copies[schema.size()].vector().data());
  }

  /// Makes every read of the batch throw.
  void takeBack() {
    CursorHandle owner = out ? handle.get() : null;
    if (owner != null) {
      owner.view().unbind();
    }
    if (borrowed > 0) {
      borrowedInEngine.addAndGet(-borrowed);
    }
    borrowed = 0;
    out = false;
  }

  /// Whether a batch is out that needs no memory but its own.
  boolean isCopy() {
    return out && borrowed == 0;
  }

  boolean wasSteppedByThisThread() {
    return reader == Thread.currentThread();
  }

  /// Whether another thread could be reading the batch now.
  boolean mayBeReadElsewhere() {
    return out && !wasSteppedByThisThread() && !readerHasEnded() && !handle.refersTo(null);
  }

  /// Whether a batch is out to a thread that has ended.
  boolean readerHasEnded() {
    return out && !requireNonNull(reader).isAlive();
  }

  /// As [#readerHasEnded], but true only once for each batch.
  boolean readerHasNewlyEnded() {
    boolean news = !suspected && readerHasEnded();
    suspected |= news;
    return news;
  }
}
