package dev.eddy.cli;

import dev.eddy.io.ByteSink;
import dev.eddy.io.write.sink.FileSink;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/// A file of any format that appears whole at [#commit], or not at all, even after a signal.
final class OutputFile implements ByteSink {
  private final Path path;
  private final boolean replace;
  private final FileSink sink;
  private final EarlySync sync;
  private final Cleanup<FileSink> cleanup = new Cleanup<>(FileSink::close);

  OutputFile(Path path, boolean replace) throws IOException {
    this.path = path;
    this.replace = replace;
    checkVacant();
    sink = cleanup.create(() -> FileSink.open(path));
    sync = new EarlySync(sink);
  }

  private void checkVacant() throws IOException {
    if (!replace && Files.exists(path, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(path)) {
      throw new FileAlreadyExistsException(
          name(), null, "already exists. Use --force to replace it");
    }
  }

  /// A view for writers of streams. Closing it does nothing.
  OutputStream stream(Runnable afterEachWrite) {
    return new OutputStream() {
      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        OutputFile.this.write(MemorySegment.ofArray(bytes).asSlice(offset, length));
        afterEachWrite.run();
      }
    };
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public void write(MemorySegment bytes) throws IOException {
    sink.write(bytes);
    sync.wrote(bytes.byteSize());
  }

  @Override
  public void commit() throws IOException {
    sync.await();
    // A long conversion gives someone else time to make the file.
    checkVacant();
    sink.commit();
  }

  @Override
  public void close() throws IOException {
    cleanup.close();
  }
}
