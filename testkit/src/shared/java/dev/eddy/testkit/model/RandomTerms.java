package dev.eddy.testkit.model;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Question;
import dev.eddy.testkit.arrays.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Writes random expressions on a model's columns. None can fail.
///
/// It favours what travels down to zones and encoded bytes. The meaning of each operator on each
/// type is tested against DuckDB, elsewhere.
final class RandomTerms {
  private static final List<String> COMPARISONS = List.of("=", "=", "<>", "<", "<=", ">", ">=");

  private final Random random;
  private final Constants constants;
  private final List<Term> columns;
  private final List<Term> ordered;

  RandomTerms(Random random, List<Term> columns, int rowCount) {
    this(random, columns, new Constants(random, rowCount));
    if (ordered.isEmpty() || random.nextInt(8) == 0) {
      ordered.add(Term.of("row_index()", Type.I64, BigDecimal::valueOf));
    }
  }

  /// Over these terms alone, with no `row_index()`.
  RandomTerms(Random random, List<Term> columns, Constants constants) {
    this.random = random;
    this.columns = columns;
    this.constants = constants;
    ordered = new ArrayList<>(columns);
    ordered.removeIf(column -> !Question.isOrdered(column.type()));
  }

  Term column() {
    return Values.pick(columns, random);
  }

  /// A term whose values have an order.
  Term value(int depth) {
    Term column = Values.pick(ordered, random);
    return depth == 0 || random.nextInt(3) > 0 ? column : computed(value(depth - 1), depth);
  }

  private Term computed(Term x, int depth) {
    Type type = x.type();
    int choice = random.nextInt(6);
    if (choice == 0) {
      return condition(depth - 1);
    }
    if (choice == 1) {
      Term when = condition(depth - 1);
      return Term.of(
          "CASE WHEN %s THEN %s END", type, row -> when.holds(row) ? x.at(row) : null, when, x);
    }
    if (choice == 2 && (type.kind() == Kind.UTF8 || type.kind() == Kind.BOOL)) {
      Object other = constants.sample(x);
      return Term.of(
          "coalesce(%s, %s)",
          type,
          row -> Objects.requireNonNullElse(x.at(row), other),
          x,
          Term.of(Constants.literal(type, other), type, _ -> other));
    }
    if (type.isInteger()) {
      return ofInteger(x);
    }
    return switch (type.kind()) {
      case UTF8 ->
          x.map(
              "length(%s)", Type.I64, s -> BigDecimal.valueOf(Plain.text(s).codePoints().count()));
      case F32, F64 -> x.map("abs(%s)", type, number -> Math.abs((Double) number));
      default ->
          columns.stream()
              .filter(list -> list.type().kind() == Kind.LIST)
              .findFirst()
              .map(list ->
                  list.map("length(%s)", Type.I64, v -> BigDecimal.valueOf(((List<?>) v).size())))
              .orElse(x);
    };
  }

  private Term ofInteger(Term x) {
    BigDecimal small = BigDecimal.valueOf(random.nextInt(2, 100));
    return switch (random.nextInt(x.type().width() < 8 ? 4 : 3)) {
      case 0 -> x.map("(%s %% " + small + ")", x.type(), n -> ((BigDecimal) n).remainder(small));
      case 1 -> x.map("CAST(%s AS utf8)", Type.UTF8, n -> ((BigDecimal) n).toPlainString());
      case 2 ->
          x.map(
              "TRY_CAST(%s AS i16)",
              Type.I16, n -> ((BigDecimal) n).toBigInteger().bitLength() < 16 ? n : null);
      default ->
          x.map("(%s::i64 * " + small + ")", Type.I64, n -> ((BigDecimal) n).multiply(small));
    };
  }

