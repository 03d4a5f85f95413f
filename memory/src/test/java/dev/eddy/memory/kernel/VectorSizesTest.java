package dev.eddy.memory.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The vector size is fixed when a JVM starts, so each one gets a JVM of its own.
@Tag("slow")
class VectorSizesTest {
  @ParameterizedTest
  @ValueSource(ints = {16, 32})
  void theKernelsHoldWithVectorsOf(int bytes) throws IOException, InterruptedException {
    assertThat(Simd.isAvailable()).isTrue();
    assumeTrue(bytes <= Simd.VECTOR_BYTES, "this processor has no vectors that wide");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:MaxVectorSize=" + bytes,
                "-XX:+UseSerialGC",
                "-Deddy.checked=true",
                "--add-modules=jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path"),
                KernelProperties.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output).contains("with " + 8 * bytes + "-bit vectors");
  }
}
