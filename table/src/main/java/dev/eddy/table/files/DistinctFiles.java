package dev.eddy.table.files;

import dev.eddy.io.source.FileReaders;
import dev.eddy.io.source.FileStamp;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Keeps one path for each file, however many links and spellings lead to it.
public final class DistinctFiles {
  /// Size and time are part of it, since some network file systems give many files one inode.
  private record Identity(Object inodeOrPath, long size, FileTime modified) {}

  private record Route(ListedFile file, boolean throughLink) {
    /// The real path is best. Of two hard links, the one under more `key=value` folders is.
    boolean beats(Route other) {
      return throughLink != other.throughLink
          ? !throughLink
          : file.folders().size() > other.file.folders().size();
    }
  }

  private DistinctFiles() {}

  /// The files in the order given, each at the place of the best path to it.
  ///
  /// @throws EddyIoException if one is missing, or is not a regular file
  public static List<ListedFile> of(List<Path> paths) {
    Map<Identity, Route> routes = new LinkedHashMap<>();
    Path workingFolder = realPath(Path.of(""));
    for (Path path : paths) {
      FileStamp stamp = FileStamp.of(path);
      Path real = realPath(path);
      Route route = route(stamp, real, workingFolder);
      Object key = stamp.key();
      Identity identity = new Identity(key != null ? key : real, stamp.size(), stamp.modified());
      Route earlier = routes.get(identity);
      if (earlier == null || route.beats(earlier)) {
        routes.remove(identity);
        routes.put(identity, route);
      }
    }
    return routes.values().stream().map(Route::file).toList();
  }

  private static Route route(FileStamp stamp, Path real, Path workingFolder) {
    Path path = stamp.path();
    Map<String, @Nullable String> folders = Folders.of(path);
    boolean relative = !path.isAbsolute() && path.getFileSystem() == workingFolder.getFileSystem();
    Path spelled = relative ? workingFolder.resolve(path) : path.toAbsolutePath();
    if (spelled.normalize().equals(real)) {
      return new Route(new ListedFile(path, stamp, folders), false);
    }
    // The folders above a relative path give no columns, so neither do those above its target.
    folders.putAll(Folders.of(relative ? below(workingFolder, real) : real));
    // It is read by its real path, so that pointing the link elsewhere leaves an open table whole.
    return new Route(new ListedFile(path, FileStamp.of(real), folders), true);
  }

  /// What is left of `file` without the names that it shares with `folder`.
  private static Path below(Path folder, Path file) {
    Path shared = folder;
    while (shared != null && !file.startsWith(shared)) {
      shared = shared.getParent();
    }
    return shared == null ? file : shared.relativize(file);
  }

  private static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw FileReaders.cannotOpen(path, e);
    }
  }
}
