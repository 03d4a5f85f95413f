package dev.eddy.fuzz.sql;

import static java.util.Objects.requireNonNull;

import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The same tables in DuckDB and in some engines, and what each makes of a statement. One thread at
/// a time.
final class Oracle implements AutoCloseable {
  /// How an engine is set up. Batches and splits are small, so that small tables have several.
  enum Setup {
    PLAIN,
    PARALLEL,
    /// It has the indexes that [#load] names.
    INDEXED,
    SPILLING,
    PARALLEL_SPILLING;

    boolean spills() {
      return this == SPILLING || this == PARALLEL_SPILLING;
    }
  }

  private static final int OPERATOR_BYTES = 64 << 10;

  private final Path directory;
  private final Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
  private final Map<Setup, Eddy> engines = new EnumMap<>(Setup.class);
  private final Map<Setup, Catalog> catalogs = new EnumMap<>(Setup.class);
  private long spilledBytes;

  Oracle(Path directory, Setup... setups) throws SQLException {
    this.directory = directory;
    run("SET autoinstall_known_extensions = false; SET threads = 1");
    for (Setup setup : setups) {
      boolean parallel = setup == Setup.PARALLEL || setup == Setup.PARALLEL_SPILLING;
      Eddy.Builder builder = Eddy.builder().parallelism(parallel ? 2 : 1);
      if (parallel) {
        builder.batchRows(64).splitRows(64);
      }
      if (setup.spills()) {
        Internals.limitOperators(builder.spillDirectory(directory), OPERATOR_BYTES);
      }
      Eddy eddy = builder.build();
      engines.put(setup, eddy);
      catalogs.put(setup, eddy.catalog());
    }
  }

