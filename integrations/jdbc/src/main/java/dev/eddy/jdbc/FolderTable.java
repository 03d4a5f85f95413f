package dev.eddy.jdbc;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.error.EddyException;
import dev.eddy.io.source.FileStamp;
import dev.eddy.table.files.Listing;
import dev.eddy.table.live.LiveFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A file, a subfolder or a live table, which follows the changes on the disk for as long as its
/// columns stay the same. After that it is *retired*, and closes with its last user. Thread-safe.
final class FolderTable {
  /// A subfolder with more files than this is listed only once a second, and not for each
  /// statement.
  private static final int FEW_FILES = 64;

  private static final long RELIST_NANOS = 1_000_000_000;

  private final Eddy eddy;
  final Path path;
  private final TableRef table;

  /// Equal to a new [#stamp] for as long as nothing has changed.
  private volatile List<?> stamp;

  private volatile long checkedNanos = System.nanoTime();
  private volatile boolean retired;

  /// Guarded by this. Until it retires, its folder counts as one.
  private int users = 1;

  FolderTable(Eddy eddy, Path path) {
    this.eddy = eddy;
    this.path = path;
    // Taken first, so that a change while it opens is noticed by the next statement.
    stamp = stamp();
    table = new TableRef(eddy.open(path));
  }

  TableRef table() {
    return table;
  }

  private List<?> stamp() {
    if (!LiveFiles.isLive(path)) {
      return Files.isDirectory(path) ? Listing.of(List.of(path)) : List.of(FileStamp.of(path));
    }
    // A commit lengthens a log, and all else replaces the manifest.
    Map<String, Long> logs = new HashMap<>();
    String[] names = path.toFile().list((_, name) -> LiveFiles.isLog(name));
    for (String name : names == null ? new String[0] : names) {
      logs.put(name, path.resolve(name).toFile().length());
    }
    return List.of(logs, FileStamp.of(path.resolve(LiveFiles.MANIFEST)));
  }

  /// Opens it again if it has changed. Returns false if it has retired.
  boolean refresh() {
    if (retired || (stamp.size() > FEW_FILES && System.nanoTime() - checkedNanos < RELIST_NANOS)) {
      return !retired;
    }
    try {
      if (!stamp().equals(stamp)) {
        reopen();
      }
      checkedNanos = System.nanoTime();
    } catch (EddyException _) {
      // Preparing afresh says what is wrong, such as that the table has gone.
      retire();
    }
    return !retired;
  }

  private synchronized void reopen() {
    List<?> now = stamp();
    if (retired || now.equals(stamp)) {
      return;
    }
    Table next = eddy.open(path);
    boolean replaced = false;
    try {
      if (next.schema().equals(table.schema())) {
        table.replace(next);
        replaced = true;
        stamp = now;
      }
    } finally {
      if (!replaced) {
        next.close();
        retire();
      }
    }
  }

  boolean isRetired() {
    return retired;
  }

  synchronized void retire() {
    if (!retired) {
      retired = true;
      release();
    }
  }

  /// Returns false if it has retired.
  synchronized boolean tryRetain() {
    if (!retired) {
      users++;
    }
    return !retired;
  }

  synchronized void release() {
    if (--users == 0) {
      table.close();
    }
  }
}