  Term condition(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(8)) {
      case 0 -> condition(depth - 1).and(condition(depth - 1));
      case 1 -> condition(depth - 1).or(condition(depth - 1));
      case 2 -> condition(depth - 1).not();
      case 3 -> {
        Term x = value(depth - 1);
        yield random.nextBoolean() ? test(x).and(test(x)) : test(x).or(test(x));
      }
      default -> test(value(depth));
    };
  }

  private Term test(Term x) {
    int choice = random.nextInt(x.type().kind() == Kind.UTF8 ? 18 : 12);
    return switch (choice) {
      case 0 -> {
        Term any = random.nextBoolean() ? x : column();
        yield maybeNot(Term.of("(%s IS NULL)", Type.BOOL, row -> any.at(row) == null, any));
      }
      case 1, 2 -> maybeNot(between(x, constants.beside(x), constants.beside(x)));
      case 3 -> maybeNot(in(x));
      case 4 -> maybeNot(inParameter(x));
      case 5 -> compare(constants.beside(x), x);
      case 6 -> compare(x, alike(x));
      case 7 -> x.type().kind() == Kind.BOOL ? x : compare(x, constants.beside(x));
      default -> choice < 12 ? compare(x, constants.beside(x)) : maybeNot(like(x));
    };
  }

  private Term maybeNot(Term condition) {
    return random.nextInt(3) == 0 ? condition.not() : condition;
  }

  /// Another column that compares with `x`, or else a constant.
  private Term alike(Term x) {
    List<Term> others =
        ordered.stream()
            .filter(other ->
                other != x
                    && (other.type().nullable().equals(x.type().nullable())
                        || (isExact(other.type()) && isExact(x.type()))))
            .toList();
    return others.isEmpty() ? constants.beside(x) : Values.pick(others, random);
  }

  private static boolean isExact(Type type) {
    return type.isInteger() || type.kind() == Kind.DECIMAL;
  }

  private Term compare(Term a, Term b) {
    return compare(a, Values.pick(COMPARISONS, random), b);
  }

  private static Term compare(Term a, String operator, Term b) {
    boolean below = operator.contains("<");
    boolean equal = operator.contains("=");
    boolean above = operator.contains(">");
    return a.test(
        "(%s " + operator + " %s)",
        b,
        (x, y) -> {
          int order = Plain.compare(x, y);
          return order < 0 ? below : order > 0 ? above : equal;
        });
  }

  private static Term between(Term x, Term low, Term high) {
    Term meaning = compare(x, ">=", low).and(compare(x, "<=", high));
    return Term.of("(%s BETWEEN %s AND %s)", Type.BOOL, meaning.value(), x, low, high);
  }

  private Term in(Term x) {
    int count = random.nextInt(1, random.nextInt(4) == 0 ? 20 : 4);
    List<Term> members = Stream.generate(() -> constants.beside(x)).limit(count).toList();
    return Term.of(
        "(%s IN (" + String.join(", ", Collections.nCopies(count, "%s")) + "))",
        Type.BOOL,
        row -> isAmong(x.at(row), members.stream().map(member -> member.at(row)).toList()),
        Stream.concat(Stream.of(x), members.stream()).toArray(Term[]::new));
  }

  private Term inParameter(Term x) {
    Supplier<Object> members =
        () ->
            Stream.generate(() -> constants.near(x))
                .limit(random.nextInt(random.nextInt(4) == 0 ? 60 : 5))
                .filter(member -> Parameter.canList(x.type(), member))
                .toList();
    return x.test(
        "(%s IN %s)",
        new Parameter(x.type(), members).term(),
        (value, list) -> (Boolean) isAmong(value, (List<?>) list));
  }

  private static Object isAmong(Object value, List<?> members) {
    Object found = false;
    for (Object member : members) {
      Object equal = (value == null || member == null) ? null : Plain.compare(value, member) == 0;
      found = Term.join(found, equal, true);
    }
    return found;
  }

  private Term like(Term x) {
    if (random.nextInt(8) == 0) {
      Term prefix =
          constants.constant(
              Type.UTF8, () -> Values.utf8(constants.prefix(Plain.text(constants.sample(x)))));
      return x.test("starts_with(%s, %s)", prefix, (s, p) -> ((String) s).startsWith((String) p));
    }
    boolean anyCase = random.nextInt(6) == 0;
    return x.test(
        anyCase ? "(%s ILIKE %s)" : "(%s LIKE %s)",
        constants.constant(Type.UTF8, () -> pattern(Plain.text(constants.sample(x)))),
        (text, pattern) -> matches(codePoints(text, anyCase), codePoints(pattern, anyCase)));
  }

  /// The text, with wildcards for some of its parts.
  private String pattern(String text) {
    StringBuilder pattern = new StringBuilder();
    boolean underscores = random.nextInt(4) == 0;
    int[] points = text.codePoints().toArray();
    for (int at = 0; at < points.length; at++) {
      if (random.nextInt(at == 0 ? 2 : 5) == 0) {
        pattern.append('%');
        at += random.nextInt(points.length - at);
      } else {
        pattern.appendCodePoint(underscores && random.nextInt(3) == 0 ? '_' : points[at]);
      }
    }
    return Values.utf8(pattern + (random.nextBoolean() ? "%" : ""));
  }

  private static int[] codePoints(Object bytes, boolean lowered) {
    String text = Plain.text(bytes);
    int[] points = new int[text.codePointCount(0, text.length())];
    for (int i = 0, at = 0; i < points.length; i++) {
      int point = text.codePointAt(at);
      points[i] = lowered ? Character.toLowerCase(point) : point;
      at += Character.charCount(point);
    }
    return points;
  }

  private static boolean matches(int[] text, int[] pattern) {
    // Whether the pattern so far matches the first `n` code points.
    boolean[] reached = new boolean[text.length + 1];
    reached[0] = true;
    for (int symbol : pattern) {
      if (symbol == '%') {
        for (int n = 1; n <= text.length; n++) {
          reached[n] |= reached[n - 1];
        }
      } else {
        for (int n = text.length; n >= 0; n--) {
          reached[n] = n > 0 && reached[n - 1] && (symbol == '_' || symbol == text[n - 1]);
        }
      }
    }
    return reached[text.length];
  }
}
