package dev.eddy.chronicle;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.MappedBytes;

/// The places where Chronicle keeps bytes. All but one start too small, and must grow.
enum Kind {
  NATIVE,
  NATIVE_FIXED,
  DIRECT_BUFFER,
  ARRAY,
  HEAP_BUFFER,
  MAPPED;

  Bytes<?> create(Path folder) {
    try {
      return switch (this) {
        case NATIVE -> Bytes.allocateElasticDirect();
        case NATIVE_FIXED -> Bytes.allocateDirect(4 << 20);
        case DIRECT_BUFFER -> Bytes.elasticByteBuffer(16);
        case ARRAY -> Bytes.allocateElasticOnHeap(16);
        case HEAP_BUFFER -> Bytes.elasticHeapByteBuffer(16);
        case MAPPED ->
            MappedBytes.mappedBytes(Files.createTempFile(folder, "", "").toFile(), 64 << 10);
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Chronicle's own `toByteArray` is not safe on a mapped file of several chunks.
  static byte[] contents(Bytes<?> bytes) {
    byte[] contents = new byte[(int) bytes.writePosition()];
    for (int i = 0; i < contents.length; i++) {
      contents[i] = bytes.readByte(i);
    }
    return contents;
  }

  boolean isReadInPlace() {
    return this == NATIVE || this == NATIVE_FIXED || this == DIRECT_BUFFER;
  }
}
