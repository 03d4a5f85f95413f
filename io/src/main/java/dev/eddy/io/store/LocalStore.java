package dev.eddy.io.store;

import dev.eddy.io.ByteSource;
import dev.eddy.io.source.FileReaders;
import dev.eddy.io.write.sink.Folder;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A folder of the default file system. It writes through streams, since an interrupt would close a
/// channel.
public final class LocalStore implements Store {
  /// Closing any channel of a file gives up the process's lock on it, so none is opened twice.
  private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileReaders readers;

  public LocalStore(Path folder, FileReaders readers) {
    this.folder = folder;
    this.readers = readers;
  }

  @Override
  public String name() {
    return folder.toString();
  }

  @Override
  public List<String> list() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> String.valueOf(file.getFileName())).toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public Output create(String file) throws IOException {
    FileOutputStream out = new FileOutputStream(folder.resolve(file).toFile());
    return new Output() {
      @Override
      public void write(byte[] bytes, int length) throws IOException {
        out.write(bytes, 0, length);
      }

      @Override
      public void sync() throws IOException {
        out.getFD().sync();
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  @Override
  public InputStream read(String file) throws IOException {
    return Files.newInputStream(folder.resolve(file));
  }

  @Override
  public ByteSource open(String file) {
    return readers.open(folder.resolve(file));
  }

  @Override
  public void rename(String from, String to) throws IOException {
    Files.move(folder.resolve(from), folder.resolve(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(String file) throws IOException {
    Files.deleteIfExists(folder.resolve(file));
  }

  @Override
  public void syncFolder() throws IOException {
    Folder.sync(folder);
  }

  /// Makes a folder and those above it, so that they outlast a power cut.
  public static void makeFolder(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      makeFolder(parent);
      Files.createDirectories(folder);
      Folder.sync(parent);
    }
  }

  /// Deletes a folder and all in it, following no link. What is gone already is no failure.
  public static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
        for (Path entry : entries) {
          deleteTree(entry);
        }
      } catch (NoSuchFileException _) {
        return;
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public @Nullable Closeable tryLock(String file) throws IOException {
    makeFolder(folder);
    Path path = folder.toRealPath().resolve(file);
    if (!LOCKED.add(path)) {
      return null;
    }
    RandomAccessFile opened = null;
    boolean locked = false;
    try {
      opened = new RandomAccessFile(path.toFile(), "rw");
      locked = opened.getChannel().tryLock() != null;
    } finally {
      if (!locked) {
        unlock(opened, path);
      }
    }
    Closeable holder = opened;
    return locked ? () -> unlock(holder, path) : null;
  }

  private static void unlock(@Nullable Closeable file, Path path) throws IOException {
    try {
      if (file != null) {
        file.close();
      }
    } finally {
      LOCKED.remove(path);
    }
  }
}
