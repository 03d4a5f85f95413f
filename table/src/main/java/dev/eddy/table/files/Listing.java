package dev.eddy.table.files;

import dev.eddy.error.EddyIoException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.source.FileReaders;
import dev.eddy.table.live.LiveFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Finds the files that paths and globs stand for.
public final class Listing {
  private static final String WILDCARDS = "*?[{";

  /// Unlike its text, a path's URI keeps bytes that the locale cannot decode, and its file system.
  private static final Comparator<Path> PATH_ORDER =
      Comparator.comparing((Path path) -> path.toAbsolutePath().normalize().toString())
          .thenComparing(Path::toUri);

  private Listing() {}

  /// The files among `paths`, and the Vortex files below the directories, once each, in path order.
  ///
  /// @throws EddyIoException if one is missing or unreadable, or there is no file at all
  public static List<ListedFile> of(List<Path> paths) {
    List<Path> files = new ArrayList<>();
    for (Path path : paths) {
      files.addAll(Files.isDirectory(path) ? below(path, Listing::isVortex) : List.of(path));
    }
    if (files.isEmpty()) {
      throw nothingIn(describe(paths));
    }
    files.sort(PATH_ORDER);
    return DistinctFiles.of(files);
  }

  /// The files below a directory that are `wanted`, and are neither hidden nor uncommitted, in path
  /// order. There may be none.
  public static List<Path> below(Path directory, Predicate<Path> wanted) {
    CommitLogs logs = new CommitLogs();
    List<Path> files = new ArrayList<>();
    walk(
        directory,
        path -> {
          if (path.endsWith(LiveFiles.MANIFEST)) {
            throw new UnsupportedException(
                path.getParent()
                    + " is a live table, which cannot be one of several inputs. Open that folder by itself");
          }
          if (wanted.test(path) && !Files.isDirectory(path) && logs.admits(path)) {
            files.add(path);
          }
        });
    files.sort(PATH_ORDER);
    return files;
  }

  private static EddyIoException nothingIn(String place) {
    return new EddyIoException(
        "cannot open "
            + place
            + ": it holds no file whose name ends in .vortex or .vtx. To read files with other"
            + " names, use a glob.");
  }

  /// What messages call a table over `paths`, of which there is at least one.
  public static String describe(List<Path> paths) {
    return paths.getFirst() + (paths.size() == 1 ? "" : " and " + (paths.size() - 1) + " more");
  }

  /// Markers such as `_SUCCESS`, folders such as `_temporary`, and files still being written.
  private static boolean isHidden(Path path) {
    String name = String.valueOf(path.getFileName());
    return isHidden(name, true) || (isHidden(name, false) && !Files.isDirectory(path));
  }

  static boolean isHidden(String name, boolean isFolder) {
    return name.startsWith(".")
        || (name.startsWith("_") && !(isFolder && Folders.isPartition(name)));
  }

  public static boolean isVortex(Path file) {
    return isVortex(String.valueOf(file.getFileName()));
  }

  public static boolean isVortex(String file) {
    String name = file.toLowerCase(Locale.ROOT);
    return name.endsWith(".vortex") || name.endsWith(".vtx");
  }

  /// Visits `directory`, and all that is below it and not hidden. Links are followed.
  private static void walk(Path directory, Consumer<Path> visitor) {
    try {
      Files.walkFileTree(
          directory,
          EnumSet.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
              if (isSkipped(path)) {
                return FileVisitResult.SKIP_SUBTREE;
              }
              visitor.accept(path);
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
              if (!isSkipped(path)) {
                visitor.accept(path);
              }
              return FileVisitResult.CONTINUE;
            }

            // A writer's hidden file may vanish at any time, and a loop leads to nothing new.
            @Override
            public FileVisitResult visitFileFailed(Path path, IOException failure) {
              if (isSkipped(path) || failure instanceof FileSystemLoopException) {
                return FileVisitResult.CONTINUE;
              }
              throw FileReaders.cannotOpen(path, failure);
            }

            private boolean isSkipped(Path path) {
              return !path.equals(directory) && isHidden(path);
            }
          });
    } catch (IOException e) {
      throw FileReaders.cannotOpen(directory, e);
    }
  }

  public static boolean hasWildcards(String text) {
    return text.chars().anyMatch(c -> WILDCARDS.indexOf(c) >= 0);
  }

  /// The files and directories that match, sorted. A part that is `**` matches any number of
  /// folders, and at the end all the files below. Wildcards match hidden names only in a part that
  /// starts as they do. Uncommitted files are left out.
  ///
  /// @throws IllegalArgumentException if the pattern is malformed
  /// @throws EddyIoException if nothing matches
  public static List<Path> glob(String pattern) {
    String[] parts = pattern.replace(File.separatorChar, '/').split("/", -1);
    int fixed = 0;
    while (fixed < parts.length && !hasWildcards(parts[fixed])) {
      fixed++;
    }
    String base = String.join("/", Arrays.copyOf(parts, fixed));
    Set<Path> matches = Set.of(Path.of(fixed == 0 || fixed == parts.length ? base : base + "/"));
    for (int i = fixed; i < parts.length; i++) {
      matches = step(matches, parts[i], i == parts.length - 1);
    }
    CommitLogs logs = new CommitLogs();
    List<Path> existing =
        matches.stream()
            .filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS))
            .filter(path -> Files.isDirectory(path) || logs.admits(path))
            .sorted(PATH_ORDER)
            .toList();
    if (existing.isEmpty()) {
      throw new EddyIoException("cannot open " + pattern + ": no file matches it");
    }
    return existing;
  }

  private static Set<Path> step(Set<Path> parents, String part, boolean last) {
    PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + part);
    boolean wantsHidden = part.startsWith(".") || part.startsWith("_");
    Set<Path> matches = new TreeSet<>();
    for (Path parent : parents) {
      if (!Files.isDirectory(parent)) {
        continue;
      }
      if (part.equals("**")) {
        walk(
            parent,
            path -> {
              if (Files.isDirectory(path) != last) {
                matches.add(path);
              }
            });
      } else if (!hasWildcards(part)) {
        matches.add(parent.resolve(part));
      } else {
        try (Stream<Path> children = Files.list(parent)) {
          children
              .filter(child -> matcher.matches(child.getFileName()))
              .filter(child -> wantsHidden || !isHidden(child))
              .forEach(matches::add);
        } catch (IOException | UncheckedIOException e) {
          throw FileReaders.cannotOpen(parent, e);
        }
      }
    }
    return matches;
  }
}
