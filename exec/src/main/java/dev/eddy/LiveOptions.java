package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.exec.engine.Engine;
import dev.eddy.exec.live.LiveSettings;
import dev.eddy.exec.live.OpenLiveTable;
import dev.eddy.exec.write.WriteKeys;
import dev.eddy.io.store.Store;
import dev.eddy.io.write.WriterGroup;
import dev.eddy.io.write.file.TypeWriter;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.table.live.LiveSchema;
import dev.eddy.table.live.Partitioner;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A live table that is about to be made or reopened. Each setter throws [IllegalArgumentException]
/// for a column that does not suit. One thread at a time.
///
/// The key, the order, `newestBy` and the partitions are stored with the table. When it is reopened
/// they may be left out, but cannot change. The other options hold only while it is open.
public final class LiveOptions {
  private final Engine engine;
  private final WriterGroup writers;
  private final Store store;
  private final Fields columns;
  private final WriteKeys keys;
  private List<Integer> key = List.of();
  private int newestBy = -1;
  private @Nullable Partitioner partitioner;
  private @Nullable Duration retention;
  private Durability durability = Durability.SYNCED;
  private @Nullable Executor executor;
  private InstantSource clock = InstantSource.system();
  private long sealBytes;
  private boolean ticks = true;

  LiveOptions(Engine engine, WriterGroup writers, Store store, Schema schema) {
    this.engine = engine;
    this.writers = writers;
    this.store = store;
    columns = Fields.of(schema);
    keys = new WriteKeys(columns);
  }

  /// Has each file sorted by these columns, as [WriteOptions#sortBy] does. Queries that fix the
  /// first ones then search, and do not scan. The default is the key, if there is one.
  public LiveOptions sortBy(String column, String... more) {
    keys.sortBy(Table.listOf(column, more));
    return this;
  }

  /// Keeps at most one row for each value of these columns, which [Select#lookup] finds. They are
  /// as for [Table#index], and take no nulls.
  public LiveOptions key(String column, String... more) {
    WriteKeys checked = new WriteKeys(columns);
    checked.index(Table.listOf(column, more));
    key = checked.indexes().iterator().next();
    return this;
  }

  /// Ignores an upsert or a delete whose value in this column is less than the last one for its
  /// key. Of two equal ones, the later wins. A deleted key's value is kept, so that it stays
  /// deleted.
  ///
  /// @param column holds integers, dates or times
  public LiveOptions newestBy(String column) {
    newestBy = columnThat(column, Type::isIntegerBacked, "newestBy needs integers, dates or times");
    return this;
  }

  /// Keeps each period of the calendar, in UTC, in files of its own. Weeks start on Monday.
  ///
  /// @param column holds timestamps or dates
  /// @param period from seconds to years
  public LiveOptions partitionBy(String column, ChronoUnit period) {
    if (!Partitioner.PERIODS.contains(period)) {
      throw new IllegalArgumentException(
          "a partition is one of " + Partitioner.PERIODS + ", and not " + period);
    }
    int number =
        columnThat(
            column,
            type -> type.kind() == DataType.Kind.TIMESTAMP || type.kind() == DataType.Kind.DATE,
            "partitionBy needs timestamps or dates");
    partitioner = new Partitioner(number, columns.type(number).unit(), period);
    return this;
  }

  private int columnThat(String name, Predicate<Type> suits, String rule) {
    int number = keys.column(name);
    if (!suits.test(columns.type(number))) {
      throw new IllegalArgumentException(
          "%s, and %s is %s".formatted(rule, Sql.name(name), TypeNames.of(columns.type(number))));
    }
    return number;
  }

  /// Drops each partition once it ended longer ago than this, by the clock. It needs
  /// [#partitionBy]. By default nothing is dropped.
  public LiveOptions retain(Duration age) {
    if (!age.isPositive()) {
      throw new IllegalArgumentException("the time to retain rows must be positive");
    }
    retention = age;
    return this;
  }

  /// The default is [Durability#SYNCED].
  public LiveOptions durability(Durability level) {
    durability = requireNonNull(level);
    return this;
  }

  /// Runs sealing, compaction and retention as short tasks of `tasks`, one at a time, and not on a
  /// thread that the table starts. They block on the disk. A commit that must wait for them runs
  /// them itself.
  public LiveOptions executor(Executor tasks) {
    executor = requireNonNull(tasks);
    return this;
  }

  /// The clock that [#retain] goes by. The default is the system's.
  public LiveOptions clock(InstantSource source) {
    clock = requireNonNull(source);
    return this;
  }

  /// See [LiveSettings].
  LiveOptions tuned(long tailBytes, boolean runsByItself) {
    sealBytes = tailBytes;
    ticks = runsByItself;
    return this;
  }

  /// Makes the table in a new or empty folder, or recovers the one that is there. That takes time
  /// in proportion to its log and its number of files.
  ///
  /// Columns match by name. The schema may have new ones if they are nullable, and they are null in
  /// the rows so far.
  ///
  /// @throws IllegalArgumentException if the schema or an option differs from the stored table's in
  ///   any other way, which it names
  /// @throws EddyIoException if another writer has the folder, or it holds other files
  /// @throws CorruptFileException if what was safely written has since been damaged
  /// @throws UnsupportedException if a column's type cannot be written
  public LiveTable open() {
    if (columns.size() == 0) {
      throw new IllegalArgumentException("a live table needs a column");
    }
    for (int i = 0; i < columns.size(); i++) {
      TypeWriter.check(columns.name(i), columns.type(i), 1);
    }
    LiveSettings settings =
        new LiveSettings(
            durability != Durability.NONE,
            durability == Durability.SYNCED,
            retention,
            executor,
            clock,
            sealBytes,
            ticks);
    return new LiveTable(
        OpenLiveTable.open(
            engine,
            writers,
            store,
            new LiveSchema(columns, key, keys.order(), newestBy, partitioner),
            settings));
  }
}
