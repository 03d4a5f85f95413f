package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// An expression whose names are resolved and whose types are checked. Immutable.
///
/// `toString()` is readable SQL.
public sealed interface Term {
  Type type();

  /// A column, or a field within one.
  ///
  /// @param path field numbers, from the root
  /// @param name a top-level column's own name, or the SQL for a nested field
  /// @param type nullable if any ancestor is
  record Column(List<Integer> path, String name, Type type) implements Term {
    /// The number of each row in its table, which reads like a column that no file stores.
    public static final Column ROW_INDEX = new Column(List.of(-1), "row_index()", Type.I64);

    public Column {
      path = List.copyOf(path);
    }

    public boolean isRowIndex() {
      return path.equals(ROW_INDEX.path);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// A constant, kept exactly as written even where its type would round it.
  ///
  /// @param value null; a Boolean; a BigDecimal for a number, or for the seconds of a temporal
  ///   value; a Double for a float that no BigDecimal can hold; a UUID; or a String, which for
  ///   binary holds hexadecimal digits
  record Literal(Type type, @Nullable Object value) implements Term {
    /// The bytes of a text, binary or UUID value.
    public byte[] bytes() {
      if (value instanceof UUID uuid) {
        return ByteBuffer.allocate(16)
            .putLong(uuid.getMostSignificantBits())
            .putLong(uuid.getLeastSignificantBits())
            .array();
      }
      String text = (String) Objects.requireNonNull(value);
      return Family.of(type) == Family.TEXT
          ? text.getBytes(StandardCharsets.UTF_8)
          : HexFormat.of().parseHex(text);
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
    public String toString() {
      return TermText.of(this);
    }
  }

  /// For a float result, both operands have its type. Otherwise each is any integer, decimal or
  /// date.
  record Arithmetic(Operator operator, Term left, Term right, Type type) implements Term {
    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  record Negate(Term operand, Type type) implements Term {
    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// @param lenient whether a value that cannot be converted gives null, and not an error
  record Cast(Term operand, Type type, boolean lenient) implements Term {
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
    public String toString() {
      return TermText.of(this);
    }
  }

  record Coalesce(List<Term> operands, Type type) implements Term {
    public Coalesce {
      operands = List.copyOf(operands);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// One value for each group of rows. `count(*)` has no operand, and the others have one.
  record Aggregate(Aggregation function, List<Term> operands, Type type) implements Term {
    public Aggregate {
      operands = List.copyOf(operands);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }

  /// @param option what the function takes besides values, as it says; else empty text
  record Call(Builtin function, Object option, List<Term> operands, Type type) implements Term {
    public Call {
      operands = List.copyOf(operands);
    }

    @Override
    public String toString() {
      return TermText.of(this);
    }
  }
}
