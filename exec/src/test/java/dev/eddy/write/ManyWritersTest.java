package dev.eddy.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.ColumnData;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.EngineStats;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.RetainedBatch;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.ByteSink;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Writers share one small memory limit with each other and with a query that takes all it may.
@Tag("slow")
class ManyWritersTest {
  private static final int WRITERS = 50;
  private static final long LIMIT = 64 << 20;

  /// A writer that is alone holds several megabytes after this many rows, having flushed few.
  private static final int LARGE = 20_000;

  private static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i64())
          .add("noise", DataType.i64())
          .add("price", DataType.f64())
          .add("tag", DataType.utf8())
          .add("text", DataType.utf8())
          .build();

  /// When the query takes its memory.
  enum Query {
    NEVER,
    FIRST,
    AT_EVERY_CHANCE
  }

  @TempDir Path folder;
  private final Eddy eddy = Eddy.builder().memoryLimit(LIMIT).build();
  private final MemoryAccount sort =
      Internals.pool(eddy).account(MemoryAccount.Purpose.OPERATORS, "a sort");
  private final List<Buffer> sortPages = new ArrayList<>();

  @AfterEach
  void close() {
    endSort();
    eddy.close();
  }

  /// Takes pages until it is refused, as a sort of endless rows does, and then keeps them.
  private synchronized void growSort() {
    try {
      while (true) {
        sortPages.add(sort.allocate(64 * 1024));
      }
    } catch (LimitReachedException e) {
      assertThat(sort.bytes()).isGreaterThan(LIMIT / 4);
    }
  }

  private void growSort(Query query, Query... when) {
    if (List.of(when).contains(query)) {
      growSort();
    }
  }

  private void endSort() {
    sortPages.forEach(Buffer::release);
    sortPages.clear();
  }

  private static long noise(long row) {
    long mixed = (row + 1) * 0x9E3779B97F4A7C15L;
    return (mixed ^ mixed >>> 31) * 0xBF58476D1CE4E5B9L;
  }

  private static String tag(long row) {
    return "a tag that repeats, number " + Math.floorMod(noise(row), 300);
  }

  private static String text(long row) {
    return Long.toHexString(noise(row)) + Long.toString(noise(~row), 36);
  }

  private static void setRows(TableWriter writer, int count) {
    for (long row = writer.rowCount(), end = row + count; row < end; row++) {
      writer.setLong(0, row).setLong(1, noise(row)).setDouble(2, row % 1000 / 4.0);
      writer.setString(3, tag(row)).setString(4, text(row)).endRow();
    }
  }

  private static void appendColumns(TableWriter writer, int count) {
    long[] ids = new long[count];
    long[] noises = new long[count];
    double[] prices = new double[count];
    String[] tags = new String[count];
    String[] texts = new String[count];
    for (int i = 0; i < count; i++) {
      long row = writer.rowCount() + i;
      ids[i] = row;
      noises[i] = noise(row);
      prices[i] = row % 1000 / 4.0;
      tags[i] = tag(row);
      texts[i] = text(row);
    }
    writer.append(
        count,
        ColumnData.values(MemorySegment.ofArray(ids)),
        ColumnData.values(MemorySegment.ofArray(noises)),
        ColumnData.values(MemorySegment.ofArray(prices)),
        strings(tags),
        strings(texts));
  }

  private static ColumnData strings(String[] values) {
    int[] offsets = new int[values.length + 1];
    for (int i = 0; i < values.length; i++) {
      offsets[i + 1] = offsets[i] + values[i].length();
    }
    return ColumnData.strings(
        MemorySegment.ofArray(offsets),
        MemorySegment.ofArray(String.join("", values).getBytes(UTF_8)));
  }

  private Path path(int writer) {
    return folder.resolve(writer + ".vortex");
  }

  private TableWriter open(int writer) {
    return eddy.write(path(writer), SCHEMA).open();
  }

  private static void assertRows(Table table, long count) {
    long row = 0;
    try (table;
        Cursor cursor = table.select().prepare().cursor()) {
      cursor.execute();
      while (cursor.next()) {
        Batch batch = cursor.batch();
        for (int i = 0; i < batch.rowCount(); i++, row++) {
          if (batch.longs(0).get(i) != row
              || batch.longs(1).get(i) != noise(row)
              || batch.doubles(2).get(i) != row % 1000 / 4.0
              || !batch.strings(3).getString(i).equals(tag(row))
              || !batch.strings(4).getString(i).equals(text(row))) {
            throw new AssertionError("row " + row + " is wrong");
          }
        }
      }
    }
    assertThat(row).isEqualTo(count);
  }

  private void assertFiles(long rows) {
    assertThat(eddy.stats().writerBytes()).isZero();
    endSort();
    for (int writer = 0; writer < WRITERS; writer++) {
      assertRows(eddy.open(path(writer)), rows);
    }
  }

  private static void inParallel(List<Callable<Void>> tasks) throws Exception {
    try (ExecutorService threads = Executors.newFixedThreadPool(tasks.size())) {
      for (Future<Void> task : threads.invokeAll(tasks)) {
        task.get();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneThreadFillsThemInTurn(Query query) {
    growSort(query, Query.FIRST, Query.AT_EVERY_CHANCE);
    List<TableWriter> writers = new ArrayList<>();
    for (int i = 0; i < WRITERS; i++) {
      writers.add(open(i));
    }
    for (int turn = 0; turn < 5; turn++) {
      for (TableWriter writer : writers) {
        setRows(writer, LARGE / 20);
        appendColumns(writer, LARGE / 20);
        growSort(query, Query.AT_EVERY_CHANCE);
      }
    }
    writers.forEach(TableWriter::commit);
    assertFiles(LARGE / 2);
  }

  @ParameterizedTest
  @EnumSource
  void eachGrowsLargeAndFallsIdleBeforeTheNextOpens(Query query) {
    growSort(query, Query.FIRST);
    List<TableWriter> writers = new ArrayList<>();
    for (int i = 0; i < WRITERS; i++) {
      writers.add(open(i));
      setRows(writers.getLast(), LARGE);
      // A row that is half set must survive its neighbours' demands.
      writers.getLast().setLong(0, LARGE).setString(4, text(LARGE));
      growSort(query, Query.AT_EVERY_CHANCE);
    }
    for (TableWriter writer : writers.reversed()) {
      writer.setLong(1, noise(LARGE)).setDouble(2, 0).setString(3, tag(LARGE)).endRow().commit();
    }
    assertFiles(LARGE + 1);
  }

  @ParameterizedTest
  @EnumSource
  void eachHasItsOwnThread(Query query) throws Exception {
    growSort(query, Query.FIRST);
    CyclicBarrier allFilled = new CyclicBarrier(WRITERS);
    List<Callable<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < WRITERS; i++) {
      int number = i;
      tasks.add(() -> {
        try (TableWriter writer = open(number)) {
          try {
            for (int turn = 0; turn < 2; turn++) {
              setRows(writer, LARGE / 8);
              appendColumns(writer, LARGE / 8);
              growSort(query, Query.AT_EVERY_CHANCE);
            }
          } finally {
            allFilled.await();
          }
          writer.commit();
        }
        return null;
      });
    }
    inParallel(tasks);
    assertFiles(LARGE / 2);
  }

  @Test
  void aBatchOfLongValuesIsCopiedInSmallSteps() throws Exception {
    Schema schema = Schema.builder().add("texts", DataType.list(DataType.utf8())).build();
    Path source = folder.resolve("source.vortex");
    try (Eddy other = Eddy.create()) {
      try (TableWriter writer = other.write(source, schema).open()) {
        for (int row = 0; row < 1000; row++) {
          writer.beginList(0).setString(0, text(row).repeat(60)).endList().endRow();
        }
        writer.commit();
      }
      RetainedBatch batch;
      try (Cursor cursor = other.open(source).select().prepare().cursor()) {
        cursor.execute();
        cursor.next();
        batch = cursor.batch().retain();
      }
      growSort();
      List<Callable<Void>> tasks = new ArrayList<>();
      for (int i = 0; i < WRITERS; i++) {
        TableWriter writer = eddy.write(path(i), schema).open();
        tasks.add(() -> {
          writer.append(batch).commit();
          return null;
        });
      }
      inParallel(tasks);
      for (int i = 0; i < WRITERS; i++) {
        assertThat(other.open(path(i)).rowCount()).isEqualTo(batch.rowCount()).isEqualTo(1000);
      }
    }
  }

  /// Collects a file, and remembers which threads wrote to it.
  private static class HeapSink implements ByteSink {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final List<Thread> callers = new ArrayList<>();

    @Override
    public String name() {
      return "a heap sink";
    }

    @Override
    public void write(MemorySegment more) throws IOException {
      callers.add(Thread.currentThread());
      bytes.write(more.toArray(ValueLayout.JAVA_BYTE));
    }

    @Override
    public void commit() {}

    @Override
    public void close() {}
  }

  private void openAllOnAnotherThread() {
    CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < WRITERS; i++) {
                setRows(open(i), 2000);
              }
            })
        .join();
  }

  private long bytesOf(String name) {
    return eddy.stats().largestHolders(2 * WRITERS).stream()
        .filter(holder -> holder.name().equals("the writer of " + name))
        .mapToLong(EngineStats.Holder::bytes)
        .sum();
  }

  @Test
  void anIdleWriterGivesWayButOnlyItsOwnerCallsItsSink() {
    HeapSink sink = new HeapSink();
    try (TableWriter idle = eddy.write(sink, SCHEMA).open()) {
      setRows(idle, LARGE);
      long alone = bytesOf(sink.name());
      openAllOnAnotherThread();
      assertThat(bytesOf(sink.name())).isPositive().isLessThan(alone / 3);
      assertThat(bytesOf(path(7).toString())).isPositive();
      setRows(idle, 10);
      idle.commit();
    }
    assertThat(sink.callers).containsOnly(Thread.currentThread());
    assertRows(eddy.open(MemorySegment.ofArray(sink.bytes.toByteArray())), LARGE + 10);
  }

  @Test
  void aWriterThatIsBlockedInItsSinkHoldsNoOneUp() {
    HeapSink sink =
        new HeapSink() {
          @Override
          public void write(MemorySegment more) throws IOException {
            if (callers.isEmpty()) {
              openAllOnAnotherThread();
              open(WRITERS).close();
            }
            super.write(more);
          }
        };
    try (TableWriter blocked = eddy.write(sink, SCHEMA).open()) {
      setRows(blocked, 3 * LARGE);
      assertThat(sink.callers).isNotEmpty();
      assertThat(bytesOf(sink.name())).isLessThan(LIMIT / WRITERS);
      blocked.commit();
    }
    assertRows(eddy.open(MemorySegment.ofArray(sink.bytes.toByteArray())), 3 * LARGE);
  }

  @Test
  void aSinkThatFailsOnDeferredBytesFailsOnlyItsOwnWriter() {
    HeapSink sink =
        new HeapSink() {
          @Override
          public void write(MemorySegment more) throws IOException {
            throw new IOException("the disk is full");
          }
        };
    TableWriter idle = eddy.write(sink, SCHEMA).open();
    setRows(idle, 8000);
    openAllOnAnotherThread();
    assertThatThrownBy(idle::commit)
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("the disk is full");
    assertThat(bytesOf(sink.name())).isZero();
  }

  @Test
  void aWriterThatIsAloneAgainWritesWhatItAlwaysDid() {
    HeapSink first = new HeapSink();
    try (TableWriter writer = eddy.write(first, SCHEMA).open()) {
      setRows(writer, 3 * LARGE);
      writer.commit();
    }
    HeapSink second = new HeapSink();
    try (TableWriter writer = eddy.write(second, SCHEMA).open()) {
      try (TableWriter other = open(0)) {
        setRows(other, LARGE);
      }
      setRows(writer, 3 * LARGE);
      writer.commit();
    }
    assertThat(second.bytes.toByteArray()).isEqualTo(first.bytes.toByteArray());
  }
}
