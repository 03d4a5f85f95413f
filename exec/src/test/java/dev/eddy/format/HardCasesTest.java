package dev.eddy.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.kernels.Packing;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.NormalForm;
import dev.eddy.testkit.tables.Results;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Faults that other columnar readers have shipped, each on the small input that shows it.
class HardCasesTest extends SampleFiles {
  private static final Type COUNT = Type.U64.nullable();
  private static final Type DOUBLE = Type.F64.nullable();
  private static final Type TEXT = Type.UTF8.nullable();

  @TempDir Path folder;

  private static List<Object> doubles(Double... values) {
    return Stream.of(values)
        .map(value -> value == null ? null : (Object) Double.doubleToRawLongBits(value))
        .toList();
  }

  private static ArrayTree plain(Type type, List<Object> values) {
    return LayoutTree.plain(type, values).array();
  }

  /// The column in the root encoding named first, in many forms, over any of those that follow.
  private Stream<Table> encoded(Type type, List<Object> values, String... ids) {
    return IntStream.range(0, 12)
        .mapToObj(
            seed -> new Cascade(new Random(new SplittableRandom(seed).nextLong()), 3, Set.of(ids)))
        .map(cascade -> open(type, values.size(), cascade.encodeAs(ids[0], type, values)));
  }

  private static List<Object> range(Table table, int begin, int end) {
    return Results.values(table.select().prepare().cursor().execute(begin, end));
  }

  private Table written(Schema schema, Consumer<TableWriter> rows) {
    Path file = folder.resolve("written.vortex");
    try (TableWriter writer = eddy.write(file, schema).open()) {
      rows.accept(writer);
      writer.commit();
    }
    return eddy.open(file);
  }

  private Table writtenDoubles(List<Object> values) {
    return written(
        Schema.builder().add("x", DataType.f64().nullable()).build(),
        writer ->
            values.forEach(bits ->
                (bits == null
                        ? writer.setNull(0)
                        : writer.setDouble(0, Double.longBitsToDouble((Long) bits)))
                    .endRow()));
  }

  @Test
  void nanIsMissingFromAZonesMax() {
    List<Object> values = doubles(1.0, 2.0, Double.NaN);
    LayoutTree data = LayoutTree.plain(Type.F64, values);
    Object one = values.get(0);
    Object two = values.get(1);
    assertThat(
            List.of(
                writtenDoubles(values),
                open(
                    Type.F64,
                    LayoutTree.zoned(
                        data, 8, List.of("max", "min"), zone(List.of(DOUBLE, DOUBLE), two, one))),
                open(
                    Type.F64,
                    LayoutTree.zoned(
                        data,
                        8,
                        List.of("max", "min", "nan_count"),
                        zone(List.of(DOUBLE, DOUBLE, COUNT), two, one, 1L))),
                open(
                    Type.F64,
                    LayoutTree.stats(
                        data,
                        8,
                        0x118,
                        zone(
                            List.of(DOUBLE, Type.BOOL, DOUBLE, Type.BOOL, COUNT),
                            two,
                            false,
                            one,
                            false,
                            1L)))))
        .allSatisfy(table -> assertThat(Results.rowsWhere(table, "x > 10")).containsExactly(2L))
        .allSatisfy(
            table -> assertThat(Results.rowsWhere(table, "x < 10")).containsExactly(0L, 1L));
  }

  @Test
  void equalBoundsDoNotMakeAConstant() {
    List<Object> values = doubles(0.0, 0.0, Double.NaN);
    Table table = writtenDoubles(values);
    assertThat(Results.values(table, "x")).isEqualTo(values);
    assertThat(Results.rowsWhere(table, "x <> 0")).containsExactly(2L);
  }

  @Test
  void aMissingNullCountIsNotZero() {
    Type type = Type.I32.nullable();
    LayoutTree data = LayoutTree.plain(type, list(5L, null));
    assertThat(
            List.of(
                open(
                    type,
                    LayoutTree.zoned(
                        data, 8, List.of("max", "min"), zone(List.of(type, type), 5L, 5L))),
                open(
                    type,
                    LayoutTree.zoned(
                        data,
                        8,
                        List.of("max", "min", "null_count"),
                        zone(List.of(type, type, COUNT), 5L, 5L, null)))))
        .allSatisfy(table -> assertThat(Results.rowsWhere(table, "x IS NULL")).containsExactly(1L))
        .allSatisfy(table -> assertThat(Results.rowsWhere(table, "x = 5")).containsExactly(0L));
  }

