package dev.eddy.spark;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM;

import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.functional.FutureIO;

/// A file in any of Hadoop's file systems. Its reads block, so they run on threads of their own.
final class HadoopSource implements ByteSource {
  private static final int THREADS = Math.max(8, 4 * Runtime.getRuntime().availableProcessors());
  private static final int MOST_BYTES_AT_ONCE = 4 << 20;

  private static final ThreadPoolExecutor READERS =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          30,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().daemon().name("eddy-hadoop-", 0).factory());

  static {
    READERS.allowCoreThreadTimeOut(true);
  }

  private final FileSystem system;
  private final Path path;
  private final long size;

  /// Each read takes a stream for itself, since those of object stores serve one at a time.
  private final Queue<FSDataInputStream> idle = new ConcurrentLinkedQueue<>();

  private volatile boolean closed;

  private HadoopSource(FileSystem system, Path path, long size) {
    this.system = system;
    this.path = path;
    this.size = size;
  }

  static HadoopSource open(FileSystem system, Path path, long size) throws IOException {
    HadoopSource source = new HadoopSource(system, path, size);
    source.idle.add(source.newStream());
    return source;
  }

  private FSDataInputStream newStream() throws IOException {
    return FutureIO.awaitFuture(
        system
            .openFile(path)
            .opt(FS_OPTION_OPENFILE_READ_POLICY, FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
            .optLong(FS_OPTION_OPENFILE_LENGTH, size)
            .build());
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(ReadRequest request) {
    READERS.execute(() -> {
      try {
        fill(request);
      } catch (IOException | RuntimeException | Error e) {
        request.fail(e);
        return;
      }
      request.complete();
    });
  }

  private void fill(ReadRequest request) throws IOException {
    FSDataInputStream spare = idle.poll();
    FSDataInputStream stream = spare != null ? spare : newStream();
    try {
      MemorySegment target = request.target();
      byte[] bytes = new byte[Math.min(request.length(), MOST_BYTES_AT_ONCE)];
      for (long done = 0; done < request.length(); done += bytes.length) {
        int length = (int) Math.min(bytes.length, request.length() - done);
        stream.readFully(request.position() + done, bytes, 0, length);
        MemorySegment.copy(bytes, 0, target, JAVA_BYTE, done, length);
      }
    } finally {
      idle.add(stream);
      if (closed) {
        close();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    for (FSDataInputStream stream = idle.poll(); stream != null; stream = idle.poll()) {
      IOUtils.closeStream(stream);
    }
  }
}
