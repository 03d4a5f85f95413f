package dev.eddy.encodings.predicate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.Mask;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.testkit.arrays.Harness;
import dev.eddy.testkit.arrays.Question;
import dev.eddy.testkit.arrays.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;

/// [Range] and [KeySet] must agree with plain comparisons, and their zone proofs with their rows.
class KeyPredicateProperties {
  private final Harness harness = new Harness(Kernels.Mode.SCALAR);
  private final Set<Verdict> verdicts = new HashSet<>();

  @AfterProperty
  void nothingLeaks() {
    harness.close();
  }

  private Vector vector(Type type, List<Object> values) {
    long[] bits = values.stream().mapToLong(value -> (Long) value).toArray();
    return new Vector().reset(type, bits.length).setData(harness.span(type.width(), bits));
  }

  @Example
  void rowsAndZonesAgreeWithPlainComparisons() {
    List<Type> types = new ArrayList<>(Values.INTEGERS);
    types.addAll(List.of(Type.F16, Type.F32, Type.F64));
    for (long seed = 0; seed < 4000; seed++) {
      harness.scratch.reset();
      Random random = new Random(new SplittableRandom(seed).nextLong());
      Type type = Values.pick(types, random);
      List<Object> values = Values.column(type, random.nextInt(1, 40), random);
      Question question = Question.about(type, values, random, harness);
      Mask mask = harness.scratch.mask(values.size()).fill(true);
      question.predicate().test(vector(type, values), mask, harness.workspace);
      assertThat(Harness.bits(mask))
          .as("seed %d: %s", seed, question.text())
          .isEqualTo(Harness.where(values.size(), row -> question.passes(values.get(row))));
      checkProof(type, values.subList(0, 1 + random.nextInt(values.size())), question);
    }
    assertThat(verdicts).containsExactlyInAnyOrder(Verdict.values());
  }

  private void checkProof(Type type, List<Object> rows, Question question) {
    // Stored bounds leave out NaNs, and put -0.0 below 0.0.
    List<Object> zone =
        rows.stream()
            .filter(
                value -> !type.isFloat() || !Double.isNaN(Values.floatValue(type, (Long) value)))
            .sorted(Question.order(type).thenComparing(Long.class::cast))
            .toList();
    if (!zone.isEmpty()) {
      Verdict verdict =
          question.predicate().prove(vector(type, zone), vector(type, zone.reversed()), 0);
      verdicts.add(verdict);
      assertThat(zone)
          .as("%s of %s", verdict, question.text())
          .allMatch(value ->
              verdict == Verdict.SOME || question.passes(value) == (verdict == Verdict.ALL));
    }
  }

  @Property(tries = 300)
  void rewrittenRangesPassTheSameBytes(
      @ForAll @IntRange(min = -300, max = 300) int first,
      @ForAll @IntRange(min = -300, max = 300) int last,
      @ForAll byte reference,
      @ForAll boolean signed) {
    Type type = Type.integer(1, signed);
    Range range = new Range().set(first, last);
    LongPredicate passes =
        key -> first <= last ? key >= first && key <= last : key >= first || key <= last;
    long[] keys = LongStream.range(0, 256).map(bits -> Values.wrap(type, bits)).toArray();
    Range within = range.within(type);
    assertThat(LongStream.of(keys)).allMatch(key -> within.contains(key) == passes.test(key));
    Range shifted = range.before(reference, type);
    assertThat(LongStream.of(keys))
        .allMatch(key -> shifted.contains(key) == passes.test(Values.wrap(type, key + reference)));
    Range.Monotone stairs = input -> 5 * Math.floorDiv(input, 3);
    Range inputs = range.before(stairs, -128, 255);
    assertThat(LongStream.of(keys))
        .allMatch(key -> inputs.contains(key) == passes.test(stairs.keyOf(key)));
  }
}
