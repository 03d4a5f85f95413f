package dev.eddy;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.LongColumn;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Rows as records, both ways.
class RecordsTest {
  enum Side {
    BUY,
    SELL
  }

  record Trade(String symbol, Instant ts, double price, long size) {}

  record Point(int x, String label) {}

  record Everything(
      boolean flag,
      byte tiny,
      short small,
      Integer boxed,
      float single,
      BigInteger huge,
      Side side,
      UUID id,
      LocalDate day,
      LocalTime time,
      LocalDateTime wall,
      Optional<String> note,
      List<Point> path,
      Map<String, List<Long>> tags,
      Point where) {}

  private static final Instant OPEN = Instant.parse("2024-03-04T09:30:00.123456789Z");
  private static final List<Trade> TRADES =
      List.of(
          new Trade("ACME", OPEN, 9.5, 100),
          new Trade("ZORG", OPEN.plusSeconds(1), 3.25, 700),
          new Trade("ACME", OPEN.plusSeconds(2), 9.25, 250));

  @TempDir Path folder;
  private final Eddy eddy = Eddy.builder().batchRows(2).build();
  private final Table trades = eddy.table(Trade.class, TRADES);

  @AfterEach
  void close() {
    eddy.close();
  }

  private <R> R value(String expression, Class<R> type) {
    return eddy.catalog().prepare("SELECT " + expression, type).first().orElseThrow();
  }

  @Test
  void rowsComeAsAListAStreamOrTheFirst() {
    RecordQuery<Trade> query = trades.select().where("symbol = ? AND ts >= ?").prepare(Trade.class);
    assertThat(query.list("ACME", OPEN)).containsExactly(TRADES.get(0), TRADES.get(2));
    assertThat(query.stream("ACME", OPEN.plusNanos(1))).containsExactly(TRADES.get(2));
    assertThat(query.first("ZORG", Instant.MIN)).contains(TRADES.get(1));
    assertThat(query.first("ZORG", Instant.MAX)).isEmpty();
    assertThat(query.list(null, OPEN)).isEmpty();
    assertThatThrownBy(() -> query.list("ACME")).hasMessageContaining("takes 2 arguments");
    assertThatThrownBy(() -> query.list("ACME", 5L)).hasMessageContaining("cannot be this Long");
  }

  @Test
  void everyKindOfComponentSurvivesAFile() {
    List<Everything> rows =
        List.of(
            new Everything(
                true,
                Byte.MIN_VALUE,
                Short.MAX_VALUE,
                -7,
                0.1f,
                BigInteger.TEN.pow(37),
                Side.SELL,
                UUID.fromString("123e4567-e89b-12d3-a456-426614174000"),
                LocalDate.of(1969, 12, 31),
                LocalTime.MAX,
                LocalDateTime.of(1677, 9, 21, 0, 12, 43, 145_224_192),
                Optional.of("né"),
                Arrays.asList(new Point(1, "a"), null, new Point(2, null)),
                Map.of("k", List.of(1L, 2L)),
                new Point(3, "here")),
            new Everything(
                false,
                (byte) 0,
                (short) 0,
                null,
                Float.NaN,
                null,
                null,
                null,
                null,
                null,
                null,
                Optional.empty(),
                null,
                Map.of(),
                null));
    Path file = folder.resolve("all.vortex");
    eddy.write(file, Schema.of(Everything.class)).writeAll(rows);
    assertThat(eddy.open(file).select().prepare(Everything.class).list()).isEqualTo(rows);
  }

