package dev.eddy.exec.spill;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.io.spill.SpillDirectory;
import dev.eddy.io.spill.SpillFile;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.paged.Pages;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where one operator keeps its [FrameStream]s: its memory, and the file that an execution borrows
/// once that runs short. It keeps their descriptors, so a warm execution makes no garbage.
///
/// Any thread may make streams and fill them in memory. The rest is for the cursor's thread.
public final class Spill {
  /// The most pages that wait to be written.
  private static final int BACKLOG = 32;

  private static final int MIN_PAGE_BYTES = 256;

  private final TaskContext context;
  private final @Nullable SpillDirectory directory;
  private final Runnable listener;
  private final int pageBytes;

  // Guarded by this.
  private final List<FrameStream> freeStreams = new ArrayList<>(0);
  private @Nullable Page freePages;

  private @Nullable SpillFile file;

  // The last file that was closed, and the transfer that it may still be doing.
  private @Nullable SpillFile closedFile;
  private long lastTicket;

  public Spill(TaskContext context) {
    this.context = context;
    directory = context.settings().spillDirectory();
    listener = context.wakeup()::signal;
    pageBytes = Math.clamp(limit() / 1024 & -64, MIN_PAGE_BYTES, Pages.PAGE_BYTES);
    if (directory != null) {
      context.resources().onRelease(this::awaitLastTransfer);
    }
  }

  /// Whether the engine has a spill directory.
  public boolean isPossible() {
    return directory != null;
  }

  /// Whether this execution has written anything.
  public boolean isUsed() {
    return file != null;
  }

  public MemoryAccount memory() {
    return context.stateMemory();
  }

  /// See [dev.eddy.exec.context.Settings#operatorLimit].
  public long limit() {
    return context.settings().operatorLimit();
  }

  public MemoryBudget newBudget() {
    return new MemoryBudget(memory(), limit());
  }

  /// The most bytes of a frame or a write, unless one row has more. It is small enough for a merge
  /// to hold a few pages of each of a hundred runs.
  public int pageBytes() {
    return pageBytes;
  }

  /// About the memory that writing takes.
  public long writingBytes() {
    return (BACKLOG + 2L) * pageBytes;
  }

  /// An empty stream, to be given to [#release].
  public synchronized FrameStream newStream() {
    return freeStreams.isEmpty() ? new FrameStream(this) : freeStreams.removeLast();
  }

  public void release(FrameStream stream) {
    stream.release();
    synchronized (this) {
      freeStreams.add(stream);
    }
  }

  synchronized Page newPage() {
    Page page = freePages;
    if (page == null) {
      return new Page();
    }
    freePages = page.next;
    page.next = null;
    return page;
  }

  synchronized void recycle(Page page) {
    page.buffer = null;
    page.next = freePages;
    freePages = page;
  }

  /// Does a bounded part of moving a stream's frames to the file, if one is possible. Answers
  /// PROGRESS, WAITING or FINISHED.
  ///
  /// @param all false to keep the last frames in memory until they fill a page
  public Step write(FrameStream stream, boolean all) {
    if (directory == null || stream.heldBytes() <= (all ? 0 : pageBytes)) {
      return Step.FINISHED;
    }
    if (file == null) {
      file = directory.open(pageBytes, listener);
    }
    if (!file.hasBacklogOfAtMost(BACKLOG)) {
      return Step.WAITING;
    }
    stream.writePage();
    return Step.PROGRESS;
  }

  long write(Buffer buffer, int length) {
    context.counters().bytesSpilled += length;
    return file().write(buffer, length);
  }

  /// Whether nearly all that has been written has left memory. If not, the context is signalled.
  public boolean hasCaughtUp() {
    return file == null || file.hasBacklogOfAtMost(1);
  }

  /// See [SpillFile#flush].
  public void flush() {
    if (file != null) {
      file.flush();
    }
  }

  SpillFile file() {
    return requireNonNull(file);
  }

  /// Ends an execution, whose streams have all been released. It does not wait for the disk.
  public void stop() {
    if (file != null) {
      lastTicket = file.close();
      closedFile = file;
      file = null;
    }
  }

  /// So that a closed cursor holds no memory.
  private void awaitLastTransfer() {
    if (closedFile != null) {
      closedFile.awaitEnd(lastTicket);
      closedFile = null;
    }
  }
}
