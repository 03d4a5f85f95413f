package dev.eddy.exec.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.eddy.exec.PlainRows;
import dev.eddy.exec.StateFixture;
import dev.eddy.exec.context.Wakeup;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import dev.eddy.testkit.memory.ScarceMemory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/// Compares [RowSorter] with the JDK's stable sort, for every type of key and many orders of input.
class RowSorterProperties extends StateFixture {
  private static final int BATCH_ROWS = 5000;

  private enum Arrival {
    RANDOM,
    SKEWED,
    ASCENDING,
    DESCENDING,
    SAWTOOTH,
    /// Each value once, from the greatest down.
    COUNTDOWN
  }

  private final Wakeup wakeup = new Wakeup();

  /// One key: which of its values each row has, and whether that is hidden under a null.
  private static final class Column {
    final KeyValues pool;
    final int[] picks;
    final boolean[] nulls;
    final boolean descending;

    Column(Type type, int rows, int distinct, Arrival arrival, Random random) {
      pool = new KeyValues(type, distinct, random);
      descending = random.nextBoolean();
      picks = new int[rows];
      nulls = new boolean[rows];
      int period = 1 + random.nextInt(rows + 1);
      int nullsFrom = random.nextBoolean() ? rows : random.nextInt(rows + 1) * random.nextInt(2);
      int nullsInTen = 1 + random.nextInt(10);
      for (int row = 0; row < rows; row++) {
        double share =
            switch (arrival) {
              case RANDOM -> random.nextDouble();
              case SKEWED -> Math.pow(random.nextDouble(), 20);
              case ASCENDING -> (double) row / rows;
              case DESCENDING, COUNTDOWN -> (rows - 1.0 - row) / rows;
              case SAWTOOTH -> (double) (row % period) / period;
            };
        picks[row] =
            arrival == Arrival.COUNTDOWN ? (rows - 1 - row) % distinct : (int) (share * distinct);
        nulls[row] = row >= nullsFrom && random.nextInt(10) < nullsInTen;
      }
    }

    int rank(int row) {
      int rank = pool.ranks[picks[row]];
      return nulls[row] ? Integer.MAX_VALUE : descending ? -rank : rank;
    }
  }

  private final class Case {
    final List<Column> columns = new ArrayList<>();
    final List<Vector> pools = new ArrayList<>();
    final List<Term.Column> terms;
    final List<Relation.SortKey> keys = new ArrayList<>();
    final int[] expected;
    final Random random;

    /// The last of several columns may be left out of the keys.
    Case(List<Type> types, int rows, Random random) {
      this.random = random;
      w.scratch().reset();
      for (Type type : types) {
        Arrival arrival =
            Arrival.values()[Math.max(0, random.nextInt(-2, Arrival.values().length))];
        int most = arrival == Arrival.COUNTDOWN ? rows : 1 << random.nextInt(18);
        columns.add(
            new Column(type, rows, Math.clamp(Math.min(most, rows), 1, 20_000), arrival, random));
        pools.add(columns.getLast().pool.vector(w.scratch()));
      }
      terms = PlainRows.columns(pools.stream().map(Vector::type).toList());
      Comparator<Integer> order = (_, _) -> 0;
      for (int i = 0, count = Math.max(1, types.size() - random.nextInt(2)); i < count; i++) {
        keys.add(new Relation.SortKey(terms.get(i), columns.get(i).descending));
        order = order.thenComparingInt(columns.get(i)::rank);
      }
      expected = IntStream.range(0, rows).boxed().sorted(order).mapToInt(row -> row).toArray();
    }

    SortContext context(MemoryAccount account) {
      return new SortContext(terms, keys, account);
    }

    void add(RowSorter sorter, int from, int to) {
      for (int at = from, count; at < to; at += count) {
        int mark = w.scratch().mark();
        count = Math.min(to - at, 1 + random.nextInt(BATCH_ROWS));
        Chunk chunk = new Chunk(columns.size());
        for (int i = 0; i < columns.size(); i++) {
          chunk.setColumn(i, vector(columns.get(i), pools.get(i), at, count));
        }
        chunk.setRows(count, at, null);
        sorter.add(chunk, w);
        w.scratch().rewind(mark);
        while (sorter.hasFullBlock()) {
          sorter.sortBlocks();
        }
      }
    }

    private Vector vector(Column column, Vector pool, int from, int count) {
      Rows codes = w.scratch().rows(count);
      Mask valid = w.scratch().mask(count);
      for (int i = 0; i < count; i++) {
        codes.set(i, column.picks[from + i]);
        valid.put(i, !column.nulls[from + i]);
      }
      Vector dictionary =
          w.scratch()
              .vector(pool.type(), count)
              .setDictionary(codes, pool, column)
              .setValidity(valid);
      return random.nextBoolean() ? dictionary : Vectors.flatten(dictionary, w);
    }

    /// Has another sorter make the runs, as the tasks of a parallel scan do.
    void addInMorsels(RowSorter sorter, RowSorter other, int morselRows) {
      for (int at = 0; at < expected.length; at += morselRows) {
        add(other, at, Math.min(expected.length, at + morselRows));
        while (!other.sortBlocks()) {
          // Only the work matters.
        }
        sorter.adopt(other);
      }
    }

