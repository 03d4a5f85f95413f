package dev.eddy.plan.logical;

import static java.util.Objects.requireNonNull;

import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A node of a logical plan: rows of some columns. Immutable.
///
/// A relation's terms read only the columns of its input, and know them by id.
public sealed interface Relation {
  /// The columns of each row, in order. One may come more than once.
  List<Term.Column> columns();

  /// A relation that is made from the rows of one other.
  sealed interface Unary extends Relation {
    Relation input();

    Unary withInput(Relation input);

    @Override
    default List<Term.Column> columns() {
      return input().columns();
    }
  }

  /// Gives `column` the values of `term`. A column that only passes through is its own term.
  record Definition(Term.Column column, Term term) {
    public static Definition of(Term.Column column) {
      return new Definition(column, column);
    }

    public boolean isComputed() {
      return !(term instanceof Term.Column);
    }

    static List<Term.Column> columns(List<Definition> definitions) {
      return definitions.stream().map(Definition::column).toList();
    }
  }

  /// The rows of a table that meet every conjunct, in row order.
  ///
  /// @param sources where each column that the terms read lies in the table
  /// @param reversed whether it goes from the last row to the first
  /// @param wanted the rows that a [Limit] above it could use, so that it need read no more
  record Scan(
      Map<Term.Column, ColumnPath> sources,
      List<Term> conjuncts,
      List<Definition> outputs,
      boolean reversed,
      RowLimit wanted)
      implements Relation {
    /// Every row of some columns.
    public static Scan of(Map<Term.Column, ColumnPath> sources, boolean reversed) {
      List<Definition> outputs = sources.keySet().stream().map(Definition::of).toList();
      return new Scan(sources, List.of(), outputs, reversed, RowLimit.NONE);
    }

    @Override
    public List<Term.Column> columns() {
      return Definition.columns(outputs);
    }

    public ColumnPath source(Term.Column column) {
      return requireNonNull(sources.get(column));
    }

    Scan withOutputs(List<Definition> others) {
      return new Scan(sources, conjuncts, others, reversed, wanted);
    }
  }

  /// The rows of a scan whose numbers each execution is given, in the order given.
  ///
  /// @param keepsMissing whether a request with no row gives a row of nulls, or nothing
  record Fetch(Scan scan, boolean keepsMissing) implements Relation {
    @Override
    public List<Term.Column> columns() {
      return scan.columns();
    }
  }

  /// The rows that meet every conjunct.
  record Filter(Relation input, List<Term> conjuncts) implements Unary {
    @Override
    public Filter withInput(Relation other) {
      return new Filter(other, conjuncts);
    }
  }

  /// Computes new columns, and picks among those and the input's.
  ///
  /// @param definitions each may read the columns of those before it
  record Project(Relation input, List<Definition> definitions, List<Term.Column> columns)
      implements Unary {
    @Override
    public Project withInput(Relation other) {
      return new Project(other, definitions, columns);
    }
  }

  /// One row for each distinct value of the keys, in the order first seen. Without keys, all rows
  /// make one group, even if there are none.
  ///
  /// @param keys the first columns of the input
  /// @param aggregates each is a [Term.Aggregate] of a column
  record Aggregate(Relation input, List<Term.Column> keys, List<Definition> aggregates)
      implements Unary {
    @Override
    public List<Term.Column> columns() {
      return Stream.concat(keys.stream(), Definition.columns(aggregates).stream()).toList();
    }

    public List<Term.Aggregate> functions() {
      return aggregates.stream().map(aggregate -> (Term.Aggregate) aggregate.term()).toList();
    }

    @Override
    public Aggregate withInput(Relation other) {
      return new Aggregate(other, keys, aggregates);
    }
  }

  /// Nulls come last in either direction.
  record SortKey(Term.Column column, boolean descending) {
    @Override
    public String toString() {
      return column + (descending ? " DESC" : "");
    }
  }

  /// A stable sort.
  ///
  /// @param wanted the rows that a [Limit] above it could use, so that it need keep no more
  record Sort(Relation input, List<SortKey> keys, RowLimit wanted) implements Unary {
    @Override
    public Sort withInput(Relation other) {
      return new Sort(other, keys, wanted);
    }
  }

  /// Skips some rows, and ends after some more.
  record Limit(Relation input, RowLimit rows) implements Unary {
    @Override
    public Limit withInput(Relation other) {
      return new Limit(other, rows);
    }
  }
}