  @Test
  @SuppressWarnings("ArrayRecordComponent")
  void arraysAreListsAndBytesAreBinary() {
    record Item(byte[] hash, float[] embedding, String[] words) {}
    Item item = new Item(new byte[] {1, -1}, new float[] {3, 4}, new String[] {"a", null});
    Table items = eddy.table(Item.class, List.of(item));
    assertThat(items.schema())
        .hasToString("{hash: binary?, embedding: list<f32>?, words: list<utf8?>?}");
    assertThat(items.select().prepare(Item.class).list().getFirst())
        .usingRecursiveComparison()
        .isEqualTo(item);
    assertThat(
            items
                .select("list_distance(embedding, ?)")
                .prepare(double.class)
                .list((Object) new float[] {0, 0}))
        .containsExactly(5.0);
  }

  @ParameterizedTest
  @EnumSource(names = {"SECONDS", "MILLISECONDS", "MICROSECONDS", "NANOSECONDS"})
  void aTimestampIsTheSameInstantInAnyUnit(TimeUnit unit) {
    record At(Instant ts) {}
    List<At> rows = List.of(new At(Instant.parse("1960-01-02T03:04:05Z")), new At(null));
    Table table =
        eddy.table(Schema.of(At.class).with("ts", DataType.timestamp(unit).nullable()), rows);
    assertThat(table.select().prepare(At.class).list()).isEqualTo(rows);
    try (Cursor cursor = table.select().prepare().borrow()) {
      assertThat(cursor.execute().next()).isTrue();
      LongColumn ts = cursor.batch().longs("ts");
      assertThat(ts.getTime(0, MILLISECONDS)).isEqualTo(-315_521_755_000L);
      assertThat(ts.getTime(0, TimeUnit.DAYS)).isEqualTo(-3652);
      assertThat(ts.getInstant(1)).isNull();
      assertThatThrownBy(() -> ts.getLocalDate(0)).hasMessageContaining("cannot be read as dates");
    }
  }

  @Test
  void wallClockTimesAreInTheColumnsZone() {
    record Local(LocalDateTime ts) {}
    record Zoned(ZonedDateTime ts) {}
    LocalDateTime noon = LocalDateTime.of(2024, 7, 1, 12, 0);
    Schema schema = Schema.builder().add("ts", DataType.timestamp(SECONDS, "asia/tokyo")).build();
    Table table = eddy.table(schema, List.of(new Local(noon)));
    assertThat(table.select().prepare(Instant.class).list())
        .containsExactly(Instant.parse("2024-07-01T03:00:00Z"));
    assertThat(table.select().where("ts = ?").prepare(Local.class).list(noon))
        .containsExactly(new Local(noon));
    assertThat(table.select().prepare(Zoned.class).list())
        .containsExactly(new Zoned(noon.atZone(ZoneId.of("Asia/Tokyo"))));
  }

  @Test
  void namesMatchAcrossStylesUnlessThatIsAmbiguous() {
    record User(long userId) {}
    Catalog none = eddy.catalog();
    assertThat(none.prepare("SELECT 1 AS other, 7 AS user_id", User.class).list())
        .containsExactly(new User(7));
    assertThat(none.prepare("SELECT 1 AS user_id, 7 AS userId", User.class).list())
        .containsExactly(new User(7));
    assertThatThrownBy(() -> none.prepare("SELECT 1 AS user_id, 7 AS \"User Id\"", User.class))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("User.userId matches more than one");
    assertThatThrownBy(() -> trades.select().prepare(User.class))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("User.userId matches none");
  }

  @Test
  void typesAreCheckedWhenPreparing() {
    record Raw(long ts) {}
    record Rounded(long price) {}
    record Narrow(float price) {}
    record Text(String size) {}
    for (Class<?> type : List.of(Raw.class, Rounded.class, Narrow.class, Text.class)) {
      assertThatThrownBy(() -> trades.select().prepare(type))
          .isInstanceOf(BadQueryException.class)
          .hasMessageContaining(type.getSimpleName() + ".")
          .hasMessageContaining("cannot hold");
    }
    assertThatThrownBy(() -> trades.select().prepare(String.class))
        .hasMessageContaining("exactly one column");
  }

