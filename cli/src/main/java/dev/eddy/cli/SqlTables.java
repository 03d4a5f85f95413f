package dev.eddy.cli;

import dev.eddy.Eddy;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The tables that statements read: those named by `--table`, and paths. Each is opened when it is
/// first used, and again once its files have changed. Borrows the engine. One thread only.
final class SqlTables implements Closeable {
  private final Eddy eddy;
  private final Map<String, String> pathsByName;
  private final InputOptions options;
  private final Remotes remotes = new Remotes();
  private final Map<String, Inputs> opened = new LinkedHashMap<>();

  SqlTables(Eddy eddy, Map<String, String> pathsByName, InputOptions options) {
    this.eddy = eddy;
    this.pathsByName = pathsByName;
    this.options = options;
  }

  /// The names that `--table` gave.
  Set<String> names() {
    return pathsByName.keySet();
  }

  /// Those names, and then the paths that have been opened.
  Set<String> namesAndPaths() {
    Set<String> all = new LinkedHashSet<>(names());
    all.addAll(opened.keySet());
    return all;
  }

  /// The names that a name in SQL may mean: itself, or else those in another letter case.
  List<String> namesLike(String name) {
    return names().contains(name)
        ? List.of(name)
        : names().stream().filter(name::equalsIgnoreCase).toList();
  }

  String pathOf(String nameOrPath) {
    return pathsByName.getOrDefault(nameOrPath, nameOrPath);
  }

  /// The files of a table as they are now. What is returned is borrowed until the table is next
  /// opened.
  Inputs open(String nameOrPath, Terminal terminal) throws IOException {
    InputFiles files = InputFiles.of(List.of(expandHome(pathOf(nameOrPath))), options, remotes);
    Inputs known = opened.get(nameOrPath);
    if (known != null && known.isCurrent(files)) {
      return known.reportingTo(terminal);
    }
    try (Inputs _ = opened.remove(nameOrPath)) {
      Inputs inputs = Inputs.amongOthers(files, options, eddy, terminal);
      opened.put(nameOrPath, inputs);
      return inputs;
    }
  }

  /// No shell has seen a path that stands in SQL.
  static String expandHome(String path) {
    return path.startsWith("~/") ? home() + path.substring(1) : path;
  }

  static String home() {
    return System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
  }

  @Override
  public void close() throws IOException {
    try (remotes) {
      for (Inputs inputs : opened.values()) {
        inputs.close();
      }
    }
  }
}
