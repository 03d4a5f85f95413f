package dev.eddy.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.error.UnsupportedException;
import dev.eddy.testkit.corpus.CorpusCase;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Every case of the corpus, in process, under settings that must not change an answer.
@Tag("corpus")
class CorpusTest {
  /// Returns the number of calls that went to SIMD kernels.
  private static long verifyAll(Eddy.Builder settings) {
    SoftAssertions softly = new SoftAssertions();
    long simdCalls = 0;
    try (Eddy eddy = settings.build()) {
      for (CorpusCase test : CorpusCase.all()) {
        try (Table table = eddy.open(test.file());
            Cursor cursor = test.prepare(table).cursor()) {
          softly
              .assertThatCode(() -> test.verify(cursor))
              .as(test.name())
              .doesNotThrowAnyException();
          simdCalls += Internals.simdCalls(cursor);
        }
        assertThat(eddy.memoryUsed()).as("bytes left after %s", test).isZero();
      }
    }
    softly.assertAll();
    return simdCalls;
  }

  @Test
  void scalarKernels() {
    assertThat(verifyAll(Eddy.builder().simd(false))).isZero();
  }

  @Test
  void simdKernels() {
    assertThat(verifyAll(Internals.forceSimd(Eddy.builder()))).isGreaterThan(1000);
  }

  @Test
  void rowsAlwaysPickedOneByOneInOddSplits() {
    verifyAll(
        Eddy.builder()
            .simd(false)
            .denseThreshold(1)
            .splitRows(1000)
            .batchRows(300)
            .cacheLimit(0)
            .ioUring(false));
  }

  @Test
  void blocksAlwaysDecodedInLongSplits() {
    verifyAll(Eddy.builder().simd(false).denseThreshold(0).splitRows(65_536).batchRows(50_000));
  }

  @Test
  void thePrereleaseFormatIsRefusedByName() {
    try (Eddy eddy = Eddy.create()) {
      assertThatThrownBy(
              () -> eddy.open(CorpusCase.folder().resolve("public/prerelease_2024_example.vortex")))
          .isInstanceOf(UnsupportedException.class)
          .hasMessageContaining("pre-release");
    }
  }
}