  @Test
  void aValueThatDoesNotFitIsAnError() {
    assertThat(value("2147483647::BIGINT", int.class)).isEqualTo(Integer.MAX_VALUE);
    assertThat(value("-128::BIGINT", byte.class)).isEqualTo(Byte.MIN_VALUE);
    assertThat(value("18446744073709551615::UBIGINT", BigInteger.class))
        .isEqualTo(BigInteger.TWO.pow(64).subtract(BigInteger.ONE));
    assertThat(trades.select("sum(size)").prepare(long.class).list()).containsExactly(1050L);
    assertThatThrownBy(() -> value("2147483648", int.class)).hasMessageContaining("2147483648");
    assertThatThrownBy(() -> value("18446744073709551615::UBIGINT", long.class))
        .hasMessageContaining("18446744073709551615");
    assertThatThrownBy(() -> value("NULL::INTEGER", int.class))
        .hasMessageContaining("Declare it as Integer");
    assertThatThrownBy(() -> value("'HOLD'", Side.class)).hasMessageContaining("HOLD");
  }

  @Test
  void onlyTheRecordsColumnsAreReadUnlessAKeyIsAPosition() {
    record Size(long size) {}
    RecordQuery<Size> narrow = trades.select().orderBy("price").prepare(Size.class);
    assertThat(narrow.query().schema()).hasToString("{size: i64}");
    assertThat(narrow.list()).map(Size::size).containsExactly(700L, 250L, 100L);
    for (String key : List.of("1 DESC", "(1) DESC")) {
      assertThat(trades.select().orderBy(key).prepare(Size.class).list())
          .map(Size::size)
          .containsExactly(700L, 100L, 250L);
    }
  }

  @Test
  void aLookupTakesKeysAndLeavesOutTheMissing() {
    RecordQuery<Trade> bySize = trades.index("size").select().lookup("size").prepare(Trade.class);
    assertThat(bySize.list(250, 5, 100L)).containsExactly(TRADES.get(2), TRADES.get(0));
    assertThat(bySize.list(List.of(5, 6, 7, 700))).containsExactly(TRADES.get(1));
    assertThat(bySize.first(5)).isEmpty();
    assertThat(bySize.first(BigInteger.TWO.pow(64).add(BigInteger.valueOf(100)))).isEmpty();
    assertThat(bySize.first(100.5)).isEmpty();
    RecordQuery<Trade> pair =
        trades.index("symbol", "ts").select().lookup("symbol", "ts").prepare(Trade.class);
    assertThat(pair.list("ACME", OPEN, "ZORG", OPEN)).containsExactly(TRADES.get(0));
  }

  @Test
  void aListParameterTakesACollectionOrNothingOfIt() {
    Query query = trades.select("size").where("size IN ?").prepare();
    assertThat(trades.select("size").where("size IN ?").prepare(long.class).list(Set.of(100, 700)))
        .containsExactly(100L, 700L);
    try (Cursor cursor = query.borrow()) {
      assertThatThrownBy(() -> cursor.setObject(0, List.of(100, "x")))
          .hasMessageContaining("String");
      assertThatThrownBy(cursor::execute).hasMessageContaining("has no value");
    }
  }

  @Test
  void aRefusedRecordLeavesTheWriterAsItWas() {
    record Priced(String symbol, BigDecimal price) {}
    record Misspelled(String symbol, BigDecimal prize) {}
    record Bare(String symbol) {}
    Path file = folder.resolve("prices.vortex");
    Schema schema = Schema.of(Priced.class).with("price", DataType.decimal(6, 2));
    try (TableWriter writer = eddy.write(file, schema).open()) {
      for (Record bad :
          List.of(
              new Priced("a", new BigDecimal("1.005")),
              new Priced("b", null),
              new Misspelled("c", BigDecimal.ONE),
              new Bare("d"))) {
        assertThatThrownBy(() -> writer.append(bad)).isInstanceOf(IllegalArgumentException.class);
      }
      writer.setString(0, "e");
      assertThatThrownBy(() -> writer.append(new Priced("f", BigDecimal.ONE)))
          .isInstanceOf(IllegalStateException.class);
      writer.setDecimal(1, 950, 2).endRow().commit();
    }
    assertThat(eddy.open(file).select().prepare(Priced.class).list())
        .containsExactly(new Priced("e", new BigDecimal("9.50")));
  }

