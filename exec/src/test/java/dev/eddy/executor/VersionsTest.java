package dev.eddy.executor;

import static dev.eddy.executor.Numbers.drain;
import static dev.eddy.executor.Numbers.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.executor.Numbers.Column;
import dev.eddy.testkit.GarbageMeter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

/// What a swap means for queries, row numbers and the table that it replaces.
class VersionsTest {
  private static final Column ID = new Column("id", row -> row);

  private final Eddy eddy = Eddy.builder().simd(false).build();
  private final TableRef ref = new TableRef(version(1));
  private final Cursor finder = ref.select("v").where("id = 3").prepare().cursor();
  private final Cursor taker = ref.select("v").prepare().cursor();
  private final RoaringBitmap found = new RoaringBitmap();
  private final long[] three = {3};

  @AfterEach
  void close() {
    eddy.close();
  }

  private Table version(long number) {
    return Numbers.open(eddy, 10, ID, new Column("v", row -> 100 * number + row));
  }

  private static void assertStale(ThrowableAssert.ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("holdVersion");
  }

  @Test
  void columnsMayBeAddedMovedAndDroppedIfNoQueryUsesThem() {
    Cursor all = ref.select().where("id = 3").prepare().cursor();
    Column extra = new Column("extra", row -> -row);
    ref.replace(Numbers.open(eddy, 10, extra, new Column("v", row -> 7 * row), ID));
    assertThat(rows(all.execute())).containsExactly("3 21");
    assertThat(rows(ref.select().where("id = 3"))).containsExactly("-3 21 3");

    Query user = ref.select("extra").prepare();
    Table without = version(2);
    assertThatThrownBy(() -> ref.replace(without)).hasMessageContaining("it has no column extra");
    user.close();
    ref.replace(without);
    assertThat(rows(all.execute())).containsExactly("3 203");
  }

  @Test
  void aColumnMayLoseItsNullsButNotGainThemOrChangeItsType() {
    Table nullable = table(DataType.i64().nullable());
    assertThatThrownBy(() -> ref.replace(nullable)).hasMessageContaining("its column v is i64?");
    assertThatThrownBy(() -> ref.replace(table(DataType.i32())))
        .hasMessageContaining("its column v is i32");
    TableRef loose = new TableRef(nullable);
    Cursor cursor = loose.select("count(v)", "max(v)").prepare().cursor();
    loose.replace(version(4));
    assertThat(rows(cursor.execute())).containsExactly("10 409");
  }

