package dev.eddy.spark;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/// Local files under the scheme `remote`, which Eddy can reach only through Hadoop. As on an object
/// store, a file is not looked for until it is read.
public final class RemoteFileSystem extends RawLocalFileSystem {
  /// Runs before each read, and may fail it.
  interface Fault {
    void before(Path file, long position) throws IOException;
  }

  static final Fault NO_FAULT = (_, _) -> {};
  static volatile Fault fault = NO_FAULT;

  @Override
  public URI getUri() {
    return URI.create("remote:///");
  }

  @Override
  public String getScheme() {
    return "remote";
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) {
    return new FSDataInputStream(new LazyStream(file));
  }

  private final class LazyStream extends FSInputStream {
    private final Path file;
    private long position;

    LazyStream(Path file) {
      this.file = file;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      fault.before(file, position);
      try (FSDataInputStream stream = RemoteFileSystem.super.open(file, 4096)) {
        int count = stream.read(position, bytes, offset, length);
        position += Math.max(count, 0);
        return count;
      }
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 1 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void seek(long target) {
      position = target;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
      return false;
    }
  }
}
