package dev.eddy.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Appender;
import dev.eddy.Cursor;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.LiveOptions;
import dev.eddy.LiveTable;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import dev.eddy.testkit.tables.Days;
import dev.eddy.testkit.write.ObjectReader;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;

/// One seeded run of commits, background steps, reads and crashes against a plain model. Each
/// commit carries its number as its position, so a recovered table says which prefix it should
/// hold.
final class History {
  private static final int KEYS = 24;
  private static final Schema NARROW = schema(false);
  private static final Schema WIDE = schema(true);

  /// A deleted row is kept, for its version.
  private record Row(long id, long version, long day, String note, Long extra, boolean deleted) {
    String text(boolean wide) {
      return List.of(id, nameOf(id), version, day).toString() + note + (wide ? extra : "");
    }
  }

  private record Frozen(Table table, List<String> rows) {}

  private final Eddy eddy;
  private final Random random;
  private final SimulatedDisk disk;
  private final Map<String, Integer> tally;

  // The kind of table.
  private final String[] key;
  private final boolean newest;
  private final boolean partitioned;
  private final String[] order;
  private final long sealBytes;

  /// The rows after each commit, by key or else by arrival.
  private final List<Map<Long, Row>> states = new ArrayList<>(List.of(Map.of()));

  private final List<Frozen> frozen = new ArrayList<>();
  private Durability durability = Durability.SYNCED;
  private boolean wide;
  private long millis;
  private LiveTable table;
  private Appender appender;
  private Cursor scan;
  private Cursor lookup;

  // How many commits must survive a power cut, and how many the death of the process.
  private int synced;
  private int written;

  /// @param tally counts what has been tried, for the caller to check that it was
  History(Eddy eddy, long seed, SimulatedDisk.Fault fault, Map<String, Integer> tally) {
    this.eddy = eddy;
    this.tally = tally;
    random = new Random(new SplittableRandom(seed).nextLong());
    disk = new SimulatedDisk(random, fault);
    key =
        List.of(
                new String[0],
                new String[] {"id"},
                new String[] {"id"},
                new String[] {"name", "id"})
            .get(random.nextInt(4));
    newest = key.length > 0 && random.nextBoolean();
    partitioned = random.nextInt(3) == 0;
    order =
        List.of(new String[0], new String[] {"name", "version"}, new String[] {"note DESC", "id"})
            .get(random.nextInt(3));
    sealBytes = 300 << random.nextInt(4);
  }

  private static Schema schema(boolean wide) {
    Schema.Builder schema =
        Schema.builder()
            .add("id", DataType.i64())
            .add("name", DataType.utf8())
            .add("version", DataType.i32())
            .add("day", DataType.date())
            .add("note", DataType.utf8().nullable());
    return (wide ? schema.add("extra", DataType.i64().nullable()) : schema).build();
  }

  private static String nameOf(long id) {
    return id % 2 == 0 ? "n" + id % 6 : "a name too long for a view " + id % 6;
  }

  private void count(String event, long times) {
    tally.merge(event, (int) times, Integer::sum);
  }

  void run() {
    try {
      reopen();
      for (int left = 10 + random.nextInt(40); left > 0; left--) {
        try {
          act();
        } catch (EddyIoException e) {
          assertThat(disk.isStopped() || disk.full || disk.hasFailedSync).as("%s", e).isTrue();
        }
        if (disk.isStopped() || disk.hasFailedSync) {
          crash();
        }
      }
      crash();
      frozen.forEach(each -> assertThat(rowsOf(each.table)).isEqualTo(each.rows));
    } finally {
      abandon();
      frozen.forEach(each -> each.table.close());
    }
  }

