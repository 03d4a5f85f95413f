package dev.eddy.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.io.verify.Verifier;
import dev.eddy.testkit.arrays.Variant;
import dev.eddy.testkit.tables.Results;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Files from upstream's own writers, in forms that they use only when asked to. See `write.py`.
class OptInFilesTest extends SampleFiles {
  private Table open(String name) throws IOException {
    try (InputStream in = OptInFilesTest.class.getResourceAsStream(name + ".vortex")) {
      return open(in.readAllBytes());
    }
  }

  /// The ids of the layouts and encodings that hold a column's values.
  private static String describe(VortexFile file, Layout layout) {
    if (layout instanceof FlatLayout flat) {
      Segment segment = file.store().readNow(flat.segment());
      try {
        return flat.serialized(segment.bytes()).describe();
      } finally {
        segment.release();
      }
    }
    return switch (layout) {
      case StructLayout struct -> describe(file, struct.field(0));
      case ZonedLayout zoned -> describe(file, zoned.data());
      default -> "layout " + layout.id();
    };
  }

  private Table assertReads(String name, String id, List<Object> values) throws IOException {
    Table table = open(name);
    VortexFile file = Internals.file(table);
    assertThat(file.<String>readMetadata(root -> describe(file, root))).contains(id);
    Cursor cursor = table.select().prepare().cursor();
    assertThat(Results.values(cursor.execute())).isEqualTo(values);
    int half = values.size() / 2;
    assertThat(Results.values(cursor.execute(half - 1, half + 2)))
        .isEqualTo(values.subList(half - 1, half + 2));
    assertThat(Results.values(cursor.take(new long[] {values.size() - 1, 0, half}, 3)))
        .containsExactly(values.getLast(), values.getFirst(), values.get(half));
    assertThat(Verifier.verify(file).problems()).isEmpty();
    return table;
  }

  private static List<Object> rows(java.util.function.LongFunction<Object> value) {
    return LongStream.range(0, 3000).mapToObj(value).toList();
  }

  @Test
  void delta() throws IOException {
    Table table =
        assertReads(
            "delta-0.95.0",
            "fastlanes.delta",
            rows(i -> i % 7 == 0 ? null : (Object) (1000 * i + i * i % 11)));
    assertThat(Results.rowsWhere(table, "x BETWEEN 6000 AND 8999")).containsExactly(6L, 8L);
  }

  @Test
  void patched() throws IOException {
    Table table =
        assertReads(
            "patched-0.75.0",
            "vortex.patched",
            rows(i -> i % 97 == 0 ? 1_000_000_000_000L + i : i * i * i % 251));
    assertThat(Results.rowsWhere(table, "x > 250")).hasSize(31).allMatch(row -> row % 97 == 0);
  }

  @Test
  void listLayout() throws IOException {
    Table table =
        assertReads(
            "list-0.83.0",
            "layout vortex.list",
            rows(i -> i % 5 == 0 ? null : Collections.nCopies((int) i % 4, i)));
    assertThat(Results.rowsWhere(table, "x IS NULL")).hasSize(600).allMatch(row -> row % 5 == 0);
  }

  @Test
  void shreddedVariants() throws IOException {
    List<Object> values =
        Stream.of("{\"a\":3,\"b\":7,\"l\":[\"x\",\"y\"]}", null, "5", "{\"a\":\"hi\"}")
            .<Object>map(json -> json == null ? null : Variant.shownAs(json))
            .toList();
    Table table = assertReads("shredded-0.95.0", "vortex.variant", values);
    assertThat(Results.rowsWhere(table, "CAST(x AS VARCHAR) LIKE '%\"hi\"%'")).containsExactly(3L);
  }

  @Test
  void aBareColumn() throws IOException {
    Table table = assertReads("bare-0.95.0", "vortex.primitive", list(1L, 2L, null, 4L));
    assertThat(Results.rowsWhere(table, "value > 1")).containsExactly(1L, 3L);
  }
}
