package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A path, and what tells the file that was there from any other that takes its place.
///
/// @param key the device and inode, where the file system has such a thing
/// @param touched when its bytes, links or permissions last changed, where the file system says
public record FileStamp(
    Path path, @Nullable Object key, long size, FileTime modified, @Nullable FileTime touched)
    implements FileOrigin {
  FileStamp(Path path, BasicFileAttributes attributes, @Nullable FileTime touched) {
    this(path, attributes.fileKey(), attributes.size(), attributes.lastModifiedTime(), touched);
  }

  /// @throws EddyIoException if it is missing, or is not a regular file
  public static FileStamp of(Path path) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        throw new IOException("it is a directory, not a file");
      }
      // Checked before opening, which on a named pipe would wait for a writer.
      if (!attributes.isRegularFile()) {
        throw new IOException("it is a pipe or a device. Save its bytes to a file, and open that");
      }
      boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
      return new FileStamp(
          path, attributes, unix ? (FileTime) Files.getAttribute(path, "unix:ctime") : null);
    } catch (IOException e) {
      throw FileReaders.cannotOpen(path, e);
    }
  }

  /// Whether both are of one file, unchanged, by whatever path.
  public boolean isSameFile(FileStamp other) {
    return Objects.equals(key, other.key) && size == other.size && modified.equals(other.modified);
  }

  /// As [#isSameFile], and not even by a writer that put its modification time back.
  @Override
  public boolean isUntouchedSince(FileOrigin earlier) {
    return earlier instanceof FileStamp other
        && isSameFile(other)
        && Objects.equals(touched, other.touched);
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public Object identity() {
    return path.toAbsolutePath().normalize();
  }

  @Override
  public boolean isRemote() {
    return false;
  }

  @Override
  public ByteSource source(Descriptors descriptors) {
    return descriptors.source(this);
  }
}
