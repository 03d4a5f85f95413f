package dev.eddy.arrow;

import dev.eddy.arrow.ValueReaders.Reader;
import dev.eddy.arrowschema.Storage;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Finds the bytes of a value in each of Arrow's layouts, and checks that they lie in their buffer.
final class ByteValues {
  private static final int VIEW_BYTES = 16;
  private static final int INLINE_BYTES = 12;

  /// Borrows a value's bytes for the call.
  interface Sink {
    void accept(int index, MemorySegment bytes, long start, int length);
  }

  private final Endianness order;
  private final Sink sink;

  ByteValues(Endianness order, Sink sink) {
    this.order = order;
    this.sink = sink;
  }

  /// For values that are not null. Returns null unless each is one run of bytes.
  @Nullable Reader of(Storage storage) {
    return switch (storage) {
      case Storage.Fixed fixed -> fixed(fixed.width());
      case Storage.Bytes bytes -> offsets(bytes.offsetWidth());
      case Storage.ByteViews _ -> this::copyView;
      default -> null;
    };
  }

  Reader fixed(int width) {
    return (array, row, index) -> copy(array.buffer(0), row * width, width, index);
  }

  Reader offsets(int width) {
    return (array, row, index) -> {
      long start = order.signed(array.buffer(0), row, width);
      copy(array.buffer(1), start, order.signed(array.buffer(0), row + 1, width) - start, index);
    };
  }

  /// A view is a length, and then the bytes; or a length, a prefix, a buffer and an offset.
  void copyView(ArrayData array, long row, int index) {
    MemorySegment views = array.buffer(0);
    long length = order.signed(views, 4 * row, 4);
    if (length <= INLINE_BYTES) {
      copy(views, VIEW_BYTES * row + 4, length, index);
    } else {
      int buffer = Objects.checkIndex((int) order.signed(views, 4 * row + 2, 4), Integer.MAX_VALUE);
      copy(array.buffer(1 + buffer), order.signed(views, 4 * row + 3, 4), length, index);
    }
  }

  private void copy(MemorySegment bytes, long start, long length, int index) {
    Objects.checkFromIndexSize(start, length, bytes.byteSize());
    sink.accept(index, bytes, start, Math.toIntExact(length));
  }
}
