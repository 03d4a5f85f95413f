package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Opens an engine's local files, and owns the rings and threads that read them. Thread-safe.
///
/// Making one costs nothing: io_uring is tried when a file is opened or somebody asks about it, and
/// threads start when a read needs them. Its sources start reads on [ByteSource#flush].
public final class FileReaders implements AutoCloseable {
  /// How to read files of the default file system. Any other is read by threads.
  public enum Mode {
    /// io_uring where it works, and otherwise reader threads.
    AUTO,
    /// io_uring. Where it does not work, opening a file fails.
    IO_URING,
    /// Reader threads.
    THREADS
  }

  public static final int DEFAULT_MAX_OPEN_FILES = 256;

  /// How often to try a path that is being replaced just as it is opened.
  private static final int OPEN_ATTEMPTS = 100;

  private final Mode mode;
  private final Kernel kernel;
  private final OpenFiles openFiles = new OpenFiles();
  private final ThreadReader threads;
  private final Descriptors descriptors;

  // Guarded by this. Both are null until io_uring has been tried.
  private @Nullable UringReader uring;
  private @Nullable String whyNoUring;
  private boolean closed;

  public FileReaders(Mode mode, int readerThreads) {
    this(mode, readerThreads, DEFAULT_MAX_OPEN_FILES);
  }

  /// @param maxOpenFiles the limit of its [#descriptors]
  public FileReaders(Mode mode, int readerThreads, int maxOpenFiles) {
    this(mode, readerThreads, maxOpenFiles, new Kernel());
  }

  FileReaders(Mode mode, int readerThreads, Kernel kernel) {
    this(mode, readerThreads, DEFAULT_MAX_OPEN_FILES, kernel);
  }

  private FileReaders(Mode mode, int readerThreads, int maxOpenFiles, Kernel kernel) {
    if (readerThreads < 1) {
      throw new IllegalArgumentException(
          "at least 1 reader thread is needed, not " + readerThreads);
    }
    this.mode = mode;
    this.kernel = kernel;
    this.threads = new ThreadReader(openFiles, kernel, readerThreads);
    this.descriptors = new Descriptors(this, maxOpenFiles);
  }

  /// For files that are too many to keep open.
  public Descriptors descriptors() {
    return descriptors;
  }

  /// Opens a file, which stays the same file whatever later happens to its path. If its bytes
  /// change, reads fail from then on.
  ///
  /// @throws EddyIoException if it is missing, is not a regular file, or may not be read
  /// @throws IllegalStateException after [#close]
  public ByteSource open(Path path) {
    for (int attempt = 1; ; attempt++) {
      FileStamp stamp = FileStamp.of(path);
      FileSource file = openIfSame(stamp, new FileVersion());
      if (file != null) {
        return file;
      }
      if (attempt == OPEN_ATTEMPTS) {
        throw cannotOpen(path, new IOException("it keeps changing. Wait until it is written"));
      }
    }
  }

  /// Opens the file of `stamp`; or returns null if another version has taken its place.
  @Nullable FileSource openIfSame(FileStamp stamp, FileVersion version) {
    FileSource file = openAny(stamp, version);
    boolean same = false;
    try {
      // Check again after opening. If the same file was at the path before and after, that is the
      // one that was opened.
      same = file.size() == stamp.size() && stamp.isSameFile(FileStamp.of(stamp.path()));
      return same ? file : null;
    } finally {
      if (!same) {
        file.close();
      }
    }
  }

  private FileSource openAny(FileStamp stamp, FileVersion version) {
    Path path = stamp.path();
    FileSource file;
    try {
      file = path.getFileSystem() == FileSystems.getDefault() ? openWithUring(path, version) : null;
      if (file == null) {
        file = threads.open(stamp, version);
      }
    } catch (IOException | UnsupportedOperationException e) {
      throw cannotOpen(path, e);
    }
    if (!openFiles.add(file)) {
      file.close();
      throw new IllegalStateException("the engine is closed");
    }
    return file;
  }

  public boolean usesIoUring() {
    return uring() != null;
  }

  /// One line on how files are read and, if that is not io_uring, why not.
  public synchronized String describe() {
    if (usesIoUring()) {
      return "io_uring";
    }
    return (mode == Mode.IO_URING ? "none" : "reader threads") + "; io_uring is off: " + whyNoUring;
  }

  /// Closes every source, waits until each of their reads has finished, and ends the threads.
  ///
  /// @throws IllegalStateException if called from a read's callback, which it would wait for
  @Override
  public void close() {
    UringReader started;
    boolean first;
    synchronized (this) {
      started = uring;
      if (threads.ownsCurrentThread()
          || descriptors.ownsCurrentThread()
          || (started != null && started.ownsCurrentThread())) {
        throw new IllegalStateException("the engine cannot be closed from one of its callbacks");
      }
      first = !closed;
      closed = true;
    }
    descriptors.stop();
    openFiles.closeAll();
    threads.stop();
    if (first && started != null) {
      started.stop();
    }
  }

  private @Nullable FileSource openWithUring(Path path, FileVersion version) throws IOException {
    UringReader reader = uring();
    if (reader != null) {
      return reader.open(path, version);
    }
    if (mode == Mode.IO_URING) {
      throw new IOException("io_uring was asked for, but is off: " + whyNoUring);
    }
    return null;
  }

  private synchronized @Nullable UringReader uring() {
    if (uring == null && whyNoUring == null) {
      whyNoUring = closed ? "the engine is closed" : whyNotToTryUring();
      if (whyNoUring == null) {
        try {
          uring = new UringReader(openFiles, kernel);
        } catch (IOException | LinkageError e) {
          whyNoUring = ReadErrors.describe(e);
        }
      }
    }
    return uring;
  }

  private @Nullable String whyNotToTryUring() {
    if (mode == Mode.THREADS) {
      return "reader threads were asked for";
    }
    String arch = System.getProperty("os.arch");
    if (!"Linux".equals(System.getProperty("os.name"))
        || !("amd64".equals(arch) || "aarch64".equals(arch))) {
      return "it needs Linux on x86-64 or AArch64";
    }
    Module module = FileReaders.class.getModule();
    if (!module.isNativeAccessEnabled()) {
      return "start the JVM with --enable-native-access="
          .concat(module.isNamed() ? module.getName() : "ALL-UNNAMED");
    }
    return null;
  }

  public static EddyIoException cannotOpen(Path path, Exception cause) {
    return new EddyIoException("cannot open " + path + ": " + reasonFor(cause), cause);
  }

  /// Why a file could not be used, in words that do not repeat its path.
  public static String reasonFor(Throwable cause) {
    return switch (cause) {
      case NoSuchFileException _ -> "no such file";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      case UnsupportedOperationException _ ->
          "its file system has no random access. Copy it to a local file";
      default -> ReadErrors.describe(cause);
    };
  }
}
