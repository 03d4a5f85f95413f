package dev.eddy.arrow;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Locale;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;

/// How the buffers of a batch are compressed.
enum Codec {
  LZ4(1 << 8),
  ZSTD(1 << 15);

  private static final int STEP_BYTES = 1 << 16;

  /// The most bytes that the format lets one byte stand for.
  private final int bestRatio;

  Codec(int bestRatio) {
    this.bestRatio = bestRatio;
  }

  /// Returns null if they are not compressed.
  static @Nullable Codec of(Message message, RecordBatch batch) {
    if (batch.compression() != null) {
      return switch (batch.compression().codec()) {
        case CompressionType.LZ4_FRAME -> LZ4;
        case CompressionType.ZSTD -> ZSTD;
        default ->
            throw new UnsupportedException(
                "Arrow's codec number " + batch.compression().codec() + " cannot be read");
      };
    }
    // Arrow 0.17, the first to write Feather 2, names the codec here.
    for (int i = 0; i < message.customMetadataLength(); i++) {
      KeyValue pair = message.customMetadata(i);
      if ("ARROW:experimental_compression".equals(pair.key())) {
        return pair.value().toLowerCase(Locale.ROOT).startsWith("lz4") ? LZ4 : ZSTD;
      }
    }
    return null;
  }

  /// Keeps a damaged length from claiming memory.
  boolean canExpand(long compressedBytes, long expandedBytes) {
    return expandedBytes >= 0 && expandedBytes / bestRatio <= compressedBytes;
  }

  /// Throws [IllegalArgumentException] unless the bytes expand to fill `expanded` exactly.
  void expand(MemorySegment compressed, MemorySegment expanded) {
    InputStream source = new SegmentStream(compressed);
    try (InputStream in =
        this == LZ4
            ? new FramedLZ4CompressorInputStream(source, true)
            : new ZstdInputStreamNoFinalizer(source)) {
      byte[] step = new byte[(int) Math.min(STEP_BYTES, expanded.byteSize())];
      long done = 0;
      for (int count; (count = in.read(step)) >= 0; done += count) {
        MemorySegment.copy(step, 0, expanded, ValueLayout.JAVA_BYTE, done, count);
      }
      Messages.require(done == expanded.byteSize(), "a buffer is shorter than it says");
    } catch (IOException e) {
      throw new IllegalArgumentException("a buffer cannot be expanded", e);
    }
  }

  private static final class SegmentStream extends InputStream {
    private final MemorySegment bytes;
    private long position;

    SegmentStream(MemorySegment bytes) {
      this.bytes = bytes;
    }

    @Override
    public int read() {
      return position == bytes.byteSize()
          ? -1
          : bytes.get(ValueLayout.JAVA_BYTE, position++) & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      int count = (int) Math.min(length, bytes.byteSize() - position);
      MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, position, into, offset, count);
      position += count;
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
