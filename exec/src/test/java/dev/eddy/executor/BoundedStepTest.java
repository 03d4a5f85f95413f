package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Table;
import dev.eddy.executor.Numbers.Column;
import java.util.function.IntFunction;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// A wide filter or a heavy projection is spread over many steps, and gives the same rows.
class BoundedStepTest {
  private static final int ROWS = 100_000;

  private final Eddy eddy = Eddy.builder().simd(false).build();
  private final Table table =
      Numbers.open(eddy, ROWS, new Column("a", BoundedStepTest::a), new Column("b", row -> row % 7))
          .preload();

  private static long a(long row) {
    return row * 7919 % 1000;
  }

  @AfterEach
  void close() {
    eddy.close();
  }

  private static String joined(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }

  private void check(String filter, LongPredicate expected, int operations) {
    Cursor cursor = table.select("count(*)").where(filter).prepare().cursor();
    // An execution that is abandoned within the filter must leave nothing for the next.
    cursor.execute();
    for (int step = 0; step < 3; step++) {
      assertThat(cursor.poll()).isEqualTo(Poll.AGAIN);
    }
    cursor.execute();
    int steps = 0;
    while (cursor.poll() != Poll.BATCH) {
      steps++;
    }
    assertThat(cursor.batch().longs(0).get(0))
        .isEqualTo(LongStream.range(0, ROWS).filter(expected).count())
        .isPositive();
    assertThat(steps).isGreaterThan(operations * ROWS / 4_000_000);
  }

  @Test
  void aLongOrYields() {
    check(
        joined(600, " OR ", i -> "(a = " + i + " AND b = " + i % 7 + ")"),
        row -> a(row) < 600 && a(row) % 7 == row % 7,
        600);
  }

  @Test
  void manyConjunctsYield() {
    check(
        joined(600, " AND ", i -> "(a <> " + i + " OR b <> " + i % 7 + ")"),
        row -> a(row) >= 600 || a(row) % 7 != row % 7,
        600);
  }

  @Test
  void aLongFilterWithinAShortOneYields() {
    String inner = joined(600, " OR ", i -> "(a = " + i + " AND b = " + i % 7 + ")");
    check(
        "b = 6 OR (b > 0 AND (" + inner + "))",
        row -> row % 7 == 6 || (row % 7 > 0 && a(row) < 600 && a(row) % 7 == row % 7),
        600);
  }

  @Test
  void oneHeavyExpressionYields() {
    check(
        joined(200, " + ", i -> "a * " + i) + " > b * 1000000",
        row -> a(row) * 19_900 > row % 7 * 1_000_000,
        400);
  }

  @Test
  void aHeavyProjectionGetsSmallerBatches() {
    String[] sums = IntStream.range(0, 2000).mapToObj(i -> "a + b + " + i).toArray(String[]::new);
    Cursor cursor = table.select(sums).prepare().cursor().execute();
    assertThat(cursor.next()).isTrue();
    assertThat(cursor.batch().rowCount()).isLessThanOrEqualTo(256);
    assertThat(cursor.batch().longs(1999).get(3)).isEqualTo(a(3) + 3 + 1999);
  }
}
