package dev.eddy.jdbc;

import dev.eddy.Catalog;
import dev.eddy.Eddy;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.EddyException;
import dev.eddy.io.source.FileReaders;
import dev.eddy.memory.text.Sql;
import dev.eddy.plan.syntax.FromSyntax;
import dev.eddy.plan.syntax.StatementParser;
import dev.eddy.table.files.Listing;
import dev.eddy.table.live.LiveFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// The tables in a folder, and the engine that all connections to it share. A table is opened when
/// a statement first names it, so a damaged file fails only the statements that read it.
final class FolderDatabase implements Database {
  /// By real path. Guarded by itself, as is each one's count of connections.
  private static final Map<Path, FolderDatabase> OPEN = new HashMap<>();

  private final Path folder;
  private final EngineOptions options;
  private final Eddy eddy;
  private final Map<String, FolderTable> opened = new ConcurrentHashMap<>();
  private int connections;

  private FolderDatabase(Path folder, EngineOptions options) {
    this.folder = folder;
    this.options = options;
    eddy = options.build();
  }

  /// The caller must [#release] it.
  static FolderDatabase acquire(String name, EngineOptions options) throws SQLException {
    Path folder = find(name);
    synchronized (OPEN) {
      FolderDatabase database =
          OPEN.computeIfAbsent(folder, _ -> new FolderDatabase(folder, options));
      if (!options.isMetBy(database.options)) {
        throw SqlErrors.cannotConnect(
            "connections to %s share an engine, which is open with other properties: %s"
                .formatted(folder, database.options.given()),
            null);
      }
      database.connections++;
      return database;
    }
  }

  private static Path find(String name) throws SQLException {
    if (name.isEmpty()) {
      throw SqlErrors.cannotConnect("the URL names no folder. Write jdbc:eddy:FOLDER", null);
    }
    Path folder;
    try {
      folder = Path.of(name).toRealPath();
    } catch (IOException | InvalidPathException e) {
      throw SqlErrors.cannotConnect("cannot find the folder " + name, e);
    }
    if (!Files.isDirectory(folder) || LiveFiles.isLive(folder)) {
      throw SqlErrors.cannotConnect(
          name + " is not a folder of tables. For one table, name the folder that holds it", null);
    }
    return folder;
  }

  /// What each name may stand for. More than one path is an error only once that name is used.
  private SortedMap<String, List<Path>> list() {
    SortedMap<String, List<Path>> found = new TreeMap<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        String name = String.valueOf(entry.getFileName());
        boolean isFolder = Files.isDirectory(entry);
        if (!name.startsWith(".")
            && !name.startsWith("_")
            && (isFolder || Listing.isVortex(entry))) {
          String table =
              isFolder && !Listing.isVortex(entry)
                  ? name
                  : name.substring(0, name.lastIndexOf('.'));
          found.computeIfAbsent(table, _ -> new ArrayList<>()).add(entry);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw FileReaders.cannotOpen(folder, e);
    }
    for (Map.Entry<String, FolderTable> known : List.copyOf(opened.entrySet())) {
      if (!found.getOrDefault(known.getKey(), List.of()).contains(known.getValue().path)) {
        opened.remove(known.getKey(), known.getValue());
        known.getValue().retire();
      }
    }
    return found;
  }

  /// A folder with no Vortex file in it is no table.
  private static boolean isTable(Path entry) {
    try {
      return !Files.isDirectory(entry)
          || LiveFiles.isLive(entry)
          || !Listing.below(entry, Listing::isVortex).isEmpty();
    } catch (EddyException _) {
      // A statement that names it will say what is wrong.
      return true;
    }
  }

  @Override
  public Map<String, Supplier<Schema>> tables() {
    Map<String, Supplier<Schema>> tables = new TreeMap<>();
    list()
        .forEach((name, paths) -> {
          if (paths.stream().anyMatch(FolderDatabase::isTable)) {
            tables.put(name, () -> schema(name, paths));
          }
        });
    return tables;
  }

  /// The table as it is now, which the caller must release.
  private FolderTable retain(String name, List<Path> candidates) {
    List<Path> paths =
        candidates.size() == 1
            ? candidates
            : candidates.stream().filter(FolderDatabase::isTable).toList();
    if (paths.size() != 1) {
      throw new BadQueryException(
          "the table %s should be one file or folder, and is %s"
              .formatted(Sql.quoted(name), paths.isEmpty() ? "none" : "each of " + paths));
    }
    while (true) {
      FolderTable table = opened.get(name);
      if (table == null) {
        table = new FolderTable(eddy, paths.getFirst());
        // Retained before others can see it, so that this ends however often it changes.
        table.tryRetain();
        if (opened.putIfAbsent(name, table) == null) {
          return table;
        }
        table.release();
        table.retire();
      } else if (table.path.equals(paths.getFirst()) && table.refresh() && table.tryRetain()) {
        return table;
      } else {
        opened.remove(name, table);
        table.retire();
      }
    }
  }

  private Schema schema(String name, List<Path> paths) {
    FolderTable table = retain(name, paths);
    try {
      return table.table().schema();
    } finally {
      table.release();
    }
  }

  @Override
  public Plan prepare(String sql) {
    List<String> named =
        StatementParser.parse(sql).tables().stream().map(FromSyntax.Named::name).toList();
    SortedMap<String, List<Path>> entries = list();
    Catalog catalog = eddy.catalog();
    List<FolderTable> used = new ArrayList<>();
    try {
      entries.forEach((name, paths) -> {
        boolean meant =
            named.stream()
                .anyMatch(given ->
                    entries.containsKey(given) ? name.equals(given) : name.equalsIgnoreCase(given));
        if (meant
            && (opened.containsKey(name) || paths.stream().anyMatch(FolderDatabase::isTable))) {
          used.add(retain(name, paths));
          catalog.add(name, used.getLast().table());
        }
      });
      return new Plan(sql, catalog.prepare(sql), used);
    } catch (RuntimeException e) {
      used.forEach(FolderTable::release);
      if (e instanceof BadQueryException
          && String.valueOf(e.getMessage()).startsWith("unknown table")) {
        // The catalog knows only the tables that this statement uses.
        throw new BadQueryException(
            "%s\nThe tables in %s are %s"
                .formatted(e.getMessage(), folder, Sql.brief(List.copyOf(tables().keySet()))),
            e);
      }
      throw e;
    }
  }

  @Override
  public Eddy engine() {
    return eddy;
  }

  @Override
  public void release() {
    synchronized (OPEN) {
      if (--connections > 0) {
        return;
      }
      OPEN.remove(folder);
    }
    eddy.close();
  }
}
