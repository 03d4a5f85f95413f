package dev.eddy.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.data.ListColumn;
import dev.eddy.error.CorruptFileException;
import dev.eddy.io.verify.Verifier;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListLayoutTest extends SampleFiles {
  private static final Type TYPE = Type.list(Type.I32);
  private static final int ROWS = 2000;
  private static final int SIZE = 1000;
  private static final int CHUNK = 50_000;

  @TempDir Path folder;

  private static LayoutTree lists(long rows, LayoutTree elements, LayoutTree offsets) {
    return LayoutTree.of("vortex.list", rows, new Bytes().ptype(1, Type.I32), elements, offsets);
  }

  private static LayoutTree multiples(int from, int count, int factor) {
    Bytes bytes = new Bytes();
    IntStream.range(from, from + count).forEach(value -> bytes.fixed(4, value * factor));
    return LayoutTree.flat(count, new ArrayTree("vortex.primitive").buffer(bytes, 4));
  }

  /// Eight megabytes of elements that count from 0, in forty segments.
  private Path largeFile() throws IOException {
    LayoutTree elements =
        LayoutTree.chunked(
            IntStream.range(0, ROWS * SIZE / CHUNK)
                .mapToObj(i -> multiples(i * CHUNK, CHUNK, 1))
                .toArray(LayoutTree[]::new));
    LayoutTree offsets =
        LayoutTree.chunked(multiples(0, 1024, SIZE), multiples(1024, ROWS + 1 - 1024, SIZE));
    return Files.write(folder.resolve("lists.vortex"), file(TYPE, lists(ROWS, elements, offsets)));
  }

  @Test
  void aScanReadsEachSegmentOnceInLessMemoryThanTheColumn() throws IOException {
    Path file = largeFile();
    try (Eddy small = Eddy.builder().memoryLimit(7 << 20).cacheLimit(0).splitRows(128).build()) {
      Cursor cursor = small.open(file).select().prepare().cursor().execute();
      int next = 0;
      while (cursor.next()) {
        ListColumn lists = cursor.batch().lists(0);
        for (int row = 0; row < lists.rowCount(); row++, next += SIZE) {
          assertThat(lists.length(row)).isEqualTo(SIZE);
          assertThat(lists.elements().asLongs().get(lists.offset(row))).isEqualTo(next);
          assertThat(lists.elements().asLongs().get(lists.offset(row) + SIZE - 1))
              .isEqualTo(next + SIZE - 1);
        }
      }
      assertThat(next).isEqualTo(ROWS * SIZE);
      assertThat(cursor.stats().bytesRead()).isLessThanOrEqualTo(Files.size(file));
    }
  }

  @Test
  void oneRowNeedsOnlyTheElementsNearIt() throws IOException {
    Cursor cursor = eddy.open(largeFile()).select().prepare().cursor();
    assertThat(Results.values(cursor.take(new long[] {1023}, 1)))
        .containsExactly(LongStream.range(1023 * SIZE, 1024 * SIZE).boxed().toList());
    assertThat(cursor.stats().bytesRead()).isLessThan(1 << 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0 3 2 4", "0 1 2 5", "-1 1 2 3", "2 0 3 4", "0 9 9 4"})
  void offsetsOutOfOrderNameTheColumn(String offsets) {
    List<Object> parsed = Stream.of(offsets.split(" ")).<Object>map(Long::valueOf).toList();
    Table table = open(TYPE, lists(3, multiples(0, 4, 1), LayoutTree.plain(Type.I32, parsed)));
    assertThatThrownBy(() -> Results.values(table, "x"))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("column \"x\": the offsets of a list are out of order");
    assertThat(Verifier.verify(Internals.file(table)).problems())
        .singleElement()
        .asString()
        .endsWith("the offsets of a list are out of order");
  }

  @Test
  void anEmptyColumnNeedsNoOffsets() {
    assertThat(
            Results.values(open(TYPE, lists(0, LayoutTree.chunked(), LayoutTree.chunked())), "x"))
        .isEmpty();
  }
}
