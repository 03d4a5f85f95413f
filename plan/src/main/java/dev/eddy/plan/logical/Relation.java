package dev.eddy.plan.logical;

import static java.util.Objects.requireNonNull;

import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A node of a logical plan: rows of some columns. Immutable.
///
/// A relation's terms read only the columns of its inputs, and know them by id. Until the optimizer
/// is done, a term may take a column for nullable where the input does not.
public sealed interface Relation {
  /// The columns of each row, in order. One may come more than once.
  List<Term.Column> columns();

  default List<Relation> inputs() {
    return List.of();
  }

  /// The same relation on as many other inputs.
  default Relation withInputs(List<Relation> inputs) {
    return this;
  }

  /// A relation that is made from the rows of one other.
  sealed interface Unary extends Relation {
    Relation input();

    Unary withInput(Relation input);

    @Override
    default List<Relation> inputs() {
      return List.of(input());
    }

    @Override
    default Relation withInputs(List<Relation> inputs) {
      return withInput(inputs.getFirst());
    }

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

    public Definition map(UnaryOperator<Term> change) {
      return new Definition(column, change.apply(term));
    }

    public static List<Term.Column> columns(List<Definition> definitions) {
      return definitions.stream().map(Definition::column).toList();
    }
  }

  /// The rows of a table that meet every conjunct, in row order.
  ///
  /// @param table its position among the query's tables
  /// @param sources where each column that the terms read lies in the table
  /// @param reversed whether it goes from the last row to the first
  /// @param wanted the rows that a [Limit] above it could use, so that it need read no more
  record Scan(
      int table,
      Map<Term.Column, ColumnPath> sources,
      List<Term> conjuncts,
      List<Definition> outputs,
      boolean reversed,
      RowLimit wanted)
      implements Relation {
    /// Every row of some columns.
    public static Scan of(int table, Map<Term.Column, ColumnPath> sources, boolean reversed) {
      List<Definition> outputs = sources.keySet().stream().map(Definition::of).toList();
      return new Scan(table, sources, List.of(), outputs, reversed, RowLimit.NONE);
    }

    @Override
    public List<Term.Column> columns() {
      return Definition.columns(outputs);
    }

    public ColumnPath source(Term.Column column) {
      return requireNonNull(sources.get(column));
    }

    public Scan withOutputs(List<Definition> others) {
      return new Scan(table, sources, conjuncts, others, reversed, wanted);
    }

    public Scan withConjuncts(List<Term> others) {
      return new Scan(table, sources, others, outputs, reversed, wanted);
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
    /// `input` itself if there are no conjuncts.
    public static Relation of(Relation input, List<Term> conjuncts) {
      return conjuncts.isEmpty() ? input : new Filter(input, List.copyOf(conjuncts));
    }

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
    /// The columns of `input`, and then some more.
    public static Relation extending(Relation input, List<Definition> more) {
      return more.isEmpty()
          ? input
          : new Project(input, List.copyOf(more), concat(input.columns(), more));
    }

    /// Some of the columns of `input`.
    public static Relation picking(Relation input, List<Term.Column> columns) {
      return columns.equals(input.columns()) ? input : new Project(input, List.of(), columns);
    }

    @Override
    public Project withInput(Relation other) {
      return new Project(other, definitions, columns);
    }
  }

  /// One row for each distinct value of the keys, in the order first seen. Without keys, all rows
  /// make one group, even if there are none.
  ///
  /// @param keys once the plan is optimized, the first columns of the input
  /// @param aggregates each is a [Term.Aggregate] of a column
  record Aggregate(Relation input, List<Term.Column> keys, List<Definition> aggregates)
      implements Unary {
    @Override
    public List<Term.Column> columns() {
      return concat(keys, aggregates);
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

  /// Adds a column for each of some window functions. Its rows come in any order.
  ///
  /// @param functions each is a [Term.Window] whose operands are columns or constants. All have the
  ///   same partition keys and order, which are columns with their nulls last
  record Window(Relation input, List<Definition> functions) implements Unary {
    @Override
    public List<Term.Column> columns() {
      return concat(input.columns(), functions);
    }

    /// Any of the calls, for the partition keys and order that they share.
    public Term.Window first() {
      return (Term.Window) functions.getFirst().term();
    }

    @Override
    public Window withInput(Relation other) {
      return new Window(other, functions);
    }
  }

  /// Repeats each row for each element of its longest list. Shorter lists are padded with nulls.
  ///
  /// @param elements the term of each is a column of lists
  /// @param keepsEmpty whether a row without elements stays, once
  record Unnest(Relation input, List<Definition> elements, boolean keepsEmpty) implements Unary {
    @Override
    public List<Term.Column> columns() {
      return concat(input.columns(), elements);
    }

    @Override
    public Unnest withInput(Relation other) {
      return new Unnest(other, elements, keepsEmpty);
    }
  }

  /// Rows that are written out. No term reads a column.
  record Values(List<Term.Column> columns, List<List<Term>> rows) implements Relation {
    /// What a SELECT without FROM reads.
    public static Values oneRow() {
      return new Values(List.of(), List.of(List.of()));
    }
  }

  /// The rows of each input in turn. Their columns line up with its own.
  record UnionAll(List<Relation> inputs, List<Term.Column> columns) implements Relation {
    @Override
    public UnionAll withInputs(List<Relation> others) {
      return new UnionAll(others, columns);
    }
  }

  /// The rows of one of the [SharedRelations].
  ///
  /// @param outputs the term of each is a column of that relation
  record SharedScan(int number, List<Definition> outputs) implements Relation {
    @Override
    public List<Term.Column> columns() {
      return Definition.columns(outputs);
    }
  }

  /// Matches the rows of two relations. The optimizer turns each into a [HashJoin].
  ///
  /// @param conditions all hold for a match. The first of an as-of join is its inequality
  /// @param mark the column that a [JoinKind#MARK] join adds
  record Join(
      JoinKind kind,
      Relation left,
      Relation right,
      List<Term> conditions,
      Term.@Nullable Column mark,
      List<Term.Column> columns)
      implements Relation {
    public static Join of(JoinKind kind, Relation left, Relation right, List<Term> conditions) {
      return of(kind, left, right, conditions, null);
    }

    public static Join of(
        JoinKind kind,
        Relation left,
        Relation right,
        List<Term> conditions,
        Term.@Nullable Column mark) {
      List<Term.Column> columns = kind.columns(left.columns(), right.columns(), mark);
      return new Join(kind, left, right, List.copyOf(conditions), mark, columns);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(left, right);
    }

    @Override
    public Join withInputs(List<Relation> inputs) {
      return of(kind, inputs.get(0), inputs.get(1), conditions, mark);
    }
  }

  /// A join as it runs: the *build* side's rows are held in a table, in which each row of the
  /// *probe* side looks for its matches.
  ///
  /// @param buildsLeft whether the build side is the left one
  /// @param columns some of those that the join has
  record HashJoin(
      JoinKind kind,
      boolean buildsLeft,
      Relation probe,
      Relation build,
      JoinCondition condition,
      Term.@Nullable Column mark,
      List<Term.Column> columns)
      implements Relation {
    @Override
    public List<Relation> inputs() {
      return List.of(probe, build);
    }

    @Override
    public HashJoin withInputs(List<Relation> inputs) {
      return new HashJoin(kind, buildsLeft, inputs.get(0), inputs.get(1), condition, mark, columns);
    }

    /// Whether a probe row that has no match can be left out beforehand.
    public boolean dropsUnmatchedProbes() {
      return buildsLeft ? kind != JoinKind.FULL : !kind.keepsUnmatchedLeft();
    }

    /// Whether some rows of the result depend on which build rows were ever matched.
    public boolean tracksBuildRows() {
      return kind == JoinKind.FULL || (buildsLeft && kind != JoinKind.INNER);
    }
  }

  private static List<Term.Column> concat(List<Term.Column> columns, List<Definition> more) {
    return Stream.concat(columns.stream(), more.stream().map(Definition::column)).toList();
  }
}
