package dev.eddy.encodings.zstd;

import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;

/// Writes what [ZstdFrames] reads. Nulls are left to the caller.
public final class ZstdEncoder {
  /// Reading one row expands its whole frame, so a frame ends once it has this many bytes.
  private static final int FRAME_BYTES = 256 * 1024;

  private static final int SAMPLE_VALUES = 8192;

  private final Workspace w;
  private final Encoded array = new Encoded("vortex.zstd");
  private final ProtoBuilder metadata = new ProtoBuilder();

  private ZstdEncoder(Workspace w) {
    this.w = w;
  }

  public static Candidate propose(Numbers numbers, Workspace w) {
    int sampled = Math.min(numbers.count(), SAMPLE_VALUES);
    int mark = w.scratch().mark();
    long bytes =
        numbers(numbers, (numbers.count() - sampled) / 2, sampled, w).buffers().getFirst().length();
    w.scratch().rewind(mark);
    return new Candidate(
        Scheme.ZSTD,
        Encoded.NODE_BYTES + bytes * numbers.count() / sampled,
        () -> numbers(numbers, 0, numbers.count(), w));
  }

  private static Encoded numbers(Numbers numbers, int from, int count, Workspace w) {
    ZstdEncoder encoder = new ZstdEncoder(w);
    int perFrame = FRAME_BYTES / numbers.width();
    for (int done = 0; done < count; done += perFrame) {
      int now = Math.min(perFrame, count - done);
      encoder.addFrame(numbers.narrowed(from + done, now, w.scratch()), now);
    }
    return encoder.finish();
  }

  public static Encoded strings(Vector strings, Workspace w) {
    ZstdEncoder encoder = new ZstdEncoder(w);
    for (int from = 0, to = 0; from < strings.length(); from = to) {
      long bytes = 0;
      for (; to < strings.length() && bytes < FRAME_BYTES; to++) {
        bytes += 4L + strings.byteLength(to);
      }
      Span content = w.scratch().allocate(Views.checkBufferSize(bytes));
      long at = 0;
      for (int row = from; row < to; row++) {
        int length = strings.byteLength(row);
        content.setInt(at, length);
        content.copyFrom(at + 4, strings.byteSpan(row), strings.byteOffset(row), length);
        at += 4L + length;
      }
      encoder.addFrame(content, to - from);
    }
    return encoder.finish();
  }

  private void addFrame(Span content, int values) {
    Zstd zstd = Zstd.of(w);
    Span frame = w.scratch().allocate(zstd.maxCompressedBytes((int) content.length()));
    array.buffer(frame, zstd.compress(content, frame), 1);
    metadata.message(2, new ProtoBuilder().number(1, content.length()).number(2, values));
  }

  private Encoded finish() {
    return array.metadata(metadata);
  }
}