  private void act() {
    switch (random.nextInt(32)) {
      case 0 -> disk.stopAfter(random.nextInt(4));
      case 1, 2 -> disk.stopAfter(random.nextInt(24));
      case 3 -> disk.full = !disk.full && random.nextBoolean();
      case 4 -> disk.failsNextSync = random.nextInt(4) == 0;
      case 5 -> {
        table.seal();
        synced = written = states.size() - 1;
      }
      case 6 -> passTime();
      case 7 -> visit();
      case 8 -> closeAndOpen();
      case 9, 10, 11, 12, 13, 14 -> {
        for (int left = 1 << random.nextInt(6); left > 0 && Internals.open(table).step(); left--) {
          disk.full &= random.nextInt(8) > 0;
        }
      }
      case 15, 16, 17 -> check();
      default -> commit();
    }
  }

  private void passTime() {
    millis += 3_000;
    Internals.open(table).step();
    synced = Math.max(synced, durability == Durability.WRITTEN ? states.size() - 1 : 0);
  }

  /// Does what only reads the table.
  private void visit() {
    switch (random.nextInt(4)) {
      case 0 -> frozen.add(new Frozen(table.snapshot(), expected(states.size() - 1, wide)));
      case 1 -> table.pinRows();
      case 2 -> {
        SimulatedDisk copy = new SimulatedDisk(random, SimulatedDisk.Fault.NONE);
        Internals.open(table).backUp(copy);
        copy.restart(true);
        checkFolder(copy);
      }
      default -> {
        if (durability != Durability.NONE) {
          checkFolder(disk);
        }
      }
    }
  }

  private void checkFolder(SimulatedDisk folder) {
    try (Table read = Internals.read(eddy, folder)) {
      assertThat(rowsOf(read))
          .isEqualTo(expected(states.size() - 1, read.schema().size() == WIDE.size()));
    }
  }

  private void commit() {
    Map<Long, Row> next = new HashMap<>(states.getLast());
    for (int left = random.nextInt(1 << random.nextInt(5)) + random.nextInt(2); left > 0; left--) {
      boolean deletes = key.length > 0 && random.nextInt(4) == 0;
      String note = random.nextInt(4) == 0 ? null : "x".repeat(random.nextInt(20)) + states.size();
      Row row =
          new Row(
              random.nextInt(KEYS),
              states.size() + random.nextInt(6),
              random.nextInt(3),
              note,
              wide ? random.nextLong() : null,
              deletes);
      add(row);
      next.merge(
          key.length == 0 ? next.size() : row.id,
          row,
          (old, _) -> newest && row.version < old.version ? old : row);
    }
    if (random.nextInt(20) == 0) {
      appender.rollback();
      return;
    }
    states.add(next);
    try {
      appender.commit(states.size() - 2);
    } catch (EddyIoException e) {
      // After a failed sync, the commit may yet be found.
      if (!disk.isStopped() && !disk.hasFailedSync) {
        states.removeLast();
        count("commits refused", 1);
      }
      throw e;
    }
    written = durability == Durability.NONE ? written : states.size() - 1;
    synced = durability == Durability.SYNCED ? written : synced;
  }

  private void add(Row row) {
    appender
        .setLong(0, row.id)
        .setString(1, nameOf(row.id))
        .setLong(2, row.version)
        .setDate(3, row.day);
    if (row.deleted) {
      appender.deleteRow();
      return;
    }
    if (wide) {
      appender.setLong(5, row.extra);
    }
    (row.note == null ? appender.setNull(4) : appender.setString(4, row.note)).endRow();
  }

  private List<String> expected(int commits, boolean withExtra) {
    return states.get(commits).values().stream()
        .filter(row -> !row.deleted)
        .map(row -> row.text(withExtra))
        .sorted()
        .toList();
  }

  private static List<String> rowsOf(Table table) {
    try (Query query = table.select().prepare()) {
      return rowsOf(query.cursor());
    }
  }

  private static List<String> rowsOf(Cursor cursor) {
    List<String> rows = new ArrayList<>();
    for (cursor.execute(); cursor.next(); ) {
      Batch batch = cursor.batch();
      for (int row = 0; row < batch.rowCount(); row++) {
        if (!batch.column(0).isNull(row)) {
          List<Object> values = new ArrayList<>();
          for (int i = 0; i < cursor.schema().size(); i++) {
            values.add(
                batch.column(i).isNull(row)
                    ? null
                    : i == 1 || i == 4
                        ? batch.strings(i).getString(row)
                        : ObjectReader.value(batch.column(i), row));
          }
          rows.add(
              values.subList(0, 4).toString()
                  + values.get(4)
                  + (values.size() > 5 ? values.get(5) : ""));
        }
      }
    }
    return rows.stream().sorted().toList();
  }

