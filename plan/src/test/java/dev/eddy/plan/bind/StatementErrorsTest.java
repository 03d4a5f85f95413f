package dev.eddy.plan.bind;

import dev.eddy.memory.Limits;
import dev.eddy.plan.syntax.StatementParser;
import dev.eddy.table.TableStatistics;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/// Runs the cases of `refusals.txt`: statements that are refused before they are optimized.
class StatementErrorsTest {
  private static final Tables TABLES =
      new Tables() {
        @Override
        public Collection<String> names() {
          return List.of("trades", "quotes");
        }

        @Override
        public Table open(String name) {
          return new Table(name.equals("trades") ? 0 : 1, BinderCasesTest.SCHEMA);
        }

        @Override
        public TableStatistics statistics(int number) {
          throw new AssertionError("the statement was accepted");
        }
      };

  @TestFactory
  Stream<DynamicTest> refusals() throws IOException {
    return BinderCasesTest.cases(
        "refusals.txt",
        sql -> QueryBinder.plan(StatementParser.parse(sql), TABLES, Limits.DEFAULT).sql());
  }
}
