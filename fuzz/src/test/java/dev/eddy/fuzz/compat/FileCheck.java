package dev.eddy.fuzz.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.ListColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;

/// Compares one column of a file with its source: in full, by row range, by take and under filters.
final class FileCheck {
  private final Table table;
  private final String name;
  private final DataType type;
  private final Object[] expected;

  private FileCheck(Table table, int index, SourceColumn source) {
    this.table = table;
    name = '"' + source.name() + '"';
    type = table.schema().type(index);
    expected = IntStream.range(0, (int) table.rowCount()).mapToObj(source::at).toArray();
  }

  static void verify(Fixture fixture, Eddy.Builder settings) {
    try (Eddy eddy = settings.build();
        Table table = eddy.open(fixture.file())) {
      List<SourceColumn> columns = fixture.columns();
      assertThat(table.rowCount()).isEqualTo(fixture.source().rowCount);
      assertThat(table.schema().size()).isEqualTo(columns.size());
      SoftAssertions softly = new SoftAssertions();
      for (SourceColumn column : columns) {
        try {
          FileCheck check = new FileCheck(table, columns.indexOf(column), column);
          // DuckDB makes every type nullable.
          String ignored = fixture.toString().contains("duckdb") ? "?" : "";
          assertThat(check.type.toString().replace(ignored, ""))
              .isEqualTo(column.type().replace(ignored, ""));
          check.run();
        } catch (RuntimeException | AssertionError e) {
          softly.fail(fixture + ", " + column.name() + ": " + e, e);
        }
      }
      softly.assertAll();
    }
  }

  private void run() {
    int rows = expected.length;
    try (Query query = select().prepare();
        Cursor cursor = query.cursor()) {
      expect("all rows", cursor.execute(), IntStream.range(0, rows));
      if (rows == 0) {
        return;
      }
      for (int edge : new int[] {0, 5, 1024, 8192, 131_072, rows / 2, rows}) {
        int begin = Math.clamp(edge - 3, 0, rows);
        int end = Math.min(edge + 70, rows);
        expect("a range", cursor.execute(begin, end), IntStream.range(begin, end));
      }
      long[] taken = new long[200];
      Arrays.setAll(taken, i -> i == 7 ? rows - 1 : SourceColumn.below(rows, i / 2 * 2, 0));
      expect(
          "a take",
          cursor.take(taken, taken.length),
          Arrays.stream(taken).mapToInt(row -> (int) row));
    }
    filter("IS NULL", _ -> {}, row -> expected[row] == null);
    filter("IS NOT NULL", _ -> {}, row -> expected[row] != null);
    Object pivot =
        IntStream.range(rows / 3, rows)
            .mapToObj(row -> expected[row])
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (pivot instanceof Comparable && type.kind() != DataType.Kind.VARIANT) {
      compare("= ?", pivot, order -> order == 0);
      compare("<> ?", pivot, order -> order != 0);
      compare("< ?", pivot, order -> order < 0);
      compare(">= ?", pivot, order -> order >= 0);
    }
    if (type.kind() == DataType.Kind.UTF8) {
      like("%spec%", text -> text.contains("spec"));
      like("%1_", text -> text.matches(".*1."));
      like("über%", text -> text.startsWith("über"));
    }
  }

  private Select select() {
    return table.select(name);
  }

  private void compare(String test, Object pivot, IntPredicate accepts) {
    filter(
        test,
        cursor -> bind(cursor, pivot),
        row -> expected[row] != null && accepts.test(order(expected[row], pivot)));
  }

  private void like(String pattern, Predicate<String> accepts) {
    filter(
        "LIKE ?",
        cursor -> cursor.setString(0, pattern),
        row -> expected[row] instanceof String text && accepts.test(text));
  }

  private void filter(String test, Consumer<Cursor> binding, IntPredicate accepts) {
    try (Query query = select().where(name + " " + test).prepare();
        Cursor cursor = query.cursor()) {
      binding.accept(cursor);
      expect(test, cursor.execute(), IntStream.range(0, expected.length).filter(accepts));
    }
  }

  private void expect(String what, Cursor cursor, IntStream wanted) {
    int[] rows = wanted.toArray();
    int seen = 0;
    while (cursor.next()) {
      Batch batch = cursor.batch();
      for (int row = 0; row < batch.rowCount(); row++, seen++) {
        if (seen == rows.length || batch.rowIndex(row) != rows[seen]) {
          fail("%s gave row %d in place %d", what, batch.rowIndex(row), seen);
        }
        Object value = valueOf(batch.column(0), row);
        if (!Objects.equals(value, expected[rows[seen]])) {
          fail("%s gave %s at row %d, not %s", what, value, rows[seen], expected[rows[seen]]);
        }
      }
    }
    assertThat(seen).as("rows from %s", what).isEqualTo(rows.length);
  }

  @SuppressWarnings("unchecked")
  private static int order(Object a, Object b) {
    return switch (a) {
      // Adding zero makes the two zeros equal; NaN is already above all numbers.
      case Double number -> Double.compare(number + 0.0, (Double) b + 0.0);
      case String text ->
          Arrays.compareUnsigned(
              text.getBytes(StandardCharsets.UTF_8), ((String) b).getBytes(StandardCharsets.UTF_8));
      default -> ((Comparable<Object>) a).compareTo(b);
    };
  }

  private void bind(Cursor cursor, Object value) {
    switch (type.kind()) {
      case BOOL -> cursor.setBoolean(0, (Boolean) value);
      case U64 -> cursor.setDecimal(0, new BigDecimal((BigInteger) value));
      case F16, F32, F64 -> cursor.setDouble(0, (Double) value);
      case DECIMAL -> cursor.setDecimal(0, (BigDecimal) value);
      case UTF8 -> cursor.setString(0, (String) value);
      case BINARY -> cursor.setBytes(0, HexFormat.of().parseHex((String) value));
      case UUID ->
          cursor.setUuid(
              0,
              HexFormat.fromHexDigitsToLong((String) value, 0, 16),
              HexFormat.fromHexDigitsToLong((String) value, 16, 32));
      case DATE -> cursor.setDate(0, type.unit().toDays((Long) value));
      case TIME -> cursor.setTime(0, (Long) value, type.unit());
      case TIMESTAMP -> cursor.setTimestamp(0, (Long) value, type.unit());
      default -> cursor.setLong(0, (Long) value);
    }
  }

  /// A value in the form that [SourceColumn] describes.
  static Object valueOf(Column column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    return switch (column.type().kind()) {
      case BOOL -> column.asBooleans().get(row);
      case U64 -> new BigInteger(Long.toUnsignedString(column.asLongs().get(row)));
      case F16, F32, F64 -> column.asDoubles().get(row);
      case DECIMAL -> column.asDecimals().getBigDecimal(row);
      case UTF8, VARIANT -> column.asStrings().getString(row);
      case BINARY, UUID -> HexFormat.of().formatHex(column.asBinaries().getBytes(row));
      case LIST, FIXED_SIZE_LIST, MAP -> {
        ListColumn lists = column.asLists();
        List<Object> elements = new ArrayList<>();
        for (int i = 0; i < lists.length(row); i++) {
          elements.add(valueOf(lists.elements(), lists.offset(row) + i));
        }
        yield elements;
      }
      case STRUCT -> {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < column.type().fields().size(); i++) {
          fields.put(column.type().fields().name(i), valueOf(column.asStructs().column(i), row));
        }
        yield fields;
      }
      default -> column.asLongs().get(row);
    };
  }
}
