package dev.eddy.exec.aggregate;

import static dev.eddy.exec.PlainRows.BYTES;
import static dev.eddy.exec.PlainRows.DOUBLE;
import static dev.eddy.exec.PlainRows.KEY_TYPES;
import static dev.eddy.exec.PlainRows.LONG;
import static dev.eddy.exec.PlainRows.NESTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.eddy.exec.PlainRows;
import dev.eddy.exec.StateFixture;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.memory.ScarceMemory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;

/// Compares a [GroupTable] with a `LinkedHashMap`, over enough groups to fill many pages.
class GroupTableProperties extends StateFixture {

  /// Rows of some keys and four values, with every kind of accumulator over them.
  private final class Case {
    final int keyCount;

    /// That of the last table.
    MemoryAccount account;

    final List<Term.Column> columns;
    final List<Term.Aggregate> aggregates = new ArrayList<>();
    final List<List<Object>> rows = new ArrayList<>();

    /// One key and one aggregate, with no rows yet.
    Case(List<Term.Column> columns, Term.Aggregate aggregate) {
      keyCount = 1;
      this.columns = columns;
      aggregates.add(aggregate);
    }

    Case(List<Type> keys, int keyRange, int rowCount, Random random) {
      keyCount = keys.size();
      List<Type> types = new ArrayList<>(keys);
      types.addAll(List.of(LONG, DOUBLE, BYTES, NESTED));
      columns = PlainRows.columns(types);
      aggregates.add(new Term.Aggregate(Aggregation.COUNT, List.of(), Type.I64));
      aggregate(0, Aggregation.SUM, Aggregation.COUNT, Aggregation.MAX, Aggregation.COUNT_DISTINCT);
      aggregate(1, Aggregation.SUM, Aggregation.MIN, Aggregation.LAST);
      aggregate(2, Aggregation.MIN, Aggregation.MAX, Aggregation.COUNT_DISTINCT);
      aggregate(3, Aggregation.FIRST, Aggregation.LAST);
      for (int row = 0; row < rowCount; row++) {
        rows.add(
            IntStream.range(0, types.size())
                .mapToObj(
                    i -> PlainRows.value(types.get(i), i < keyCount ? keyRange : 5000, random))
                .toList());
      }
    }

    private void aggregate(int value, Aggregation... functions) {
      Term column = columns.get(keyCount + value);
      for (Aggregation function : functions) {
        boolean counts = function == Aggregation.COUNT || function == Aggregation.COUNT_DISTINCT;
        aggregates.add(
            new Term.Aggregate(function, List.of(column), counts ? Type.I64 : column.type()));
      }
    }

    GroupTable table(MemoryAccount account) {
      this.account = account;
      return new GroupTable(new Grouping(columns, keyCount, aggregates), account);
    }

    void add(GroupTable table, int from, int to, int batchRows) {
      for (int at = from; at < to; at += batchRows) {
        w.scratch().reset();
        table.add(PlainRows.chunk(columns, rows, at, Math.min(to, at + batchRows), w.scratch()), w);
      }
    }

    /// Adds the rows before `cut` to one table and the rest to the other, merges, and reads.
    List<List<Object>> run(GroupTable table, GroupTable later, int cut, int batchRows) {
      add(table, 0, cut, batchRows);
      add(later, cut, rows.size(), batchRows);
      TableMerge merge = new TableMerge(later, account);
      try {
        do {
          w.scratch().reset();
        } while (!merge.advance(table, w));
      } finally {
        merge.release();
      }
      later.release();
      List<List<Object>> found = new ArrayList<>();
      Chunk out = new Chunk(keyCount + aggregates.size());
      while (found.size() < table.groupCount()) {
        w.scratch().reset();
        int count = Math.min(batchRows, table.groupCount() - found.size());
        table.read(found.size(), count, out, w);
        found.addAll(PlainRows.rows(out, count));
      }
      return found;
    }

