package dev.eddy.parquet;

import dev.eddy.error.EddyIoException;
import dev.hardwood.InputFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Gives Hardwood a file's bytes by reading them. Its own way maps the file, and a mapped file that
/// shrinks takes the JVM down. Any thread may read.
final class ChannelFile implements InputFile {
  private final Path path;
  private final FileChannel channel;
  private volatile @Nullable IOException failure;

  ChannelFile(Path path) throws IOException {
    this.path = path;
    channel = FileChannel.open(path);
  }

  /// What the system reported when a read failed, which tells that apart from a damaged file.
  @Nullable IOException failure() {
    return failure;
  }

  @Override
  public void open() {}

  @Override
  public ByteBuffer readRange(long offset, int length) throws IOException {
    // Hardwood asks for nothing, over and over, when it runs off the end of a column.
    if (offset < 0 || length <= 0 || length > length() - offset) {
      throw new EOFException("a part of it lies beyond its end");
    }
    // The native codecs would copy a heap buffer.
    return fill(ByteBuffer.allocateDirect(length), offset);
  }

  /// Up to `length` bytes, on the heap.
  ByteBuffer peek(long offset, int length) throws IOException {
    if (offset < 0 || offset >= length()) {
      throw new EOFException("a page lies beyond its end");
    }
    return fill(ByteBuffer.allocate((int) Math.min(length, length() - offset)), offset);
  }

  private ByteBuffer fill(ByteBuffer bytes, long offset) throws IOException {
    try {
      while (bytes.hasRemaining()) {
        if (channel.read(bytes, offset + bytes.position()) < 0) {
          throw new EOFException("it shrank while it was being read");
        }
      }
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    return bytes.flip();
  }

  @Override
  public long length() throws IOException {
    return channel.size();
  }

  @Override
  public String name() {
    return path.toString();
  }

  /// Hardwood calls this after each of its readers, when others may follow.
  @Override
  public void close() {}

  void release() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new EddyIoException("cannot close " + path + ": " + e.getMessage(), e);
    }
  }
}
