package dev.eddy.exec.eval.text;

import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.text.TextBuffer;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Builds the strings of one result, a row at a time, in scratch buffers that it adds as they fill.
public final class TextOutput {
  private static final long FIRST_BUFFER_BYTES = 4096;

  /// Buffers double up to this size, so that little of the last one is wasted.
  private static final long LARGE_BUFFER_BYTES = 256 << 10;

  private static final Span NO_BYTES = new Span();

  private final Span added = new Span();
  private Vector result = new Vector();
  private @Nullable Scratch scratch;
  private Span bytes = NO_BYTES;

  // The string under construction.
  private long start;
  private long end;

  public void start(Vector result, Scratch scratch) {
    this.result = result;
    this.scratch = scratch;
    start = 0;
    end = 0;
    bytes = scratch.allocate(Math.min(FIRST_BUFFER_BYTES, 32L * result.length() + 32));
    result.addBuffer(bytes);
  }

  /// Makes room for so many more bytes of the current string.
  private void reserve(long more) {
    if (more > bytes.length() - end) {
      long length = end - start;
      long needed = Views.checkBufferSize(length + more);
      // A long string that comes in pieces doubles its room, so that it is moved few times.
      long wanted = Math.max(2 * length, Math.min(2 * bytes.length(), LARGE_BUFFER_BYTES));
      Span larger =
          Objects.requireNonNull(scratch)
              .allocate(Math.clamp(wanted, needed, Views.MAX_BUFFER_BYTES));
      larger.copyFrom(0, bytes, start, length);
      result.addBuffer(larger);
      bytes = larger;
      start = 0;
      end = length;
    }
  }

  void add(Text text) {
    add(text, text.start(), text.end());
  }

  void add(Text text, long from, long to) {
    reserve(to - from);
    bytes.copyFrom(end, text.bytes(), from, to - from);
    end += to - from;
  }

  public void add(TextBuffer text) {
    reserve(text.length());
    text.copyTo(bytes, end);
    end += text.length();
  }

  /// Adds bytes for the caller to fill in, through a span that lasts until the next call.
  Span extend(int count) {
    reserve(count);
    end += count;
    return added.wrap(bytes, end - count, count).markWritable();
  }

  void addCodePoint(int codePoint) {
    reserve(4);
    bytes.setInt(end, Utf8.encode(codePoint));
    end += Utf8.length(codePoint);
  }

  /// Adds `text` so many times, if that is positive.
  void repeat(Text text, long times) {
    if (times > 0 && !text.isEmpty()) {
      long total = text.byteLength() * Math.min(times, 1L << 31);
      reserve(total);
      bytes.copyFrom(end, text.bytes(), text.start(), text.byteLength());
      bytes.repeat(end, text.byteLength(), total);
      end += total;
    }
  }

  /// Makes what was added since the last row the value of this one.
  public void endRow(int row) {
    int length = (int) (end - start);
    Views.set(result.data(), row, bytes, result.bufferCount() - 1, start, length);
    // A short string now lies in its view, so its room is free again.
    end = length <= Views.INLINE_BYTES ? start : end;
    start = end;
  }
}
