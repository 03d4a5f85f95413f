package dev.eddy.spark;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/// A file as Spark listed it. It may since have changed or gone.
///
/// @param modified in milliseconds since 1970
record ListedFile(Path path, long size, long modified, Configuration hadoop) {
  /// Object stores round the time in some answers and not in others.
  private static final long CLOCK_MILLIS = 1000;

  static ListedFile of(FileStatus status, Configuration hadoop) {
    return new ListedFile(status.getPath(), status.getLen(), status.getModificationTime(), hadoop);
  }

  Table open(Eddy engine) throws IOException {
    FileSystem system = path.getFileSystem(hadoop);
    if (!(system instanceof LocalFileSystem local && system.getScheme().equals("file"))) {
      return engine.open(HadoopSource.open(system, path, size));
    }
    // Hadoop would copy a local file through the heap.
    java.nio.file.Path file = local.pathToFile(path).toPath();
    long found = Files.size(file);
    Table table = engine.open(file);
    // Otherwise two splits could each take their share of a different version.
    if (found != size) {
      table.close();
      throw changed(null);
    }
    return table;
  }

  /// Returns a [FileNotFoundException] if the file is missing, a [CorruptFileException] if its
  /// bytes are damaged, and otherwise an exception that is neither.
  Exception diagnose(Exception failure) {
    if (failure instanceof FileNotFoundException) {
      return failure;
    }
    if (isCausedBy(failure, FileNotFoundException.class)
        || isCausedBy(failure, NoSuchFileException.class)) {
      FileNotFoundException missing = new FileNotFoundException(path + " does not exist");
      missing.initCause(failure);
      return missing;
    }
    if (isCausedBy(failure, ChecksumException.class)) {
      return new CorruptFileException(String.valueOf(failure.getMessage()), failure);
    }
    return failure instanceof CorruptFileException || isCausedBy(failure, EOFException.class)
        ? secondLook(failure)
        : failure;
  }

  /// A sound file looks damaged if it is read with the size or the footer of the one it replaced.
  private Exception secondLook(Exception failure) {
    ListedFile current;
    try {
      current = of(path.getFileSystem(hadoop).getFileStatus(path), hadoop);
    } catch (IOException | RuntimeException e) {
      e.addSuppressed(failure);
      return e;
    }
    if (current.size == size && Math.abs(current.modified - modified) < CLOCK_MILLIS) {
      return failure;
    }
    try (EngineLease lease = EngineLease.take(EngineLease.WORKING_BYTES);
        Table _ = current.open(lease.engine())) {
      return changed(failure);
    } catch (IOException | RuntimeException e) {
      return e;
    }
  }

  private EddyIoException changed(@Nullable Exception cause) {
    return new EddyIoException(
        path + " has changed since Spark listed it. Load it again, or run REFRESH TABLE", cause);
  }

  private static boolean isCausedBy(Throwable failure, Class<? extends Throwable> kind) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(kind::isInstance);
  }
}
