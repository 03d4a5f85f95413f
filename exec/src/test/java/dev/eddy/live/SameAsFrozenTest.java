package dev.eddy.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Appender;
import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.LiveOptions;
import dev.eddy.LiveTable;
import dev.eddy.Query;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.tables.NormalForm;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A live table with files, a tail and ended rows answers as one plain file of its rows does.
class SameAsFrozenTest extends LiveTables {
  private static final Schema COLUMNS =
      Schema.builder()
          .add("id", DataType.i64())
          .add("s", DataType.utf8().nullable())
          .add("n", DataType.i32().nullable())
          .add("ts", DataType.timestamp(TimeUnit.SECONDS))
          .add("x", DataType.f64().nullable())
          .build();

  private static final List<String> CONDITIONS =
      List.of(
          "true",
          "s = 'a long symbol number 3'",
          "s = 's4'",
          "s <> 's4'",
          "s IN ('s2', 's4', 'none')",
          "s NOT IN ('s2')",
          "s IS NULL",
          "s LIKE 's%'",
          "s > 's2'",
          "n = 0",
          "n <> 0",
          "n = 3",
          "n IN (0, -2)",
          "n NOT IN (0, 1)",
          "n IS NULL",
          "n IS NOT NULL",
          "n > 2",
          "n BETWEEN -9 AND 9",
          "id = 77",
          "id IN (5, 6, 20000)",
          "id < 9000",
          "ts >= TIMESTAMP '1970-01-01 06:00:00'",
          "ts <= TIMESTAMP '1970-01-01 03:00:00'",
          "x > 0.5",
          "n + 1 = 2");

  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*), count(n), min(n), max(n), min(s), max(s), min(ts), max(ts), sum(id) FROM t WHERE %s",
          "SELECT s, count(*), max(x) FROM t WHERE %s GROUP BY s ORDER BY s",
          "SELECT ts FROM t WHERE %s ORDER BY ts DESC LIMIT 3",
          "SELECT ts FROM t WHERE %s ORDER BY ts LIMIT 3 OFFSET 2",
          "SELECT n FROM t WHERE %s ORDER BY n DESC LIMIT 4",
          "SELECT n FROM t WHERE %s ORDER BY n NULLS FIRST LIMIT 4",
          "SELECT s FROM t WHERE %s ORDER BY s DESC LIMIT 4",
          "SELECT * FROM t WHERE %s ORDER BY ts DESC, id LIMIT 5",
          "SELECT count(*) FROM (SELECT id FROM t WHERE %s LIMIT 5000)",
          "SELECT count(*), sum(t.n) FROM t JOIN (SELECT id + 1 AS next FROM t WHERE %s ORDER BY id LIMIT 20) u ON t.id = u.next",
          "SELECT u.id, t.ts FROM (SELECT * FROM t WHERE %s ORDER BY id LIMIT 4) u ASOF LEFT JOIN t ON u.s = t.s AND u.ts > t.ts ORDER BY 1");

  @ParameterizedTest
  @ValueSource(strings = {"s,ts", "n,ts DESC", "ts", "s DESC,n"})
  void forAnyOrderOfItsFiles(String order) {
    Random random = new Random(order.hashCode());
    try (Eddy engine =
        Eddy.builder().simd(false).parallelism(order.startsWith("s") ? 1 : 2).build()) {
      LiveOptions options =
          engine
              .live(folder(), COLUMNS)
              .durability(Durability.NONE)
              .partitionBy("ts", ChronoUnit.HOURS);
      Arrays.stream(order.split(",")).forEach(options::sortBy);
      boolean keyed = order.length() > 4;
      LiveTable live = byHand(keyed ? options.key("id") : options);
      fill(live, keyed, random);
      Path file = root.resolve("frozen.vortex");
      try (TableWriter writer = engine.write(file, COLUMNS).open()) {
        for (Cursor all = live.select().prepare().cursor().execute(); all.next(); ) {
          writer.append(all.batch());
        }
        writer.commit();
      }
      Catalog plain = engine.catalog().add("t", engine.open(file));
      List<Catalog> tested =
          List.of(engine.catalog().add("t", live), engine.catalog().add("t", live.snapshot()));
      for (String query : QUERIES) {
        for (String condition : CONDITIONS) {
          String sql =
              query.formatted(
                  condition
                      + " AND "
                      + CONDITIONS.get(
                          random.nextBoolean() ? 0 : random.nextInt(CONDITIONS.size())));
          List<String> expected = answer(plain, sql);
          tested.forEach(catalog -> assertThat(answer(catalog, sql)).as(sql).isEqualTo(expected));
        }
      }
    }
  }

  private static List<String> answer(Catalog catalog, String sql) {
    try (Query query = catalog.prepare(sql)) {
      return NormalForm.rows(query.cursor().execute());
    }
  }

  private static void fill(LiveTable table, boolean keyed, Random random) {
    Appender in = table.appender();
    for (int i = 0; i < 30_000; i++) {
      in.setLong(0, keyed && random.nextInt(4) == 0 ? random.nextInt(i + 1) : i);
      int symbol = random.nextInt(8);
      if (keyed && random.nextInt(10) == 0) {
        in.deleteRow();
      } else {
        (symbol == 0
                ? in.setNull(1)
                : in.setString(1, (symbol % 2 == 0 ? "s" : "a long symbol number ") + symbol))
            .setTimestamp(3, random.nextInt(50) == 0 ? random.nextInt(i + 1) : i, TimeUnit.SECONDS)
            .setDouble(4, random.nextDouble());
        (random.nextInt(9) == 0 ? in.setNull(2) : in.setLong(2, random.nextInt(-3, 5))).endRow();
      }
      if (i % 100 == 99) {
        in.commit();
      }
      if (i == 7_999 || i == 17_999) {
        table.seal();
      }
    }
  }
}
