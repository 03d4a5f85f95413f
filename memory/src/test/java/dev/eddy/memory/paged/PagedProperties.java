package dev.eddy.memory.paged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.Spans;
import dev.eddy.memory.batch.BatchOwner;
import dev.eddy.memory.batch.BatchViews;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.batch.TestVectors;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.testkit.memory.ScarceMemory;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;

class PagedProperties {
  private final BufferPool pool = new BufferPool(256 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
  private final Scratch scratch = new Scratch(memory);
  private final BatchViews views = new BatchViews(memory);

  @AfterProperty
  void nothingLeaks() {
    views.close();
    scratch.release();
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }

  /// Rows in any order, or in long stretches.
  private Rows someRows(int length, Random random) {
    Rows rows = scratch.rows(length == 0 ? 0 : random.nextInt(200));
    boolean stretches = random.nextBoolean();
    for (int i = 0, row = length; i < rows.count(); i++) {
      row = stretches && row + 1 < length ? row + 1 : random.nextInt(length);
      rows.set(i, row);
    }
    return rows;
  }

  private List<Object> read(Vector vector) {
    Chunk chunk = new Chunk(1);
    chunk.setColumn(0, vector);
    chunk.setRows(vector.length(), 0, null);
    ChunkView view =
        views.newView(new Fields(List.of("x"), List.of(vector.type())), BatchOwner.NONE);
    view.bind(chunk, scratch);
    return TestVectors.read(view.batch().column(0), 0, vector.length());
  }

  private void assertHolds(PagedVector column, List<Object> expected, Random random) {
    assertThat(column.length()).isEqualTo(expected.size());
    Rows rows = someRows(expected.size(), random);
    assertThat(read(column.take(rows, scratch)))
        .isEqualTo(
            IntStream.range(0, rows.count()).mapToObj(i -> expected.get(rows.get(i))).toList());
    for (int i = 0; i < rows.count(); i++) {
      assertEquals(expected.get(rows.get(i)) == null, column.isNull(rows.get(i)));
    }
  }

  @Property(tries = 40)
  void aBufferAgreesWithAByteArray(@ForAll long seed) {
    Random random = new Random(seed);
    int width = new int[] {1, 2, 4, 8, 16, 24, 40}[random.nextInt(7)];
    PagedBuffer buffer = new PagedBuffer(memory, width);
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    for (int step = 0; step < 8; step++) {
      int count = random.nextInt(1 << random.nextInt(20)) / width;
      byte[] added = new byte[count * width];
      int action = random.nextInt(8);
      if (action < 2) {
        (action == 0 ? (Runnable) buffer::clear : (Runnable) buffer::release).run();
        expected.reset();
      }
      if (random.nextBoolean()) {
        buffer.grow(buffer.size() + count);
      } else {
        random.nextBytes(added);
        buffer.append(Spans.of(added), 0, count);
      }
      expected.writeBytes(added);
      byte[] all = expected.toByteArray();
      Span copy = Spans.zeros(all.length);
      buffer.copyTo(0, buffer.size(), copy, 0);
      assertThat(Arrays.mismatch(copy.toArray(0, all.length), all)).isEqualTo(-1);
      Rows rows = someRows(buffer.size(), random);
      Span gathered = Spans.zeros((long) rows.count() * width);
      buffer.gather(rows, gathered);
      for (int i = 0; i < rows.count(); i++) {
        assertThat(gathered.toArray((long) i * width, width))
            .isEqualTo(Arrays.copyOfRange(all, rows.get(i) * width, (rows.get(i) + 1) * width));
      }
    }
    buffer.release();
    scratch.reset();
  }

  @Example
  void aBufferStartsSmallAndThenTakesOnePageAtATime() {
    PagedBuffer buffer = new PagedBuffer(memory, 8);
    buffer.grow(5);
    assertThat(pool.usedBytes()).isEqualTo(64);
    assertThat(buffer.onlyPage()).isNotNull();
    for (int size = 1000; size < 1_000_000; size += 1000) {
      long before = pool.usedBytes();
      buffer.grow(size);
      assertThat(pool.usedBytes() - before).isLessThanOrEqualTo(Pages.PAGE_BYTES);
    }
    assertThat(buffer.onlyPage()).isNull();
    buffer.release();
  }

  @Property(tries = 100)
  void aVectorOfAnyTypeAgreesWithAList(@ForAll long seed) {
    Random random = new Random(seed);
    Type type = TestVectors.type(random, 2).nullable();
    PagedVector column = new PagedVector(memory, type);
    List<Object> expected = new ArrayList<>();
    for (int step = 0; step < 6; step++) {
      int action = random.nextInt(10);
      if (action < 2) {
        (action == 0 ? (Runnable) column::clear : (Runnable) column::release).run();
        expected.clear();
      }
      List<Object> values = new ArrayList<>();
      Vector source = TestVectors.vector(type, 150, random, values, scratch);
      for (int times = random.nextInt(4) == 0 ? 1500 : 1; times > 0; times--) {
        int from = random.nextInt(151);
        int to = from + random.nextInt(151 - from);
        column.append(source, from, to - from);
        expected.addAll(values.subList(from, to));
      }
      assertHolds(column, expected, random);
      scratch.reset();
    }
    column.release();
  }

  @Example
  void aFirstNullAfterMillionsOfRowsIsTheOnlyOne() {
    PagedVector column = new PagedVector(memory, Type.BOOL.nullable());
    Vector bools = scratch.vector(Type.BOOL, 100_001).setBits(scratch.mask(100_001).fill(true));
    for (int i = 0; i < 30; i++) {
      column.append(bools, 0, bools.length());
    }
    column.append(bools.setValidity(scratch.mask(100_001).fill(false)), 0, 1);
    assertThat(IntStream.range(0, column.length()).filter(column::isNull))
        .containsExactly(3_000_030);
    assertThat(column.longAt(3_000_029)).isOne();
    column.release();
  }

  @Property(tries = 10)
  void stringsLongerThanAPageAreKeptAndCompared(@ForAll long seed) {
    Random random = new Random(seed);
    PagedVector column = new PagedVector(memory, Type.BINARY);
    List<byte[]> expected = new ArrayList<>();
    for (int row = 0; row < 100; row++) {
      byte[] value = new byte[random.nextInt(1 << random.nextInt(21))];
      if (value.length > 0) {
        value[value.length - 1] = (byte) random.nextInt();
      }
      Vector one = scratch.fixed(Type.BINARY, 1).addBuffer(Spans.of(value));
      Views.set(one.data(), 0, one.buffer(0), 0, 0, value.length);
      column.append(one, 0, 1);
      expected.add(value);
    }
    Rows rows = someRows(100, random);
    Vector taken = column.take(rows, scratch);
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.get(i);
      byte[] value = expected.get(row);
      byte[] borrowed = taken.byteSpan(i).toArray(taken.byteOffset(i), taken.byteLength(i));
      byte[] inPlace = column.byteSpan(row).toArray(column.byteOffset(row), column.byteLength(row));
      assertEquals(-1, Arrays.mismatch(value, borrowed));
      assertEquals(-1, Arrays.mismatch(value, inPlace));
    }
    column.release();
    scratch.reset();
  }

  @Property(tries = 15)
  void runningOutOfMemoryLeaksNothing(@ForAll long seed) {
    Random random = new Random(seed);
    Type type =
        Type.struct(new Fields(List.of("a", "b"), List.of(Type.I64, TestVectors.type(random, 2))));
    List<Object> values = new ArrayList<>();
    Vector source = TestVectors.vector(type, 200, random, values, scratch);
    try (ScarceMemory scarce = new ScarceMemory(4 << 20)) {
      PagedVector column = new PagedVector(scarce.memory(), type);
      Runnable work =
          () -> {
            List<Object> expected = new ArrayList<>();
            for (int times = 0; times < 10; times++) {
              column.append(source, 0, 200);
              expected.addAll(values);
            }
            assertHolds(column, expected, random);
          };
      assertThat(scarce.retry(work, column::release)).isGreaterThan(50);
    }
    scratch.reset();
  }
}
