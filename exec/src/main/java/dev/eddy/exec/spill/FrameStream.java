package dev.eddy.exec.spill;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.Buffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Owns a sequence of frames, of which the first may be in the spill file and the rest are in
/// memory. One thread at a time; once any is in the file, only the [Spill]'s own.
public final class FrameStream {
  private final Spill spill;
  private @Nullable Page first;
  private @Nullable Page last;

  /// This page and all after it are in memory.
  private @Nullable Page firstHeld;

  private long bytes;
  private long heldBytes;
  private int largestPage;

  FrameStream(Spill spill) {
    this.spill = spill;
  }

  public boolean isEmpty() {
    return first == null;
  }

  public long bytes() {
    return bytes;
  }

  /// The bytes that are in memory.
  public long heldBytes() {
    return heldBytes;
  }

  public boolean isSpilled() {
    return heldBytes < bytes;
  }

  /// The most bytes that a reader gets at once.
  public int largestPage() {
    return largestPage;
  }

  @Nullable Page first() {
    return first;
  }

  /// Adds a frame, and lends the caller its buffer to fill.
  Buffer add(int length) {
    Buffer buffer = spill.memory().allocate(length);
    Page page = spill.newPage();
    page.buffer = buffer;
    page.length = length;
    append(page, page, length, length);
    return buffer;
  }

  private void append(Page head, Page tail, long length, int largest) {
    if (last == null) {
      first = head;
    } else {
      last.next = head;
    }
    last = tail;
    firstHeld = firstHeld == null ? head : firstHeld;
    bytes += length;
    heldBytes += length;
    largestPage = Math.max(largestPage, largest);
  }

  /// Takes over the frames of a stream that is all in memory, and leaves it empty.
  public void adopt(FrameStream later) {
    if (later.first != null) {
      append(later.first, requireNonNull(later.last), later.bytes, later.largestPage);
      later.first = null;
      later.release();
    }
  }

  /// Starts to write the first frames in memory, as many as fit a page.
  void writePage() {
    Page page = requireNonNull(firstHeld);
    long length = page.length;
    Page end = page.next;
    for (; end != null && length + end.length <= spill.pageBytes(); end = end.next) {
      length += end.length;
    }
    if (length > page.length) {
      join(page, end, spill.memory().allocate(length));
    }
    Buffer buffer = requireNonNull(page.buffer);
    page.position = spill.write(buffer, page.length);
    page.buffer = null;
    buffer.release();
    firstHeld = end;
    heldBytes -= length;
    largestPage = Math.max(largestPage, page.length);
  }

  /// Moves a page's frame, and those after it up to `end`, to one buffer.
  private void join(Page page, @Nullable Page end, Buffer joined) {
    int length = 0;
    for (Page part = page, next; part != null && part != end; part = next) {
      Buffer frame = requireNonNull(part.buffer);
      MemorySegment.copy(
          frame.slab(), frame.offset(), joined.slab(), joined.offset() + length, part.length);
      frame.release();
      length += part.length;
      next = part.next;
      if (part != page) {
        spill.recycle(part);
      }
    }
    page.buffer = joined;
    page.length = length;
    page.next = end;
    last = end == null ? page : last;
  }

  /// Forgets the frames, and gives back their memory and their space in the file. It can be used
  /// again.
  public void release() {
    for (Page page; (page = first) != null; ) {
      first = page.next;
      if (page.buffer == null) {
        spill.file().free(page.position, page.length);
      } else {
        page.buffer.release();
      }
      spill.recycle(page);
    }
    last = null;
    firstHeld = null;
    bytes = 0;
    heldBytes = 0;
    largestPage = 0;
  }
}
