package dev.eddy.exec.live;

import dev.eddy.error.LimitReachedException;
import dev.eddy.table.ColumnPath;
import java.util.List;
import java.util.function.UnaryOperator;

/// Loads what makes a live table's files quick to read. It is for the thread that does the
/// background work.
final class FileLoader {
  private final Generations generations;
  private final Runnable betweenFiles;

  /// @param betweenFiles does what cannot wait for all of them
  FileLoader(Generations generations, Runnable betweenFiles) {
    this.generations = generations;
    this.betweenFiles = betweenFiles;
  }

  /// Gets new files ready for their first executions.
  void prepare(List<LiveFile> files) {
    equip(files);
    try {
      files.forEach(file -> file.warmUp(generations.source));
    } catch (LimitReachedException _) {
      // Those executions do it instead.
    }
  }

  /// Loads the filters and the pinned rows that files lack, and returns whether there were any.
  /// Without room for them the table is only slower, so it goes on.
  boolean equip(List<LiveFile> files) {
    List<ColumnPath> pinned = generations.pinned();
    boolean loaded = false;
    try {
      for (LiveFile file : files) {
        betweenFiles.run();
        if (file.lacksFilter()) {
          file.loadFilter();
          loaded = true;
        }
        if (!pinned.isEmpty() && file.pinnedAs(pinned) == null) {
          file.pinRows(pinned);
          loaded = true;
        }
      }
      return loaded;
    } catch (LimitReachedException _) {
      return loaded;
    }
  }

  /// Changes the columns that every file, now and later, keeps a copy of. If it fails, they are as
  /// before.
  void pinRows(UnaryOperator<List<ColumnPath>> change) {
    List<ColumnPath> columns = change.apply(generations.pinned());
    List<LiveFile> files = generations.current().files();
    try {
      files.stream()
          .filter(file -> file.pinnedAs(columns) == null)
          .forEach(file -> {
            betweenFiles.run();
            file.pinRows(columns);
          });
    } catch (RuntimeException e) {
      // The next review makes the earlier copies again.
      files.stream()
          .filter(file -> file.pinnedAs(columns) != null)
          .forEach(file -> file.pinRows(List.of()));
      throw e;
    }
    generations.setPinned(columns);
    generations.refresh();
  }
}