    List<List<Object>> expected() {
      Map<List<Object>, List<List<Object>>> groups = new LinkedHashMap<>();
      if (keyCount == 0) {
        groups.put(List.of(), new ArrayList<>());
      }
      for (List<Object> row : rows) {
        groups.computeIfAbsent(row.subList(0, keyCount), _ -> new ArrayList<>()).add(row);
      }
      List<List<Object>> results = new ArrayList<>();
      groups.forEach((key, members) -> {
        results.add(new ArrayList<>(key));
        aggregates.forEach(aggregate -> results.getLast().add(evaluate(aggregate, members)));
      });
      return results;
    }

    private Object evaluate(Term.Aggregate aggregate, List<List<Object>> members) {
      if (aggregate.operands().isEmpty()) {
        return (long) members.size();
      }
      int column = columns.indexOf(aggregate.operands().getFirst());
      Type type = aggregate.type();
      List<Object> values =
          members.stream().map(row -> row.get(column)).filter(Objects::nonNull).toList();
      return switch (aggregate.function()) {
        case COUNT -> (long) values.size();
        case COUNT_DISTINCT -> values.stream().distinct().count();
        case MIN -> values.stream().min(PlainRows.order(type)).orElse(null);
        case MAX -> values.stream().max(PlainRows.order(type)).orElse(null);
        case FIRST -> members.isEmpty() ? null : members.getFirst().get(column);
        case LAST -> members.isEmpty() ? null : members.getLast().get(column);
        case SUM -> values.stream().reduce((a, b) -> sum(type, (Long) a, (Long) b)).orElse(null);
        default -> throw new AssertionError("no case has " + aggregate);
      };
    }
  }

