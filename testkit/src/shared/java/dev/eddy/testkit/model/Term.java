package dev.eddy.testkit.model;

import dev.eddy.memory.type.Type;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// An expression as SQL, beside a plain statement of its value in each row of a [Model].
///
/// @param parameters one for each `?`, in the order written
record Term(String sql, Type type, IntFunction<Object> value, List<Parameter> parameters) {
  /// `form` has a `%s` for each of the parts, or is the whole text if there are none.
  static Term of(String form, Type type, IntFunction<Object> value, Term... parts) {
    return new Term(
        parts.length == 0 ? form : form.formatted(Stream.of(parts).map(Term::sql).toArray()),
        type,
        value,
        Stream.of(parts).flatMap(part -> part.parameters.stream()).toList());
  }

  Object at(int row) {
    return value.apply(row);
  }

  boolean holds(int row) {
    return Boolean.TRUE.equals(at(row));
  }

  /// A function of this term that is null where it is.
  Term map(String form, Type result, UnaryOperator<Object> function) {
    return of(
        form,
        result,
        row -> {
          Object value = at(row);
          return value == null ? null : function.apply(value);
        },
        this);
  }

  /// A condition on this term and another that is null where either is.
  Term test(String form, Term other, BiPredicate<Object, Object> test) {
    return of(
        form,
        Type.BOOL,
        row -> {
          Object left = at(row);
          Object right = other.at(row);
          return left == null || right == null ? null : (Object) test.test(left, right);
        },
        this,
        other);
  }

  Term not() {
    return map("(NOT %s)", Type.BOOL, value -> !(Boolean) value);
  }

  Term and(Term other) {
    return of("(%s AND %s)", Type.BOOL, row -> join(at(row), other.at(row), false), this, other);
  }

  Term or(Term other) {
    return of("(%s OR %s)", Type.BOOL, row -> join(at(row), other.at(row), true), this, other);
  }

  /// Three-valued AND or OR: `decisive` wins over null, which wins over the other.
  static Object join(Object a, Object b, Boolean decisive) {
    return decisive.equals(a) || decisive.equals(b) ? decisive : a == null ? null : b;
  }
}