  @Test
  void aDictionaryShortcutKeepsNulls() {
    Bytes nonNullCodes = new Bytes().present(2, 0);
    Stream<Table> layouts =
        Stream.of(
                LayoutTree.of(
                    "vortex.dict",
                    3,
                    nonNullCodes,
                    LayoutTree.plain(TEXT, list("A", null)),
                    LayoutTree.plain(Type.U8, list(0L, 0L, 1L))),
                LayoutTree.of(
                    "vortex.dict",
                    3,
                    new Bytes(),
                    LayoutTree.plain(TEXT, list("A")),
                    LayoutTree.plain(Type.U8.nullable(), list(0L, 0L, null))))
            .map(layout -> open(TEXT, layout));
    assertThat(Stream.concat(layouts, encoded(TEXT, list("A", "A", null), "vortex.dict")))
        .allSatisfy(table ->
            assertThat(Results.rowsWhere(table, "x IS NULL OR x <> 'A'")).containsExactly(2L));
  }

  @Test
  void aLiteralIsNotRoundedToTheColumnsUnit() {
    Type type = Type.timestamp(TimeUnit.MICROSECONDS, null);
    Table table = open(type, LayoutTree.plain(type, list(1_000_001L)));
    assertThat(Results.rowsWhere(table, "x < TIMESTAMP '1970-01-01 00:00:01.000001001'"))
        .containsExactly(0L);
    assertThat(Results.rowsWhere(table, "x >= TIMESTAMP '1970-01-01 00:00:01.000001001'"))
        .isEmpty();
  }

  @Test
  void anOutOfRangeLiteralSelectsNoNulls() {
    ArrayTree stored =
        new ArrayTree("vortex.decimal", new Bytes().number(1, 2))
            .buffer(new Bytes().fixed(4, 7).fixed(4, 1), 4)
            .children(plain(Type.BOOL, list(false, true)));
    for (int precision : new int[] {9, 18, 38}) {
      assertThat(
              Results.rowsWhere(
                  open(Type.decimal(precision, 0).nullable(), 2, stored), "x <= 1e15"))
          .containsExactly(1L);
    }
  }

  @Test
  void unsignedIsNotReadAsSigned() {
    Table table = open(Type.U8, LayoutTree.plain(Type.U8, list(132L)));
    assertThat(Results.rowsWhere(table, "x >= 130")).containsExactly(0L);
    assertThat(Results.values(table, "x")).containsExactly(132L);
    assertThat(Results.values(table, "CAST(x AS VARCHAR)")).containsExactly("132");
  }

  @Test
  void aTruncatedMaxMayHaveNoSuccessor() {
    String value = "\u00ff".repeat(2000);
    Type bound = Type.BINARY.nullable();
    Type maybe = Values.struct(List.of("bound", "unknown"), bound, Type.BOOL).nullable();
    LayoutTree data = LayoutTree.plain(Type.BINARY, list(value));
    String min = value.substring(0, 64);
    assertThat(
            List.of(
                written(
                    Schema.builder().add("x", DataType.binary()).build(),
                    writer ->
                        writer.setBytes(0, value.getBytes(StandardCharsets.ISO_8859_1)).endRow()),
                open(
                    Type.BINARY,
                    LayoutTree.zoned(
                        data,
                        8,
                        List.of("bounded_max", "bounded_min"),
                        zone(List.of(maybe, bound), list(null, true), min))),
                open(
                    Type.BINARY,
                    LayoutTree.stats(
                        data,
                        8,
                        0x18,
                        zone(List.of(bound, Type.BOOL, bound, Type.BOOL), null, true, min, true)))))
        .allSatisfy(table ->
            assertThat(Results.rowsWhere(table, "x = X'" + "FF".repeat(2000) + "'"))
                .containsExactly(0L));
  }

  @Test
  void patchesLieAcrossBlockBoundaries() {
    List<Object> values =
        doubles(
            IntStream.range(0, 3072)
                .mapToObj(row -> Set.of(100, 1100, 2100, 2900).contains(row) ? Math.PI : 1.0)
                .toArray(Double[]::new));
    assertThat(
            Stream.concat(
                Stream.of(writtenDoubles(values)),
                encoded(Type.F64, values, "vortex.alp", "fastlanes.bitpacked")))
        .allSatisfy(table -> assertThat(range(table, 0, 2500)).isEqualTo(values.subList(0, 2500)))
        .allSatisfy(
            table -> assertThat(range(table, 2200, 3072)).isEqualTo(values.subList(2200, 3072)));
  }

