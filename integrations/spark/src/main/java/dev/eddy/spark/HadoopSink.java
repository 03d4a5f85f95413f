package dev.eddy.spark;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.eddy.io.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/// A task's file. Spark's commit protocol publishes or discards it.
final class HadoopSink implements ByteSink {
  private final Path path;
  private final OutputStream stream;
  private final byte[] buffer = new byte[64 << 10];

  HadoopSink(Path path, Configuration hadoop) throws IOException {
    this.path = path;
    stream = path.getFileSystem(hadoop).create(path, false);
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public void write(MemorySegment bytes) throws IOException {
    for (long done = 0; done < bytes.byteSize(); done += buffer.length) {
      int length = (int) Math.min(buffer.length, bytes.byteSize() - done);
      MemorySegment.copy(bytes, JAVA_BYTE, done, buffer, 0, length);
      stream.write(buffer, 0, length);
    }
  }

  /// An object store uploads on closing, so a failure to close must fail the commit.
  @Override
  public void commit() throws IOException {
    stream.close();
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
