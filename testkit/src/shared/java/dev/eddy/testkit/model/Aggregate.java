package dev.eddy.testkit.model;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/// An aggregate call, beside a plain statement of its value.
///
/// @param fold takes the argument's values in a group's rows, nulls included
record Aggregate(Term call, Function<List<Object>, Object> fold) {
  static Aggregate random(Random random, RandomTerms terms, boolean plain) {
    Term x = terms.value(plain ? 0 : 1);
    Term any = random.nextBoolean() ? x : terms.column();
    return switch (plain && cannotOverflow(x.type()) && random.nextInt(3) == 0
        ? -1
        : random.nextInt(plain ? 4 : 9)) {
      case 0 -> new Aggregate(Term.of("count(*)", Type.I64, _ -> true), Aggregate::count);
      case 1 -> of("count(%s)", Type.I64, any, Aggregate::count);
      case 2 -> of("min(%s)", x, values -> present(values).min(Plain::compare).orElse(null));
      case 3 -> of("max(%s)", x, values -> present(values).max(Plain::compare).orElse(null));
      case 4 -> of("first(%s)", x, values -> values.isEmpty() ? null : values.getFirst());
      case 5 -> of("last(%s)", x, values -> values.isEmpty() ? null : values.getLast());
      default ->
          cannotOverflow(x.type())
              ? of("sum(%s)", x.type().isInteger() ? Type.I64 : x.type(), x, Aggregate::sum)
              : of(
                  "count(DISTINCT %s)",
                  Type.I64,
                  x,
                  values -> count(present(values).map(Plain::canonical).distinct().toList()));
    };
  }

  private static boolean cannotOverflow(Type type) {
    return type.isInteger() ? type.width() < 8 : type.kind() == Kind.DECIMAL && type.width() == 8;
  }

  private static Aggregate of(String form, Term argument, Function<List<Object>, Object> fold) {
    return of(form, argument.type(), argument, fold);
  }

  private static Aggregate of(
      String form, Type result, Term argument, Function<List<Object>, Object> fold) {
    return new Aggregate(Term.of(form, result, argument.value(), argument), fold);
  }

  private static Stream<Object> present(List<Object> values) {
    return values.stream().filter(Objects::nonNull);
  }

  private static Object count(List<Object> values) {
    return BigDecimal.valueOf(present(values).count());
  }

  private static Object sum(List<Object> values) {
    return present(values).map(BigDecimal.class::cast).reduce(BigDecimal::add).orElse(null);
  }

  Object over(List<Integer> rows) {
    return fold.apply(rows.stream().map(call::at).toList());
  }
}
