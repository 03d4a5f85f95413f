package dev.eddy.testkit.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// DuckDB as a writer of inputs and the judge of their values. Both sides print a row in one plain
/// form: floats as bits, text as hexadecimal, times as counts.
public final class DuckDb implements AutoCloseable {
  public final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

  public DuckDb() throws SQLException {
    run("SET autoinstall_known_extensions = false; SET threads = 1");
  }

  public void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /// Asserts that a table holds what DuckDB reads from `source`, under the same names.
  public void assertSameRows(Converted actual, String source) throws SQLException {
    Schema schema = actual.schema();
    String columns =
        IntStream.range(0, schema.size())
            .mapToObj(i -> sql('"' + schema.name(i) + '"', schema.type(i), 0))
            .collect(Collectors.joining(", "));
    try (Statement statement = connection.createStatement();
        ResultSet expected = statement.executeQuery("SELECT " + columns + ", * FROM " + source);
        Cursor cursor = actual.scan()) {
      assertThat(expected.getMetaData().getColumnCount()).isEqualTo(2 * schema.size());
      while (cursor.next()) {
        Batch batch = cursor.batch();
        for (int row = 0; row < batch.rowCount(); row++) {
          assertThat(expected.next()).as("DuckDB has as many rows").isTrue();
          for (int i = 0; i < schema.size(); i++) {
            assertThat(text(batch.column(i), row))
                .as("%s, column %s, row %d", source, schema.name(i), batch.rowIndex(row))
                .isEqualTo(expected.getString(i + 1));
          }
        }
      }
      assertThat(expected.next()).as("DuckDB has more rows").isFalse();
    }
  }

  private static String sql(String value, DataType type, int depth) {
    String text =
        switch (type.kind()) {
          case F16, F32, F64 -> "if(isnan($), 'NaN', $::DOUBLE::BIT::VARCHAR)";
          case UTF8 -> "hex($::VARCHAR)";
          case BINARY -> "hex($)";
          case UUID -> "upper(replace($::VARCHAR, '-', ''))";
          case DATE -> "($ - DATE '1970-01-01')::VARCHAR";
          case TIME, TIMESTAMP ->
              type.unit() == TimeUnit.NANOSECONDS ? "epoch_ns($)::VARCHAR" : "epoch_us($)::VARCHAR";
          case STRUCT ->
              IntStream.range(0, type.fields().size())
                  .mapToObj(i ->
                      sql(
                          "struct_extract($, '" + type.fields().name(i) + "')",
                          type.fields().type(i),
                          depth))
                  .collect(Collectors.joining(" || ',' || ", "'{' || ", " || '}'"));
          case LIST, FIXED_SIZE_LIST, MAP ->
              "'[' || array_to_string(list_transform(%s, lambda e%d: %s), ',') || ']'"
                  .formatted(
                      type.kind() == DataType.Kind.MAP ? "map_entries($)" : "$",
                      depth,
                      sql("e" + depth, type.element(), depth + 1));
          default -> "$::VARCHAR";
        };
    return ("if($ IS NULL, 'null', " + text + ")").replace("$", value);
  }

  private static String text(Column column, int row) {
    if (column.isNull(row)) {
      return "null";
    }
    DataType type = column.type();
    return switch (type.kind()) {
      case BOOL -> String.valueOf(column.asBooleans().get(row));
      case F16, F32, F64 -> bits(column.asDoubles().get(row));
      case U64 -> Long.toUnsignedString(column.asLongs().get(row));
      case DECIMAL -> column.asDecimals().getBigDecimal(row).toPlainString();
      case UTF8, BINARY, UUID ->
          HexFormat.of().withUpperCase().formatHex(column.asBinaries().getBytes(row));
      case TIME, TIMESTAMP -> {
        long ticks = column.asLongs().get(row);
        yield "" + (type.unit() == TimeUnit.NANOSECONDS ? ticks : type.unit().toMicros(ticks));
      }
      case STRUCT ->
          IntStream.range(0, type.fields().size())
              .mapToObj(i -> text(column.asStructs().column(i), row))
              .collect(Collectors.joining(",", "{", "}"));
      case LIST, FIXED_SIZE_LIST, MAP ->
          IntStream.range(0, column.asLists().length(row))
              .mapToObj(i -> text(column.asLists().elements(), column.asLists().offset(row) + i))
              .collect(Collectors.joining(",", "[", "]"));
      default -> String.valueOf(column.asLongs().get(row));
    };
  }

