package dev.eddy.fuzz.expression;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.expression.RandomColumn;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/// The same random rows of every [RandomColumn], as a Vortex file and as a table of DuckDB's. The
/// last column is [#KEY], which holds twice the row's number.
record RandomTable(String name, int rows, boolean extreme, byte[] file) {
  static final String KEY = "k";

  static RandomTable create(String name, int rows, boolean extreme, Random random, Connection duck)
      throws SQLException {
    List<List<Object>> columns = new ArrayList<>();
    Schema.Builder schema = Schema.builder();
    StringJoiner sql = new StringJoiner(", ", "CREATE TABLE " + name + " AS SELECT ", "");
    for (RandomColumn column : RandomColumn.ALL) {
      List<Object> values = values(column, rows, extreme, random);
      columns.add(values);
      schema.add(column.name(), column.type().withNullability(values.contains(null)));
      List<String> texts =
          values.stream()
              .map(value -> value == null ? "NULL" : Sql.text(column.text(value)))
              .toList();
      sql.add("unnest(" + texts + "::VARCHAR[])::" + column.duckType() + " AS " + column.name());
    }
    schema.add(KEY, DataType.i64());
    sql.add("2 * unnest(range(" + rows + ")) AS " + KEY);
    try (Statement statement = duck.createStatement()) {
      statement.execute(sql.toString());
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Eddy eddy = Eddy.create();
        TableWriter writer =
            eddy.write(Channels.newChannel(bytes), schema.build())
                .blockRows(RandomColumn.pick(random, List.of(7, 64, 8192)))
                .segmentBytes(RandomColumn.pick(random, List.of(0, 1 << 10, 1 << 20)))
                .open()) {
      for (int row = 0; row < rows; row++) {
        for (int i = 0; i < columns.size(); i++) {
          set(writer, i, RandomColumn.ALL.get(i).type(), columns.get(i).get(row));
        }
        writer.setLong(columns.size(), 2L * row).endRow();
      }
      writer.commit();
    }
    return new RandomTable(name, rows, extreme, bytes.toByteArray());
  }

  /// With no nulls, some or only nulls; and alone or in runs, so that zones differ.
  private static List<Object> values(
      RandomColumn column, int rows, boolean extreme, Random random) {
    double nulls = RandomColumn.pick(random, List.of(0.0, 0.0, 0.0, 0.1, 0.1, 0.1, 0.6, 0.6, 1.0));
    int longestRun = RandomColumn.pick(random, List.of(1, 1, 40));
    List<Object> values = new ArrayList<>();
    while (values.size() < rows) {
      Object value =
          random.nextDouble() < nulls
              ? null
              : column.value(random, extreme && random.nextBoolean());
      values.addAll(Collections.nCopies(1 + random.nextInt(longestRun), value));
    }
    return values.subList(0, rows);
  }

  private static void set(TableWriter writer, int index, Type type, Object value) {
    if (value == null) {
      writer.setNull(index);
      return;
    }
    switch (type.kind()) {
      case BOOL -> writer.setBoolean(index, (Boolean) value);
      case F32 -> writer.setDouble(index, ((Double) value).floatValue());
      case F64 -> writer.setDouble(index, (Double) value);
      case DECIMAL -> writer.setDecimal(index, new BigDecimal((BigInteger) value, type.scale()));
      case UTF8 -> writer.setString(index, (String) value);
      case BINARY -> writer.setBytes(index, (byte[]) value);
      case UUID ->
          writer.setUuid(
              index,
              ByteBuffer.wrap((byte[]) value).getLong(0),
              ByteBuffer.wrap((byte[]) value).getLong(8));
      case DATE -> writer.setDate(index, (Integer) value);
      case TIME -> writer.setTime(index, (Long) value, type.unit());
      case TIMESTAMP -> writer.setTimestamp(index, (Long) value, type.unit());
      default -> writer.setLong(index, ((BigInteger) value).longValue());
    }
  }
}
