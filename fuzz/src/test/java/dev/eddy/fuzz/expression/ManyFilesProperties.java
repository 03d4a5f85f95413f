package dev.eddy.fuzz.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.error.BadQueryException;
import dev.eddy.plan.term.Family;
import dev.eddy.testkit.expression.RandomColumn;
import dev.eddy.testkit.expression.RandomSql;
import dev.eddy.testkit.tables.Days;
import dev.eddy.testkit.tables.NormalForm;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/// A table cut into files answers as the whole file does, which [QueryProperties] and
/// [DuckDbProperties] compare with DuckDB.
///
/// Each file has the columns in an order of its own. It lacks those that are all null there, and
/// one that is constant may come from a folder.
@StatisticsReport(onFailureOnly = true)
class ManyFilesProperties {
  private static final int TABLES = 4;
  private static final int ROWS = 300;
  private static final List<Integer> FILE_ROWS = List.of(0, 1, 1, 2, 3, 10, 40);

  private final List<Table> wholes = new ArrayList<>();
  private final List<Table> cut = new ArrayList<>();
  private final List<Eddy> engines = new ArrayList<>();
  private Eddy eddy;
  private Path folder;

  @BeforeProperty
  void writeTables() throws SQLException, IOException {
    eddy = Eddy.builder().memoryLimit(32 << 20).maxOpenFiles(8).batchRows(16).simd(false).build();
    Eddy threaded =
        Eddy.builder().memoryLimit(32 << 20).parallelism(3).splitRows(8).simd(false).build();
    engines.addAll(List.of(eddy, threaded));
    folder = Files.createTempDirectory("eddy-files");
    Random random = new Random(1);
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      for (int i = 0; i < TABLES; i++) {
        byte[] file = RandomTable.create("t" + i, ROWS, i % 2 == 1, random, duck).file();
        Table whole = eddy.open(MemorySegment.ofArray(file));
        for (int begin = 0, end, n = 0; begin < ROWS; begin = end, n++) {
          end = Math.min(ROWS, begin + RandomColumn.pick(random, FILE_ROWS));
          writePart(whole, begin, end, folder.resolve(i + "/" + (1000 + n)), random);
        }
        wholes.add(whole);
        cut.add((i < TABLES / 2 ? eddy : threaded).open(folder.resolve("" + i)));
      }
    }
  }

  private void writePart(Table whole, int begin, int end, Path parent, Random random) {
    List<String> columns = new ArrayList<>();
    Path place = parent;
    for (RandomColumn column : RandomColumn.ALL) {
      String name = column.name();
      try (Query query = whole.select(name).prepare()) {
        Set<String> values = new HashSet<>(NormalForm.rows(query.cursor().execute(begin, end)));
        boolean allNull = values.equals(Set.of("{\"" + name + "\":null}"));
        if (name.equals("i64") && values.size() == 1 && !allNull) {
          place = parent.resolve("i64=" + values.iterator().next().replaceAll(".*:|}", ""));
        } else if (begin == 0 || !allNull) {
          columns.add(name);
        }
      }
    }
    Collections.shuffle(columns, random);
    try (Query query = whole.select(columns.toArray(String[]::new)).prepare()) {
      Days.write(
          eddy,
          place.resolve("part.vortex"),
          query.schema(),
          RandomColumn.pick(random, List.of(8, 8192)),
          writer -> {
            for (Cursor cursor = query.cursor().execute(begin, end); cursor.next(); ) {
              writer.append(cursor.batch());
            }
          });
    }
  }

  @AfterProperty
  void close() throws IOException {
    engines.forEach(Eddy::close);
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList().reversed()) {
        Files.delete(path);
      }
    }
  }

  @Property(tries = 600, shrinking = ShrinkingMode.OFF, seed = "1")
  void answersAreThoseOfOneFile(@ForAll("seeds") long seed) {
    Random random = new Random(seed);
    int table = random.nextInt(TABLES);
    RandomSql sql = new RandomSql(random);
    String filter = sql.of(Family.BOOL, 1 + random.nextInt(2));
    String column = RandomColumn.pick(random, RandomColumn.ALL).name();
    String value = sql.any(1);
    RandomQuery query = RandomQuery.of(random);
    boolean exact = query.items().stream().noneMatch(RandomQuery.Item::rounded);
    int kind = random.nextInt(5);
    Function<Table, Select> select =
        source ->
            switch (kind) {
              case 0 -> exact ? query.on(source) : source.select(column);
              case 1 -> source.select("count(" + column + ")", "min(" + column + ")", "max(i64)");
              case 2 -> source.select("count(*)", "max(" + column + ")").where(filter);
              case 3 -> source.select("row_index()", column).where(filter).reverse().limit(50);
              default -> source.select("row_index()", column, value).where(filter);
            };
    long begin = random.nextBoolean() ? 0 : random.nextInt(ROWS / 2);
    List<String> expected = answer(select, wholes.get(table), begin);
    List<String> actual = answer(select, cut.get(table), begin);
    // Pruning may spare either of them a row that overflows.
    boolean compared = expected != null && actual != null;
    if (compared) {
      assertThat(actual)
          .as("%s", select.apply(cut.get(table)).prepare().explain())
          .isEqualTo(expected);
    }
    Statistics.collect(compared);
    Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 75));
  }

  @Provide
  Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  /// Null if it fails. Either zero may stand for both.
  private static List<String> answer(Function<Table, Select> select, Table table, long begin) {
    try (Query query = select.apply(table).prepare()) {
      return NormalForm.rows(query.cursor().execute(begin, Long.MAX_VALUE)).stream()
          .map(row -> row.replaceAll("0x8(0+\")", "0x0$1").replace("\"-0.0\"", "\"0.0\""))
          .toList();
    } catch (BadQueryException e) {
      return null;
    }
  }
}
