package dev.eddy.arrow;

import java.nio.channels.FileChannel;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/// Arrow Java's readers, kept to memory in proportion to each batch.
///
/// Left alone, they grow a vector to whatever a damaged count or offset says, and fill it with
/// zeros.
final class Readers {
  private static final long SPARE_BYTES = 1 << 26;

  private Readers() {}

  static ArrowReader ofFile(FileChannel channel, Allocator memory) {
    return new ArrowFileReader(channel, memory, CommonsCompressionFactory.INSTANCE) {
      @Override
      protected void loadRecordBatch(ArrowRecordBatch batch) {
        load(batch, memory, () -> super.loadRecordBatch(batch));
      }

      @Override
      protected void loadDictionary(ArrowDictionaryBatch batch) {
        load(batch.getDictionary(), memory, () -> super.loadDictionary(batch));
      }
    };
  }

  static ArrowReader ofStream(FileChannel channel, Allocator memory) {
    return new ArrowStreamReader(channel, memory, CommonsCompressionFactory.INSTANCE) {
      @Override
      protected void loadRecordBatch(ArrowRecordBatch batch) {
        load(batch, memory, () -> super.loadRecordBatch(batch));
      }

      @Override
      protected void loadDictionary(ArrowDictionaryBatch batch) {
        load(batch.getDictionary(), memory, () -> super.loadDictionary(batch));
      }
    };
  }

  private static void load(ArrowRecordBatch batch, Allocator memory, Runnable loading) {
    if (!batch.getNodes().isEmpty()
        && batch.getNodes().getFirst().getLength() != batch.getLength()) {
      throw new IllegalArgumentException("a batch and its first column differ in length");
    }
    boolean compressed =
        batch.getBodyCompression().getCodec() != NoCompressionCodec.COMPRESSION_TYPE;
    // A dictionary that grows is copied, so what is already held counts too.
    long bytes = memory.getAllocatedMemory();
    for (ArrowBuf buffer : batch.getBuffers()) {
      if (compressed && buffer.capacity() > 0) {
        bytes += Math.clamp(buffer.getLong(0), 0, Allocator.LIMIT);
      }
    }
    // The allocator rounds sizes up to powers of two.
    long allowance = SPARE_BYTES + 5 * bytes;
    memory.setLimit(Math.min(Allocator.LIMIT, allowance));
    try {
      loading.run();
    } catch (OutOfMemoryException e) {
      throw allowance < Allocator.LIMIT
          ? new IllegalArgumentException("a count exceeds its data", e)
          : e;
    } finally {
      memory.setLimit(Allocator.LIMIT);
    }
  }
}
