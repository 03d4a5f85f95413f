package dev.eddy.bench.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.bench.ChildJvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The short form of `bin/bench soak`.
@Tag("slow")
class SoakTest {
  private static final int LOOKUPS = 200_000;

  @ParameterizedTest
  @EnumSource
  void endsWithoutACollection(Soak.Jvm jvm, @TempDir Path folder) throws Exception {
    ChildJvm child = jvm.soak(Ledger.write(folder.resolve("ledger"), 400_000, 0), LOOKUPS, 5);
    assertThat(child.exitCode()).as(child.output()).isZero();
    assertThat(child.output()).contains(LOOKUPS + " lookups and 5 scans", " 0 collections");
    if (jvm == Soak.Jvm.EPSILON) {
      // At this rate the long form would fit in its heap.
      String bytes = child.output().replaceAll("(?s).* (\\d+) heap bytes.*", "$1");
      assertThat(Long.parseLong(bytes)).isLessThan(2L * LOOKUPS);
    }
  }
}
