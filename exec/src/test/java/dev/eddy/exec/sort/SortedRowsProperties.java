package dev.eddy.exec.sort;

import static dev.eddy.exec.PlainRows.BYTES;
import static dev.eddy.exec.PlainRows.KEY_TYPES;
import static dev.eddy.exec.PlainRows.LONG;
import static dev.eddy.exec.PlainRows.NESTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.eddy.exec.PlainRows;
import dev.eddy.exec.StateFixture;
import dev.eddy.exec.context.Wakeup;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.memory.ScarceMemory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/// Compares [SortedRows] with the JDK's stable sort, over enough rows to fill many pages.
class SortedRowsProperties extends StateFixture {

  /// Rows of some keys, each in a random direction, and a nested value.
  private final class Case {
    final List<Term.Column> columns;
    final List<Relation.SortKey> keys = new ArrayList<>();
    final List<List<Object>> rows = new ArrayList<>();
    Comparator<List<Object>> order = (_, _) -> 0;
    int sortSteps;

    Case(List<Type> keyTypes, int range, int rowCount, Random random) {
      List<Type> types = new ArrayList<>(keyTypes);
      types.add(NESTED);
      columns = PlainRows.columns(types);
      for (int i = 0; i < keyTypes.size(); i++) {
        int column = i;
        boolean descending = random.nextBoolean();
        Comparator<Object> values = PlainRows.order(types.get(i));
        keys.add(new Relation.SortKey(columns.get(i), descending));
        order =
            order.thenComparing(
                row -> row.get(column),
                Comparator.nullsLast(descending ? values.reversed() : values));
      }
      for (int row = 0; row < rowCount; row++) {
        rows.add(types.stream().map(type -> PlainRows.value(type, range, random)).toList());
      }
    }

    SortedRows sorter(long limit, MemoryAccount account) {
      SortedRows sorter =
          new SortedRows(
              columns,
              keys,
              new SortContext(columns, keys, account),
              new OrderedJobs(null, new Wakeup()));
      sorter.setLimit(limit);
      return sorter;
    }

    void check(SortedRows sorter, long limit, int batchRows) {
      int seenAtTrim = 0;
      for (int at = 0; at < rows.size(); at += batchRows) {
        w.scratch().reset();
        int end = Math.min(rows.size(), at + batchRows);
        sorter.add(PlainRows.chunk(columns, rows, at, end, w.scratch()), w);
        while (sorter.isFull()) {
          w.scratch().reset();
          sorter.trim(w);
          seenAtTrim = end;
        }
      }
      assertThat(sorter.isBounded()).isEqualTo(rows.size() >= limit);
      if (sorter.isBounded()) {
        assertEquals(
            rows.get(best(seenAtTrim, limit).getLast()).getFirst(),
            Values.of(sorter.boundColumn(), columns.getFirst().type()).get(sorter.boundRow()));
      }
      checkRows(sorter, best(rows.size(), limit), batchRows);
    }

    /// The numbers of the best of the first `count` rows, in order.
    private List<Integer> best(int count, long limit) {
      return IntStream.range(0, count)
          .boxed()
          .sorted(Comparator.comparing(rows::get, order))
          .limit(limit)
          .toList();
    }

    private void checkRows(SortedRows sorter, List<Integer> expected, int batchRows) {
      Chunk out = new Chunk(columns.size());
      int at = 0;
      sortSteps = 0;
      for (int count; (count = nextRows(sorter, out, batchRows)) > 0; at += count) {
        assertThat(count).isLessThanOrEqualTo(batchRows);
        List<List<Object>> found = PlainRows.rows(out, count);
        for (int i = 0; i < count; i++) {
          assertEquals((long) expected.get(at + i), out.rowIndex(i));
          assertEquals(rows.get(expected.get(at + i)), found.get(i));
        }
      }
      assertThat(at).isEqualTo(expected.size());
    }

    private int nextRows(SortedRows sorter, Chunk out, int batchRows) {
      w.scratch().reset();
      Step step;
      while ((step = sorter.next(out, batchRows, w)) == Step.PROGRESS) {
        sortSteps++;
      }
      return step == Step.OUTPUT ? out.rowCount() : 0;
    }
  }

  private static List<Type> keyTypes(Random random) {
    return random
        .ints(1 + random.nextInt(3), 0, KEY_TYPES.size())
        .mapToObj(KEY_TYPES::get)
        .toList();
  }

  private void check(Case given, long limit, int batchRows) {
    SortedRows sorter = given.sorter(limit, memory);
    given.check(sorter, limit, batchRows);
    sorter.release();
  }

  @Property(tries = 80)
  void aFewRowsInAnyOrder(@ForAll long seed) {
    Random random = new Random(seed);
    int rows = random.nextInt(1 << random.nextInt(13));
    Case given = new Case(keyTypes(random), 1 << random.nextInt(12), rows, random);
    if (random.nextInt(3) == 0) {
      given.rows.sort(random.nextBoolean() ? given.order : given.order.reversed());
    }
    long limit = random.nextBoolean() ? Long.MAX_VALUE : 1 + random.nextInt(rows / 2 + 1);
    check(given, limit, 1 + random.nextInt(300));
  }

  @Example
  void manyPagesOfNumbersAndNestedValues() {
    Case given = new Case(List.of(LONG), 30_000, 100_000, new Random(1));
    check(given, Long.MAX_VALUE, 4096);
    assertThat(given.sortSteps).isGreaterThan(20);
  }

  @Example
  void manyPagesOfStringsThatShareAPrefixTakeMoreSteps() {
    Case given = new Case(List.of(BYTES, LONG), 30_000, 50_000, new Random(2));
    check(given, Long.MAX_VALUE, 4096);
    assertThat(given.sortSteps).isGreaterThan(100);
  }

  @Example
  void aTopNOfSeveralPages() {
    Case given = new Case(List.of(LONG, BYTES), 3000, 120_000, new Random(3));
    check(given, 20_000, 4096);
  }

  @Example
  void fillingManyPagesAgainMakesNoGarbage() {
    Case given = new Case(List.of(LONG), 4000, 20_000, new Random(4));
    Chunk rows = PlainRows.chunk(given.columns, given.rows, 0, 20_000, w.scratch());
    Chunk out = new Chunk(2);
    SortedRows sorter = given.sorter(18_000, memory);
    GarbageMeter.THIS_THREAD.assertNoGarbage(
        "sorting",
        GarbageMeter.Run.SHORT,
        () -> {
          int mark = w.scratch().mark();
          sorter.add(rows, w);
          while (sorter.isFull()) {
            sorter.trim(w);
          }
          while (sorter.next(out, 4096, w) != Step.OUTPUT) {
            // Only the work matters.
          }
          sorter.release();
          w.scratch().rewind(mark);
        });
  }

  @Property(tries = 4)
  void runningOutOfMemoryLeaksNothingAndLeavesItUsable(@ForAll long seed, @ForAll boolean top) {
    Random random = new Random(seed);
    Case given = new Case(keyTypes(random), 500, 1000, random);
    long limit = top ? 300 : Long.MAX_VALUE;
    try (ScarceMemory scarce = new ScarceMemory(4 << 20)) {
      SortedRows sorter = given.sorter(limit, scarce.memory());
      assertThat(scarce.retry(() -> given.check(sorter, limit, 100), sorter::release))
          .isGreaterThan(50);
    }
  }
}
