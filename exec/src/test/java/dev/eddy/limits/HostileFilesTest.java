package dev.eddy.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.verify.Verifier;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.model.Row;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.Results;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Small files that claim or unfold to something huge. If one cost what it claims, its test would
/// never end, or would run out of stack or heap.
class HostileFilesTest {
  private final Eddy eddy = Eddy.builder().memoryLimit(8 << 20).simd(false).build();

  @AfterEach
  void nothingLeaks() {
    eddy.close();
  }

  private Table open(byte[] file) {
    return eddy.open(MemorySegment.ofArray(file));
  }

  private void assertRefused(byte[] file, Class<? extends EddyException> kind, String reason) {
    assertThatThrownBy(() -> Results.values(open(file), "value"))
        .isInstanceOf(kind)
        .hasMessageContaining(reason);
  }

  /// Each level has two chunks, which are the same node.
  private static Graph doubling(int levels, long rows) {
    Graph graph = new Graph();
    for (int level = levels; level > 0; level--) {
      graph.chunked(rows << level, graph.children(graph.next() + 1, graph.next() + 1));
    }
    return graph.flat(rows);
  }

  @Test
  void aTableOf2To60RowsCostsOnlyTheRowsRead() {
    byte[] file = doubling(30, 1 << 30).file(7);
    assertThat(file).hasSizeLessThan(2000);
    Table table = open(file);
    long last = (1L << 60) - 1;
    assertThat(table.rowCount()).isEqualTo(last + 1);
    Cursor cursor = table.select().where("value = 7").limit(2).prepare().cursor();
    assertThat(rows(cursor.execute())).containsExactly(row(0), row(1));
    assertThat(rows(cursor.execute(last, Long.MAX_VALUE))).containsExactly(row(last));
    assertThat(rows(cursor.take(new long[] {last, 0}, 2))).containsExactly(row(last), row(0));
    Query reversed = table.select().reverse().limit(1).prepare();
    assertThat(rows(reversed.cursor().execute())).containsExactly(row(last));
    assertThat(reversed.explain()).hasSizeLessThan(100_000);
  }

  @Test
  void aScanOfAllOfThemHeedsItsDeadline() {
    Cursor cursor =
        open(doubling(30, 1 << 30).file(7))
            .select("count(*)")
            .where("value = 8")
            .prepare()
            .cursor();
    assertThatThrownBy(() -> cursor.setTimeout(20, TimeUnit.MILLISECONDS).execute().next())
        .isInstanceOf(CancelledException.class);
  }

  private static Row row(long index) {
    return new Row(index, List.of(BigDecimal.valueOf(7)));
  }

  private static List<Row> rows(Cursor cursor) {
    List<Row> rows = new ArrayList<>();
    while (cursor.next()) {
      rows.addAll(Row.of(cursor.batch()));
    }
    return rows;
  }

  @Test
  void aSegmentOf2To60Rows() {
    assertRefused(new Graph().flat(1L << 60).file(0), LimitReachedException.class, "2^31 - 1");
  }

  @Test
  void endlessChunksOfNoRows() {
    Table table = open(doubling(200, 0).file(0));
    assertThat(Results.values(table, "value")).isEmpty();
    assertThat(Verifier.verify(Internals.file(table)).problems()).isEmpty();
  }

  @Test
  void aLayoutThatRefersToItself() {
    Graph graph = new Graph();
    assertRefused(
        graph.chunked(1, graph.children(0)).file(0), CorruptFileException.class, "corrupt");
  }

  @Test
  void dictionariesOfDictionaries() {
    Graph graph = new Graph();
    for (int level = 0; level < 60; level++) {
      graph.dict(1, level + 1, level + 1);
    }
    assertRefused(graph.flat(1).file(0), LimitReachedException.class, "unfold");
  }

  @Test
  void layoutsNestUpToTheirLimit() {
    assertThat(Results.values(open(chain(256)), "value")).containsExactly(7L);
    assertRefused(chain(257), LimitReachedException.class, "256 levels");
  }

  private static byte[] chain(int length) {
    Graph graph = new Graph();
    for (int level = 0; level < length; level++) {
      graph.chunked(1, graph.children(level + 1));
    }
    return graph.flat(1).file(7);
  }

  /// The root lists pieces of one long chain from the bottom up, so each ends on a node that has
  /// been parsed already.
  @Test
  void sharedLayoutsCannotBeChainedPastThatLimit() {
    int pieces = 100;
    int length = 200;
    Graph graph = new Graph();
    graph.chunked(
        pieces,
        graph.children(
            IntStream.range(0, pieces).map(i -> 1 + (pieces - 1 - i) * length).toArray()));
    while (graph.next() <= pieces * length) {
      graph.chunked(1, graph.children(graph.next() + 1));
    }
    assertRefused(graph.flat(1).file(7), LimitReachedException.class, "256 levels");
  }

  @Test
  void manyLayoutsThatShareOneLongListOfChildren() {
    int count = 30_000;
    Graph graph = new Graph();
    graph.chunked(0, graph.children(IntStream.rangeClosed(1, count).toArray()));
    int shared = graph.children(IntStream.generate(() -> count + 1).limit(count).toArray());
    while (graph.next() <= count) {
      graph.chunked(0, shared);
    }
    assertRefused(graph.flat(0).file(0), CorruptFileException.class, "unfold");
  }

  @Test
  void aNullConstantOfAVeryLongListTakesNoHeap() {
    Type type = Type.fixedSizeList(Type.I64, Integer.MAX_VALUE).nullable();
    ArrayTree constant = new ArrayTree("vortex.constant").buffer(new Bytes().present(1, 0));
    assertRefused(
        LayoutTree.flat(1, constant).file(type), LimitReachedException.class, "out of memory");
  }

  /// Each of these asks a child several times for each request.
  @ParameterizedTest
  @ValueSource(strings = {"vortex.sparse", "vortex.runend", "vortex.patched", "fastlanes.delta"})
  void aLongCascade(String encoding) {
    Random random = new Random(1);
    List<Object> values = random.longs(64, 0, 1000).<Object>mapToObj(value -> value).toList();
    ArrayTree spine = Cascade.spine(random, 60, Set.of(encoding)).encode(Type.I32, values);
    assertRefused(
        LayoutTree.flat(64, spine).file(Type.I32), LimitReachedException.class, "an array nests");
  }
}