  @Test
  void gatherHonoursASlicesOffset() {
    byte[] packed = Packing.pack(LongStream.range(0, 2048).toArray(), 4, 11);
    ArrayTree slice =
        new ArrayTree("fastlanes.bitpacked", new Bytes().number(1, 11).number(2, 1000))
            .buffer(new Bytes().raw(packed), 4);
    Cursor cursor = open(Type.U32, 1048, slice).select().prepare().cursor();
    assertThat(Results.values(cursor.take(new long[] {30}, 1))).containsExactly(1030L);
    assertThat(Results.values(cursor.take(new long[] {30, 1047, 0}, 3)))
        .containsExactly(1030L, 2047L, 1000L);
  }

  @Test
  void aRangeEndsExactlyOnARunsEnd() {
    assertThat(encoded(Type.I32, list(1L, 1L, 1L, 4L, 4L, 4L), "vortex.runend"))
        .allSatisfy(table -> assertThat(range(table, 0, 3)).containsExactly(1L, 1L, 1L))
        .allSatisfy(table -> assertThat(range(table, 3, 6)).containsExactly(4L, 4L, 4L));
  }

  private static LayoutTree countingInChunks(int size, long factor) {
    return LayoutTree.chunked(
        LongStream.range(0, 15 / size)
            .mapToObj(chunk ->
                LongStream.range(chunk * size, (chunk + 1) * size)
                    .<Object>mapToObj(row -> row * factor)
                    .toList())
            .map(values -> LayoutTree.plain(Type.I64, values))
            .toArray(LayoutTree[]::new));
  }

  @Test
  void columnsAreChunkedDifferently() {
    Table table =
        open(
            LayoutTree.struct(countingInChunks(3, 1), countingInChunks(5, 10))
                .file(Values.struct(List.of("a", "b"), Type.I64, Type.I64)));
    assertThat(
            NormalForm.rows(table.select().where("a > 1 AND b < 140").prepare().cursor().execute()))
        .isEqualTo(
            IntStream.range(2, 14)
                .mapToObj(row -> "{\"a\":" + row + ",\"b\":" + 10 * row + "}")
                .toList());
  }

