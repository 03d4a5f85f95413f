package dev.eddy.encodings.array;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Harness;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;

/// Gathers that search thousands of patches or run ends, which are bunched so that guesses at their
/// places go wrong. The rows are scattered, or in stretches as the elements of lists are.
class SearchedGatherProperties {
  private static final int ROWS = 20_000;

  private final Harness harness = new Harness(Kernels.Mode.SCALAR);

  @AfterProperty
  void nothingLeaks() {
    harness.close();
  }

  @Property(seed = "1", tries = 30, shrinking = ShrinkingMode.OFF)
  void patches(@ForAll long seed) {
    check("fastlanes.bitpacked", seed);
  }

  @Property(seed = "2", tries = 30, shrinking = ShrinkingMode.OFF)
  void runEnds(@ForAll long seed) {
    check("vortex.runend", seed);
  }

  private void check(String encoding, long seed) {
    harness.scratch.reset();
    Random random = new Random(new SplittableRandom(seed).nextLong());
    double[] density = random.doubles(random.nextInt(1, 9)).map(x -> x * x * x).toArray();
    List<Object> values =
        IntStream.range(0, ROWS)
            .<Object>mapToObj(row ->
                random.nextDouble() < density[row * density.length / ROWS] ? 1000L + row : 1L)
            .toList();
    Cascade cascade = new Cascade(random, 2, Set.of("vortex.primitive", "fastlanes.bitpacked"));
    EncodedArray array =
        harness.parse(cascade.encodeAs(encoding, Type.U32, values), Type.U32, ROWS);
    for (int stretch : new int[] {1, 1, 31, 32, 200}) {
      IntStream starts =
          IntStream.concat(IntStream.of(0, ROWS - stretch), random.ints(20, 0, ROWS - stretch));
      int[] rows = starts.flatMap(start -> IntStream.range(start, start + stretch)).toArray();
      Vector found = array.gather(harness.workspace, harness.rows(rows, random.nextInt(9)));
      assertThat(IntStream.range(0, rows.length).<Object>mapToObj(found::longAt).toList())
          .isEqualTo(IntStream.of(rows).mapToObj(values::get).toList());
    }
  }
}
