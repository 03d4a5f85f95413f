package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;
import java.util.List;
import java.util.Locale;

/// A function of one row, which is null where any operand is. Each says what the option of its
/// [Term.Call] is, if it has one.
public enum Builtin {
  /// The [DatePart] to round down to.
  DATE_TRUNC,
  /// The [DatePart] to give.
  DATE_PART,
  /// The [Interval] that each bucket spans.
  TIME_BUCKET,
  /// The [Interval] to add.
  DATE_ADD,
  /// The [Interval] to take away.
  DATE_SUBTRACT,
  /// Of text or a list.
  LENGTH,
  LOWER,
  UPPER,
  STARTS_WITH,
  ABS,
  /// The Integer number of digits to keep after the point.
  ROUND,
  /// The [Term] that compares [#element] with a constant, or with [#wanted].
  LIST_CONTAINS;

  /// Stands for each element of a list.
  public static Term.Column element(Type list) {
    return new Term.Column(List.of(0), "element", list.element());
  }

  /// Stands for the value that a row's list is searched for.
  public static Term.Column wanted(Type type) {
    return new Term.Column(List.of(1), "wanted", type);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