  private void check() {
    List<String> rows = expected(states.size() - 1, wide);
    assertThat(table.position()).isEqualTo(states.size() - 2);
    assertThat(rowsOf(scan)).isEqualTo(rows);
    assertThat(table.stats().rows()).isEqualTo(rows.size());
    if (lookup != null) {
      assertThat(rowsOf(lookup)).isEqualTo(rows);
    }
    if (random.nextInt(4) == 0) {
      String name = nameOf(random.nextInt(6));
      List<Long> versions =
          states.getLast().values().stream()
              .filter(row -> !row.deleted && nameOf(row.id).equals(name))
              .map(Row::version)
              .sorted(Comparator.reverseOrder())
              .limit(2)
              .toList();
      assertThat(
              Days.longs(
                  table
                      .select("version")
                      .where("name = '" + name + "'")
                      .orderBy("version DESC")
                      .limit(2)))
          .isEqualTo(versions);
    }
  }

  private void closeAndOpen() {
    disk.full = false;
    closeTable();
    if (!disk.isStopped() && !disk.hasFailedSync) {
      synced = written = states.size() - 1;
    }
    crash();
  }

  private void closeTable() {
    LiveTable closing = table;
    table = null;
    count("seals", closing.stats().seals());
    count("compactions", closing.stats().compactions());
    closing.close();
  }

  private void abandon() {
    disk.stop();
    try {
      if (table != null) {
        closeTable();
      }
    } catch (EddyIoException _) {
      // The power is off.
    }
  }

  private void crash() {
    count("cut at " + disk.stoppedAt, 1);
    abandon();
    restartDisk();
    reopen();
  }

  private void restartDisk() {
    boolean lostPower = random.nextInt(4) > 0;
    written = lostPower ? synced : written;
    disk.restart(lostPower);
  }

  private void reopen() {
    durability = Durability.values()[random.nextInt(3)];
    wide |= random.nextInt(10) == 0;
    while (!tryOpen()) {
      count("cuts in recovery", 1);
      abandon();
      restartDisk();
    }
    int commits = (int) table.position() + 1;
    assertThat(commits).as("commits recovered").isBetween(written, states.size() - 1);
    states.subList(commits + 1, states.size()).clear();
    synced = written = commits;
    appender = table.appender();
    scan = table.select().prepare().cursor();
    lookup = key.length == 0 ? null : table.select().lookup(key[0], rest(key)).prepare().cursor();
    for (int id = 0; lookup != null && id < KEYS; id++) {
      (key.length == 2 ? lookup.addKey(nameOf(id)) : lookup).addKey(id);
    }
    check();
  }

  private static String[] rest(String[] names) {
    return Arrays.copyOfRange(names, 1, names.length);
  }

  private boolean tryOpen() {
    if (random.nextInt(4) == 0) {
      disk.stopAfter(random.nextInt(12));
    }
    LiveOptions options =
        Internals.tuned(Internals.live(eddy, disk, wide ? WIDE : NARROW), sealBytes, false)
            .durability(durability)
            .clock(() -> Instant.ofEpochMilli(millis));
    if (key.length > 0) {
      options.key(key[0], rest(key));
    }
    if (order.length > 0) {
      options.sortBy(order[0], rest(order));
    }
    if (newest) {
      options.newestBy("version");
    }
    if (partitioned) {
      options.partitionBy("day", ChronoUnit.DAYS);
    }
    try {
      table = options.open();
    } catch (EddyIoException e) {
      assertThat(disk.isStopped()).as("%s", e).isTrue();
    }
    return !disk.isStopped();
  }
}
