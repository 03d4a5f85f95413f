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
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// A file of any format that appears whole at [#commit], or not at all, even after a signal.
final class OutputFile implements ByteSink {
  private final String name;
  private final BooleanSupplier isTaken;
  private final ByteSink sink;

  /// Null unless it is local.
  private final @Nullable EarlySync sync;

  private final Cleanup<ByteSink> cleanup = new Cleanup<>(ByteSink::close);
  private long byteSize;

  private OutputFile(String name, BooleanSupplier isTaken, Cleanup.Creation<ByteSink> creation)
      throws IOException {
    this.name = name;
    this.isTaken = isTaken;
    checkVacant();
    sink = cleanup.create(creation);
    sync = sink instanceof FileSink file ? new EarlySync(file) : null;
  }

  static OutputFile at(Path path, boolean replace) throws IOException {
    return new OutputFile(
        path.toString(),
        () -> !replace && Files.exists(path, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(path),
        () -> FileSink.open(path));
  }

  static OutputFile at(String url, Remotes remotes, boolean replace) throws IOException {
    return new OutputFile(
        url, () -> !replace && remotes.exists(url), () -> remotes.sink(url, replace));
  }

  private void checkVacant() throws IOException {
    if (isTaken.getAsBoolean()) {
      throw new FileAlreadyExistsException(name, null, "already exists. Use --force to replace it");
    }
  }

  long byteSize() {
    return byteSize;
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
    return name;
  }

  @Override
  public void write(MemorySegment bytes) throws IOException {
    sink.write(bytes);
    byteSize += bytes.byteSize();
    if (sync != null) {
      sync.wrote(bytes.byteSize());
    }
  }

  @Override
  public void commit() throws IOException {
    if (sync != null) {
      sync.await();
    }
    // A long conversion gives someone else time to make the file.
    checkVacant();
    sink.commit();
  }

  @Override
  public void close() throws IOException {
    cleanup.close();
  }
}