  @Test
  void alpKeepsTheBitsOfSpecialValues() {
    List<Object> values =
        doubles(-0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    assertThat(
            Stream.concat(
                Stream.of(writtenDoubles(values)), encoded(Type.F64, values, "vortex.alp")))
        .allSatisfy(table -> assertThat(Results.values(table, "x")).isEqualTo(values));
  }

  @Test
  void validityLivesInAGrandchild() {
    List<Object> values =
        Collections.nCopies(400, doubles(32.1, null, 33.4)).stream().flatMap(List::stream).toList();
    assertThat(
            Stream.concat(
                Stream.of(writtenDoubles(values)),
                encoded(DOUBLE, values, "vortex.alp", "fastlanes.for", "fastlanes.bitpacked")))
        .allSatisfy(table -> assertThat(Results.values(table, "x")).isEqualTo(values))
        .allSatisfy(table -> assertThat(Results.rowsWhere(table, "x < 100")).hasSize(800));
  }

  @Test
  void aNullFillRunOrConstantDoesNotBecomeZero() {
    List<Object> values = new ArrayList<>(Collections.nCopies(1000, null));
    values.set(500, doubles(2.5).getFirst());
    Stream<Table> built =
        Stream.of("vortex.sparse", "vortex.runend", "vortex.chunked")
            .flatMap(id -> encoded(DOUBLE, values, id, "vortex.constant"));
    assertThat(Stream.concat(Stream.of(writtenDoubles(values)), built))
        .allSatisfy(table -> assertThat(Results.values(table, "x")).isEqualTo(values))
        .allSatisfy(table -> assertThat(Results.rowsWhere(table, "x >= 0")).containsExactly(500L));
  }

  @Test
  void offsetsAndCodesHaveAnyWidth() {
    for (Type width : Values.INTEGERS) {
      ArrayTree lists =
          new ArrayTree("vortex.list", new Bytes().number(1, 3).ptype(2, width))
              .children(plain(Type.I8, list(1L, 2L, 3L)), plain(width, list(0L, 2L, 3L)));
      assertThat(Results.values(open(Type.list(Type.I8), 2, lists), "x"))
          .containsExactly(list(1L, 2L), list(3L));
      ArrayTree strings =
          new ArrayTree("vortex.fsst", new Bytes().ptype(1, width).ptype(2, width))
              .buffer(new Bytes().raw("ab\0\0\0\0\0\0"), 8)
              .buffer(new Bytes().fixed(1, 2))
              .buffer(new Bytes().raw("\0\0\u00ffc"))
              .children(plain(width, list(2L, 3L)), plain(width, list(0L, 1L, 4L)));
      assertThat(Results.values(open(Type.UTF8, 2, strings), "x")).containsExactly("ab", "abc");
    }
  }

  @Test
  void aReusedBufferOverwritesNoUnreadString() {
    Type type = Type.list(Type.UTF8);
    List<Object> values =
        IntStream.range(0, 300)
            .<Object>mapToObj(row -> list("the first string of row " + row, "" + row))
            .toList();
    for (String strings : List.of("vortex.fsst", "vortex.onpair")) {
      ArrayTree array =
          new Cascade(new Random(1), 2, Set.of(strings)).encodeAs("vortex.list", type, values);
      try (Eddy small = Eddy.builder().batchRows(7).build()) {
        assertThat(
                Results.values(
                    small.open(MemorySegment.ofArray(file(type, LayoutTree.flat(300, array)))),
                    "x"))
            .isEqualTo(values);
      }
    }
  }

  @Test
  void legalNamesReadAndWrite() {
    List<String> names = List.of("", "a b", "a.b");
    Schema.Builder schema = Schema.builder();
    names.forEach(name -> schema.add(name, DataType.i64()));
    Type type = Values.struct(names, Type.I64, Type.I64, Type.I64);
    for (Table table :
        List.of(
            written(
                schema.build(),
                writer -> writer.setLong(0, 0).setLong(1, 1).setLong(2, 2).endRow()),
            open(LayoutTree.plain(type, List.of(list(0L, 1L, 2L))).file(type)))) {
      for (int i = 0; i < names.size(); i++) {
        assertThat(Results.values(table, names.get(i))).containsExactly((long) i);
        assertThat(Results.rowsWhere(table, "\"" + names.get(i) + "\" = " + i)).containsExactly(0L);
      }
    }
  }

  @Test
  void aChunkIsAllNull() {
    List<Object> nulls = list(null, null);
    for (String id :
        List.of(
            "vortex.constant",
            "vortex.varbinview",
            "vortex.fsst",
            "vortex.onpair",
            "vortex.dict")) {
      LayoutTree chunk =
          LayoutTree.flat(2, new Cascade(new Random(0), 1).encodeAs(id, TEXT, nulls));
      Table table = open(TEXT, LayoutTree.chunked(LayoutTree.plain(TEXT, list("a", "b")), chunk));
      assertThat(Results.values(table, "x")).containsExactly("a", "b", null, null);
      assertThat(Results.rowsWhere(table, "x NOT LIKE 'a%'")).containsExactly(1L);
    }
  }

  @Test
  void aFilterSeesAStructsOwnNulls() {
    Type type = Values.struct(List.of("x"), Type.I32).nullable();
    LayoutTree valid = LayoutTree.plain(Type.BOOL, list(false));
    LayoutTree seven = LayoutTree.plain(Type.I32, list(7L));
    Type bound = Type.I32.nullable();
    LayoutTree zoned =
        LayoutTree.zoned(
            seven,
            8,
            List.of("max", "min", "null_count"),
            zone(List.of(bound, bound, COUNT), 7L, 7L, 0L));
    for (LayoutTree column :
        List.of(
            LayoutTree.struct(valid, zoned),
            LayoutTree.flat(
                1, new ArrayTree("vortex.struct").children(valid.array(), seven.array())))) {
      Table table = open(LayoutTree.struct(column).file(Values.struct(List.of("s"), type)));
      assertThat(Results.rowsWhere(table, "s.x = 7")).isEmpty();
      assertThat(Results.rowsWhere(table, "s.x IS NULL")).containsExactly(0L);
    }
  }
}