    /// Checks the first `rows` rows, or given all of them that no more follow.
    void check(RowSorter sorter, int rows) {
      Chunk out = new Chunk(columns.size());
      int at = 0;
      for (Step step = Step.PROGRESS;
          step != Step.FINISHED && (at < rows || rows == expected.length); ) {
        int mark = w.scratch().mark();
        wakeup.clear();
        step = sorter.next(out, 1 + random.nextInt(BATCH_ROWS), true, w);
        if (step == Step.WAITING) {
          wakeup.await();
        }
        for (int i = 0; step == Step.OUTPUT && i < out.rowCount(); i++) {
          checkRow(out, i, expected[at++]);
        }
        w.scratch().rewind(mark);
      }
      assertThat(at).isGreaterThanOrEqualTo(rows);
    }

    private void checkRow(Chunk out, int index, int row) {
      assertEquals(row, out.rowIndex(index));
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        assertEquals(column.nulls[row], out.column(i).isNull(index));
        if (!column.nulls[row]) {
          assertArrayEquals(
              column.pool.values[column.picks[row]], KeyValues.bytesOf(out.column(i), index));
        }
      }
    }

    void sortAndCheck(RowSorter sorter) {
      add(sorter, 0, expected.length);
      check(sorter, expected.length);
      sorter.release();
    }

    void sortAndCheck() {
      sortAndCheck(alone(context(memory)));
    }

    void sortMorselsAndCheck(int morselRows) {
      SortContext context = context(memory);
      RowSorter sorter = alone(context);
      addInMorsels(sorter, alone(context), morselRows);
      check(sorter, expected.length);
      sorter.release();
    }
  }

  private RowSorter alone(SortContext context) {
    return new RowSorter(context, new OrderedJobs(null, wakeup));
  }

  private Case anyCase(int rows, Random random) {
    List<Type> types =
        random
            .ints(1 + random.nextInt(4), 0, KeyValues.TYPES.size())
            .mapToObj(KeyValues.TYPES::get)
            .toList();
    return new Case(types, rows, random);
  }

  @Property(tries = 60, shrinking = ShrinkingMode.OFF)
  void oneBlock(@ForAll long seed) {
    Random random = new Random(seed);
    anyCase(random.nextInt(1 << random.nextInt(12)), random).sortAndCheck();
  }

  @Property(tries = 12, shrinking = ShrinkingMode.OFF)
  void shortRuns(@ForAll long seed) {
    Random random = new Random(seed);
    anyCase(random.nextInt(1500), random).sortMorselsAndCheck(1 << random.nextInt(9));
  }

  @Property(tries = 1, shrinking = ShrinkingMode.OFF)
  void severalPartitions(@ForAll long seed) {
    Random random = new Random(seed);
    anyCase(Block.MAX_ROWS + random.nextInt(Block.MAX_ROWS), random).sortAndCheck();
  }

  @Tag("slow")
  @Property(tries = 30, shrinking = ShrinkingMode.OFF)
  void manyPartitions(@ForAll long seed) {
    Random random = new Random(seed);
    int blocks = Block.MAX_ROWS * random.nextInt(1, 4);
    Case given = anyCase(blocks + random.nextInt(-1, random.nextBoolean() ? 2 : 30_000), random);
    if (random.nextBoolean()) {
      given.sortAndCheck();
    } else {
      given.sortMorselsAndCheck(100 << random.nextInt(10));
    }
  }

  @Example
  void soManyRunsThatGroupsAreMergedTwice() {
    new Case(List.of(Type.I16), 18_000, new Random(1)).sortMorselsAndCheck(2);
  }

  @Tag("slow")
  @Example
  void aGroupOfSeveralBlocks() {
    new Case(List.of(Type.I64, Type.BOOL), 400_000, new Random(2)).sortMorselsAndCheck(1300);
  }

  @Example
  void helpersMergeOrFailToComeAndTheReaderMayStopEarly() {
    Case given = new Case(List.of(Type.I32), 4 * Block.MAX_ROWS + 1, new Random(3));
    Executor refusing =
        _ -> {
          throw new RejectedExecutionException();
        };
    for (Executor executor : new Executor[] {null, Runnable::run, refusing}) {
      try (WorkerPool workers = new WorkerPool(3, executor)) {
        RowSorter sorter = new RowSorter(given.context(memory), new OrderedJobs(workers, wakeup));
        given.add(sorter, 0, given.expected.length);
        given.check(sorter, 100);
        sorter.release();
        assertThat(pool.usedBytes()).isZero();
        given.sortAndCheck(sorter);
      }
    }
  }

  @Property(tries = 1, shrinking = ShrinkingMode.OFF)
  void runningOutOfMemoryInAMergeLeaksNothing(@ForAll long seed) {
    Case given = new Case(List.of(Type.BINARY), 270, new Random(seed));
    try (ScarceMemory scarce = new ScarceMemory(4 << 20)) {
      SortContext context = given.context(scarce.memory());
      RowSorter sorter = alone(context);
      RowSorter other = alone(context);
      int failures =
          scarce.retry(
              () -> {
                given.addInMorsels(sorter, other, 100);
                given.check(sorter, given.expected.length);
              },
              () -> {
                sorter.release();
                other.release();
              });
      assertThat(failures).isPositive();
    }
  }
}