  private static String bits(double value) {
    String bits = Long.toBinaryString(Double.doubleToRawLongBits(value));
    return Double.isNaN(value) ? "NaN" : "0".repeat(Long.SIZE - bits.length()) + bits;
  }

  /// Creates the table `every`, with every type, nulls at every depth, and values at the edges.
  public void createEveryType(int rows) throws SQLException {
    String[] columns = {
      "i % 2 = 0 AS bool",
      "(i % 256 - 128)::TINYINT AS i8",
      "(i * 7 % 65536 - 32768)::SMALLINT AS i16",
      "(i - 2147483648)::INTEGER AS i32",
      "9223372036854775807 - i AS i64",
      "(255 - i % 256)::UTINYINT AS u8",
      "(65535 - i % 65536)::USMALLINT AS u16",
      "(4294967295 - i)::UINTEGER AS u32",
      "(18446744073709551615 - i)::UBIGINT AS u64",
      "(i / 7)::FLOAT AS f32",
      "[i / -7, 'NaN'::DOUBLE, '-Infinity'::DOUBLE, '-0.0'::DOUBLE][i % 4 + 1] AS f64",
      "((i % 2000 - 1000) / 100)::DECIMAL(4,2) AS small",
      "(i * -1.001)::DECIMAL(18,3) AS medium",
      "((i % 3 - 1) * 1234567890123456789012345678.0123::DECIMAL(34,4))::DECIMAL(38,4) AS wide",
      "repeat('é😀', i % 5) AS text",
      "unhex(repeat('00ff', i % 9)) AS bytes",
      "['sad', 'ok'][i % 2 + 1]::ENUM('sad', 'ok') AS mood",
      "DATE '1969-12-01' + i::INTEGER AS date",
      "TIME '23:59:59.999999' - to_microseconds(i) AS time",
      "(TIMESTAMP '1969-12-31 23:59:59' + to_milliseconds(i))::TIMESTAMP_MS AS ms",
      "TIMESTAMP '9999-12-31 00:00:00' + to_microseconds(i) AS us",
      "make_timestamp_ns(i * 1000000007 - 5000000000) AS ns",
      "make_timestamptz(i * 1000003) AS zoned",
      "md5(i::VARCHAR)::UUID AS id",
      "[if(j = 1, NULL, j + i) FOR j IN range(i % 4)] AS list",
      "[if(j = 2, NULL, [k::VARCHAR FOR k IN range(j)]) FOR j IN range(i % 5)] AS lists",
      "{a: if(i % 3 = 0, NULL, i), s: if(i % 5 = 0, NULL, {l: if(i % 4 = 0, NULL, range(i % 3))})} AS struct",
      "[if(j = 1, NULL, {x: j, y: if(j = 2, NULL, 'y')}) FOR j IN range(i % 5)] AS structs",
      "map([j::VARCHAR FOR j IN range(i % 4)], [if(j = 1, NULL, [j]) FOR j IN range(i % 4)]) AS map",
    };
    run(
        IntStream.range(0, columns.length)
            .mapToObj(
                c -> "if((i + " + c + ") % 11 = 0, NULL, " + columns[c].replace(" AS ", ") AS "))
            .collect(
                Collectors.joining(
                    ", ", "CREATE TABLE every AS SELECT ", " FROM range(" + rows + ") t(i)")));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
