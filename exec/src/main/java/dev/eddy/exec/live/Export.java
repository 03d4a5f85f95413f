package dev.eddy.exec.live;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.engine.CursorDriver;
import dev.eddy.exec.engine.CursorHandle;
import dev.eddy.exec.engine.OpenTable;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.store.LocalStore;
import dev.eddy.io.write.OpenWriter;
import dev.eddy.io.write.WriterGroup;
import dev.eddy.io.write.file.WriteSettings;
import dev.eddy.io.write.sink.Folder;
import dev.eddy.io.write.sink.WriteTarget;
import dev.eddy.table.PartList;
import dev.eddy.table.part.FilePart;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/// Writes the rows that a live table has now as plain Vortex files: one for each of its files, and
/// one for its tail.
final class Export {
  private Export() {}

  /// The folder appears whole or not at all.
  static void write(LiveContext table, WriterGroup writers, Generations generations, Path folder)
      throws IOException {
    Path target = folder.toAbsolutePath();
    Path hidden = target.resolveSibling("." + target.getFileName() + "." + UUID.randomUUID());
    LocalStore.makeFolder(hidden);
    try (OpenTable frozen = generations.freeze()) {
      PartList parts = frozen.parts();
      CursorHandle cursor = frozen.source().newCursor(table.columns, null);
      cursor.driver().context().reads().setBypassesCache(true);
      int file = 0;
      for (; file < parts.partCount() && parts.part(file) instanceof FilePart; file++) {
        copy(
            cursor,
            parts.start(file),
            parts.start(file + 1),
            open(table, writers, table.schema.order(), hidden, file));
      }
      if (file == 0 || file < parts.partCount()) {
        copy(
            cursor,
            parts.start(file),
            parts.rowCount(),
            open(table, writers, List.of(), hidden, file));
      }
      Files.move(hidden, target, StandardCopyOption.ATOMIC_MOVE);
      Folder.sync(requireNonNull(target.getParent()));
    } finally {
      LocalStore.deleteTree(hidden);
    }
  }

  private static OpenWriter open(
      LiveContext table,
      WriterGroup writers,
      List<FileKeys.SortColumn> order,
      Path folder,
      int number) {
    Path file = folder.resolve(String.format(Locale.ROOT, "part-%06d.vortex", number));
    return PartWriter.open(
        table, writers, order, new WriteSettings.Builder().build(), WriteTarget.of(file));
  }

  private static void copy(CursorHandle cursor, long begin, long end, OpenWriter writer) {
    try {
      CursorDriver driver = cursor.driver();
      try (CursorDriver.Call _ = driver.enter()) {
        driver.scan(begin, end);
      }
      while (driver.next()) {
        writer.rows().appendChecked(cursor.view().chunk());
      }
      writer.commit();
    } finally {
      writer.rows().close("the export has ended");
    }
  }
}
