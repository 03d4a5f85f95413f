package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A path, and what tells the file that was there from any other that takes its place.
///
/// @param key the device and inode, where the file system has such a thing
public record FileStamp(Path path, @Nullable Object key, long size, FileTime modified) {
  public FileStamp(Path path, BasicFileAttributes attributes) {
    this(path, attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
  }

  /// @throws EddyIoException if it is missing, or is not a regular file
  public static FileStamp of(Path path) {
    try {
      return new FileStamp(path, FileReaders.regularFile(path));
    } catch (IOException e) {
      throw FileReaders.cannotOpen(path, e);
    }
  }

  /// Whether both are of one file, unchanged, by whatever path.
  public boolean isSameFile(FileStamp other) {
    return Objects.equals(key, other.key) && size == other.size && modified.equals(other.modified);
  }

  /// The failure for a reader that finds another file at this path.
  public EddyIoException changed() {
    return new EddyIoException(
        path + " has been replaced or changed since its table was opened. Open the table again.");
  }
}
