package dev.eddy.chronicle;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.eddy.io.ByteSink;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.BufferOverflowException;
import net.openhft.chronicle.bytes.Bytes;

/// Appends a file to borrowed `Bytes`, and takes it back if it is not committed.
final class BytesSink implements ByteSink {
  private final Bytes<?> out;
  private final Stage stage = new Stage();

  /// Negative while there is nothing to take back.
  private long start = -1;

  BytesSink(Bytes<?> out) {
    this.out = out;
  }

  @Override
  public String name() {
    return "Chronicle Bytes";
  }

  @Override
  public void write(MemorySegment bytes) throws IOException {
    start = start < 0 ? out.writePosition() : start;
    try {
      append(bytes, bytes.byteSize());
    } catch (BufferOverflowException e) {
      throw new IOException(
          "the file does not fit below the write limit of " + out.writeLimit(), e);
    }
  }

  private void append(MemorySegment bytes, long size) {
    if (Addresses.reach(out)) {
      MemorySegment.copy(bytes, 0, Addresses.ALL, Room.address(out, size), size);
    } else if (Room.isInArray(out)) {
      int offset = Math.toIntExact(Room.take(out, size));
      MemorySegment.copy(bytes, JAVA_BYTE, 0, Room.array(out), offset, (int) size);
    } else {
      byte[] piece = stage.array(Stage.PIECE_BYTES);
      for (long done = 0; done < size; done += Stage.PIECE_BYTES) {
        int length = (int) Math.min(size - done, Stage.PIECE_BYTES);
        MemorySegment.copy(bytes, JAVA_BYTE, done, piece, 0, length);
        out.write(piece, 0, length);
      }
    }
  }

  @Override
  public void commit() {
    start = -1;
  }

  @Override
  public void close() {
    if (start >= 0) {
      out.writePosition(start);
      start = -1;
    }
  }
}
