package dev.eddy.io.source;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Tells whether an open file's modification time has moved, with no native access and no garbage.
/// Thread-safe.
///
/// The JDK cannot ask that of a descriptor, and only [File#lastModified] allocates nothing. So this
/// asks by name. If the name comes to mean another file, as after a rename, it looks for the open
/// one among the descriptors that Linux lists.
final class ModificationWatch {
  private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

  private final FileStamp opened;
  private final long millis;

  /// A name that led to the open file when last tried; null if none is known to.
  private volatile @Nullable File name;

  private volatile boolean moved;

  ModificationWatch(FileStamp opened) {
    this.opened = opened;
    millis = opened.modified().toMillis();
    Path path = opened.path();
    name = path.getFileSystem() == FileSystems.getDefault() ? path.toFile() : null;
  }

  boolean hasMoved() {
    File current = name;
    if (current != null && current.lastModified() != millis) {
      findAgain(current);
    }
    return moved;
  }

  private synchronized void findAgain(File stale) {
    if (name != stale || settles(opened.path())) {
      return;
    }
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(DESCRIPTORS)) {
      for (Path descriptor : descriptors) {
        if (settles(descriptor)) {
          return;
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      // Other systems have no such list. The caller still compares the file's last bytes.
    }
    name = null;
  }

  /// Whether `path` leads to the open file. It must also either show a change, or be usable as the
  /// file's name from now on.
  private boolean settles(Path path) {
    FileStamp found;
    try {
      found = new FileStamp(path, Files.readAttributes(path, BasicFileAttributes.class), null);
    } catch (IOException e) {
      return false;
    }
    if (!Objects.equals(found.key(), opened.key())) {
      return false;
    }
    if (!found.isSameFile(opened)) {
      moved = true;
      name = null;
      return true;
    }
    // A File loses the bytes of a name that the locale cannot decode.
    File file = path.toFile();
    if (file.lastModified() != millis) {
      return false;
    }
    name = file;
    return true;
  }
}
