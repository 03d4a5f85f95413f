package dev.eddy.plan.bind;

import dev.eddy.memory.type.Fields;
import dev.eddy.table.TableStatistics;
import java.util.Collection;
import java.util.List;

/// The tables that a query may read.
public interface Tables {
  /// @param number its position among the query's tables. Names of one table have the same
  record Table(int number, Fields columns, boolean hasRowOrder) {
    public Table(int number, Fields columns) {
      this(number, columns, true);
    }
  }

  /// For a query that is given its one table, and has no join to order.
  Tables NONE =
      new Tables() {
        @Override
        public Collection<String> names() {
          return List.of();
        }

        @Override
        public Table open(String name) {
          throw new IllegalArgumentException("there is no table " + name);
        }

        @Override
        public TableStatistics statistics(int number) {
          throw new IllegalArgumentException("there is no table " + number);
        }
      };

  Collection<String> names();

  /// The table with one of the [#names], which the query then reads.
  Table open(String name);

  /// For a table that has been opened.
  TableStatistics statistics(int number);
}
