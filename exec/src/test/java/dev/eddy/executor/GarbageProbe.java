package dev.eddy.executor;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.memory.kernel.Simd;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.corpus.CorpusCase;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.roaringbitmap.RoaringBitmap;

/// Counts the heap bytes of warm executions over all threads, in a JVM that does nothing else. It
/// fails at the first query that makes garbage, and otherwise prints the number measured.
final class GarbageProbe {

  private int measured;
  private long checksum;

  private GarbageProbe() {}

  /// With a file of [Trades], measures long runs on it; with no argument, every case of the corpus.
  public static void main(String[] arguments) {
    GarbageProbe probe = new GarbageProbe();
    for (SourceKind kind : SourceKind.values()) {
      for (long cacheLimit : new long[] {0, 256 << 20}) {
        try (Eddy eddy = kind.configure(Eddy.builder().cacheLimit(cacheLimit)).build()) {
          String setting = " on " + kind + " with a cache of " + cacheLimit;
          if (arguments.length == 0) {
            probe.corpus(eddy, kind, setting);
          } else {
            Table trades = kind.open(eddy, Path.of(arguments[0]));
            probe.trades(trades, setting);
            probe.aggregates(trades, setting);
            probe.lookups(trades, setting);
          }
        }
      }
    }
    System.out.println(
        probe.measured + " measured" + (probe.checksum == 0 ? ", but nothing was read" : ""));
  }

  private void corpus(Eddy eddy, SourceKind kind, String setting) {
    Map<Path, Table> tables = new HashMap<>();
    Simd.warmUp();
    for (CorpusCase test : CorpusCase.all()) {
      try (Cursor cursor =
          test.prepare(tables.computeIfAbsent(test.file(), file -> kind.open(eddy, file)))
              .cursor()) {
        measure(test + setting, Run.SHORT, () -> drain(cursor.execute(test.begin(), test.end())));
      }
    }
  }

  private void trades(Table table, String setting) {
    Query query =
        table.select().where("symbol <> ? AND id BETWEEN ? AND ? AND note LIKE '%usual'").prepare();
    query.warmUp();
    Cursor cursor = query.cursor().onReady(() -> {});
    Random random = new Random(1);
    long[] rows = new long[3];
    Runnable rebind =
        () -> {
          long first = random.nextInt(Trades.ROWS);
          cursor
              .setString(0, first % 2 == 0 ? "ACME" : "CRANE AND WINCH LIMITED")
              .setLong(1, first)
              .setLong(2, first + 200);
          rows[0] = first;
          rows[2] = first / 2;
        };
    measure(
        "rebinding" + setting,
        Run.MEDIUM,
        () -> {
          rebind.run();
          drain(cursor.execute());
        });
    measure(
        "take" + setting,
        Run.MEDIUM,
        () -> {
          rebind.run();
          drain(cursor.take(rows, rows.length));
        });
    measure(
        "poll" + setting,
        Run.MEDIUM,
        () -> {
          rebind.run();
          cursor.execute();
          while (cursor.poll() != Poll.DONE) {
            Thread.yield();
          }
        });
  }

  private void lookups(Table table, String setting) {
    Table indexed = table.withoutRows(RoaringBitmap.bitmapOf(5, 9)).index("noise");
    Random random = new Random(1);
    Cursor keyed = new TableRef(indexed).select().lookup("noise").prepare().cursor();
    long[] keys = random.longs(64, 0, Trades.ROWS + 50_000).map(Trades::noise).toArray();
    measure(
        "lookup" + setting,
        Run.MEDIUM,
        () -> drain(keyed.clearKeys().addKey(keys[random.nextInt(64)]).addKey(keys[0]).execute()));

    Cursor newest =
        indexed
            .select()
            .where("id IN ? AND symbol IN ?")
            .reverse()
            .limit(2)
            .prepare()
            .cursor()
            .setTimeout(1, TimeUnit.HOURS);
    measure(
        "lists" + setting,
        Run.MEDIUM,
        () -> {
          newest.inList(0).clear().addLong(random.nextInt(Trades.ROWS)).addLong(7).addLong(8);
          newest.inList(1).clear().addString("ACME").addString("CRANE AND WINCH LIMITED");
          drain(newest.execute());
        });

    RoaringBitmap rows = RoaringBitmap.bitmapOf(3, 5, 70_000, 300_000);
    Cursor chosen = indexed.select().prepare().cursor();
    measure("bitmap" + setting, Run.MEDIUM, () -> drain(chosen.setRows(rows).execute()));
    chosen.setRows(BitmapTest.offHeap(rows));
    measure("off-heap bitmap" + setting, Run.MEDIUM, () -> drain(chosen.execute()));
  }

  private void aggregates(Table table, String setting) {
    List<Select> selects =
        List.of(
            table.select("count(*)", "min(id)", "max(price)"),
            table
                .select(
                    "symbol",
                    "sum(size * id)",
                    "avg(size)",
                    "avg(price)",
                    "first(price)",
                    "max(note)",
                    "count(DISTINCT size)")
                .groupBy("symbol", "marker")
                .orderBy("2 DESC"),
            table.select("note", "last(symbol)").groupBy("note"),
            table.select().orderBy("note DESC", "price").limit(10),
            table.select().orderBy("price"));
    for (Select select : selects) {
      Cursor cursor = select.where("id < ?").prepare().cursor().setLong(0, 10_000);
      measure(
          "aggregate " + selects.indexOf(select) + setting,
          Run.SHORT,
          () -> drain(cursor.execute()));
    }
  }

  private void measure(String name, Run length, Runnable execution) {
    GarbageMeter.ALL_THREADS.assertNoGarbage(name, length, execution);
    measured++;
  }

  private void drain(Cursor cursor) {
    while (cursor.next()) {
      Batch batch = cursor.batch();
      for (int i = 0; i < batch.schema().size(); i++) {
        read(batch.column(i), batch.rowCount() - 1);
      }
    }
  }

  private void read(Column column, int row) {
    switch (column.type().kind()) {
      case BOOL -> checksum += column.asBooleans().get(row) ? 1 : 0;
      case F16, F32, F64 -> checksum += Double.doubleToLongBits(column.asDoubles().get(row));
      case DECIMAL -> checksum += column.asDecimals().unscaledWord(row, 0);
      case UTF8, VARIANT -> checksum += column.asStrings().compare(row, "river");
      case BINARY, UUID -> checksum += column.asBinaries().length(row);
      case STRUCT -> {
        for (int i = 0; i < column.asStructs().schema().size(); i++) {
          read(column.asStructs().column(i), row);
        }
      }
      case LIST, FIXED_SIZE_LIST, MAP -> {
        if (column.asLists().length(row) > 0) {
          read(column.asLists().elements(), column.asLists().offset(row));
        }
      }
      default -> checksum += column.isNull(row) ? 1 : column.asLongs().get(row);
    }
  }
}
