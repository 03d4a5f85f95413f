package dev.eddy;

import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import dev.eddy.exec.live.OpenLiveTable;
import dev.eddy.expr.Expr;
import dev.eddy.plan.bind.SelectItem;
import java.nio.file.Path;

/// A table in a folder that takes appends, upserts and deletes while it is queried. Thread-safe.
///
/// ```java
/// try (LiveTable ticks = eddy.live(folder, schema).sortBy("symbol", "ts").open();
///     Appender in = ticks.appender()) {
///   in.setString(0, "ACME").setTimestamp(1, now, TimeUnit.NANOSECONDS).setDouble(2, 9.5).endRow();
///   in.commit();
/// }
/// ```
///
/// Each execution sees the commits that had returned when it started. The rows have no order, so
/// `reverse`, `first`, `last` and row numbers are refused: use `ORDER BY`, `arg_max` or a
/// [#snapshot].
public final class LiveTable implements AutoCloseable {
  final OpenLiveTable open;

  LiveTable(OpenLiveTable open) {
    this.open = open;
  }

  /// What a live table holds at one moment.
  ///
  /// @param rows those that a query would count
  /// @param tailRows the operations that are in memory, and wait to be sealed into files
  /// @param tailBytes the memory that those take
  /// @param seals how many tails have been sealed since the table was opened
  /// @param compactions how many merges of files have ended since then
  public record Stats(
      long rows,
      int files,
      long fileBytes,
      long tailRows,
      long tailBytes,
      long seals,
      long compactions) {}

  public Schema schema() {
    return open.columns();
  }

  /// A new appender, which the caller must close.
  public Appender appender() {
    return new Appender(open.newAppender());
  }

  /// As [Table#select()].
  public Select select() {
    return select(new String[0]);
  }

  /// As [Table#select(String...)].
  public Select select(String... columns) {
    return new Select(open.source(), SelectItem.of(columns));
  }

  /// As [Table#select(Expr...)].
  public Select select(Expr... columns) {
    return new Select(open.source(), SelectItem.of(columns));
  }

  /// A table of the commits so far, which stands still and has row numbers. It keeps their files
  /// and memory until the caller closes it.
  public Table snapshot() {
    return new Table(open.snapshot());
  }

  /// The last number given to [Appender#commit(long)] among the commits that the table has, or -1.
  public long position() {
    return open.position();
  }

  /// As [Table#pinRows], for the table's files, now and as they change. If a later file's copy does
  /// not fit within the memory limit, lookups do without the copies until it does.
  public LiveTable pinRows(String... columns) {
    open.pinRows(columns);
    return this;
  }

  /// Frees the copies that [#pinRows] made.
  public LiveTable unpinRows() {
    open.unpinRows();
    return this;
  }

  /// Writes the commits so far to sorted files, and waits for that. They then survive a power cut,
  /// whatever the durability. The table also does this by itself, as its tail grows.
  public void seal() {
    open.seal();
  }

  /// Copies the commits so far to a new or empty folder, which is then a live table too. Commits go
  /// on meanwhile. A copy that was cut short has no manifest, and will not open.
  ///
  /// @throws EddyIoException if the folder holds other files, or cannot be written
  public void backup(Path folder) {
    open.backUp(folder);
  }

  /// Writes the rows that it has now as plain Vortex files, in a new or empty folder. They appear
  /// together or not at all. Commits go on meanwhile.
  ///
  /// @throws EddyIoException if the folder holds other files, or cannot be written
  public void export(Path folder) {
    open.export(folder);
  }

  public Stats stats() {
    OpenLiveTable.Counts now = open.counts();
    return new Stats(
        now.rows(),
        now.files(),
        now.fileBytes(),
        now.tailRows(),
        now.tailBytes(),
        now.seals(),
        now.compactions());
  }

  /// Closes its appenders and cursors, makes every commit durable, and unlocks the folder.
  /// Snapshots stay open.
  ///
  /// @throws EddyIoException if commits that were not yet durable could not be made so
  @Override
  public void close() {
    open.close();
  }
}
