package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// An expression whose names are resolved and whose types are checked. Immutable.
///
/// `toString()` is readable SQL.
public sealed interface Term {
  Type type();

  /// A column of a relation: one that a table stores, a field within one, or a computed one.
  ///
  /// @param id no other column of the query has it
  /// @param sql what messages call it
  /// @param isOperation whether `sql` needs parentheses as an operand
  record Column(int id, Type type, String sql, boolean isOperation) implements Term {
    /// The same column where an outer join may have padded it with nulls.
    public Column nullable() {
      return type.isNullable() ? this : new Column(id, type.nullable(), sql, isOperation);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Column column && id == column.id && type.equals(column.type);
    }

    @Override
    public int hashCode() {
      return id;
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// A constant, kept exactly as written even where its type would round it.
  record Literal(Type type, @Nullable LiteralValue value) implements Term {
    /// The text, if this is a text literal that is not null.
    public @Nullable String text() {
      return value instanceof LiteralValue.Text text ? text.text() : null;
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// A `?`. In a [Condition] its value counts exactly; elsewhere it must fit the type.
  record Parameter(int index, Type type) implements Term {
    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// A value tested against constants.
  sealed interface Check extends Term {
    Term operand();

    Condition condition();

    static Check of(Term operand, Condition condition) {
      return operand instanceof Column column
          ? new Test(column, condition)
          : new Matches(operand, condition);
    }
  }

  /// A null-strict test of one column that no row can make fail, and that becomes one predicate.
  record Test(Column column, Condition condition) implements Check {
    @Override
    public Term operand() {
      return column;
    }

    @Override
    public Type type() {
      return Terms.boolOver(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// A test of a computed value.
  record Matches(Term operand, Condition condition) implements Check {
    @Override
    public Type type() {
      return Terms.boolOver(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// Compares two values that both vary by row: two floats, two exact values, two bools, or two
  /// byte strings.
  record Compare(Comparison comparison, Term left, Term right) implements Term {
    @Override
    public Type type() {
      return Terms.boolOver(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// A LIKE whose pattern varies by row.
  record Like(Term text, Term pattern, Matching matching, boolean negated) implements Term {
    @Override
    public Type type() {
      return Terms.boolOver(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  record IsNull(Term operand, boolean negated) implements Term {
    @Override
    public Type type() {
      return Type.BOOL;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  record And(List<Term> operands) implements Term {
    public And {
      operands = List.copyOf(operands);
    }

    @Override
    public Type type() {
      return Terms.boolOver(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  record Or(List<Term> operands) implements Term {
    public Or {
      operands = List.copyOf(operands);
    }

    @Override
    public Type type() {
      return Terms.boolOver(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// The negation of a term that has no negated form of its own.
  record Not(Term operand) implements Term {
    @Override
    public Type type() {
      return operand.type();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// For a float result, both operands have its type. Otherwise each is any integer, decimal or
  /// date.
  record Arithmetic(Operator operator, Term left, Term right, Type type) implements Term {
    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  record Negate(Term operand, Type type) implements Term {
    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// @param lenient whether a value that cannot be converted gives null, and not an error
  record Cast(Term operand, Type type, boolean lenient) implements Term {
    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// @param operands pairs of a condition and a result, then the result for all other rows
  record Case(List<Term> operands, Type type) implements Term {
    public Case {
      operands = List.copyOf(operands);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  record Coalesce(List<Term> operands, Type type) implements Term {
    public Coalesce {
      operands = List.copyOf(operands);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// A BETWEEN, an IN or a `CASE x WHEN` whose subject is computed once, and then compared with
  /// several values.
  ///
  /// Parts of the body mean nothing outside it, so code that walks or rewrites terms must use
  /// [#operands] and [#map]. Only the subject is sure to be computed for every row.
  ///
  /// @param body has a [Subject] on the left of each of its comparisons
  record Let(Term subject, Term body) implements Term {
    /// A Let, or `body` with the subject in its place if it has no second use.
    public static Term of(Term subject, Term body) {
      LetBody inliner = new LetBody(subject, UnaryOperator.identity());
      Term inlined = inliner.rebuild(body);
      return inliner.uses() > 1 ? new Let(subject, body) : inlined;
    }

    /// The subject, then the values compared with it and any results, in the order written.
    public List<Term> operands() {
      List<Term> operands = new ArrayList<>();
      operands.add(subject);
      UnaryOperator<Term> collect =
          other -> {
            operands.add(other);
            return other;
          };
      new LetBody(subject, collect).rebuild(body);
      return operands;
    }

    /// Replaces each of the [#operands], in order, by a term of the same type.
    public Term map(UnaryOperator<Term> function) {
      Term value = function.apply(subject);
      return value instanceof Column
          ? new LetBody(value, function).rebuild(body)
          : new Let(value, new LetBody(new Subject(value, value.type()), function).rebuild(body));
    }

    @Override
    public Type type() {
      return body.type();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// The subject of the nearest [Let] around it. It has no operands.
  ///
  /// @param value only for printing. Equality ignores it, since the Let compares it once.
  record Subject(Term value, Type type) implements Term {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Subject subject && type.equals(subject.type);
    }

    @Override
    public int hashCode() {
      return type.hashCode();
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// One value for each group of rows. `count(*)` has no operand.
  ///
  /// @param distinct whether repeated operands count once. No finished plan has this, or an `order`
  record Aggregate(
      Aggregation function, List<Term> operands, boolean distinct, List<Ordering> order, Type type)
      implements Term {
    public Aggregate(Aggregation function, List<Term> operands, Type type) {
      this(function, operands, false, List.of(), type);
    }

    public Aggregate {
      operands = List.copyOf(operands);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// One value for each row, from the rows that have the same `partition` keys.
  record Window(
      WindowFunction function,
      List<Term> arguments,
      List<Term> partition,
      List<Ordering> order,
      Type type)
      implements Term {
    /// The arguments of the function, without those of its frame.
    public List<Term> operands() {
      WindowFunction.Frame frame = function.frame();
      return arguments.subList(
          0, arguments.size() - frame.argumentsOf(frame.start()) - frame.argumentsOf(frame.end()));
    }

    /// `row_number()`.
    public static Window rowNumber(List<? extends Term> partition, List<Ordering> order) {
      return new Window(
          WindowFunction.ROW_NUMBER, List.of(), List.copyOf(partition), order, Type.I64);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// A value that only a relation can give: that of a subquery, an `unnest` or a `grouping`. The
  /// planner adds that relation and puts its column here, so no finished plan has one.
  ///
  /// @param number tells the planner which it is
  /// @param operands what it needs of the row
  record Deferred(int number, String sql, List<Term> operands, Type type) implements Term {
    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return sql;
    }
  }

  record Call(ScalarFunction function, List<Term> operands, Type type) implements Term {
    public Call {
      operands = List.copyOf(operands);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return TermEquality.equal(this, other);
    }

    @Override
    public int hashCode() {
      return TermEquality.hash(this);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }
}
