package dev.eddy.io.write.file;

import dev.eddy.encodings.encode.ArraySerializer;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSink;
import dev.eddy.io.cache.Crc;
import dev.eddy.io.file.Trailer;
import dev.eddy.memory.MemoryAccount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Appends segments to a sink, and remembers the place and checksums of each. Borrows the sink.
final class SegmentWriter {

  static final int SPEC_BYTES = 16;

  /// One checksum covers 16 KiB.
  static final int BLOCK_SHIFT = 14;

  /// Small segments are gathered into writes of this size.
  private static final int WRITE_BYTES = 128 * 1024;

  final ByteOutput out;
  final ByteOutput specs;
  final List<String> arrayIds = new ArrayList<>();
  private final ByteSink sink;
  private final ByteOutput firstChecksums;
  private final ByteOutput checksums;
  private long flushed;

  SegmentWriter(ByteSink sink, MemoryAccount memory) {
    this.sink = sink;
    out = new ByteOutput(memory);
    specs = new ByteOutput(memory);
    firstChecksums = new ByteOutput(memory);
    checksums = new ByteOutput(memory);
  }

  int segmentCount() {
    return (int) (specs.length() / SPEC_BYTES);
  }

  /// Where in the file the next byte goes.
  long position() {
    return flushed + out.length();
  }

  /// Writes the bytes that open the file, unless that is done.
  void start() {
    if (position() == 0) {
      out.putInt(Trailer.MAGIC);
      out.zeros(ArraySerializer.ALIGNMENT - 4);
    }
  }

  /// Returns the new segment's number.
  int write(Encoded array) {
    start();
    long start = out.length();
    int alignment = ArraySerializer.write(array, out, arrayIds);
    specs.putLong(flushed + start);
    specs.putInt((int) (out.length() - start));
    specs.putInt(Integer.numberOfTrailingZeros(alignment));
    firstChecksums.putInt((int) (checksums.length() / 4));
    for (long at = start; at < out.length(); at += 1 << BLOCK_SHIFT) {
      checksums.putInt(Crc.of(out.span(), at, Math.min(1 << BLOCK_SHIFT, out.length() - at)));
    }
    if (out.length() >= WRITE_BYTES) {
      flush();
    }
    return segmentCount() - 1;
  }

  /// Appends the table of checksums: the index of each segment's first, and then all of them.
  void writeChecksums() {
    out.put(firstChecksums.span(), 0, firstChecksums.length());
    out.put(checksums.span(), 0, checksums.length());
  }

  void flush() {
    try {
      sink.write(out.span().segment().asSlice(out.span().offset(), out.length()).asReadOnly());
    } catch (IOException e) {
      throw failure(e);
    }
    flushed += out.length();
    out.truncate(0);
  }

  EddyIoException failure(IOException cause) {
    return new EddyIoException(
        "cannot write "
            + sink.name()
            + ": "
            + (cause.getMessage() == null ? cause : cause.getMessage()),
        cause);
  }

  void release() {
    out.release();
    specs.release();
    firstChecksums.release();
    checksums.release();
  }
}
