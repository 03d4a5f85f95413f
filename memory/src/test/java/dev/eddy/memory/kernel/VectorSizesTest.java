package dev.eddy.memory.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.eddy.testkit.Jvm;
import java.io.IOException;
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
    String output =
        Jvm.running(KernelProperties.class)
            .with("-XX:MaxVectorSize=" + bytes, "-XX:+UseSerialGC")
            .with("-Deddy.checked=true", "--add-modules=jdk.incubator.vector")
            .output();
    assertThat(output).contains("with " + 8 * bytes + "-bit vectors");
  }
}
