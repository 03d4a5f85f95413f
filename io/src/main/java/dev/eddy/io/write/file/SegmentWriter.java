package dev.eddy.io.write.file;

import dev.eddy.encodings.encode.ArraySerializer;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSink;
import dev.eddy.io.cache.Crc;
import dev.eddy.io.file.Trailer;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/// Appends segments to a sink, and remembers the place and checksums of each. Borrows the sink.
final class SegmentWriter {
  static final int SPEC_BYTES = 16;

  /// One checksum covers 16 KiB.
  static final int BLOCK_SHIFT = 14;

  final ByteOutput out;
  final ByteOutput specs;
  final List<String> arrayIds = new ArrayList<>();
  private final ByteSink sink;
  private final ByteOutput firstChecksums;
  private final ByteOutput checksums;
  private final MemoryAccount memory;

  /// Output that was flushed while writes were deferred, in order. It owns the buffers.
  private final ArrayDeque<Deferred> deferred = new ArrayDeque<>(0);

  private boolean defersWrites;
  private volatile boolean inSink;

  /// The bytes before those in [#out], whether written or deferred.
  private long flushed;

  private record Deferred(Buffer buffer, long length) {}

  SegmentWriter(ByteSink sink, MemoryAccount memory) {
    this.sink = sink;
    this.memory = memory;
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
    return endSegment(start, ArraySerializer.write(array, out, arrayIds));
  }

  /// Writes a segment that holds no array, and returns its number. No array may follow, since it
  /// would not be aligned.
  int write(Span bytes, long length) {
    start();
    long start = out.length();
    out.put(bytes, 0, length);
    return endSegment(start, 1);
  }

  private int endSegment(long start, int alignment) {
    specs.putLong(flushed + start);
    specs.putInt((int) (out.length() - start));
    specs.putInt(Integer.numberOfTrailingZeros(alignment));
    firstChecksums.putInt((int) (checksums.length() / 4));
    for (long at = start; at < out.length(); at += 1 << BLOCK_SHIFT) {
      checksums.putInt(Crc.of(out.span(), at, Math.min(1 << BLOCK_SHIFT, out.length() - at)));
    }
    return segmentCount() - 1;
  }

  /// Appends the table of checksums: the index of each segment's first, and then all of them.
  void writeChecksums() {
    out.put(firstChecksums.span(), 0, firstChecksums.length());
    out.put(checksums.span(), 0, checksums.length());
  }

  /// Empties [#out] into the sink; or, while writes are deferred, into a buffer of just its size.
  void flush() {
    long length = out.length();
    if (length == 0) {
      return;
    }
    if (defersWrites) {
      Buffer buffer = memory.allocate(length);
      deferred.addLast(new Deferred(buffer, length));
      buffer.view(new Span(), 0, length).copyFrom(0, out.span(), 0, length);
    } else {
      writeDeferred();
      write(out.span().segment(), out.span().offset(), length);
    }
    flushed += length;
    out.truncate(0);
  }

  void setDefersWrites(boolean defers) {
    defersWrites = defers;
  }

  void writeDeferred() {
    while (!deferred.isEmpty()) {
      Buffer buffer = deferred.getFirst().buffer();
      write(buffer.slab(), buffer.offset(), deferred.getFirst().length());
      deferred.removeFirst();
      buffer.release();
    }
  }

  private void write(MemorySegment slab, long offset, long length) {
    inSink = true;
    try {
      sink.write(slab.asSlice(offset, length).asReadOnly());
    } catch (IOException e) {
      throw failure(e);
    } finally {
      inSink = false;
    }
  }

  /// Writes the last bytes, and has the sink publish the file.
  void commit() {
    flush();
    // Syncing takes long, and other writers may need the memory meanwhile.
    release();
    inSink = true;
    try {
      sink.commit();
    } catch (IOException e) {
      throw failure(e);
    } finally {
      inSink = false;
    }
  }

  /// Any thread may ask.
  boolean isInSink() {
    return inSink;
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
    while (!deferred.isEmpty()) {
      deferred.removeFirst().buffer().release();
    }
    out.release();
    specs.release();
    firstChecksums.release();
    checksums.release();
  }
}
