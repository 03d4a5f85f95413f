package dev.eddy.fuzz.jazzer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.expr.Expr;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.model.Untrusted;
import dev.eddy.testkit.tables.LayoutTree;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// Any text as SQL: parsed, printed, bound, and run as a column, a filter, a group key and a sort
/// key.
public final class ExpressionTarget {
  private static final Table TABLE = table();

  private ExpressionTarget() {}

  private static Table table() {
    List<String> names = List.of("b", "i", "u", "f", "d", "s", "x", "k", "dt", "t", "ts", "l", "r");
    List<Type> types =
        Stream.of(
                Type.BOOL,
                Type.I32,
                Type.U64,
                Type.F64,
                Type.decimal(38, 4),
                Type.UTF8,
                Type.BINARY,
                Type.UUID,
                Type.DATE,
                Type.time(TimeUnit.MICROSECONDS),
                Type.timestamp(TimeUnit.NANOSECONDS, null),
                Type.list(Type.I16),
                Values.struct(List.of("a"), Type.F32))
            .map(Type::nullable)
            .toList();
    Random random = new Random(1);
    LayoutTree[] columns =
        types.stream()
            .map(type -> LayoutTree.plain(type, Values.column(type, 6, random)))
            .toArray(LayoutTree[]::new);
    byte[] file = LayoutTree.struct(columns).file(Type.struct(new Fields(names, types)));
    return FileTarget.EDDY.open(MemorySegment.ofArray(file));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String sql = new String(input, StandardCharsets.UTF_8);
    Untrusted.attempt(() -> {
      String printed = Expr.parse(sql).toString();
      // Printing may add parentheses, and so pass the limit on nesting.
      if (printed.length() < 500) {
        assertThatCode(() -> Expr.parse(printed)).as(printed).doesNotThrowAnyException();
      }
      run(TABLE.select(sql));
      run(TABLE.select("i").where(sql));
      run(TABLE.select("count(*)").groupBy(sql));
      run(TABLE.select("i").orderBy(sql).limit(2));
    });
  }

  private static void run(Select select) {
    Untrusted.attempt(() -> {
      try (Query query = select.prepare();
          Cursor cursor = query.cursor()) {
        for (int i = 0; i < query.parameterCount(); i++) {
          cursor.setNull(i);
        }
        assertThat(query.explain()).isNotBlank();
        Untrusted.read(cursor.execute());
      }
    });
  }

  static Stream<byte[]> seeds() {
    return """
    i + 1 * -u // 2 % d / f AS x
    NOT b OR i BETWEEN 1 AND ? AND u NOT IN (1, 2.5, NULL) AND r.a IS NOT NULL
    s NOT LIKE '%a_!%' ESCAPE '!' OR upper(s) ILIKE lower(s) OR starts_with(s, 'é''')
    CASE i WHEN 1 THEN d ELSE 1e-3 END
    CASE WHEN x < X'0AFF' THEN coalesce(f, 1_000, 'NaN') END -- a comment
    TRY_CAST(s AS decimal(9,2)) /* another */ + CAST("f" AS TINYINT)::u8
    CAST(ts AS timestamp(ms,'UTC'))::VARCHAR
    dt + 1 < DATE '2024-01-31' AND t > TIME '13:45:00.5' AND ts <> TIMESTAMP '2024-01-31 13:45:00.123456789'
    ts - INTERVAL '1 month 2 days 01:30:00' >= TIMESTAMPTZ '2024-01-31 13:45:00+02:00' + INTERVAL 90 DAY
    time_bucket(INTERVAL '1.5 seconds', ts) = date_trunc('week', dt)
    extract(year FROM ts) + date_part('epoch', t) + isodow(dt) + row_index()
    round(abs(d), -2) * round(f, 3) - length(l) - length(s)
    list_contains(l, 3) AND k = UUID 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' AND i IN ?
    sum(d) / count(DISTINCT s) + avg(u) + min(i) + last(f)
    s DESC
    """
        .lines()
        .map(line -> line.getBytes(StandardCharsets.UTF_8));
  }
}