  @Test
  void writingNeverRoundsOrWraps() {
    record At(Instant ts) {}
    record Count(long n) {}
    Schema micros = Schema.builder().add("ts", DataType.timestamp(MICROSECONDS)).build();
    Schema nanos = Schema.builder().add("ts", DataType.timestamp(NANOSECONDS)).build();
    Schema unsigned = Schema.builder().add("n", DataType.u64()).build();
    assertThatThrownBy(() -> eddy.table(micros, List.of(new At(OPEN))))
        .hasMessageContaining("fraction");
    assertThatThrownBy(() -> eddy.table(nanos, List.of(new At(Instant.MAX))))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> eddy.table(unsigned, List.of(new Count(-1))))
        .hasMessageContaining("cannot hold -1");
    assertThat(eddy.table(unsigned, List.of(new Count(5))).select().prepare(Count.class).list())
        .containsExactly(new Count(5));
  }

  @Test
  void aSchemaRefusesWhatNoColumnHolds() {
    record Node(List<Node> children) {}
    record Odd(Thread thread) {}
    assertThatThrownBy(() -> Schema.of(Node.class)).hasMessageContaining("contains itself");
    assertThatThrownBy(() -> Schema.of(Odd.class)).hasMessageContaining("Odd.thread");
  }

  @Test
  void aLiveTableTakesUpsertsAndDeletesAsRecords() {
    record User(long id, String name) {}
    record Key(long id) {}
    LiveTable users = eddy.live(folder.resolve("users"), Schema.of(User.class)).key("id").open();
    RecordQuery<User> byId = users.select().lookup("id").prepare(User.class);
    Appender in = users.appender();
    in.append(new User(1, "Ada")).append(new User(2, "Bo")).append(new User(1, "Al"));
    in.delete(new Key(2)).commit();
    assertThat(byId.list(2, 1, 3)).containsExactly(new User(1, "Al"));
  }

  @Test
  void aStreamGivesItsCursorUpWhenClosedOrUsedUp() {
    RecordQuery<Trade> all = trades.select().prepare(Trade.class);
    try (Stream<Trade> rows = all.stream()) {
      assertThat(rows.findFirst()).contains(TRADES.getFirst());
      assertThat(eddy.stats().cursorBytes()).isPositive();
    }
    assertThat(all.stream().parallel().toList()).isEqualTo(TRADES);
    assertThat(eddy.stats().cursorBytes()).isZero();
  }

  @Test
  void aBatchPrintsItsRowsAndFindsColumnsByName() {
    Batch batch;
    try (Cursor cursor = trades.select().prepare().borrow()) {
      assertThat(cursor.execute().next()).isTrue();
      batch = cursor.batch();
      assertThat(batch)
          .hasToString(
              """
              symbol  ts                              price  size
              utf8?   timestamp(ns,UTC)?                f64   i64
              ──────  ──────────────────────────────  ─────  ────
              ACME    2024-03-04T09:30:00.123456789Z    9.5   100
              ZORG    2024-03-04T09:30:01.123456789Z   3.25   700
              2 rows\
              """);
      assertThat(batch.doubles("PRICE").get(1)).isEqualTo(3.25);
      assertThat(batch.column("ts").getObject(0)).isEqualTo(OPEN);
      assertThatThrownBy(() -> batch.column("cost"))
          .hasMessageContaining("[symbol, ts, price, size]");
    }
    assertThat(batch).hasToString("a batch that is gone");
  }
}
