package dev.eddy.arrow;

import dev.eddy.data.Schema;
import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/// One pass over a file through Arrow Java, whose failures it turns into Eddy's. Owns the open file
/// and the memory of the current batch.
final class ArrowFile implements AutoCloseable {
  private final Path path;
  private final Allocator allocator;
  private final FileChannel channel;
  private final long size;
  private final ArrowReader reader;

  ArrowFile(Path path) {
    this.path = path;
    allocator = Allocator.create();
    ByteBuffer start = ByteBuffer.allocate(8);
    try {
      try (InputStream bytes = Files.newInputStream(path)) {
        start.put(bytes.readNBytes(start.capacity()));
      }
      size = Files.size(path);
      if (start.getInt(0) == 0x46454131) {
        throw new UnsupportedException(path + " is Feather 1. Save it again as Feather 2.");
      }
      channel = FileChannel.open(path);
    } catch (IOException e) {
      String reason =
          e instanceof NoSuchFileException
              ? "no such file"
              : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw new EddyIoException("cannot read " + path + ": " + reason, e);
    }
    boolean hasFooter = new String(start.array(), StandardCharsets.ISO_8859_1).startsWith("ARROW1");
    reader = hasFooter ? Readers.ofFile(channel, allocator) : Readers.ofStream(channel, allocator);
  }

  Schema schema() {
    return read(() -> {
      requireMessages();
      return new EddyTypes(reader).schemaOf(root().getSchema().getFields());
    });
  }

  /// Arrow Java would take any four bytes for a length, and a few stray ones for the end.
  private void requireMessages() throws IOException {
    if (reader instanceof ArrowStreamReader) {
      ByteBuffer start = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
      channel.read(start, 0);
      int length = start.getInt(start.getInt(0) == -1 ? 4 : 0);
      if (length <= 0 || length > size || size % 4 != 0) {
        throw new IOException("no whole stream of messages");
      }
    }
  }

  boolean next() {
    allocator.forgetFreed();
    return read(reader::loadNextBatch);
  }

  int rowCount() {
    return read(() -> root().getRowCount());
  }

  /// The current batch, borrowed until the next.
  Values[] columns() {
    return read(() -> new VectorValues(reader).of(root()));
  }

  double shareDone() {
    return Math.min(1, (double) reader.bytesRead() / size);
  }

  private VectorSchemaRoot root() throws IOException {
    return reader.getVectorSchemaRoot();
  }

  private <T> T read(Callable<T> work) {
    try {
      return work.call();
    } catch (UnsupportedException e) {
      throw new UnsupportedException(path + ": " + e.getMessage(), e);
    } catch (LimitReachedException e) {
      throw new LimitReachedException(path + ": " + e.getMessage(), e);
    } catch (OutOfMemoryException | OutOfMemoryError | StackOverflowError e) {
      throw new LimitReachedException(
          path + " has a batch or a schema too large for memory, unless it is damaged", e);
    } catch (Exception | AssertionError e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancelledException("interrupted while reading " + path, e);
      }
      if (String.valueOf(e.getMessage()).contains("256-bit decimal")) {
        throw new UnsupportedException(
            path + " has decimals of 32 or 64 bits. Cast them to 128.", e);
      }
      throw new CorruptFileException(path + " is damaged, cut short or not an Arrow IPC file", e);
    }
  }

  @Override
  public void close() {
    try (allocator;
        channel) {
      reader.close(false);
    } catch (IOException e) {
      throw new EddyIoException("cannot close " + path + ": " + e.getMessage(), e);
    }
  }
}
