package dev.eddy.table.files;

import dev.eddy.error.UnsupportedException;
import dev.eddy.io.source.FileReaders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Knows the folders in which a log, and not the listing, says which files are the table. It
/// follows the log of a Spark stream, and refuses those of the lakehouse formats. One thread only.
final class CommitLogs {
  static final String SPARK_LOG = "_spark_metadata";
  private static final Pattern BATCH = Pattern.compile("[0-9]{1,18}(\\.compact)?");
  private static final Pattern ENTRY = Pattern.compile("\"path\":\"([^\"\\\\]+)\"");

  /// For each folder seen, the names that its log has committed, if it has one.
  private final Map<Path, Optional<Set<String>>> committed = new HashMap<>();

  /// False for what a stream has written and not committed, as a task that was retried leaves.
  ///
  /// @throws UnsupportedException if the file belongs to a table whose log cannot be read
  boolean admits(Path file) {
    Path folder = file.toAbsolutePath().normalize().getParent();
    return folder == null
        || committedIn(folder).map(names -> names.contains(nameOf(file))).orElse(true);
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }

  private Optional<Set<String>> committedIn(Path folder) {
    Optional<Set<String>> names = committed.get(folder);
    if (names == null) {
      refuseLakehouse(folder);
      Path parent = folder.getParent();
      if (Files.isDirectory(folder.resolve(SPARK_LOG))) {
        names = Optional.of(readSparkLog(folder.resolve(SPARK_LOG)));
      } else if (parent != null && Folders.isPartition(nameOf(folder))) {
        names = committedIn(parent);
      } else {
        names = Optional.empty();
      }
      committed.put(folder, names);
    }
    return names;
  }

  private static void refuseLakehouse(Path folder) {
    if (Files.isDirectory(folder.resolve("_delta_log"))) {
      throw refusal(folder, "a Delta Lake");
    }
    if (Files.isDirectory(folder.resolve(".hoodie"))) {
      throw refusal(folder, "a Hudi");
    }
    Path metadata = folder.resolveSibling("metadata");
    if (nameOf(folder).equals("data")
        && Files.isDirectory(metadata)
        && list(metadata).stream().anyMatch(file -> nameOf(file).endsWith(".metadata.json"))) {
      throw refusal(folder, "an Iceberg");
    }
  }

  static UnsupportedException refusal(Object folder, String format) {
    return new UnsupportedException(
        "%s holds %s table, whose log Eddy cannot read. Its files may include deleted rows, so export the table first"
            .formatted(folder, format));
  }

  /// A batch's file lists what it added, and a compact one lists all up to it. Names are enough to
  /// go by, since each holds a UUID, and they survive a move of the folder.
  private static Set<String> readSparkLog(Path log) {
    List<Path> newestFirst =
        list(log).stream()
            .filter(file -> BATCH.matcher(nameOf(file)).matches())
            .sorted(Comparator.comparingLong(CommitLogs::batchNumber).reversed())
            .toList();
    Set<String> names = new HashSet<>();
    for (Path batch : newestFirst) {
      readSparkBatch(batch, names);
      if (nameOf(batch).endsWith(".compact")) {
        break;
      }
    }
    return names;
  }

  private static long batchNumber(Path batch) {
    return Long.parseLong(nameOf(batch).replace(".compact", ""));
  }

  private static void readSparkBatch(Path batch, Set<String> names) {
    try {
      List<String> lines = Files.readAllLines(batch);
      if (lines.isEmpty() || !lines.getFirst().equals("v1")) {
        throw new IOException("it is not version 1 of Spark's streaming log");
      }
      for (String line : lines.subList(1, lines.size())) {
        Matcher entry = ENTRY.matcher(line);
        if (!entry.find() || !line.contains("\"action\":\"add\"")) {
          throw new IOException("it has an entry that does not add a file");
        }
        String path = entry.group(1);
        names.add(URI.create(path.substring(path.lastIndexOf('/'))).getPath().substring(1));
      }
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw FileReaders.cannotOpen(batch, e);
    }
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    } catch (IOException | UncheckedIOException e) {
      throw FileReaders.cannotOpen(folder, e);
    }
  }
}
