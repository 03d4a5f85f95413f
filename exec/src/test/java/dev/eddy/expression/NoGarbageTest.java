package dev.eddy.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.expr.Expr;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.Jvm;
import dev.eddy.testkit.expression.RandomColumn;
import dev.eddy.testkit.expression.RandomSql;
import dev.eddy.testkit.expression.Sheet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Evaluating and rebinding allocate nothing, even where no escape analysis can hide it.
class NoGarbageTest {
  private static final int EXPRESSIONS = 400;

  private static final List<String> REBOUND =
      List.of(
          "i32 BETWEEN ? AND ?",
          "d38 > ?",
          "d25 IN (?, ?)",
          "f32 IN (?, 1)",
          "f64 < ?",
          "s = ?",
          "s IN (?, ?)",
          "s ILIKE ?",
          "s LIKE ?",
          "uu > ?",
          "bin <= ?",
          "dt = ?",
          "ts_ns < ?",
          "tm > ?",
          "b = ?",
          "i8 * ? + d4",
          "i8 * ? BETWEEN i32 AND d4",
          "CASE lower(s) WHEN ? THEN 1 WHEN s THEN 2 END",
          "coalesce(s, ?)",
          "(f64 / ?)::utf8::f32",
          "dt > DATE '2020-01-01' - ?",
          "substring(s, ?, ?) || left(s2, 2) || right(s, 3) || trim(s, ?) || split_part(s, ?, -1)",
          "concat_ws(?, i32, replace(s, 'a', s2), lpad(s, ?, 'é'), repeat(s2, 200), chr(? + 65))",
          "reverse(s)",
          "strpos(s, ?) + strlen(s) + ascii(s2) > 3 OR ends_with(s, s2) OR contains(s, ?)",
          "regexp_matches(s, '^a.*b') OR regexp_full_match(s, '[a-z]+\\d?')",
          "regexp_replace(regexp_extract(s, '(\\w)(.*)', 2), 'a|b', ?, 'g')",
          "greatest(nullif(i32, ?), least(i8, i16), sign(d38)) + (i16 & ?) + bit_count(~u8 >> 1)",
          "greatest(s, ?, nullif(s, s2))",
          "pow(sqrt(f64), ?) + ceil(f32) + floor(d25)",
          "date_diff('month', dt, ?) + date_sub('day', dt, dt2) + epoch_ms(ts_ns)",
          "ts_ns - ts_ns > INTERVAL ? SECOND",
          "time_bucket(INTERVAL (? + 1) MINUTE, ts_ns) + INTERVAL ? DAY",
          "try_strptime(strftime(ts_ns, '%a %c.%f'), '%a %c.%f') AT TIME ZONE 'Europe/Paris'",
          "last_day(make_date(2024, 2, ? + 1))",
          "[s, ?, s2][2:][?] || string_split(s, ?)[-1]",
          "list_contains([i8, i16], i32)");

  private static final byte[] BYTES = {1, 2, 3};
  private static final String[] TEXTS = {"%a_b%", "é😀 and a good deal more%"};

  @Test
  void underTheFirstTierCompiler() throws Exception {
    String output =
        Jvm.running(NoGarbageTest.class)
            .with("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
            .output();
    assertThat(output.strip()).isEqualTo("measured " + EXPRESSIONS);
  }

  public static void main(String[] arguments) {
    Random random = new Random(1);
    try (Sheet sheet = new Sheet()) {
      for (RandomColumn column : RandomColumn.ALL) {
        sheet.add(
            column.name(),
            column.type(),
            Stream.generate(() ->
                    random.nextInt(6) == 0 ? null : column.value(random, random.nextInt(8) == 0))
                .limit(20)
                .toArray());
      }
      int measured = 0;
      for (String sql : REBOUND) {
        measure(sheet, sql);
        measured++;
      }
      while (measured < EXPRESSIONS) {
        String sql = new RandomSql(random).any(1 + random.nextInt(2));
        measured += succeeds(sheet, sql) ? 1 : 0;
      }
      System.out.println("measured " + measured);
    }
  }

  private static boolean succeeds(Sheet sheet, String sql) {
    try {
      measure(sheet, sql);
      return true;
    } catch (BadQueryException overflow) {
      return false;
    }
  }

  private static void measure(Sheet sheet, String sql) {
    Binder binder = sheet.binder();
    Term term = binder.output(Expr.parse(sql)).term();
    List<ParameterInfo> infos = binder.parameters();
    Parameters parameters = new Parameters(infos, sheet.memory);
    Evaluator evaluator = new Evaluator(term, parameters);
    Vector[] inputs = sheet.inputs(term);
    try {
      int[] executions = {0};
      GarbageMeter.THIS_THREAD.assertNoGarbage(
          sql,
          Run.LONG,
          () -> {
            int run = executions[0]++ % 20;
            for (int i = 0; i < infos.size(); i++) {
              bind(parameters, infos.get(i), run);
            }
            parameters.commit();
            sheet.workspace.scratch().reset();
            evaluator.evaluate(inputs, 20, sheet.workspace);
          });
    } finally {
      parameters.release();
    }
  }

  private static void bind(Parameters parameters, ParameterInfo info, int run) {
    int index = info.index();
    switch (info.type().kind()) {
      case BOOL -> parameters.setBoolean(index, run % 2 == 0);
      case F32, F64 -> parameters.setDouble(index, run / 3.0);
      case DECIMAL -> parameters.setDecimal(index, run, run % 3);
      case UTF8 -> parameters.setString(index, TEXTS[run % 2]);
      case BINARY -> parameters.setBytes(index, BYTES);
      case UUID -> parameters.setUuid(index, run, run);
      case DATE -> parameters.setDate(index, run);
      case TIME -> parameters.setTime(index, run, TimeUnit.SECONDS);
      case TIMESTAMP -> parameters.setTimestamp(index, run, TimeUnit.MILLISECONDS);
      default -> parameters.setLong(index, run);
    }
  }
}