  /// Runs a statement in DuckDB alone.
  void run(String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(sql);
    }
  }

  /// Makes a table of the rows of a DuckDB query. See [#load].
  void create(String name, String query, String... indexed) throws SQLException {
    run("CREATE TABLE " + name + " AS " + query);
    load(name, indexed);
  }

  /// Copies one of DuckDB's tables to every engine. A column is nullable only if it has a null.
  void load(String name, String... indexed) throws SQLException {
    Path file = directory.resolve(name + ".vortex");
    try (Statement statement = duckDb.createStatement();
        ResultSet result = statement.executeQuery("FROM " + name)) {
      ResultSetMetaData columns = result.getMetaData();
      List<List<@Nullable Object>> rows = Answer.of(result).rows();
      Schema.Builder schema = Schema.builder();
      for (int i = 0; i < columns.getColumnCount(); i++) {
        int column = i;
        DataType type = typeOf(columns.getColumnTypeName(i + 1));
        boolean hasNull = rows.stream().anyMatch(row -> row.get(column) == null);
        schema.add(columns.getColumnName(i + 1), hasNull ? type.nullable() : type);
      }
      Eddy any = engines.values().iterator().next();
      try (TableWriter writer =
          any.write(file, schema.build()).blockRows(rows.size() > 10_000 ? 1024 : 64).open()) {
        for (List<@Nullable Object> row : rows) {
          for (int i = 0; i < row.size(); i++) {
            set(writer, i, writer.schema().type(i), row.get(i));
          }
          writer.endRow();
        }
        writer.commit();
      }
    }
    engines.forEach((setup, eddy) -> {
      Table table = eddy.open(file);
      for (int i = 0; setup == Setup.INDEXED && i < indexed.length; i++) {
        table.index(indexed[i]);
      }
      requireNonNull(catalogs.get(setup)).add(name, table);
    });
  }

  private static DataType typeOf(String name) {
    if (name.endsWith("[]")) {
      return DataType.list(typeOf(name.substring(0, name.length() - 2)).nullable());
    }
    String[] parts = name.split("[(,)]", -1);
    return switch (parts[0]) {
      case "BOOLEAN" -> DataType.bool();
      case "SMALLINT" -> DataType.i16();
      case "INTEGER" -> DataType.i32();
      case "BIGINT" -> DataType.i64();
      case "UTINYINT" -> DataType.u8();
      case "UINTEGER" -> DataType.u32();
      case "UBIGINT" -> DataType.u64();
      case "FLOAT" -> DataType.f32();
      case "DOUBLE" -> DataType.f64();
      case "DECIMAL" -> DataType.decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
      case "VARCHAR" -> DataType.utf8();
      case "DATE" -> DataType.date();
      case "TIMESTAMP" -> DataType.timestamp(TimeUnit.MICROSECONDS);
      default -> throw new IllegalArgumentException("no type is chosen for " + name);
    };
  }

  private static void set(TableWriter writer, int index, DataType type, @Nullable Object value) {
    switch (value) {
      case null -> writer.setNull(index);
      case Boolean flag -> writer.setBoolean(index, flag);
      case BigDecimal number when type.kind() == DataType.Kind.DECIMAL ->
          writer.setDecimal(index, number);
      case BigDecimal number -> writer.setLong(index, number.longValue());
      case Number number -> writer.setDouble(index, number.doubleValue());
      case LocalDate day -> writer.setDate(index, day.toEpochDay());
      case LocalDateTime time ->
          writer.setTimestamp(index, time.toEpochSecond(ZoneOffset.UTC), TimeUnit.SECONDS);
      case List<?> list -> {
        writer.beginList(index);
        for (int i = 0; i < list.size(); i++) {
          set(writer, i, type.element(), list.get(i));
        }
        writer.endList();
      }
      default -> writer.setString(index, (String) value);
    }
  }

  /// DuckDB's answer.
  Answer expected(String sql, List<?> parameters) throws SQLException {
    try (PreparedStatement statement = duckDb.prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i));
      }
      try (ResultSet result = statement.executeQuery()) {
        return Answer.of(result);
      }
    }
  }

  /// DuckDB's answer with its optimizer off, which is a second opinion; or null if it has none.
  @Nullable Answer expectedUnoptimized(String sql) throws SQLException {
    run("PRAGMA disable_optimizer");
    try {
      return expected(sql, List.of());
    } catch (SQLException _) {
      return null;
    } finally {
      run("PRAGMA enable_optimizer");
    }
  }

  /// Eddy's answers in some executions of one cursor.
  ///
  /// @param parameters each is a `Long` or a `String`
  List<Answer> actual(Setup setup, String sql, List<?> parameters, int executions) {
    try (Query query = requireNonNull(catalogs.get(setup)).prepare(sql);
        Cursor cursor = query.cursor().setTimeout(60, TimeUnit.SECONDS)) {
      for (int i = 0; i < parameters.size(); i++) {
        if (parameters.get(i) instanceof Long number) {
          cursor.setLong(i, number);
        } else {
          cursor.setString(i, (String) parameters.get(i));
        }
      }
      List<Answer> answers = new ArrayList<>();
      while (answers.size() < executions) {
        answers.add(Answer.of(cursor.execute()));
        spilledBytes = cursor.stats().bytesSpilled();
      }
      return answers;
    }
  }

  /// What the last execution wrote to disk.
  long spilledBytes() {
    return spilledBytes;
  }

  /// Says how Eddy's answer differs from `expected`, or null if it does not. The statement runs
  /// twice, since a cursor keeps its operators. Rows must be in the same order if it ends in an
  /// ORDER BY, which must then leave no ties.
  @Nullable String difference(Setup setup, String sql, List<?> parameters, Answer expected) {
    boolean ordered = isOrdered(sql);
    Answer wanted = ordered ? expected : expected.sorted();
    for (Answer answer : actual(setup, sql, parameters, 2)) {
      String difference = (ordered ? answer : answer.sorted()).differenceFrom(wanted);
      if (difference != null) {
        return difference;
      }
    }
    return null;
  }

  private static boolean isOrdered(String sql) {
    int at = sql.lastIndexOf("ORDER BY");
    return at >= 0
        && sql.substring(at).chars().map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum() == 0;
  }

  @Override
  public void close() throws SQLException {
    duckDb.close();
    engines.values().forEach(Eddy::close);
  }
}
