package dev.eddy.encodings.array;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.encodings.predicate.Like;
import dev.eddy.memory.Mask;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Harness;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;

/// The sieves for `LIKE '%…'` run across rows, a piece of codes at a time. Text of few letters,
/// with rows both empty and longer than a piece, puts near misses on every such edge.
class SieveProperties {
  private final Harness harness = new Harness(Kernels.Mode.SCALAR);
  private int decisive;

  @AfterProperty
  void mostPatternsKeptSomeRowsAndNothingLeaks() {
    harness.close();
    assertThat(decisive).isGreaterThan(200);
  }

  @Property(seed = "1", tries = 40, shrinking = ShrinkingMode.OFF)
  void fsst(@ForAll long seed) {
    check("vortex.fsst", seed);
  }

  @Property(seed = "2", tries = 40, shrinking = ShrinkingMode.OFF)
  void onPair(@ForAll long seed) {
    check("vortex.onpair", seed);
  }

  private void check(String encoding, long seed) {
    harness.scratch.reset();
    Random random = new Random(new SplittableRandom(seed).nextLong());
    String letters = "abcdef".substring(0, random.nextInt(2, 7));
    List<Object> rows =
        Stream.<Object>generate(() ->
                text(letters, random.nextInt(random.nextInt(1500) == 0 ? 100_000 : 20), random))
            .limit(random.nextInt(1000, 5000))
            .toList();
    EncodedArray array =
        harness.parse(
            new Cascade(random, 1).encodeAs(encoding, Type.UTF8, rows), Type.UTF8, rows.size());
    for (int round = 0; round < 12; round++) {
      String needle = text(letters, random.nextInt(1, round < 10 ? 7 : 15), random);
      String rest = List.of("%", "%", "", "%" + text(letters, 3, random) + "%").get(round % 4);
      checkPattern(array, rows, "%" + needle + rest, random.nextInt(4) == 0);
    }
  }

  private void checkPattern(
      EncodedArray array, List<Object> rows, String pattern, boolean negated) {
    Pattern regex = Pattern.compile(pattern.substring(1).replace("%", ".*?") + "$");
    BitSet expected =
        Harness.where(rows.size(), row -> regex.matcher((String) rows.get(row)).find() != negated);
    Like like = new Like(harness.memory);
    like.set(
        harness.span(pattern.getBytes(StandardCharsets.UTF_8)), 0, pattern.length(), -1, false);
    if (negated) {
      like.negate();
    }
    Mask mask = harness.scratch.mask(rows.size()).fill(true);
    boolean onCodes = array.matchEncoded(harness.workspace, like, 0, mask);
    like.release();

    assertThat(onCodes).isTrue();
    BitSet wrong = Harness.bits(mask);
    wrong.xor(expected);
    assertThat(wrong.nextSetBit(0)).as("the first wrong row for %s", pattern).isNegative();
    decisive += expected.isEmpty() || expected.cardinality() == rows.size() ? 0 : 1;
  }

  private static String text(String letters, int length, Random random) {
    return random
        .ints(length, 0, letters.length())
        .mapToObj(at -> letters.substring(at, at + 1))
        .collect(Collectors.joining());
  }
}
