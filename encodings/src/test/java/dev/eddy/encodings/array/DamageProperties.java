package dev.eddy.encodings.array;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.EddyException;
import dev.eddy.memory.Rows;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Harness;
import dev.eddy.testkit.arrays.Question;
import dev.eddy.testkit.arrays.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;

/// A damaged array gives some answer or an [EddyException]. Since spans are checked here, a read
/// outside the buffer that an offset belongs to fails the test.
class DamageProperties {
  private final Harness harness = new Harness(Kernels.Mode.SCALAR);
  private int refused;
  private int answered;

  @AfterProperty
  void bothOutcomesWereSeenAndNothingLeaks() {
    harness.close();
    assertThat(refused).isPositive();
    assertThat(answered).isPositive();
  }

  @Example
  void damagedArraysFailCleanly() {
    LongStream.range(0, 400).forEach(this::check);
  }

  @net.jqwik.api.Tag("slow")
  @Property(seed = "1", tries = 2500, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void soDoManyMore(@ForAll long seed) {
    check(seed);
  }

  private void check(long seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    Type type = Values.type(random, 2);
    List<Object> values =
        Values.column(type, random.nextInt(1, random.nextInt(8) == 0 ? 400 : 40), random);
    ArrayTree tree = new Cascade(random, random.nextInt(1, 3)).encode(type, values);
    List<String> ids = new ArrayList<>();
    byte[] sound = tree.serialize(ids, random);
    for (int round = 0; round < 25; round++) {
      harness.scratch.reset();
      try {
        read(harness.parse(damage(sound, random), ids, type, values.size()), values, random);
      } catch (EddyException e) {
        refused++;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed + ", " + type + " as " + tree, e);
      }
    }
  }

  private static byte[] damage(byte[] sound, Random random) {
    byte[] bytes = sound.clone();
    for (int hits = random.nextInt(1, 4); hits > 0; hits--) {
      int at = random.nextInt(bytes.length);
      // Most zeros are padding.
      for (int again = 0; again < 3 && bytes[at] == 0; again++) {
        at = random.nextInt(bytes.length);
      }
      bytes[at] =
          (byte)
              (int)
                  Values.pick(
                      List.of(
                          0,
                          0xFF,
                          0x7F,
                          bytes[at] + 1,
                          bytes[at] - 1,
                          bytes[at] ^ (1 << random.nextInt(8))),
                      random);
    }
    return bytes;
  }

  /// Each request is made even if an earlier one was refused.
  private void read(EncodedArray array, List<Object> values, Random random) {
    Workspace w = harness.workspace;
    int count = values.size();
    int begin = random.nextInt(count);
    Rows rows = harness.rows(random.ints(random.nextInt(1, 20), 0, count).toArray(), 0);
    try (Question question = Question.about(array.type(), values, random, harness)) {
      List<Runnable> requests =
          List.of(
              () -> Values.of(array.decode(w, 0, count), array.type()),
              () -> Values.of(array.decode(w, begin, 1), array.type()),
              () -> Values.of(array.gather(w, rows), array.type()),
              () ->
                  array.match(w, question.predicate(), 0, harness.scratch.mask(count).fill(true)));
      for (Runnable request : requests) {
        try {
          request.run();
          answered++;
        } catch (EddyException e) {
          refused++;
        }
      }
    }
  }
}
