package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Poll;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.model.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// A query that spills gives what it does in memory, in the same order.
class SpillTest {
  private static final int ROWS = 4000;

  @TempDir static Path data;
  @TempDir Path folder;

  private static Path file() {
    return data.resolve("events.vortex");
  }

  @BeforeAll
  static void write() {
    Schema schema =
        Schema.builder()
            .add("id", DataType.i64().nullable())
            .add("few", DataType.i32())
            .add("run", DataType.i64())
            .add("text", DataType.utf8().nullable())
            .add("real", DataType.f64())
            .add("huge", DataType.i64())
            .add("money", DataType.decimal(30, 2))
            .add("flag", DataType.bool().nullable())
            .add("tags", DataType.list(DataType.utf8()).nullable())
            .build();
    Random random = new Random(1);
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(file(), schema).open()) {
      for (int row = 0; row < ROWS; row++) {
        int id = random.nextInt(ROWS / 3);
        if (id % 100 > 0) {
          writer.setLong(0, id * 0x9E3779B97F4A7C15L).setBoolean(7, id % 3 == 0);
        } else {
          writer.setNull(0).setNull(7);
        }
        writer.setLong(1, random.nextInt(7)).setLong(2, row / 9 % 400);
        if (row % 50 > 0) {
          writer.setString(3, "x".repeat(id == 77 ? 5000 : id % 30) + id);
        } else {
          writer.setNull(3);
        }
        // Sums of these depend on the order of their rows.
        writer.setDouble(4, id % 11 == 0 ? -0.0 : Math.scalb(random.nextGaussian(), id % 60));
        writer.setLong(5, row < ROWS / 2 ? Long.MAX_VALUE - row : Long.MIN_VALUE + row);
        writer.setDecimal(6, BigDecimal.valueOf(id, 2).multiply(BigDecimal.TEN.pow(18)));
        if (row % 4 > 0) {
          writer.beginList(8);
          for (int tag = 0; tag < row % 3; tag++) {
            writer.setString(tag, "a rather long tag " + (row + tag));
          }
          writer.endList();
        } else {
          writer.setNull(8);
        }
        writer.endRow();
      }
      writer.commit();
    }
  }

  private Eddy.Builder spilling(long bytes) {
    return Internals.limitOperators(Eddy.builder(), bytes).batchRows(200).spillDirectory(folder);
  }

  private static List<Row> rows(Cursor cursor) {
    List<Row> rows = new ArrayList<>();
    for (cursor.execute(); cursor.next(); ) {
      rows.addAll(Row.of(cursor.batch()));
    }
    return rows;
  }

  private static List<Row> inMemory(Function<Table, Select> query) {
    try (Eddy eddy = Eddy.create()) {
      return rows(query.apply(eddy.open(file())).prepare().cursor());
    }
  }

  private static Named<Function<Table, Select>> query(String name, Function<Table, Select> select) {
    return Named.of(name, select);
  }

  static Stream<Named<Function<Table, Select>>> queries() {
    String[] every = {
      "id",
      "count(*)",
      "count(text)",
      "avg(huge)",
      "sum(real)",
      "sum(money)",
      "min(real)",
      "max(text)",
      "first(tags)",
      "last(flag)"
    };
    return Stream.of(
        query("a stable sort", t -> t.select().orderBy("few DESC")),
        query("a sort by text and more", t -> t.select().orderBy("text", "flag DESC", "money")),
        query("a sort of sorted rows", t -> t.select("huge").orderBy("huge < 0", "abs(huge) DESC")),
        query("a large top-N", t -> t.select().orderBy("real").limit(1500).offset(100)),
        query("every aggregate", t -> t.select(every).groupBy("id")),
        query("keys in runs", t -> t.select("run", "avg(huge)", "last(text)").groupBy("run")),
        query("zeros", t -> t.select("real", "count(*)").where("few > 0").groupBy("real")),
        query("several keys", t -> t.select("text", "few", "money").groupBy("1", "2", "3")),
        query("distinct values", t -> t.select("count(DISTINCT text)", "count(DISTINCT id)")),
        query(
            "distinct values of few groups",
            t -> t.select("few", "count(DISTINCT text)", "first(id)").groupBy("few")),
        query("distinct values and floats", t -> t.select("count(DISTINCT id)", "sum(real)")),
        query(
            "distinct values of many groups",
            t -> t.select("text", "count(DISTINCT few)", "count(DISTINCT run)").groupBy("text")),
        query(
            "sorted groups",
            t -> t.select("text", "count(*) AS n").groupBy("text").having("n > 1").orderBy("n")));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesTheSameRows(Function<Table, Select> query) {
    List<Row> expected = inMemory(query);
    // The smaller limit has partitions split, and runs merged in several passes.
    for (long limit : new long[] {3000, 25_000}) {
      try (Eddy eddy = spilling(limit).build()) {
        Cursor cursor = query.apply(eddy.open(file())).prepare().cursor();
        Row.assertSame(rows(cursor), expected);
        assertThat(cursor.stats().bytesSpilled()).isPositive();
        assertThat(Internals.pool(eddy).usedBytes(Purpose.OPERATORS)).isZero();
      }
    }
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @MethodSource("queries")
  @Tag("slow")
  void givesTheSameRowsOnSeveralThreads(Function<Table, Select> query) {
    List<Row> expected = inMemory(query);
    for (Eddy.Builder builder : List.of(Eddy.builder(), spilling(400_000), spilling(80_000))) {
      try (Eddy eddy = builder.splitRows(200).parallelism(4).build()) {
        Row.assertSame(rows(query.apply(eddy.open(file())).prepare().cursor()), expected);
      }
    }
  }

  @Test
  void zonesThatStandInForRowsCountHoweverShortMemoryIs() {
    try (Eddy eddy = spilling(100).splitRows(8192).parallelism(2).build()) {
      // The first zones must be read, and the others lie wholly within the filter.
      Table table =
          Numbers.open(eddy, 100_000, new Numbers.Column("n", row -> row < 30_000 ? row % 2 : 1));
      assertThat(Numbers.rows(table.select("count(*)", "max(n)").where("n > 0")))
          .containsExactly("85000 1");
    }
  }

  @Test
  void whatFitsIsNotSpilled() {
    Path unmade = folder.resolve("a/b");
    try (Eddy eddy = Eddy.builder().spillDirectory(unmade).build()) {
      Cursor cursor = eddy.open(file()).select("id").groupBy("id").orderBy("id").prepare().cursor();
      assertThat(Numbers.drain(cursor.execute())).isGreaterThan(1000);
      assertThat(cursor.stats().bytesSpilled()).isZero();
    }
    assertThat(unmade).doesNotExist();
  }

  @Test
  void aDirectoryThatCannotBeUsedIsNamedAndTheCursorRecovers() throws IOException {
    assertThatThrownBy(() -> Eddy.builder().spillDirectory(file()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("not a directory");
    Path obstacle = Files.createFile(folder.resolve("a"));
    try (Eddy eddy = spilling(25_000).spillDirectory(obstacle.resolve("b")).build()) {
      Cursor cursor = eddy.open(file()).select().orderBy("id").prepare().cursor();
      assertThatThrownBy(() -> cursor.execute().next())
          .isInstanceOf(EddyIoException.class)
          .hasMessageContaining("cannot write a spill file in " + obstacle.resolve("b"));
      Files.delete(obstacle);
      assertThat(Numbers.drain(cursor.execute())).isEqualTo(ROWS);
    }
  }

  @Test
  void anExecutionCanEndAtAnyStep() {
    try (Eddy eddy = spilling(50_000).build()) {
      Table table = eddy.open(file());
      Select select = table.select("id", "count(DISTINCT text)").groupBy("id").orderBy("2");
      int cut = 0;
      for (Poll poll = Poll.AGAIN; poll != Poll.DONE; cut += 1 + cut / 3) {
        Cursor cursor = select.prepare().cursor().execute();
        for (int step = 0; step < cut && (poll = cursor.poll()) != Poll.DONE; ) {
          step += poll == Poll.WAITING ? 0 : 1;
        }
        cursor.cancel();
        if (poll != Poll.DONE) {
          assertThatThrownBy(cursor::poll).isInstanceOf(CancelledException.class);
        }
        cursor.close();
        assertThat(Internals.pool(eddy).usedBytes(Purpose.OPERATORS)).as("step %d", cut).isZero();
      }
      assertThat(cut).isGreaterThan(1000);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void closingTheEngineUnderAnotherThreadsBatchDeletesItsFile() throws IOException {
    Eddy eddy = spilling(25_000).build();
    Cursor cursor = eddy.open(file()).select().orderBy("id").prepare().cursor().execute();
    assertThat(cursor.next()).isTrue();
    assertThat(SpillProcessTest.spillFilesOf(ProcessHandle.current(), folder)).hasSize(1);
    CompletableFuture.runAsync(eddy::close).join();
    assertThat(SpillProcessTest.spillFilesOf(ProcessHandle.current(), folder)).isEmpty();
  }

  @Test
  @Tag("slow")
  void aWarmExecutionMakesNoGarbage() {
    try (Eddy eddy = spilling(100_000).batchRows(1000).build()) {
      Select select =
          eddy.open(file()).select("id", "count(DISTINCT few)").groupBy("id").orderBy("id");
      Cursor cursor = select.prepare().cursor();
      GarbageMeter.EDDY_THREADS.assertNoGarbage(
          "spilling", GarbageMeter.Run.SHORT, () -> Numbers.drain(cursor.execute(0, 1500)));
      assertThat(cursor.stats().bytesSpilled()).isPositive();
    }
  }
}