  private static long sum(Type type, long a, long b) {
    return type.isFloat()
        ? Double.doubleToLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b))
        : a + b;
  }

  private static List<Type> keyTypes(int count, Random random) {
    return random.ints(count, 0, KEY_TYPES.size()).mapToObj(KEY_TYPES::get).toList();
  }

  private void check(Case given, int cut, int batchRows) {
    GroupTable table = given.table(memory);
    GroupTable later = given.table(memory);
    assertIterableEquals(given.expected(), given.run(table, later, cut, batchRows));
    table.release();
  }

  /// Small batches leave the logs of `min` and `last` half moved when they are merged and read.
  @Property(tries = 60)
  void fewRowsInSmallBatches(@ForAll long seed) {
    Random random = new Random(seed);
    int rows = random.nextInt(1 << random.nextInt(12));
    Case given =
        new Case(keyTypes(random.nextInt(4), random), 1 << random.nextInt(9), rows, random);
    check(given, random.nextInt(rows + 1), 1 + random.nextInt(20));
  }

  /// A small limit makes small pages, so that rows visit several.
  @Example
  void groupsWhoseRecordsFillSeveralPages() {
    Case given = new Case(List.of(LONG), 12_000, 20_000, new Random(4));
    try (BufferPool small = new BufferPool(30 << 20)) {
      MemoryAccount account = small.account(MemoryAccount.Purpose.CURSORS, "test");
      GroupTable table = given.table(account);
      assertIterableEquals(given.expected(), given.run(table, given.table(account), 14_000, 3000));
      table.release();
    }
  }

  @Example
  @Tag("slow")
  void manyPagesOfGroupsWithOneKey() {
    check(new Case(List.of(LONG), 100_000, 200_000, new Random(1)), 160_000, 4096);
  }

  @Example
  @Tag("slow")
  void manyPagesOfGroupsWithTwoKeysAndLongStrings() {
    check(new Case(List.of(BYTES, PlainRows.DECIMAL), 40_000, 80_000, new Random(2)), 10_000, 1000);
  }

  /// Each group's total passes the range of a long in one table, and comes back in the other.
  @Property(tries = 20)
  void sumsThatWrapAroundOnTheWayAreExact(@ForAll long seed) {
    Random random = new Random(seed);
    int groups = 1 << random.nextInt(10);
    List<Term.Column> columns = PlainRows.columns(List.of(LONG, LONG));
    Case given =
        new Case(columns, new Term.Aggregate(Aggregation.SUM, List.of(columns.get(1)), LONG));
    for (int row = 0; row < 8 * groups; row++) {
      long sign = (row % groups % 2 == 0) == (row < 4 * groups) ? 1 : -1;
      given.rows.add(List.of((long) row % groups, sign * (Long.MAX_VALUE - random.nextInt(99))));
    }
    check(given, random.nextInt(8 * groups), 1 + random.nextInt(2000));
  }

  @Example
  void noCallTakesMuchMemoryAtOnce() {
    List<Term.Column> key = PlainRows.columns(List.of(Type.I64));
    Grouping grouping =
        new Grouping(
            key,
            1,
            List.of(
                new Term.Aggregate(Aggregation.SUM, List.copyOf(key), LONG),
                new Term.Aggregate(Aggregation.LAST, List.copyOf(key), LONG)));
    GroupTable table = new GroupTable(grouping, memory);
    GroupTable later = new GroupTable(grouping, memory);
    long most = 0;
    // The third and fourth passes over the keys rewrite the log of `last`.
    for (int from = 0; from < 4 << 19; from += 4096) {
      w.scratch().reset();
      Chunk chunk = new Chunk(1);
      chunk.setColumn(0, w.scratch().fixed(Type.I64, 4096));
      for (int row = 0; row < 4096; row++) {
        chunk.column(0).data().setLong(8L * row, (from + row) % (1 << 19));
      }
      chunk.setRows(4096, from, null);
      long before = pool.allocations();
      later.add(chunk, w);
      most = Math.max(most, from < 1 << 16 ? 0 : pool.allocations() - before);
    }
    TableMerge merge = new TableMerge(later, memory);
    for (boolean done = false; !done; ) {
      w.scratch().reset();
      long before = pool.allocations();
      done = merge.advance(table, w);
      most = Math.max(most, table.groupCount() < 1 << 16 ? 0 : pool.allocations() - before);
    }
    assertThat(table.groupCount()).isEqualTo(1 << 19);
    assertThat(most).as("pages taken by one call").isBetween(1L, 14L);
    table.release();
    later.release();
    merge.release();
  }

  @Example
  void anAggregateWithoutKeysTakesAFewHundredBytes() {
    List<Term.Column> column = PlainRows.columns(List.of(LONG));
    GroupTable table =
        new GroupTable(
            new Grouping(
                column, 0, List.of(new Term.Aggregate(Aggregation.SUM, List.copyOf(column), LONG))),
            memory);
    table.add(PlainRows.chunk(column, List.of(List.of(1L)), 0, 1, w.scratch()), w);
    assertThat(pool.usedBytes()).isBetween(1L, 256L);
    table.release();
  }

  @Example
  @Tag("slow")
  void fillingManyPagesAgainMakesNoGarbage() {
    Case given = new Case(List.of(BYTES, LONG), 4000, 20_000, new Random(3));
    Chunk rows = PlainRows.chunk(given.columns, given.rows, 0, 20_000, w.scratch());
    Chunk out = new Chunk(2 + given.aggregates.size());
    GroupTable table = given.table(memory);
    GarbageMeter.THIS_THREAD.assertNoGarbage(
        "grouping",
        GarbageMeter.Run.SHORT,
        () -> {
          int mark = w.scratch().mark();
          table.add(rows, w);
          table.read(0, 4096, out, w);
          table.release();
          w.scratch().rewind(mark);
        });
  }

  @Property(tries = 4)
  void runningOutOfMemoryLeaksNothingAndLeavesTheTableUsable(@ForAll long seed) {
    Random random = new Random(seed);
    Case given = new Case(keyTypes(random.nextInt(3), random), 20, 300, random);
    List<List<Object>> expected = given.expected();
    try (ScarceMemory scarce = new ScarceMemory(4 << 20)) {
      GroupTable table = given.table(scarce.memory());
      GroupTable later = given.table(scarce.memory());
      int failures =
          scarce.retry(
              () -> assertIterableEquals(expected, given.run(table, later, 150, 50)),
              () -> {
                table.release();
                later.release();
              });
      assertThat(failures).isGreaterThan(50);
    }
  }
}
