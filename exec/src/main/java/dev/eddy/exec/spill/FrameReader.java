package dev.eddy.exec.spill;

import dev.eddy.memory.Buffer;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Reads a stream's frames in order, some pages ahead, and leaves the stream as it is. It shows the
/// current frame, numbered 0, and the one after. One thread at a time, as for the stream.
public final class FrameReader {
  /// With so many pages on their way, a reader seldom waits for the next.
  public static final int MAX_PAGES = 16;

  private static final class Slot {
    final Span bytes = new Span();

    /// Null if the page is the stream's own memory.
    @Nullable Buffer copy;

    long ticket;
  }

  private final Spill spill;
  private final FrameDecoder decoder = new FrameDecoder();
  private final Slot[] ring = new Slot[MAX_PAGES];
  private int pages;
  private int head;
  private int filled;

  /// The first page that has no slot yet.
  private @Nullable Page unread;

  /// Where the current frame starts in the head's page.
  private long offset;

  private long bytesPassed;

  public FrameReader(Spill spill) {
    this.spill = spill;
    Arrays.setAll(ring, _ -> new Slot());
  }

  /// Borrows a stream until [#close]. It must not change meanwhile.
  public void open(FrameStream stream) {
    // Pages of one large row each are worth no more than two.
    open(stream, stream.largestPage() > spill.pageBytes() ? 2 : MAX_PAGES);
  }

  /// @param pages the most that it holds, from 2 to [#MAX_PAGES]
  public void open(FrameStream stream, int pages) {
    this.pages = pages;
    unread = stream.first();
    offset = 0;
    bytesPassed = 0;
    readAhead();
  }

  private Slot slot(int ahead) {
    return ring[(head + ahead) & (MAX_PAGES - 1)];
  }

  private void readAhead() {
    for (Page page; filled < pages && (page = unread) != null; unread = page.next) {
      Slot slot = slot(filled);
      Buffer buffer = page.buffer != null ? page.buffer : spill.memory().allocate(page.length);
      slot.bytes.wrap(buffer.slab(), buffer.offset(), page.length);
      filled++;
      if (page.buffer == null) {
        slot.copy = buffer;
        slot.ticket = spill.file().read(page.position, page.length, buffer);
      }
    }
  }

  /// Whether a frame has arrived, or there is none. If not, the context is signalled. Frame 0 must
  /// have arrived before any call about frame 1.
  public boolean isReady(int frame) {
    if (!has(frame)) {
      return true;
    }
    Slot slot = slot(pageOf(frame));
    return slot.copy == null || spill.file().isDone(slot.ticket);
  }

  public boolean has(int frame) {
    return filled > 0 && pageOf(frame) < filled;
  }

  private long endOfCurrent() {
    return offset + slot(0).bytes.getInt(offset + FrameFormat.LENGTH_AT);
  }

  private int pageOf(int frame) {
    return frame == 1 && endOfCurrent() == slot(0).bytes.length() ? 1 : 0;
  }

  private long startOf(int frame) {
    return frame == 0 ? offset : pageOf(frame) == 0 ? endOfCurrent() : 0;
  }

  public int rowCount(int frame) {
    return slot(pageOf(frame)).bytes.getInt(startOf(frame) + FrameFormat.ROWS_AT);
  }

  /// That of the current frame.
  public int kind() {
    return slot(0).bytes.getInt(offset + FrameFormat.KIND_AT);
  }

  /// Shows a frame's rows, which last until it is passed or the scratch is taken back.
  public void read(int frame, FrameFormat format, Chunk into, Scratch scratch) {
    decoder.decode(slot(pageOf(frame)).bytes, startOf(frame), format, into, scratch);
  }

  /// Passes the current frame.
  public void advance() {
    long end = endOfCurrent();
    bytesPassed += end - offset;
    offset = end;
    if (offset == slot(0).bytes.length()) {
      offset = 0;
      dropHead();
      readAhead();
    }
  }

  public long bytesPassed() {
    return bytesPassed;
  }

  private void dropHead() {
    Slot slot = slot(0);
    if (slot.copy != null) {
      slot.copy.release();
      slot.copy = null;
    }
    head = (head + 1) & (MAX_PAGES - 1);
    filled--;
  }

  /// Lets go of the stream, and gives its own memory back. It can be used again.
  public void close() {
    while (filled > 0) {
      dropHead();
    }
    unread = null;
  }
}
