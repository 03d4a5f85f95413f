package dev.eddy.exec.eval.text;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;

/// Finds whole vectors of text that are ASCII, whose functions need not look for code points. One
/// thread at a time.
final class Ascii {
  private static final long HIGH_BITS = 0x8080808080808080L;

  /// Buffers are searched in bulk if that reads at most this many times the bytes of the strings.
  private static final int SLACK = 3;

  /// With fewer live rows than one in this many, they are best taken one by one.
  private static final int ROWS_PER_LIVE = 8;

  // The offsets within which the last vector's strings lie, in whichever buffer.
  private long start;
  private long end;

  /// Whether every string is ASCII, and they lie close enough together to be taken in bulk.
  boolean holdsAll(Vector text, Mask live, Workspace w) {
    if (live.count() < live.length() / ROWS_PER_LIVE) {
      return false;
    }
    long[] words = Block.of(w).words;
    long outside = searchViews(text, words);
    if (outside <= 0 || (end - start) * text.bufferCount() > SLACK * outside) {
      return outside == 0;
    }
    long seen = 0;
    for (int i = 0; i < text.bufferCount(); i++) {
      Span used = usedPart(text.buffer(i), w.scratch());
      for (long at = 0; at < used.length() && seen == 0; at += 8L * words.length) {
        seen = highBits(words, read(used, at, words));
      }
      if (seen != 0) {
        return false;
      }
    }
    return true;
  }

  /// The total length of the strings that are not inline; or -1 if a view is not ASCII.
  private long searchViews(Vector text, long[] views) {
    long seen = 0;
    long outside = 0;
    start = Integer.MAX_VALUE;
    end = 0;
    for (int from = 0; from < text.length(); from += Block.LENGTH) {
      int count = Math.min(Block.LENGTH, text.length() - from);
      text.data().copyTo(16L * from, views, 2 * count);
      long before = outside;
      for (int i = 0; i < count; i++) {
        long length = (int) views[2 * i];
        long isOutside = (Views.INLINE_BYTES - length) >> 63;
        seen |= views[2 * i] >>> 32 | (views[2 * i + 1] & ~isOutside);
        outside += length & isOutside;
      }
      if (outside > before) {
        widenRange(views, count);
      }
    }
    start = Math.min(start, end);
    return (seen & HIGH_BITS) == 0 ? outside : -1;
  }

  private void widenRange(long[] views, int count) {
    int least = (int) start;
    int most = (int) end;
    for (int i = 0; i < count; i++) {
      int length = (int) views[2 * i];
      int isOutside = (Views.INLINE_BYTES - length) >> 31;
      int offset = (int) (views[2 * i + 1] >>> 32);
      least = Math.min(least, (offset & isOutside) | ~isOutside >>> 1);
      most = Math.max(most, (offset + length) & isOutside);
    }
    start = least;
    end = most;
  }

  private static long highBits(long[] words, int count) {
    long seen = 0;
    for (int i = 0; i < count; i++) {
      seen |= words[i] & HIGH_BITS;
    }
    return seen;
  }

  /// The offset at which [#usedPart] starts.
  long start() {
    return start;
  }

  /// The part of one of the last vector's buffers that its strings may lie in.
  Span usedPart(Span buffer, Scratch scratch) {
    long from = Math.min(start, buffer.length());
    return scratch.slice(buffer, from, Math.min(end, buffer.length()) - from);
  }

  /// Copies as many words as fit from `at`, the last perhaps padded, and returns their number.
  static int read(Span buffer, long at, long[] words) {
    int whole = (int) Math.min(words.length, (buffer.length() - at) / 8);
    buffer.copyTo(at, words, whole);
    if (whole == words.length || at + 8L * whole == buffer.length()) {
      return whole;
    }
    words[whole] = buffer.getLongPadded(at + 8L * whole);
    return whole + 1;
  }
}
