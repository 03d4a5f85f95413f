package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DemoTest {
  @Test
  void showsPlansTimesAndHeapBytes() {
    assertThat(Run.piped("demo").succeeded())
        .contains("3,000,000 trades", "Zoned", "2024-01-01T14:00:", "1000000")
        .containsPattern("3\\d\\d zones pruned")
        .containsPattern("s a scan, and [\\d,]+ heap byte")
        .containsPattern("s a lookup, and [\\d,]+ heap byte");
  }
}
