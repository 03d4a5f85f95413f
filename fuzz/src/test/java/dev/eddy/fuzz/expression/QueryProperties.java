package dev.eddy.fuzz.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.expression.RandomColumn;
import java.lang.foreign.MemorySegment;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/// Random aggregates and sorts of random files must have DuckDB's types and rows, on one thread and
/// on many.
@StatisticsReport(onFailureOnly = true)
class QueryProperties {
  private static final List<Integer> SIZES = List.of(0, 1, 5, 130, 700);

  private final List<RandomTable> tables = new ArrayList<>();
  private Connection duck;

  /// @param paged whether the limit and offset are bound as parameters
  record Case(
      RandomQuery query,
      int table,
      int batchRows,
      int splitRows,
      RowAccess access,
      boolean paged) {}

  private record Answer(List<String> types, List<List<String>> rows, String error) {}

  @BeforeProperty
  void fillTables() throws SQLException {
    duck = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duck.createStatement()) {
      statement.execute(
          "SET autoinstall_known_extensions = false; SET threads = 1; PRAGMA disable_optimizer");
    }
    Random random = new Random(1);
    for (int i = 0; i < 2 * SIZES.size(); i++) {
      tables.add(RandomTable.create("t" + i, SIZES.get(i / 2), i % 2 == 1, random, duck));
    }
  }

  @AfterProperty
  void close() throws SQLException {
    duck.close();
  }

  @Provide
  Arbitrary<Case> cases() {
    return Arbitraries.randomValue(random -> {
      int table = Math.max(random.nextInt(2 * SIZES.size()), random.nextInt(2 * SIZES.size()));
      return new Case(
          RandomQuery.of(random),
          table,
          RandomColumn.pick(random, List.of(3, 50, 4096)),
          RandomColumn.pick(random, List.of(2, 16, 100)),
          RowAccess.of(random, SIZES.get(table / 2)),
          random.nextInt(3) == 0);
    });
  }

  @Property(tries = 400, shrinking = ShrinkingMode.OFF, seed = "1")
  void queriesMeanWhatTheyDoInDuckDb(@ForAll("cases") Case sample) {
    Statistics.collect(check(sample));
    Statistics.coverage(coverage -> {
      coverage.check("many rows").percentage(share -> share > 25);
      coverage.check("no rows").percentage(share -> share > 3);
      coverage.check("overflow").percentage(share -> share > 0.1 && share < 10);
    });
  }

  @Tag("slow")
  @Property(tries = 2500, shrinking = ShrinkingMode.OFF, seed = "2")
  void manyMoreQueriesMeanWhatTheyDoInDuckDb(@ForAll("cases") Case sample) {
    queriesMeanWhatTheyDoInDuckDb(sample);
  }

  private String check(Case sample) {
    RandomTable table = tables.get(sample.table());
    String sql = sample.query().forDuckDb(sample.access().forDuckDb(table.name()));
    Answer expected = ask(sql);
    Eddy.Builder engine = Eddy.builder().batchRows(sample.batchRows());
    Answer alone = answer(sample, table, engine);
    // Small splits make morsels of even these tables.
    Answer shared = answer(sample, table, engine.splitRows(sample.splitRows()).parallelism(3));
    compare(sample, sql + " on three threads", expected, shared);
    return compare(sample, sql, expected, alone);
  }

  private String compare(Case sample, String sql, Answer expected, Answer actual) {
    RandomTable table = tables.get(sample.table());
    if (expected.error() != null || actual.error() != null) {
      // DuckDB's sums of 38 digits may have a 39th, fail halfway, or be cast only in the rows that
      // are returned.
      boolean mayDiffer = sql.contains("(d38)") || sql.matches(".* (LIMIT|OFFSET|HAVING) .*");
      assertThat(table.extreme()).as("%s: %s, %s", sql, expected.error(), actual.error()).isTrue();
      for (String error : Arrays.asList(expected.error(), actual.error())) {
        assertThat(error == null ? mayDiffer : error.matches("(?is).*(overflow|out of range).*"))
            .as("%s: %s", sql, error)
            .isTrue();
      }
      return "overflow";
    }
    assertThat(actual.types()).as(sql).isEqualTo(expected.types());
    assertThat(actual.rows()).as(sql).hasSameSizeAs(expected.rows());
    for (int row = 0; row < expected.rows().size(); row++) {
      for (int i = 0; i < expected.types().size(); i++) {
        String ours = actual.rows().get(row).get(i);
        String theirs = expected.rows().get(row).get(i);
        assertThat(
                same(
                    expected.types().get(i), sample.query().items().get(i).rounded(), ours, theirs))
            .as("%s: row %d, column %d is %s, not %s", sql, row, i, ours, theirs)
            .isTrue();
      }
    }
    return expected.rows().isEmpty()
        ? "no rows"
        : expected.rows().size() == 1 ? "one row" : "many rows";
  }

  /// Either zero may stand for both.
  static boolean same(String type, boolean rounded, String ours, String theirs) {
    if (ours == null || theirs == null || !(type.equals("DOUBLE") || type.equals("FLOAT"))) {
      return Objects.equals(ours, theirs);
    }
    double x = number(type, ours);
    double y = number(type, theirs);
    return Double.compare(x + 0.0, y + 0.0) == 0
        || (rounded && Math.abs(x - y) <= 1e-12 * Math.abs(y));
  }

  private static double number(String type, String text) {
    String java = text.replaceAll("-?nan", "NaN").replace("inf", "Infinity");
    return type.equals("FLOAT") ? Float.parseFloat(java) : Double.parseDouble(java);
  }

  private static Query prepare(Case sample, Table table) {
    Select select = sample.access().select(table, sample.query()::on);
    return (sample.paged() ? select.limit("?").offset("?") : select).prepare();
  }

  private static Answer answer(Case sample, RandomTable table, Eddy.Builder engine) {
    int items = sample.query().items().size();
    try (Eddy eddy = engine.build();
        Query query = prepare(sample, eddy.open(MemorySegment.ofArray(table.file())));
        Cursor cursor = query.cursor()) {
      // An abandoned execution must leave nothing behind.
      if (sample.paged()) {
        cursor.setLong(0, 1).setLong(1, 0);
      }
      sample.access().first().start(cursor).next();
      if (sample.paged()) {
        cursor.setLong(0, sample.query().limit()).setLong(1, sample.query().offset());
      }
      sample.access().start(cursor);
      List<List<String>> rows = new ArrayList<>();
      while (cursor.next()) {
        for (int row = 0; row < cursor.batch().rowCount(); row++) {
          List<String> texts = new ArrayList<>();
          for (int i = 0; i < items; i++) {
            texts.add(
                cursor.batch().column(i).isNull(row)
                    ? null
                    : cursor.batch().strings(items + i).getString(row));
          }
          rows.add(texts);
        }
      }
      List<String> types =
          IntStream.range(0, items)
              .mapToObj(i -> DuckDbProperties.duckName(Type.of(query.schema().type(i))))
              .toList();
      return new Answer(types, rows, null);
    } catch (BadQueryException e) {
      return new Answer(null, null, e.getMessage());
    }
  }

  private Answer ask(String sql) {
    try (Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int items = result.getMetaData().getColumnCount() / 2;
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= items; i++) {
        types.add(result.getMetaData().getColumnTypeName(i));
      }
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> texts = new ArrayList<>();
        for (int i = 1; i <= items; i++) {
          texts.add(result.getString(items + i));
        }
        rows.add(texts);
      }
      return new Answer(types, rows, null);
    } catch (SQLException e) {
      return new Answer(null, null, e.getMessage());
    }
  }
}
