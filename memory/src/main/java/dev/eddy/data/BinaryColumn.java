package dev.eddy.data;

import dev.eddy.memory.batch.BytesView;
import java.lang.foreign.MemorySegment;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Values made of bytes. Only the methods that say so allocate.
public sealed interface BinaryColumn extends Column permits StringColumn, BytesView {
  /// The number of bytes.
  int length(int row);

  byte byteAt(int row, int index);

  /// Copies a value to `target` at `offset`, and returns its length.
  int copyTo(int row, MemorySegment target, long offset);

  /// Copies a value to `target` at `offset`, and returns its length.
  int copyTo(int row, byte[] target, int offset);

  /// Orders a value against `length` bytes of `other`, as unsigned bytes: negative if it is less.
  int compare(int row, MemorySegment other, long offset, int length);

  /// Allocates.
  byte[] getBytes(int row);

  /// A value of a UUID column, or null. Allocates.
  ///
  /// @throws IllegalArgumentException if the column is of another type
  @Nullable UUID getUuid(int row);
}
