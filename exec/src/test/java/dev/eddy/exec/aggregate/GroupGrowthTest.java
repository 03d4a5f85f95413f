package dev.eddy.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class GroupGrowthTest {
  private static final int SCANNED = 65_536;
  private static final long USUAL = 262_144;
  private static final long MOST = 2_500_000;

  private final Random random = new Random(1);

  private static long morselRows(IntUnaryOperator keyOfRow) {
    GroupGrowth growth = new GroupGrowth();
    Set<Integer> keys = new HashSet<>();
    for (int row = 0; row < SCANNED; row++) {
      keys.add(keyOfRow.applyAsInt(row));
      if (row % 4096 == 4095) {
        growth.add(4096, keys.size());
      }
    }
    return growth.morselRows(SCANNED, USUAL, MOST);
  }

  @Test
  void morselsGrowWithTheGroupsThatEachWouldRepeat() {
    assertThat(morselRows(_ -> random.nextInt(100))).isEqualTo(USUAL);
    assertThat(morselRows(_ -> random.nextInt(10_000))).isBetween(1_200_000L, 1_400_000L);
    assertThat(morselRows(_ -> random.nextInt(100_000))).isEqualTo(MOST);
  }

  @Test
  void sortedKeysGainNothingFromLongerMorsels() {
    assertThat(morselRows(row -> row / 64)).isEqualTo(USUAL);
    assertThat(morselRows(row -> row / 2)).isZero();
  }

  @Test
  void keysThatSeldomRepeatAreNotReduced() {
    assertThat(morselRows(_ -> random.nextInt(2_000_000))).isZero();
    assertThat(morselRows(row -> row)).isZero();
  }
}
