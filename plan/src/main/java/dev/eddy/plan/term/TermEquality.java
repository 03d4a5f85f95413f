package dev.eddy.plan.term;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Compares and hashes terms without recursion. A record's own methods take so much stack for each
/// level that they overflow it within the limit on nesting.
final class TermEquality {
  private TermEquality() {}

  static boolean equal(Term term, @Nullable Object other) {
    if (other == null || term.getClass() != other.getClass()) {
      return false;
    }
    Deque<Object> lefts = new ArrayDeque<>(List.of(term));
    Deque<Object> rights = new ArrayDeque<>(List.of(other));
    while (!lefts.isEmpty()) {
      Object left = lefts.pop();
      Object right = rights.pop();
      if (left == right) {
        continue;
      }
      List<?> leftParts = parts(left);
      List<?> rightParts = parts(right);
      if (leftParts == null || rightParts == null) {
        if (leftParts != rightParts || !left.equals(right)) {
          return false;
        }
      } else if (leftParts.size() == rightParts.size() && kind(left) == kind(right)) {
        lefts.addAll(leftParts);
        rights.addAll(rightParts);
      } else {
        return false;
      }
    }
    return true;
  }

  static int hash(Term term) {
    int hash = 0;
    for (Deque<Object> pending = new ArrayDeque<>(List.of(term)); !pending.isEmpty(); ) {
      Object next = pending.pop();
      List<?> parts = parts(next);
      if (parts == null) {
        hash = 31 * hash + next.hashCode();
      } else {
        hash = 31 * hash + kind(next).getName().hashCode();
        pending.addAll(parts);
      }
    }
    return hash;
  }

  private static Class<?> kind(Object whole) {
    return whole instanceof List ? List.class : whole.getClass();
  }

  /// The components of what may hold a term, or null for what compares itself. The patterns name
  /// every component, so that one added to a record cannot be forgotten here.
  private static @Nullable List<?> parts(Object whole) {
    return switch (whole) {
      case Term term -> partsOfTerm(term);
      case Condition condition -> partsOfCondition(condition);
      case Condition.Bound(var comparison, var value) -> List.of(comparison, value);
      case Ordering(var term, var descending, var nullsFirst) ->
          List.of(term, descending, nullsFirst);
      case List<?> list -> list;
      default -> null;
    };
  }

  private static @Nullable List<?> partsOfTerm(Term term) {
    return switch (term) {
      case Term.Column _, Term.Literal _, Term.Parameter _, Term.Subject _ -> null;
      case Term.Test(var column, var condition) -> List.of(column, condition);
      case Term.Matches(var operand, var condition) -> List.of(operand, condition);
      case Term.Compare(var comparison, var left, var right) -> List.of(comparison, left, right);
      case Term.Like(var text, var pattern, var matching, var negated) ->
          List.of(text, pattern, matching, negated);
      case Term.IsNull(var operand, var negated) -> List.of(operand, negated);
      case Term.And(var operands) -> operands;
      case Term.Or(var operands) -> operands;
      case Term.Not(var operand) -> List.of(operand);
      case Term.Arithmetic(var operator, var left, var right, var type) ->
          List.of(operator, left, right, type);
      case Term.Negate(var operand, var type) -> List.of(operand, type);
      case Term.Cast(var operand, var type, var lenient) -> List.of(operand, type, lenient);
      case Term.Case(var operands, var type) -> List.of(operands, type);
      case Term.Coalesce(var operands, var type) -> List.of(operands, type);
      case Term.Let(var subject, var body) -> List.of(subject, body);
      case Term.Aggregate(var function, var operands, var distinct, var order, var type) ->
          List.of(function, operands, distinct, order, type);
      case Term.Window(var function, var arguments, var partition, var order, var type) ->
          List.of(function, arguments, partition, order, type);
      case Term.Deferred(var number, var _, var operands, var type) ->
          List.of(number, operands, type);
      case Term.Call(var function, var operands, var type) -> List.of(function, operands, type);
    };
  }

  private static List<?> partsOfCondition(Condition condition) {
    return switch (condition) {
      case Condition.Interval(var bounds, var negated) -> List.of(bounds, negated);
      case Condition.Members(var operands, var negated) -> List.of(operands, negated);
      case Condition.Pattern(var pattern, var matching, var negated) ->
          List.of(pattern, matching, negated);
    };
  }
}
