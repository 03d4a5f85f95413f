package dev.eddy.plan.bind;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.eddy.error.EddyException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/// Runs the cases in this package's resources. Each is a line of SQL, then its answer, indented.
class BinderCasesTest {
  static final Fields SCHEMA = schema();

  private static Fields schema() {
    Map<String, Type> columns = new LinkedHashMap<>();
    for (Type type :
        List.of(Type.I8, Type.I32, Type.I64, Type.U8, Type.U64, Type.F16, Type.F32, Type.F64)) {
      columns.put(type.toString(), type);
    }
    columns.put("x", Type.I32.nullable());
    columns.put("flag", Type.BOOL.nullable());
    columns.put("price", Type.decimal(15, 2));
    columns.put("wide", Type.decimal(60, 5));
    columns.put("name", Type.UTF8.nullable());
    columns.put("blob", Type.BINARY);
    columns.put("key", Type.UUID);
    columns.put("day", Type.DATE);
    columns.put("time", Type.time(MICROSECONDS));
    columns.put("ts", Type.timestamp(SECONDS, null));
    columns.put("zoned", Type.timestamp(NANOSECONDS, "Asia/Tokyo"));
    columns.put("nothing", Type.NULL);
    columns.put(
        "s",
        Type.struct(
                new Fields(
                    List.of("a", "b.c", "odd"),
                    List.of(Type.I64, Type.UTF8, Type.unsupported("variant"))))
            .nullable());
    columns.put("list", Type.list(Type.I32).nullable());
    columns.put("l_quantity", Type.I32);
    columns.put("a.b", Type.I32);
    columns.put("end", Type.I32);
    columns.put("名前", Type.UTF8);
    return new Fields(List.copyOf(columns.keySet()), List.copyOf(columns.values()));
  }

  @TestFactory
  Stream<DynamicTest> syntax() throws IOException {
    return cases(
        "syntax.txt",
        sql -> {
          String printed = Expr.parse(sql).toString();
          assertThat(Expr.parse(printed)).hasToString(printed);
          return printed;
        });
  }

  @TestFactory
  Stream<DynamicTest> filters() throws IOException {
    return cases(
        "filters.txt",
        sql -> {
          Binder binder = new Binder(SCHEMA);
          return binder.conjuncts(TableQuery.parse(sql, SCHEMA)).stream()
                  .map(term -> term.getClass().getSimpleName() + ": " + describe(term))
                  .collect(joining("\n"))
              + parameters(binder);
        });
  }

  @TestFactory
  Stream<DynamicTest> outputs() throws IOException {
    return cases(
        "outputs.txt",
        sql -> {
          Binder binder = new Binder(SCHEMA);
          Binder.Output output = binder.output(TableQuery.parse(sql, SCHEMA));
          String name = output.name().equals(sql) ? "" : " named " + output.name();
          return output.term().type() + name + ": " + describe(output.term()) + parameters(binder);
        });
  }

  private static String describe(Term term) {
    return term
        + (Terms.isNullStrict(term) ? "" : " [not strict]")
        + (Terms.canFail(term) ? " [can fail]" : "");
  }

  private static String parameters(Binder binder) {
    return binder.parameters().stream()
        .map(info -> "\n?" + info.index() + " is " + info.type())
        .collect(joining());
  }

  static Stream<DynamicTest> cases(String file, Function<String, String> answer)
      throws IOException {
    try (InputStream in = BinderCasesTest.class.getResourceAsStream(file)) {
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      return Stream.of(text.split("\n+(?=\\S)"))
          .filter(entry -> !entry.startsWith("#"))
          .map(entry -> {
            String sql = entry.lines().findFirst().orElseThrow();
            String expected =
                entry.lines().skip(1).map(line -> line.substring(2)).collect(joining("\n"));
            return dynamicTest(
                sql, () -> assertThat(answerOrError(sql, answer)).as(sql).isEqualTo(expected));
          });
    }
  }

  static String answerOrError(String sql, Function<String, String> answer) {
    try {
      return answer.apply(sql);
    } catch (EddyException e) {
      return e.getClass().getSimpleName() + ": " + e.getMessage();
    }
  }
}
