package dev.eddy.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Calendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Getters and setters, and the conversions between them.
class ValuesTest extends Market {
  private Object echo(String type, Object value) throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("SELECT CAST(? AS " + type + ")")) {
      statement.setObject(1, value);
      ResultSet result = statement.executeQuery();
      assertThat(result.next()).isTrue();
      Object found = result.getObject(1);
      assertThat(result.wasNull()).isEqualTo(found == null);
      if (found != null) {
        assertThat(found).isInstanceOf(classNamed(result.getMetaData().getColumnClassName(1)));
      }
      return found;
    }
  }

  private static Class<?> classNamed(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void eachTypeComesBackAsItWent() throws SQLException {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("BOOLEAN", true);
    values.put("TINYINT", -128);
    values.put("UTINYINT", 255);
    values.put("UINTEGER", 4_294_967_295L);
    values.put("BIGINT", Long.MIN_VALUE);
    values.put("UBIGINT", new BigDecimal("18446744073709551615"));
    values.put("FLOAT", 0.1f);
    values.put("DOUBLE", Double.NEGATIVE_INFINITY);
    values.put("DECIMAL(38,10)", new BigDecimal("-1234567890123456789012345678.0123456789"));
    values.put("VARCHAR", "naïve 🦆");
    values.put("BLOB", new byte[] {0, -1});
    values.put("UUID", new UUID(-1, 5));
    values.put("DATE", LocalDate.of(1500, 3, 1));
    values.put("TIME", LocalTime.of(23, 59, 59, 999_999_000));
    values.put("TIMESTAMP", LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000));
    values.put("TIMESTAMPTZ", OPEN.atOffset(ZoneOffset.UTC));
    for (Map.Entry<String, Object> each : values.entrySet()) {
      assertThat(echo(each.getKey(), each.getValue())).isEqualTo(each.getValue());
      assertThat(echo(each.getKey(), null)).isNull();
    }
  }

  @Test
  void aParameterMayBeTextOrAnotherKindOfNumber() throws SQLException {
    assertThat(echo("DATE", "2024-03-04")).isEqualTo(LocalDate.of(2024, 3, 4));
    assertThat(echo("TIMESTAMPTZ", "2024-03-04 10:30:00.123456+01:00"))
        .isEqualTo(OPEN.atOffset(ZoneOffset.UTC));
    assertThat(echo("INTEGER", " 12 ")).isEqualTo(12);
    assertThat(echo("DECIMAL(4,2)", 9.1)).isEqualTo(new BigDecimal("9.10"));
    assertThat(echo("DECIMAL(4,2)", 9)).isEqualTo(new BigDecimal("9.00"));
    assertState("22018", () -> echo("INTEGER", "twelve"));
    assertThatThrownBy(() -> echo("DATE", 5)).hasMessageStartingWith("parameter 1 ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Los_Angeles", "Asia/Kolkata"})
  void theOldTimeClassesKeepTheirMeaningInAnyZone(String zone) throws SQLException {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      for (String text : List.of("2024-03-04 09:30:00.123456", "1500-03-01 00:00:00.5")) {
        Timestamp time = Timestamp.valueOf(text);
        assertThat(echo("TIMESTAMP", time)).isEqualTo(time.toLocalDateTime());
        ResultSet result = row("SELECT TIMESTAMP '" + text + "'");
        assertThat(result.getTimestamp(1)).isEqualTo(time);
        assertThat(result.getDate(1)).hasToString(text.substring(0, 10));
        assertThat(result.getTime(1)).hasToString(text.substring(11, 19));
        assertThat(echo("DATE", result.getDate(1))).hasToString(text.substring(0, 10));
      }
      assertThat(echo("TIMESTAMPTZ", Timestamp.from(OPEN)))
          .isEqualTo(OPEN.atOffset(ZoneOffset.UTC));
      assertThat(row("SELECT min(ts) FROM trades").getTimestamp(1).toInstant()).isEqualTo(OPEN);
      Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
      assertThat(
              row("SELECT TIMESTAMP '2024-03-04 18:30:00.123456'")
                  .getTimestamp(1, tokyo)
                  .toInstant())
          .isEqualTo(OPEN);
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void gettersConvertButNeverWrap() throws SQLException {
    ResultSet result =
        row("SELECT 300 AS n, -2.75 AS d, '17' AS s, 9007199254740993e3::DOUBLE, 'x'");
    assertThat(result.getShort("N")).isEqualTo((short) 300);
    assertThat(result.getDouble("n")).isEqualTo(300);
    assertThat(result.getBoolean("n")).isTrue();
    assertThat(result.getObject("n", Long.class)).isEqualTo(300);
    assertThat(result.getInt("d")).isEqualTo(-2);
    assertThat(result.getString("d")).isEqualTo("-2.75");
    assertThat(result.getBigDecimal("s")).isEqualTo("17");
    assertThat(result.getLong(4)).isEqualTo((long) 9007199254740993e3);
    assertState("22003", () -> result.getByte("n"));
    assertState("22003", () -> row("SELECT 18446744073709551615::UBIGINT").getLong(1));
    assertState("22003", () -> row("SELECT '1e999999999'").getLong(1));
    assertState("22003", () -> row("SELECT 1e300::DOUBLE").getFloat(1));
    assertState("22018", () -> result.getInt(5));
    assertState("22018", () -> result.getDate("n"));
    assertState("22018", () -> row("SELECT ts FROM trades").getLong(1));
    assertState("42S22", () -> result.getInt("missing"));
    assertState("07009", () -> result.getInt(6));
  }

  @Test
  void wasNullIsOfTheLastValueRead() throws SQLException {
    ResultSet result = row("SELECT NULL::BIGINT, 0::BIGINT, NULL::DOUBLE, NULL::VARCHAR");
    assertThat(result.getLong(1)).isZero();
    assertThat(result.wasNull()).isTrue();
    assertThat(result.getLong(2)).isZero();
    assertThat(result.wasNull()).isFalse();
    assertThat(result.getDouble(3)).isZero();
    assertThat(result.wasNull()).isTrue();
    assertThat(result.getString(4)).isNull();
    assertThat(result.getObject(1, Long.class)).isNull();
  }

  @Test
  void arraysStructsAndMapsOutliveTheirRow() throws Exception {
    record Leg(String venue, LocalDate day) {}
    record Order(List<Integer> sizes, List<Leg> legs, Map<String, Long> tags) {}
    LocalDate day = LocalDate.of(2024, 3, 4);
    write(
        "orders.vortex",
        List.of(new Order(Arrays.asList(1, null, 3), List.of(new Leg("X", day)), Map.of("k", 7L))));
    ResultSet result = row("FROM orders");
    Array sizes = result.getArray("sizes");
    Object[] legs = (Object[]) result.getArray("legs").getArray();
    assertThat(result.getObject("tags")).isEqualTo(Map.of("k", 7L));
    assertThat(result.getString("legs")).isEqualTo("[{\"venue\":\"X\",\"day\":\"2024-03-04\"}]");
    assertThat(result.getObject("sizes", Long[].class)).containsExactly(1L, null, 3L);
    assertState("22002", () -> result.getObject("sizes", int[].class));
    assertThat(result.getMetaData().getColumnTypeName(1)).isEqualTo("INTEGER[]");
    result.close();
    assertThat((Integer[]) sizes.getArray()).containsExactly(1, null, 3);
    assertThat((Integer[]) sizes.getArray(3, 5)).containsExactly(3);
    assertThat(strings(sizes.getResultSet(2, 2), 1)).containsExactly("2", "3");
    assertThat(strings(sizes.getResultSet(), 2)).containsExactly("1", null, "3");
    assertThat(((Struct) legs[0]).getAttributes()).containsExactly("X", day);
  }

  @Test
  void aListParameterTakesAnArray() throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement("SELECT symbol FROM trades WHERE size IN ? ORDER BY size");
    statement.setArray(1, connection.createArrayOf("BIGINT", new Object[] {700, 100L, 5}));
    assertThat(strings(statement.executeQuery(), 1)).containsExactly("ACME", "ZORG");
    long[] sizes = {700};
    statement.setObject(1, sizes);
    sizes[0] = 100;
    assertThat(strings(statement.executeQuery(), 1)).containsExactly("ZORG");
  }
}
