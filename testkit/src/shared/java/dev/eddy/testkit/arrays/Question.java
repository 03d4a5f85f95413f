package dev.eddy.testkit.arrays;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.predicate.BytesRange;
import dev.eddy.encodings.predicate.BytesSet;
import dev.eddy.encodings.predicate.KeySet;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.RowPredicate;
import dev.eddy.encodings.predicate.SpanRange;
import dev.eddy.encodings.predicate.SpanSet;
import dev.eddy.encodings.predicate.WideRange;
import dev.eddy.encodings.predicate.WideSet;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A random predicate on a column, beside a plain statement of which values pass it.
public record Question(Predicate predicate, java.util.function.Predicate<Object> test, String text)
    implements AutoCloseable {

  public boolean passes(Object value) {
    return value != null && test.test(value);
  }

  @Override
  public void close() {
    if (predicate instanceof RowPredicate owner) {
      owner.release();
    }
  }

  /// Its constants are mostly values of the column, or their neighbours.
  public static Question about(Type type, List<Object> values, Random random, Harness harness) {
    if (!isOrdered(type) || random.nextInt(8) == 0) {
      return new Question(new NotNull(), _ -> true, "not null");
    }
    Maker maker = new Maker(type, values, random, harness);
    int form = random.nextInt(6);
    if (form >= 4 && type.kind() == Kind.UTF8) {
      return maker.like();
    }
    return form == 0 ? maker.set() : maker.interval();
  }

  public static boolean isOrdered(Type type) {
    return type.shape() == Shape.BITS || (type.width() > 0 && type.kind() != Kind.VARIANT);
  }

  /// SQL's order.
  public static Comparator<Object> order(Type type) {
    if (type.isFloat()) {
      return Comparator.comparingDouble(bits -> Values.floatValue(type, (Long) bits) + 0.0);
    }
    if (type.isInteger()) {
      return (a, b) ->
          type.kind() == Kind.U64
              ? Long.compareUnsigned((Long) a, (Long) b)
              : Long.compare((Long) a, (Long) b);
    }
    return type.shape() == Shape.VIEWS
        ? Comparator.comparing(String.class::cast)
        : Comparator.comparing(value -> exact(type, value));
  }

  private static BigInteger exact(Type type, Object value) {
    return switch (value) {
      case Boolean flag -> flag ? BigInteger.ONE : BigInteger.ZERO;
      case Long bits ->
          type.kind() == Kind.U64
              ? new BigInteger(Long.toUnsignedString(bits))
              : BigInteger.valueOf(bits);
      default -> (BigInteger) value;
    };
  }

  private static final class Maker {
    private final Type type;
    private final List<Object> values;
    private final Random random;
    private final Harness harness;
    private final Comparator<Object> order;
    private final boolean negated;

    Maker(Type type, List<Object> values, Random random, Harness harness) {
      this.type = type;
      this.values = values;
      this.random = random;
      this.harness = harness;
      order = order(type);
      negated = random.nextInt(3) == 0;
    }

    private Object constant() {
      Object value =
          values.isEmpty() || random.nextInt(6) == 0 ? null : Values.pick(values, random);
      if (value == null) {
        // Constants need not fit a narrow integer column.
        return Values.source(type.isInteger() && type.width() < 8 ? Type.I64 : type, random).get();
      }
      long nudge = random.nextBoolean() ? 0 : random.nextInt(-1, 2);
      return switch (value) {
        case Long bits -> type.isFloat() ? Values.wrap(type, bits + nudge) : bits + nudge;
        case BigInteger decimal -> decimal.add(BigInteger.valueOf(nudge));
        default -> value;
      };
    }

    private Span span(Object constant) {
      Bytes bytes = new Bytes();
      return harness.span(
          (constant instanceof String text
                  ? bytes.raw(text)
                  : bytes.fixed(type.width(), (BigInteger) constant))
              .toArray());
    }

    private Question of(
        Predicate predicate, java.util.function.Predicate<Object> test, Object text) {
      if (negated && predicate instanceof RowPredicate rows) {
        rows.negate();
      }
      return new Question(
          predicate, negated ? test.negate() : test, (negated ? "not " : "") + text);
    }

    Question interval() {
      Object a = constant();
      Object b = random.nextInt(3) == 0 ? a : constant();
      Object low = order.compare(a, b) <= 0 ? a : b;
      Object high = low == a ? b : a;
      boolean hasOpenEnds = type.isFloat() || type.width() > 8;
      boolean includeLow = !hasOpenEnds || random.nextInt(4) > 0;
      boolean includeHigh = !hasOpenEnds || random.nextInt(4) > 0;
      int unbounded = random.nextInt(6);
      Object from = unbounded == 0 ? null : low;
      Object to = unbounded == 1 ? null : high;
      return of(
          type.width() > 8
              ? spanRange(from, includeLow, to, includeHigh)
              : range(from, includeLow, to, includeHigh),
          value ->
              (from == null || order.compare(value, from) >= (includeLow ? 0 : 1))
                  && (to == null || order.compare(to, value) >= (includeHigh ? 0 : 1)),
          (includeLow ? "[" : "(") + from + ", " + to + (includeHigh ? "]" : ")"));
    }

    private Range range(Object from, boolean includeLow, Object to, boolean includeHigh) {
      Range range = new Range();
      if (type.isFloat()) {
        range.setFloats(
            type.width(),
            from == null ? Double.NEGATIVE_INFINITY : Values.floatValue(type, (Long) from),
            from == null || includeLow,
            to == null ? Double.NaN : Values.floatValue(type, (Long) to),
            to == null || includeHigh);
      } else {
        long least = type.kind() == Kind.U64 ? 0 : Long.MIN_VALUE;
        range.set(
            from == null ? least : exact(type, from).longValue(),
            to == null ? least - 1 : exact(type, to).longValue());
      }
      return negated ? range.negate() : range;
    }

    private SpanRange spanRange(Object from, boolean includeLow, Object to, boolean includeHigh) {
      SpanRange range =
          type.shape() == Shape.VIEWS
              ? new BytesRange(harness.memory)
              : new WideRange(harness.memory);
      range.setAll();
      if (from != null) {
        range.above(span(from), includeLow);
      }
      if (to != null) {
        range.below(span(to), includeHigh);
      }
      return range;
    }

    Question set() {
      List<Object> members = Stream.generate(this::constant).limit(random.nextInt(14)).toList();
      Set<Object> ordered = new TreeSet<>(order);
      ordered.addAll(members);
      if (type.width() <= 8) {
        long[] keys = members.stream().mapToLong(this::key).toArray();
        return of(
            new KeySet().set(harness.span(8, keys), keys.length, negated),
            ordered::contains,
            members);
      }
      SpanSet set =
          type.shape() == Shape.VIEWS ? new BytesSet(harness.memory) : new WideSet(harness.memory);
      set.setEmpty();
      members.forEach(member -> set.add(span(member)));
      set.finish();
      return of(set, ordered::contains, members);
    }

    private long key(Object member) {
      return type.isFloat()
          ? Keys.canonical(type, Keys.ofFloatBits(type.width(), (Long) member))
          : exact(type, member).longValue();
    }

    Question like() {
      List<String> parts =
          Stream.generate(() ->
                  random.nextInt(3) == 0 ? "" : Values.pick(Values.WORDS.subList(0, 8), random))
              .limit(random.nextInt(1, 4))
              .toList();
      String pattern = String.join("%", parts);
      Pattern regex =
          Pattern.compile(
              parts.stream().map(Pattern::quote).collect(Collectors.joining(".*")), Pattern.DOTALL);
      Like like = new Like(harness.memory);
      like.set(span(pattern), 0, pattern.length(), -1, false);
      return of(like, value -> regex.matcher((String) value).matches(), "like " + pattern);
    }
  }
}
