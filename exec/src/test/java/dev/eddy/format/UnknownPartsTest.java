package dev.eddy.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Table;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.Results;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// What a later release may add costs only the queries that need it.
class UnknownPartsTest extends SampleFiles {
  private static final Type COUNT = Type.U64.nullable();
  private static final Type BOUND = Type.I32.nullable();
  private static final List<Object> VALUES = list(1L, 2L, 3L);
  private static final ArrayTree KNOWN = new Cascade(new Random(0), 0).encode(Type.I32, VALUES);
  private static final ArrayTree UNKNOWN = new ArrayTree("acme.future");
  private static final LayoutTree DATA = LayoutTree.flat(3, KNOWN);

  private void assertOnlyXFails(Type type, LayoutTree root, String named) {
    Table table = open(root.file(Values.struct(List.of("x", "good"), type, Type.I32)));
    for (Runnable reading :
        List.<Runnable>of(
            () -> Results.values(table, "x"),
            () -> Results.rowsWhere(table, "x IS NULL OR x = 1"))) {
      assertThatThrownBy(reading::run)
          .isInstanceOf(UnsupportedException.class)
          .hasMessageContaining(named)
          .hasMessageMatching(".*column \"?x\\b.*");
    }
    assertThat(Results.values(table, "good")).isEqualTo(VALUES);
    assertThat(Results.rowsWhere(table, "good > 2")).containsExactly(2L);
  }

  @Test
  void anEncoding() {
    assertOnlyXFails(Type.I32, LayoutTree.struct(LayoutTree.flat(3, UNKNOWN), DATA), "acme.future");
  }

  @Test
  void anEncodingThatSharesItsSegment() {
    assertOnlyXFails(
        Type.I32,
        LayoutTree.flat(3, new ArrayTree("vortex.struct").children(UNKNOWN, KNOWN)),
        "acme.future");
  }

  @Test
  void aLayout() {
    LayoutTree unknown = LayoutTree.chunked(LayoutTree.of("acme.paged", 3, new Bytes()));
    assertOnlyXFails(Type.I32, LayoutTree.struct(unknown, DATA), "acme.paged");
    assertOnlyXFails(Type.I32, LayoutTree.chunked(LayoutTree.struct(unknown, DATA)), "acme.paged");
  }

  private static LayoutTree indexed(LayoutTree data) {
    Bytes metadata =
        new Bytes().fixed(1, 1).message(1, new Bytes().message(1, new Bytes().raw("acme.index")));
    return LayoutTree.of(
        "vortex.indexed", data.rows(), metadata, data, LayoutTree.of("acme.paged", 9, new Bytes()));
  }

  @Test
  void anIndexIsPassedOverWhereverItStands() {
    for (LayoutTree root :
        List.of(
            LayoutTree.struct(indexed(DATA)),
            LayoutTree.struct(indexed(indexed(DATA))),
            LayoutTree.struct(LayoutTree.chunked(indexed(DATA))),
            LayoutTree.chunked(indexed(LayoutTree.struct(DATA))),
            indexed(LayoutTree.struct(DATA)))) {
      Table table = open(root.file(Values.struct(List.of("x"), Type.I32)));
      assertThat(Results.values(table, "x")).isEqualTo(VALUES);
      assertThat(Results.rowsWhere(table, "x = 2")).containsExactly(1L);
    }
    LayoutTree zones = zone(List.of(BOUND, BOUND), 3L, 1L);
    assertThat(zonesPruned(indexed(LayoutTree.zoned(DATA, 8, List.of("max", "min"), zones))))
        .isOne();
  }

  @Test
  void anIndexedLayoutNeedsDataWithItsRows() {
    for (LayoutTree broken :
        List.of(
            LayoutTree.of("vortex.indexed", 3, new Bytes()),
            LayoutTree.of("vortex.indexed", 4, new Bytes(), DATA))) {
      assertThatThrownBy(() -> Results.values(open(Type.I32, broken), "x"))
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContaining("vortex.indexed");
    }
  }

  @Test
  void aType() {
    Type unknown = Type.unsupported("any");
    assertOnlyXFails(unknown, LayoutTree.struct(LayoutTree.flat(3, UNKNOWN), DATA), "type 99");
    assertOnlyXFails(
        Type.list(unknown),
        LayoutTree.flat(3, new ArrayTree("vortex.struct").children(UNKNOWN, KNOWN)),
        "type 99");
  }

  @Test
  void anExtensionReadsAsItsStorage() {
    Type type = Type.opaque(new Type.Extension("acme.money", "", Type.I32));
    assertThat(
            Results.rowsWhere(open(type, 3, new ArrayTree("vortex.ext").children(KNOWN)), "x >= 2"))
        .containsExactly(1L, 2L);
  }

  /// The zones pruned by a filter that no row passes, having checked one that some do.
  private long zonesPruned(LayoutTree column) {
    Table table = open(Type.I32, column);
    assertThat(Results.rowsWhere(table, "x > 1")).containsExactly(1L, 2L);
    Cursor cursor = table.select().where("x > 3").prepare().cursor().execute();
    assertThat(cursor.next()).isFalse();
    return cursor.stats().zonesPruned();
  }

  @Test
  void anAggregateOrVersionOfAZoneMap() {
    LayoutTree zones = zone(List.of(BOUND, BOUND, COUNT), 3L, 1L, 0L);
    assertThat(zonesPruned(LayoutTree.zoned(DATA, 8, List.of("max", "min", "null_count"), zones)))
        .isOne();
    assertThat(zonesPruned(LayoutTree.zoned(DATA, 8, List.of("bloom_filter", "max", "min"), zones)))
        .isZero();
    assertThat(
            zonesPruned(
                LayoutTree.of("vortex.zoned", 3, new Bytes().fixed(1, 2).raw("?"), DATA, zones)))
        .isZero();
  }

  @Test
  void aBitOrZoneLengthOfTheOlderZoneMap() {
    LayoutTree zones =
        zone(
            List.of(BOUND, Type.BOOL, BOUND, Type.BOOL, Type.I64.nullable(), COUNT),
            3L,
            false,
            1L,
            false,
            6L,
            0L);
    assertThat(zonesPruned(LayoutTree.stats(DATA, 8, 0x78, zones))).isOne();
    assertThat(zonesPruned(LayoutTree.stats(DATA, 8, 0x278, zones))).isZero();
    assertThat(zonesPruned(LayoutTree.stats(DATA, 0, 0x78, zones))).isZero();
  }

  @Test
  void theEncodingOrLayoutOfAZoneTable() {
    List<String> bounds = List.of("max", "min");
    assertThat(zonesPruned(LayoutTree.zoned(DATA, 8, bounds, LayoutTree.flat(1, UNKNOWN))))
        .isZero();
    assertThat(
            zonesPruned(
                LayoutTree.zoned(DATA, 8, bounds, LayoutTree.of("acme.paged", 1, new Bytes()))))
        .isZero();
  }

  @Test
  void aSumOfAnotherShapeIsNeverLookedAt() {
    Type sum = Values.struct(List.of("sum", "is_empty"), Type.I64, Type.BOOL);
    LayoutTree zones = zone(List.of(BOUND, BOUND, sum), 3L, 1L, list(6L, false));
    assertThat(zonesPruned(LayoutTree.zoned(DATA, 8, List.of("max", "min", "sum"), zones))).isOne();
  }
}
