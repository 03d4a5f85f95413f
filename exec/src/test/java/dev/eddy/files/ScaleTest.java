package dev.eddy.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs each check of [ScaleProbe] with a heap of 64 MB.
@Tag("slow")
class ScaleTest {
  @TempDir Path folder;

  private void probe(String check, String flag) throws IOException, InterruptedException {
    Process process =
        Jvm.running(ScaleProbe.class, check, folder)
            .with(flag, "-Xmx64m", "-ea", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED")
            .builder()
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output.strip()).endsWith("passed");
  }

  @Test
  void aDirectoryOfTenThousandFiles() throws Exception {
    probe("files", "-XX:+TieredCompilation");
  }

  @Test
  void filesOfTenThousandColumns() throws Exception {
    ScaleProbe.writeWide(folder, 8);
    probe("columns", "-XX:+TieredCompilation");
  }

  /// Without escape analysis, nothing hides an allocation.
  @Test
  void aWarmCursorMakesNoGarbage() throws Exception {
    probe("garbage", "-XX:TieredStopAtLevel=1");
  }
}
