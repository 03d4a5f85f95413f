package dev.eddy.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;

/// TPC-H's tables and queries, from Trino's generator.
public final class Tpch {
  public static final int QUERIES = 22;

  private Tpch() {}

  /// A query with the standard's validation values, from 1. The view of Q15 becomes a WITH.
  public static String query(int number) {
    return resource(number, "sql")
        .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
        .replace(";", " ");
  }

  /// A query's answer at scale 0.01: a line for each row, with `|` after each value.
  public static List<String> answer(int number) {
    return resource(number, "result").lines().filter(line -> !line.startsWith("--")).toList();
  }

  private static String resource(int number, String suffix) {
    try (InputStream in =
        TpchTable.class.getResourceAsStream("queries/q" + number + "." + suffix)) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <E extends TpchEntity> void write(
      TpchTable<E> table, double scale, Function<Schema, TableWriter> writers) {
    List<TpchColumn<E>> columns = table.getColumns();
    Schema.Builder schema = Schema.builder();
    columns.forEach(column -> schema.add(column.getColumnName(), typeOf(column)));
    try (TableWriter out = writers.apply(schema.build())) {
      for (E row : table.createGenerator(scale, 1, 1)) {
        for (int i = 0; i < columns.size(); i++) {
          set(out, i, columns.get(i), row);
        }
        out.endRow();
      }
      out.commit();
    }
  }

  private static DataType typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataType.i64();
      case INTEGER -> DataType.i32();
      case DATE -> DataType.date();
      case DOUBLE -> DataType.decimal(15, 2);
      case VARCHAR -> DataType.utf8();
    };
  }

  private static <E extends TpchEntity> void set(
      TableWriter out, int i, TpchColumn<E> column, E row) {
    switch (column.getType().getBase()) {
      case IDENTIFIER -> out.setLong(i, column.getIdentifier(row));
      case INTEGER -> out.setLong(i, column.getInteger(row));
      case DATE -> out.setDate(i, column.getDate(row));
      case DOUBLE -> out.setDecimal(i, Math.round(100 * column.getDouble(row)), 2);
      case VARCHAR -> out.setString(i, column.getString(row));
    }
  }
}