  private Table table(DataType type) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Schema schema = Schema.builder().add("id", DataType.i64()).add("v", type).build();
    Numbers.write(eddy.write(Channels.newChannel(bytes), schema).open(), 10, ID, ID);
    return eddy.open(MemorySegment.ofArray(bytes.toByteArray()));
  }

  @Test
  void oneFileMayBeReplacedByManyAndBack(@TempDir Path folder) throws IOException {
    Cursor sum = ref.select("sum(id * v)").where("id < 2 AND v > 0").prepare().cursor();
    for (int v = 5; v < 8; v++) {
      Path file = Files.createDirectory(folder.resolve("v=" + v)).resolve("part.vortex");
      Numbers.write(eddy.write(file, Numbers.schema(ID)).open(), 10, ID);
    }
    assertThat(rows(sum.execute())).containsExactly("101");
    ref.replace(eddy.open(folder));
    assertThat(rows(sum.execute())).containsExactly("18");
    ref.replace(version(2));
    assertThat(rows(sum.execute())).containsExactly("201");
  }

  @Test
  void collectedRowsAreRefusedByALaterVersion() {
    finder.collect(found);
    assertThat(rows(taker.take(three, 1))).containsExactly("103");
    ref.replace(version(2));
    assertStale(() -> taker.take(three, 1));
    assertStale(() -> finder.take(three, 1));
    assertStale(() -> taker.execute(3, 4));
    assertStale(() -> ref.select().prepare().cursor().setRows(found).execute());

    finder.collect(found);
    assertThat(rows(taker.take(three, 1))).containsExactly("203");
  }

  @Test
  void rowsThatAreFoundAgainServeACursorThatShowedOldOnes() {
    finder.collect(found);
    assertThat(Trades.rowsOf(taker.setRows(found).execute())).containsExactly(3L);
    ref.replace(version(2));
    assertStale(taker::execute);
    finder.collect(found);
    assertThat(rows(taker.setRows(found).execute())).containsExactly("203");
  }

  @Test
  void anotherThreadsNewRowsDoNotExcuseOldOnes() throws InterruptedException {
    finder.collect(found);
    ref.replace(version(2));
    Cursor other = ref.select().prepare().cursor();
    // Enough threads for some to take this one's place in any table of them.
    for (int i = 0; i < 3000; i++) {
      Thread.ofVirtual().start(() -> other.collect(new RoaringBitmap())).join();
    }
    assertStale(() -> taker.take(three, 1));
    List<Object> seen = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      Thread.ofVirtual().start(() -> seen.addAll(rows(taker.take(three, 1)))).join();
    }
    assertThat(seen).hasSize(600).containsOnly("203");
  }

  @Test
  void rowNumbersReadFromABatchOrSelectedAreGuardedToo() {
    assertThat(Trades.rowsOf(finder.execute())).containsExactly(3L);
    ref.replace(version(2));
    assertStale(() -> taker.take(three, 1));
    assertThat(rows(ref.select("row_index()").where("id = 3"))).containsExactly("3");
    assertThat(rows(taker.take(three, 1))).containsExactly("203");
    ref.replace(version(3));
    assertStale(() -> taker.take(three, 1));
  }

  @Test
  void chosenRowsDoNotFollowASwapUnlessItKeepsTheNumbers() {
    taker.setRows(RoaringBitmap.bitmapOf(3, 4));
    ref.replace(ref.current().withoutRows(RoaringBitmap.bitmapOf(4)));
    assertThat(rows(taker.execute())).containsExactly("103");
    ref.replace(version(2));
    assertStale(taker::execute);
    assertThat(drain(taker.clearRows().execute())).isEqualTo(10);
  }

  @Test
  void numbersThatTheTableNeverGaveFollowASwap() {
    assertThat(rows(finder.execute())).containsExactly("103");
    assertThat(Trades.rowsOf(taker.take(three, 1))).containsExactly(3L);
    ref.replace(version(2));
    assertThat(rows(taker.take(three, 1))).containsExactly("203");
  }

  @Test
  void aHeldVersionStandsStillUntilItsLastHolderLetsGo() {
    CompletableFuture<Void> released = ref.current().whenReleased();
    Table still = ref.snapshot();
    finder.holdVersion().collect(found);
    ref.replace(version(2));
    assertThat(rows(taker.holdVersionOf(finder).setRows(found).execute())).containsExactly("103");
    assertThat(rows(finder.releaseVersion().execute())).containsExactly("203");
    assertThatThrownBy(() -> taker.holdVersionOf(finder)).hasMessageContaining("holds no version");
    taker.close();
    assertThat(rows(still.select("max(v)"))).containsExactly("109");
    assertThat(released).isNotDone();
    still.close();
    assertThat(released).isCompleted();
  }

  @Test
  void holdingAVersionMakesNoGarbage() {
    Runnable request =
        () -> {
          drain(finder.holdVersion().execute());
          drain(taker.holdVersionOf(finder).take(three, 1));
          finder.releaseVersion();
          taker.releaseVersion();
        };
    GarbageMeter.THIS_THREAD.assertNoGarbage("holding", GarbageMeter.Run.LONG, request);
  }

  @Test
  void memoryThatATableWasOpenedOnIsFreeOnceItIsReleased() {
    byte[] bytes = Numbers.bytes(eddy, 10, ID, new Column("v", row -> row * row * row));
    Arena arena = Arena.ofShared();
    Table borrowed = eddy.open(arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes));
    CompletableFuture<Void> freed = borrowed.whenReleased().thenRun(arena::close);
    ref.replace(borrowed);
    taker.execute();
    ref.replace(version(2));
    assertThat(freed).isNotDone();
    assertThat(rows(taker)).endsWith("729");
    assertThat(freed).isCompleted();
  }

  @Test
  void aSwapToAFileOfANewShapeCostsAWarmReaderNoHeap() {
    TableRef live = new TableRef(version(1).index("id").pin());
    Cursor reader = live.select("v", "id + 1").lookup("id").prepare().cursor().addKey(3);
    Runnable request = () -> drain(reader.execute());
    GarbageMeter.THIS_THREAD.assertNoGarbage("a lookup", GarbageMeter.Run.LONG, request);
    List<Long> bytes = new ArrayList<>();
    Column[] columns = {ID, new Column("v", Trades::noise)};
    for (int swap = 0; swap < 6; swap++) {
      // One more leading column each time moves the others, which makes their plans new.
      Column[] wider = new Column[columns.length + 1];
      wider[0] = new Column("c" + swap, row -> 0);
      System.arraycopy(columns, 0, wider, 1, columns.length);
      columns = wider;
      live.replace(Numbers.open(eddy, 1000, columns).index("id").pin());
      bytes.add(GarbageMeter.THIS_THREAD.measure(request));
    }
    // The first swap runs code that has never run, which the JVM must load and link.
    assertThat(bytes.subList(1, 6)).containsOnly(0L);
  }

  @Test
  void aCursorOutlivesManyShapesOfFileAndLeaksNothing() {
    Cursor reader = ref.select("v").where("id = 3").prepare().cursor();
    List<Column> columns = new ArrayList<>(List.of(ID, new Column("v", row -> row)));
    for (int swap = 0; swap < 40; swap++) {
      columns.addFirst(new Column("c" + swap, row -> 0));
      ref.replace(Numbers.open(eddy, 10, columns.toArray(Column[]::new)));
      assertThat(rows(reader.execute())).containsExactly("3");
    }
    ref.close();
    assertThat(eddy.memoryUsed()).isZero();
  }
}
