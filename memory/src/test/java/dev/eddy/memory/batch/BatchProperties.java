package dev.eddy.memory.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.data.Batch;
import dev.eddy.data.BooleanColumn;
import dev.eddy.data.Column;
import dev.eddy.data.DecimalColumn;
import dev.eddy.data.DoubleColumn;
import dev.eddy.data.FixedWidthColumn;
import dev.eddy.data.FloatColumn;
import dev.eddy.data.ListColumn;
import dev.eddy.data.LongColumn;
import dev.eddy.data.RetainedBatch;
import dev.eddy.data.StringColumn;
import dev.eddy.data.StructColumn;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.Spans;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/// Batches, their columns, and the builder that copies them.
class BatchProperties {
  private final BufferPool pool = new BufferPool(16 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
  private final Scratch scratch = new Scratch(memory);
  private final BatchViews views = new BatchViews(memory);
  private ChunkView view;

  @AfterProperty
  void nothingLeaks() {
    views.close();
    scratch.release();
    pool.close();
  }

  private Batch show(Vector vector) {
    Chunk chunk = new Chunk(1);
    chunk.setColumn(0, vector);
    chunk.setRows(vector.length(), 100, null);
    view = views.newView(new Fields(List.of("x"), List.of(vector.type())), BatchOwner.NONE);
    view.bind(chunk, scratch);
    return view.batch();
  }

  /// Three rows, of which the second is null.
  private Batch numbers(Type type, long first, long third) {
    Vector vector = scratch.fixed(type.nullable(), 3);
    vector.data().fill(0, 3L * type.width(), -1);
    int width = Math.min(type.width(), 8);
    vector.data().setAt(width, 0, first);
    vector.data().setAt(width, 2L * type.width() / width, third);
    return show(withSecondNull(vector));
  }

  /// Another column may share the bytes, and have no null there.
  @Example
  void aNullReadsAsZeroAndTheBytesUnderItAreLeftAlone() {
    for (Type type : List.of(Type.I8, Type.I16, Type.I32, Type.I64)) {
      LongColumn column = numbers(type, -5, 7).longs(0);

      assertThat(IntStream.range(0, 3).mapToLong(column::get)).containsExactly(-5L, 0L, 7L);
      assertThat(view.chunk().column(0).longAt(1)).isEqualTo(-1);
    }
  }

  private Vector withSecondNull(Vector vector) {
    Mask valid = scratch.mask(vector.length()).fill(true);
    valid.clear(1);
    return vector.addNulls(valid, scratch);
  }

  private Vector strings(String... values) {
    Vector vector = scratch.fixed(Type.UTF8.nullable(), values.length);
    for (int row = 0; row < values.length; row++) {
      Span bytes = Spans.of(values[row].getBytes(UTF_8));
      Views.set(vector.addBuffer(bytes).data(), row, bytes, row, 0, (int) bytes.length());
    }
    return vector;
  }

  @Property(tries = 200)
  void aBatchShowsItsVectorAndARetainedCopyOutlivesIt(@ForAll long seed) {
    Random random = new Random(seed);
    List<Object> values = new ArrayList<>();
    int count = random.nextInt(80);
    Batch batch =
        show(TestVectors.vector(TestVectors.type(random, 2), count, random, values, scratch));
    assertThat(TestVectors.read(batch.column(0), 0, count)).isEqualTo(values);
    try (RetainedBatch copy = batch.retain()) {
      view.unbind();
      scratch.reset();
      scratch.allocate(1 << 16).fill(0, 1 << 16, -1);
      assertThat(TestVectors.read(copy.column(0), 0, copy.rowCount())).isEqualTo(values);
      assertThat(copy.schema()).isEqualTo(batch.schema());
      assertThat(IntStream.range(0, count)).allMatch(row -> copy.rowIndex(row) == 100 + row);
    }
    scratch.release();
    assertThat(pool.usedBytes()).isZero();
  }

  @Property(tries = 200)
  void aBuilderHoldsWhatWasAppendedSinceItWasCleared(@ForAll long seed) {
    Random random = new Random(seed);
    Type type = TestVectors.type(random, 2).nullable();
    VectorBuilder builder = new VectorBuilder(memory, type);
    List<Object> expected = new ArrayList<>();
    for (int step = 0; step < 8; step++) {
      int count = random.nextInt(70);
      int action = random.nextInt(10);
      if (action < 2) {
        (action == 0 ? (Runnable) builder::clear : (Runnable) builder::release).run();
        expected.clear();
      } else if (action < 4) {
        builder.appendNulls(count);
        expected.addAll(Collections.nCopies(count, null));
      } else {
        List<Object> values = new ArrayList<>();
        int from = random.nextInt(count + 1);
        int to = from + random.nextInt(count - from + 1);
        builder.append(TestVectors.vector(type, count, random, values, scratch), from, to - from);
        expected.addAll(values.subList(from, to));
      }
      scratch.reset();
      assertThat(TestVectors.read(show(builder.vector()).column(0), 0, builder.length()))
          .isEqualTo(expected);
    }
    builder.release();
    assertThat(builder.byteSize()).isZero();
  }

  @Example
  void integersExtendByTheirSignAndANullReadsAsZero() {
    Map<Type, Long> allOnes =
        Map.of(
            Type.U8,
            255L,
            Type.U16,
            65_535L,
            Type.U32,
            0xFFFF_FFFFL,
            Type.U64,
            -1L,
            Type.I8,
            -1L,
            Type.I32,
            -1L,
            Type.DATE,
            -1L,
            Type.decimal(18, 2),
            -1L);
    allOnes.forEach((type, expected) -> {
      LongColumn column = numbers(type, -1, 7).longs(0);
      long[] copy = {9, 9, 9, 9};
      column.copyTo(MemorySegment.ofArray(copy), 8);
      assertThat(copy).containsExactly(9, expected, 0, 7);
      assertThat(column.get(1)).isZero();
      assertThat(column.mayHaveNulls()).isTrue();
    });
  }

  @Example
  void floatsWiden() {
    Batch halves = numbers(Type.F16, Float.floatToFloat16(1.5f), Float.floatToFloat16(-0f));
    float[] floats = {9, 9, 9};
    halves.floats(0).copyTo(MemorySegment.ofArray(floats), 0);
    assertThat(floats).containsExactly(1.5f, 0f, -0f);
    double[] doubles = {9, 9, 9};
    numbers(Type.F32, Float.floatToIntBits(0.1f), 0)
        .doubles(0)
        .copyTo(MemorySegment.ofArray(doubles), 0);
    assertThat(doubles).containsExactly(0.1f, 0, 0);
  }

  @Example
  void aBulkCopyThatDoesNotFitWritesNothing() {
    long[] target = {9, 9};
    LongColumn column = numbers(Type.I64, 1, 2).longs(0);
    assertThatThrownBy(() -> column.copyTo(MemorySegment.ofArray(target), 0))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThat(target).containsExactly(9, 9);
    Vector plain = scratch.fixed(Type.I64, 2);
    plain.data().fill(0, 16, 5);
    show(plain).longs(0).copyTo(MemorySegment.ofArray(target), 0);
    assertThat(target).containsExactly(5, 5);
  }

  @Example
  void decimalsExtendToFourWords() {
    DecimalColumn column = numbers(Type.decimal(30, 2), -150, -1).decimals(0);
    assertThat(column.getBigDecimal(0)).isEqualTo(new BigDecimal("-1.50"));
    assertThat(column.getBigDecimal(1)).isEqualTo(new BigDecimal("0.00"));
    assertThat(column.unscaledWord(0, 3)).isEqualTo(-1);
    assertThatThrownBy(() -> column.unscaledWord(0, 4))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(column::asLongs)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("column \"x\" is decimal(30,2)?, and cannot be read as longs");
  }

  @Property(tries = 300)
  void stringsCompareByTheirBytes(@ForAll long seed) {
    Random random = new Random(seed);
    String value = text(random);
    String other = random.nextInt(4) == 0 ? value : text(random);
    byte[] bytes = value.getBytes(UTF_8);
    byte[] otherBytes = other.getBytes(UTF_8);
    StringColumn column = show(strings(value)).strings(0);
    int order = Integer.signum(Arrays.compareUnsigned(bytes, otherBytes));
    assertThat(Integer.signum(column.compare(0, other))).isEqualTo(order);
    assertThat(
            Integer.signum(
                column.compare(0, MemorySegment.ofArray(otherBytes), 0, otherBytes.length)))
        .isEqualTo(order);
    assertThat(column.contentEquals(0, other)).isEqualTo(order == 0);
    assertThat(column.getString(0)).isEqualTo(value);
    assertThat(IntStream.range(0, bytes.length)).allMatch(i -> column.byteAt(0, i) == bytes[i]);
    assertThatThrownBy(() -> column.byteAt(0, bytes.length))
        .isInstanceOf(IndexOutOfBoundsException.class);
    byte[] copy = new byte[bytes.length + 1];
    assertThat(column.copyTo(0, MemorySegment.ofArray(copy), 1)).isEqualTo(bytes.length);
    assertThat(Arrays.copyOfRange(copy, 1, copy.length)).isEqualTo(bytes);
    scratch.reset();
  }

  private static String text(Random random) {
    // The last two are in one order as UTF-16, and the other as UTF-8.
    String[] pieces = {"a", "é", "a long shared start", "ﬁ", "😀"};
    return random
        .ints(random.nextInt(4), 0, pieces.length)
        .mapToObj(i -> pieces[i])
        .collect(Collectors.joining());
  }

  @Example
  void nullStringsListsAndBooleansReadAsEmpty() {
    StringColumn text = show(withSecondNull(strings("a", "garbage under a null"))).strings(0);
    assertThat(text.getString(1)).isEmpty();
    assertThat(text.compare(1, "")).isZero();
    assertThat(text.copyTo(1, new byte[0], 0)).isZero();
    Vector flags = scratch.vector(Type.BOOL.nullable(), 2).setBits(scratch.mask(2).fill(true));
    assertThat(show(withSecondNull(flags)).booleans(0).get(1)).isFalse();
    Type pairs = Type.fixedSizeList(Type.UTF8.nullable(), 1).nullable();
    ListColumn lists =
        show(withSecondNull(scratch.vector(pairs, 2).addChild(strings("a", "b")))).lists(0);
    assertThat(List.of(lists.length(0), lists.length(1), lists.offset(1))).containsExactly(1, 0, 0);
  }

  @Example
  void rowsAndColumnsOutOfRangeThrow() {
    Batch batch = numbers(Type.I32, 1, 2);
    List<ThrowingCallable> reads =
        List.of(
            () -> batch.longs(0).get(3),
            () -> batch.longs(0).get(-1),
            () -> batch.column(1),
            () -> batch.rowIndex(3));
    reads.forEach(read -> assertThatThrownBy(read).isInstanceOf(IndexOutOfBoundsException.class));
  }

  @Property(tries = 100)
  void everyReadOfAStaleBatchThrows(@ForAll long seed, @ForAll boolean retained) {
    Random random = new Random(seed);
    Batch shown =
        show(
            TestVectors.vector(TestVectors.type(random, 2), 3, random, new ArrayList<>(), scratch));
    Batch batch = retained ? shown.retain() : shown;
    List<ThrowingCallable> reads =
        new ArrayList<>(List.of(batch::rowCount, batch::retain, () -> batch.rowIndex(0)));
    addReads(batch.column(0), reads);
    if (batch instanceof RetainedBatch copy) {
      copy.close();
      copy.close();
    } else {
      view.unbind();
    }
    reads.forEach(read -> assertThatThrownBy(read).hasMessageContaining("this batch is gone"));
    scratch.reset();
  }

  private static void addReads(Column column, List<ThrowingCallable> reads) {
    reads.addAll(List.of(column::rowCount, column::mayHaveNulls, () -> column.isNull(0)));
    if (column instanceof FixedWidthColumn fixed) {
      reads.add(() -> fixed.copyTo(MemorySegment.ofArray(new long[100]), 0));
    }
    switch (column) {
      case LongColumn longs -> reads.add(() -> longs.get(0));
      case FloatColumn floats ->
          reads.addAll(List.of(() -> floats.get(0), () -> floats.asDoubles().get(0)));
      case DoubleColumn doubles -> reads.add(() -> doubles.get(0));
      case BooleanColumn flags -> reads.add(() -> flags.get(0));
      case DecimalColumn decimals -> reads.add(() -> decimals.getBigDecimal(0));
      case StringColumn text ->
          reads.addAll(
              List.of(() -> text.getBytes(0), () -> text.byteAt(0, 0), () -> text.compare(0, "")));
      case StructColumn structs -> addReads(structs.column(1), reads);
      case ListColumn lists -> {
        reads.addAll(List.of(() -> lists.offset(0), () -> lists.length(0)));
        addReads(lists.elements(), reads);
      }
      default -> {}
    }
  }

  @Example
  void closingTheEngineFreesOpenCopies() {
    Batch batch = numbers(Type.I32, 1, 2);
    RetainedBatch copy = batch.retain();
    views.close();
    assertThatThrownBy(copy::rowCount).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(batch::retain).isInstanceOf(IllegalStateException.class);
    scratch.release();
    pool.close();
    assertThat(pool.reservedBytes()).isZero();
    assertThat(pool.usedBytes()).isZero();
    copy.close();
  }

  @Example
  void aCopyThatDoesNotFitLeaksNothing() {
    Batch batch = show(scratch.fixed(Type.decimal(76, 0), 300_000));
    long before = pool.usedBytes();
    assertThatThrownBy(batch::retain).isInstanceOf(LimitReachedException.class);
    assertThat(pool.usedBytes()).isEqualTo(before);
  }
}
