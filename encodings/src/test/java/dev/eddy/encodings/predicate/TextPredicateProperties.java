package dev.eddy.encodings.predicate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.AfterTry;

/// Each predicate on text must agree with plain Java, and its zone proofs with its rows.
class TextPredicateProperties {
  private final BufferPool pool = new BufferPool(64 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
  private final Scratch scratch = new Scratch(memory);
  private final Workspace workspace = new Workspace(scratch, new Kernels(Kernels.Mode.SCALAR));
  private final Like like = new Like(memory);
  private final BytesRange range = new BytesRange(memory);
  private final BytesSet set = new BytesSet(memory);

  @AfterTry
  void resetScratch() {
    scratch.reset();
  }

  @AfterProperty
  void nothingLeaks() {
    List.of(like, range, set).forEach(RowPredicate::release);
    scratch.release();
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }

  @Provide
  Arbitrary<String> text() {
    return joined(5, "a", "a", "b", "A", "Z", "\0", "é", "É", "Ⱥ", "😀", "%", "abaabaabaaba");
  }

  @Provide
  Arbitrary<List<String>> texts() {
    return text().list().ofMinSize(1).ofMaxSize(80);
  }

  @Provide
  Arbitrary<String> patterns() {
    return joined(
        6, "%", "%", "%", "_", "a", "a", "b", "z", "é", "ⱥ", "😀", "!%", "aab", "aabaabaab");
  }

  private static Arbitrary<String> joined(int most, String... parts) {
    return Arbitraries.of(parts).list().ofMaxSize(most).map(list -> String.join("", list));
  }

  @Property(tries = 400)
  void likeAgreesWithARegularExpression(
      @ForAll("patterns") String pattern,
      @ForAll("texts") List<String> values,
      @ForAll boolean ignoreCase,
      @ForAll boolean negated) {
    Pattern regex =
        Pattern.compile(
            pattern.replace("!%", "\\x25").replace("%", ".*").replace('_', '.'),
            ignoreCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0);
    compile(pattern, ignoreCase);
    check(like, negated, values, value -> regex.matcher(value).matches());
    assertThat(like.stateCount() > 0).isEqualTo(!ignoreCase && !pattern.contains("_"));
    for (String value : like.stateCount() > 0 ? values : List.<String>of()) {
      boolean passes = regex.matcher(value).matches() != negated;
      int state = 0;
      for (byte next : utf8(value)) {
        assertThat(!like.isSettled(state) || like.accepts(state) == passes).isTrue();
        state = like.next(state, next & 0xFF);
        assertThat(state).isBetween(0, like.stateCount() - 1);
      }
      assertThat(like.accepts(state)).as(value).isEqualTo(passes);
    }
  }

  @Example
  void aNeedleIsFoundAtEachPlaceInALongText() {
    for (String needle : List.of("x", "xyz", "x123456789z")) {
      List<String> values = new ArrayList<>();
      for (int at = 0; at <= 300; at++) {
        values.add("a".repeat(at) + needle + "a".repeat(300 - at));
        values.add("a".repeat(at) + needle.substring(1));
      }
      compile("%" + needle + "%", false);
      check(like, false, values, value -> value.contains(needle));
    }
  }

  @Example
  void patternsThatMakeOtherMatchersBackUpAreAnswered() {
    String many = "a".repeat(200_000);
    for (String pattern :
        List.of(
            "%a".repeat(5000) + "%b%",
            "%" + "a".repeat(50_000) + "ba%",
            "%" + "a_".repeat(100) + "b%")) {
      compile(pattern, false);
      check(like, false, List.of(many, many + "ba"), value -> value.endsWith("ba"));
      assertThat(like.stateCount()).isZero();
    }
  }

  @Property(tries = 400)
  void rangesAgreeWithUnsignedOrder(
      @ForAll("text") String low,
      @ForAll("text") String high,
      @ForAll("text") String other,
      @ForAll boolean includeLow,
      @ForAll boolean includeHigh,
      @ForAll boolean negated,
      @ForAll("texts") List<String> values) {
    range.setAll();
    range.above(span(low), includeLow);
    range.below(span(high), includeHigh);
    range.below(span(other), true);
    check(
        range,
        negated,
        with(values, low, high),
        value ->
            order(value, low) >= (includeLow ? 0 : 1)
                && order(high, value) >= (includeHigh ? 0 : 1)
                && order(value, other) <= 0);
  }

  @Property(tries = 400)
  void equalityNeedsOneLength(
      @ForAll("text") String wanted,
      @ForAll boolean negated,
      @ForAll("texts") List<String> values) {
    range.setAll();
    range.above(span(wanted), true);
    assertThat(range.requiredLength()).isEqualTo(-1);
    range.below(span(wanted), true);
    check(range, negated, with(values, wanted, wanted.replaceFirst(".$", "b")), wanted::equals);
    assertThat(range.requiredLength()).isEqualTo(negated ? -1 : utf8(wanted).length);
  }

  @Property(tries = 400)
  void setsHoldTheirMembers(
      @ForAll("texts") List<String> members,
      @ForAll boolean negated,
      @ForAll("texts") List<String> values) {
    set.setEmpty();
    members.forEach(member -> set.add(span(member)));
    set.finish();
    check(set, negated, with(values, members.getFirst(), members.getLast()), members::contains);
  }

  @Example
  void zonesAreProvedFromTruncatedBounds() {
    compile("riv%", false);
    assertThat(
            List.of(
                prove(like, "a", "riu"),
                prove(like, "riw", "z"),
                prove(like, "ri", "rj"),
                prove(like, "riv", "rivz")))
        .containsExactly(Verdict.NONE, Verdict.NONE, Verdict.SOME, Verdict.ALL);
    range.setAll();
    range.above(span("m"), false);
    assertThat(List.of(prove(range, "a", "m"), prove(range, "m", "n"), prove(range, "ma", "n")))
        .containsExactly(Verdict.NONE, Verdict.SOME, Verdict.ALL);
    set.setEmpty();
    List.of("x", "c", "k").forEach(member -> set.add(span(member)));
    set.finish();
    assertThat(
            List.of(
                prove(set, "d", "j"),
                prove(set, "y", "z"),
                prove(set, "d", "k"),
                prove(set, "k", "k")))
        .containsExactly(Verdict.NONE, Verdict.NONE, Verdict.SOME, Verdict.ALL);
  }

  /// Tests all rows but every seventh, then proves zones of three neighbours in order.
  private void check(
      RowPredicate predicate,
      boolean negated,
      List<String> values,
      Function<String, Boolean> matches) {
    if (negated) {
      predicate.negate();
    }
    Mask mask = scratch.mask(values.size()).fill(true);
    for (int row = 6; row < values.size(); row += 7) {
      mask.clear(row);
    }
    predicate.test(vector(values), mask, workspace);
    for (int row = 0; row < values.size(); row++) {
      assertThat(mask.get(row))
          .as(values.get(row))
          .isEqualTo(row % 7 != 6 && matches.apply(values.get(row)) != negated);
    }
    List<String> sorted = values.stream().sorted(TextPredicateProperties::order).toList();
    for (int row = 0; row + 2 < sorted.size(); row++) {
      Verdict verdict = prove(predicate, sorted.get(row), sorted.get(row + 2));
      for (String value : sorted.subList(row, row + 3)) {
        assertThat(verdict)
            .isNotEqualTo(matches.apply(value) != negated ? Verdict.NONE : Verdict.ALL);
      }
    }
  }

  private Verdict prove(Predicate predicate, String min, String max) {
    return predicate.prove(vector(List.of(min)), vector(List.of(max)), 0);
  }

  private void compile(String pattern, boolean ignoreCase) {
    like.set(span(pattern), 0, utf8(pattern).length, '!', ignoreCase);
  }

  private static List<String> with(List<String> values, String... more) {
    return Stream.concat(Stream.of(more), values.stream()).toList();
  }

  /// The values lie end to end, so that reading past one finds the next.
  private Vector vector(List<String> values) {
    Span bytes = span(String.join("", values));
    Vector vector = scratch.fixed(Type.UTF8, values.size()).addBuffer(bytes);
    for (int row = 0, at = 0; row < values.size(); at += utf8(values.get(row++)).length) {
      Views.set(vector.data(), row, bytes, 0, at, utf8(values.get(row)).length);
    }
    return vector;
  }

  private Span span(String text) {
    byte[] bytes = utf8(text);
    Span span = scratch.allocate(bytes.length);
    span.copyFrom(0, bytes, 0, bytes.length);
    return span;
  }

  private static int order(String a, String b) {
    return Arrays.compareUnsigned(utf8(a), utf8(b));
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
