package dev.eddy.encodings.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.CorruptFileException;
import dev.eddy.memory.Rows;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.testkit.arrays.Harness;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowOffsetsTest {
  private final Harness harness = new Harness(Kernels.Mode.SCALAR);
  private final RowOffsets offsets = new RowOffsets();

  @AfterEach
  void close() {
    harness.close();
  }

  private RowOffsets load(int[] bounds) {
    Rows rows = harness.scratch.rows(bounds.length);
    IntStream.range(0, bounds.length).forEach(i -> rows.set(i, bounds[i]));
    return offsets.load(rows);
  }

  /// The counts descend, so that each load meets what a longer one left behind.
  @Test
  void everyPositionFindsItsRowPastEmptyOnes() {
    Random random = new Random(1);
    for (int rows : new int[] {RowOffsets.MAX_ROWS, 4095, 129, 128, 127, 65, 64, 63, 2, 1}) {
      int origin = rows;
      int[] expected =
          IntStream.range(0, rows)
              .flatMap(row -> IntStream.generate(() -> row).limit(random.nextInt(3)))
              .toArray();
      int[] bounds =
          IntStream.rangeClosed(0, rows)
              .map(row -> origin + (int) IntStream.of(expected).filter(r -> r < row).count())
              .toArray();
      int[] found = new int[expected.length];
      load(bounds)
          .rowsOf(origin, IntStream.range(0, found.length).toArray(), found.length, 0, found);
      assertThat(found).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 6})
  void aStepBackAnywhereIsCorrupt(int rows) {
    for (int row = 0; row < rows; row++) {
      int[] bounds = IntStream.rangeClosed(0, rows).map(_ -> 7).toArray();
      assertThat(load(bounds).rowCount()).isEqualTo(rows);
      bounds[row]++;
      assertThatThrownBy(() -> load(bounds))
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContaining("out of order");
    }
  }
}
