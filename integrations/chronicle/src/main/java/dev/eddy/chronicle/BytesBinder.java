package dev.eddy.chronicle;

import dev.eddy.Cursor;
import dev.eddy.InList;
import java.lang.foreign.MemorySegment;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.core.io.ClosedIllegalStateException;

/// Binds parameters and keys from ranges of Chronicle Bytes, whose positions do not move. Text is
/// UTF-8. A range that ends past the read limit throws [IndexOutOfBoundsException].
///
/// One thread at a time. It allocates only for a value longer than any before.
public final class BytesBinder {
  private final Stage stage = new Stage();
  private MemorySegment segment = MemorySegment.NULL;

  public BytesBinder() {}

  public Cursor setString(
      Cursor cursor, int index, BytesStore<?, ?> utf8, long offset, int length) {
    long at = locate(utf8, offset, length);
    return cursor.setString(index, segment, at, length);
  }

  public Cursor setBytes(
      Cursor cursor, int index, BytesStore<?, ?> bytes, long offset, int length) {
    long at = locate(bytes, offset, length);
    return cursor.setBytes(index, segment, at, length);
  }

  public Cursor addKey(Cursor cursor, BytesStore<?, ?> bytes, long offset, int length) {
    long at = locate(bytes, offset, length);
    return cursor.addKey(segment, at, length);
  }

  public InList addString(InList list, BytesStore<?, ?> utf8, long offset, int length) {
    long at = locate(utf8, offset, length);
    return list.addString(segment, at, length);
  }

  public InList addBytes(InList list, BytesStore<?, ?> bytes, long offset, int length) {
    long at = locate(bytes, offset, length);
    return list.addBytes(segment, at, length);
  }

  /// Sets [#segment], and returns the range's offset in it.
  private long locate(BytesStore<?, ?> bytes, long offset, int length) {
    if (bytes.refCount() <= 0) {
      throw new ClosedIllegalStateException("the bytes have been released");
    }
    boolean hasAddress = Addresses.reach(bytes);
    // Elastic bytes can be given a read limit past the memory that they have.
    long end = hasAddress ? Math.min(bytes.readLimit(), bytes.realCapacity()) : bytes.readLimit();
    if (length < 0 || offset < bytes.start() || offset > end - length) {
      throw new IndexOutOfBoundsException(
          "%d bytes at %d, where those from %d to %d can be read"
              .formatted(length, offset, bytes.start(), end));
    }
    if (hasAddress && length > 0) {
      segment = Addresses.ALL;
      return bytes.addressForRead(offset);
    }
    segment = stage.load(bytes, offset, length);
    return 0;
  }
}
