package dev.eddy.memory.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.testkit.kernels.KernelHarness;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;

/// The twins of the kernels that compute on longs must agree with arithmetic at any size.
@PropertyDefaults(tries = 200, shrinking = ShrinkingMode.OFF)
class ArithmeticProperties {
  private static final List<Integer> LENGTHS = List.of(1, 7, 63, 64, 65, 128, 321);

  private final KernelHarness harness = new KernelHarness(Kernels.Mode.SIMD);
  private final Kernels simd = harness.kernels;
  private final List<Kernels> twins = List.of(new Kernels(Kernels.Mode.SCALAR), simd);

  @AfterProperty
  void simdRanAndNothingLeaks() {
    harness.close();
    assertThat(simd.simdCalls()).isPositive();
  }

  /// Small values, and one that is large or at the edge of a power of two.
  private static long[] values(int count, Random random) {
    long[] values = random.longs(count, -9, 9).toArray();
    long edge = (random.nextBoolean() ? 1L : -1L) << random.nextInt(64);
    values[random.nextInt(count)] = edge + random.nextInt(-1, 2);
    return values;
  }

  private static int magnitude(long[] values) {
    return LongStream.of(values)
        .mapToInt(v -> BigInteger.valueOf(v).bitLength())
        .max()
        .orElseThrow();
  }

  /// As [#values], cut to `width` bytes.
  private static long[] values(int width, int count, Random random) {
    return LongStream.of(values(count, random)).map(v -> width == 8 ? v : (int) v).toArray();
  }

  @Property
  void combine(@ForAll long seed, @ForAll Operation operation) {
    harness.scratch.reset();
    Random random = new Random(new SplittableRandom(seed).nextLong());
    int width = random.nextBoolean() ? 4 : 8;
    int count = KernelHarness.pick(LENGTHS, random);
    long[] x = values(width, random.nextInt(4) == 0 ? 1 : count, random);
    long[] y = values(width, random.nextInt(4) == 0 ? 1 : count, random);
    for (Kernels twin : twins) {
      Span out = harness.span(width, new long[count]);
      Span left = harness.span(width, x);
      Span right = harness.span(width, y);
      int bound = twin.combine(width, operation, left, x.length, right, y.length, count, out);
      for (int i = 0; i < count; i++) {
        BigInteger a = BigInteger.valueOf(x[i % x.length]);
        BigInteger b = BigInteger.valueOf(y[i % y.length]);
        BigInteger exact =
            switch (operation) {
              case ADD -> a.add(b);
              case SUBTRACT -> a.subtract(b);
              case MULTIPLY -> a.multiply(b);
            };
        assertThat(out.signedAt(width, i))
            .isEqualTo(width == 8 ? exact.longValue() : exact.intValue());
        assertThat(exact.abs()).isLessThanOrEqualTo(BigInteger.TWO.pow(bound));
      }
      assertThat(bound).isLessThanOrEqualTo(magnitude(x) + magnitude(y) + 1);
    }
  }

  @Property
  void compare(@ForAll long seed, @ForAll boolean differs) {
    harness.scratch.reset();
    Random random = new Random(new SplittableRandom(seed).nextLong());
    int width = random.nextBoolean() ? 4 : 8;
    int count = KernelHarness.pick(LENGTHS, random);
    long[] x = values(width, count, random);
    long[] y = values(width, count, random);
    int far = random.nextInt(count);
    x[far] = -1L << (8 * width - 1) ^ -random.nextInt(2);
    y[far] = ~x[far];
    for (Kernels twin : twins) {
      Mask out = harness.scratch.mask(count).fill(random.nextBoolean());
      twin.compare(width, differs, harness.span(width, x), harness.span(width, y), out);
      assertThat(IntStream.range(0, count).filter(out::get).toArray())
          .isEqualTo(
              IntStream.range(0, count)
                  .filter(i -> differs ? x[i] != y[i] : x[i] < y[i])
                  .toArray());
    }
  }

  @Property
  void sumAndCountByGroup(@ForAll long seed) {
    harness.scratch.reset();
    Random random = new Random(new SplittableRandom(seed).nextLong());
    long[] values = values(KernelHarness.pick(LENGTHS, random), random);
    int groupCount = KernelHarness.pick(List.of(1, 3, 4, 5, 8, 9, 16, GroupSums.NO_GROUP), random);
    int[] groups =
        random
            .ints(values.length, -1, groupCount)
            .map(g -> g < 0 ? GroupSums.NO_GROUP : g)
            .toArray();
    long[] expected = new long[GroupSums.NO_GROUP + 1];
    for (int i = 0; i < values.length; i++) {
      expected[groups[i]] += values[i];
    }
    GroupSums sums = new GroupSums();
    for (Kernels twin : twins) {
      assertThat(
              twin.sumByGroup(harness.span(8, values), harness.rows(groups, 0), groupCount, sums))
          .isEqualTo(magnitude(values));
      assertThat(IntStream.range(0, groupCount).mapToLong(sums::of).toArray())
          .isEqualTo(Arrays.copyOf(expected, groupCount));
      twin.countByGroup(harness.rows(groups, 0), groupCount, sums);
      for (int group = 0; group < groupCount; group++) {
        assertThat(sums.of(group))
            .isEqualTo(Collections.frequency(IntStream.of(groups).boxed().toList(), group));
      }
    }
  }

  @Property
  void allBelowAgreesWithMatch(@ForAll long seed) {
    harness.scratch.reset();
    Random random = new Random(new SplittableRandom(seed).nextLong());
    int width = 1 << random.nextInt(3);
    long top = 1L << (8 * width - 1);
    long bound = KernelHarness.pick(List.of(1L, 2L, 100L, top - 1, top, top + 5), random);
    long greatest = Math.min(bound, top) - 1;
    long[] values = random.longs(KernelHarness.pick(LENGTHS, random), 0, greatest + 1).toArray();
    values[random.nextInt(values.length)] =
        KernelHarness.pick(List.of(greatest, greatest + 1, -1L), random);
    Span span = harness.span(width, values);
    Mask within = harness.scratch.mask(values.length).fill(true);
    simd.match(width, span, false, 0, greatest, within);

    assertThat(Kernels.allBelow(width, span, values.length, bound))
        .isEqualTo(within.count() == values.length);
  }
}
