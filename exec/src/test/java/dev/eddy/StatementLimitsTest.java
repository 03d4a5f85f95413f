package dev.eddy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Plans and runs the largest statements of each shape. Each gives the two rows of its one table.
@Tag("slow")
class StatementLimitsTest {
  enum Shape {
    CHAIN(256),
    STAR(256),
    CLIQUE(64),
    LEFT_JOINS(256),
    EXISTS(256),
    INTERSECTS(255),
    CTES_READ_TWICE(128),
    DERIVED(63),
    NESTED_IN(63),
    NESTED_NOT_IN(62),
    NESTED_CORRELATED_IN(63),
    NESTED_SCALAR(63),
    READS_OUTERMOST(63);

    /// The limit for this shape, unless it has none of its own.
    final int size;

    Shape(int size) {
      this.size = size;
    }

    String sql(int n) {
      return switch (this) {
        case CHAIN ->
            "SELECT t0.a FROM t t0"
                + each(n, i -> " JOIN t t%d ON t%<d.a = t%d.b".formatted(i, i - 1));
        case STAR ->
            "SELECT t0.a FROM t t0" + each(n, i -> " JOIN t t%d ON t%<d.a = t0.b".formatted(i));
        case CLIQUE ->
            "SELECT t0.a FROM t t0"
                + each(
                    n,
                    i ->
                        " JOIN t t%d ON true".formatted(i)
                            + each(i, j -> " AND t%d.a = t%d.a".formatted(i, j - 1)));
        case LEFT_JOINS ->
            "SELECT t0.a FROM t t0"
                + each(n, i -> " LEFT JOIN t t%d ON t%<d.a = t%d.b".formatted(i, i - 1));
        case EXISTS ->
            "SELECT a FROM t WHERE true" + " AND EXISTS (FROM t u WHERE u.a = t.a)".repeat(n);
        case INTERSECTS -> "SELECT a FROM t" + " INTERSECT SELECT b FROM t".repeat(n);
        case CTES_READ_TWICE ->
            "WITH q0 AS (FROM t)"
                + each(
                    n,
                    i ->
                        ", q%d AS (SELECT x.a FROM q%d x JOIN q%<d y USING (a))"
                            .formatted(i, i - 1))
                + " FROM q"
                + n;
        case DERIVED -> "SELECT DISTINCT a FROM (".repeat(n) + "FROM t" + ")".repeat(n);
        case NESTED_IN ->
            "SELECT a FROM t WHERE a IN (".repeat(n) + "SELECT a FROM t" + ")".repeat(n);
        case NESTED_NOT_IN ->
            "SELECT a FROM t WHERE a NOT IN (".repeat(n) + "SELECT a FROM t" + ")".repeat(n);
        case NESTED_CORRELATED_IN ->
            "SELECT a FROM t t0 WHERE true"
                + each(
                    n, i -> " AND (a IN (SELECT a FROM t t%d WHERE b = t%d.b".formatted(i, i - 1))
                + ")) IS TRUE".repeat(n);
        case NESTED_SCALAR ->
            "SELECT a FROM t t0 WHERE true"
                + each(
                    n,
                    i -> " AND a = (SELECT max(a) FROM t t%d WHERE b <= t%d.b".formatted(i, i - 1))
                + ")".repeat(n);
        case READS_OUTERMOST ->
            "SELECT a FROM t t0 WHERE true"
                + " AND EXISTS (FROM t WHERE b <= t0.b".repeat(n)
                + ")".repeat(n);
      };
    }

    private static String each(int n, IntFunction<String> part) {
      return IntStream.rangeClosed(1, n).mapToObj(part).collect(Collectors.joining());
    }
  }

  private final Eddy eddy = Eddy.builder().parallelism(1).build();
  private final Catalog catalog = eddy.catalog();

  @BeforeEach
  void addTable(@TempDir Path directory) {
    Path file = directory.resolve("t.vortex");
    Schema schema =
        Schema.builder().add("a", DataType.i32().nullable()).add("b", DataType.i32()).build();
    try (TableWriter writer = eddy.write(file, schema).open()) {
      writer.setLong(0, 1).setLong(1, 1).endRow().setLong(0, 2).setLong(1, 2).endRow().commit();
    }
    catalog.add("t", eddy.open(file));
  }

  @AfterEach
  void close() {
    eddy.close();
  }

  @ParameterizedTest
  @EnumSource
  void runsAtItsLimit(Shape shape) {
    try (Query query = catalog.prepare(shape.sql(shape.size))) {
      int rows = 0;
      for (Cursor cursor = query.cursor().execute(); cursor.next(); ) {
        rows += cursor.batch().rowCount();
      }
      assertThat(rows).isEqualTo(2);
      assertThat(query.explain()).isNotEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = "CLIQUE", mode = EnumSource.Mode.EXCLUDE)
  void isRefusedFarBeyondIt(Shape shape) {
    assertThatThrownBy(() -> catalog.prepare(shape.sql(20 * shape.size)))
        .isInstanceOf(BadQueryException.class)
        .hasMessageFindingMatch("64 levels|256 joins|800 operators|500 levels");
  }

  /// What planning allocates stands for its time, since that does not depend on the machine's load.
  /// A query that reads the outermost is rewritten at each level between, which is quadratic.
  @ParameterizedTest
  @EnumSource(names = "READS_OUTERMOST", mode = EnumSource.Mode.EXCLUDE)
  void planningGrowsGently(Shape shape) {
    double small = bytesPerCharacter(shape.sql(shape.size / 4));
    double large = bytesPerCharacter(shape.sql(shape.size));
    assertThat(large).isLessThan(4 * small);
  }

  private double bytesPerCharacter(String sql) {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    catalog.prepare(sql).close();
    return (double) (threads.getCurrentThreadAllocatedBytes() - before) / sql.length();
  }
}
