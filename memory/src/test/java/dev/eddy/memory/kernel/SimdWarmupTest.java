package dev.eddy.memory.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.Span;
import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/// Follows one real kernel in and out of use, in a JVM that has compiled none.
class SimdWarmupTest {
  private static final int VALUES = 4096;
  private static final int SLOT = KernelKind.ADD.slot(4);
  private static final Span SPAN =
      new Span().wrap(Arena.global().allocate(4 * VALUES, 64), 0, 4 * VALUES);

  @Test
  void onlyLargeScansTrainAndLostCodeIsNoticed() throws Exception {
    // It compiles in the foreground, so that the machine's load makes no difference.
    String output =
        Jvm.running(SimdWarmupTest.class)
            .with("--add-modules=jdk.incubator.vector", "-Xbatch")
            .output();
    assertThat(output.lines().filter(line -> !line.contains("incubator")))
        .containsExactly(
            "kernels that pass for compiled: 0",
            "the first large scan: scalar",
            "small executions: scalar",
            "a large scan: SIMD",
            "small executions, later: SIMD",
            "after a file is mapped: SIMD",
            "kernels that pass for compiled: 1",
            "deoptimised: scalar",
            "kernels that pass for compiled: 0",
            "small executions: scalar",
            "a large scan: SIMD",
            "deoptimised, on a virtual thread: scalar",
            "renewed: scalar",
            "a large scan: SIMD");
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    SimdGate gate = new SimdGate();
    reportCompiled();
    report("the first large scan", largeScan(gate, 1_000));
    for (int time = 0; time < 2; time++) {
      report("small executions", smallExecutions(gate));
      report("a large scan", largeScan(gate, 50_000));
      if (time == 0) {
        report("small executions, later", smallExecutions(gate));
        mapAFile();
        report("after a file is mapped", firstCall(gate));
        reportCompiled();
        deoptimise(VALUES);
        report("deoptimised", firstCall(gate));
        reportCompiled();
      }
    }
    deoptimise(-VALUES);
    Thread.startVirtualThread(() -> report("deoptimised, on a virtual thread", firstCall(gate)))
        .join();
    largeScan(gate, 50_000);
    Simd.renew(KernelKind.ADD, 4);
    outlastTrust();
    report("renewed", firstCall(gate));
    report("a large scan", largeScan(gate, 50_000));
  }

  private static void report(String when, boolean simd) {
    System.out.println(when + ": " + (simd ? "SIMD" : "scalar"));
  }

  private static void reportCompiled() {
    int compiled = 0;
    for (KernelKind family : KernelKind.values()) {
      for (int width = 1; width <= 8; width *= 2) {
        if (family.hasSimd(width)) {
          // A first call links the kernel, which makes garbage of its own.
          WarmupCalls.runEmpty(family, width);
          compiled += SimdWarmup.isCompiled(family, width) ? 1 : 0;
        }
      }
    }
    System.out.println("kernels that pass for compiled: " + compiled);
  }

  private static boolean firstCall(SimdGate gate) {
    gate.startScan();
    return gate.admits(KernelKind.ADD, 4, VALUES);
  }

  /// Together they are far longer than a large scan, and outlast its training.
  private static boolean smallExecutions(SimdGate gate) {
    for (int execution = 0; execution < 300; execution++) {
      gate.startScan();
      gate.admits(KernelKind.ADD, 4, (int) SimdGate.LARGE_SCAN_VALUES - 1);
      LockSupport.parkNanos(KernelWarmup.EAGER_PAUSE_NANOS);
    }
    return SimdWarmup.isPromoted(SLOT);
  }

  private static boolean largeScan(SimdGate gate, int calls) {
    gate.startScan();
    gate.admits(KernelKind.ADD, 4, (int) SimdGate.LARGE_SCAN_VALUES);
    for (int call = 0; call < calls; call++) {
      if (gate.admits(KernelKind.ADD, 4, VALUES / 8)) {
        return true;
      }
      LockSupport.parkNanos(KernelWarmup.EAGER_PAUSE_NANOS);
    }
    return false;
  }

  /// Takes a branch that training never does, which makes the JVM throw the compiled code away.
  private static void deoptimise(int begin) throws InterruptedException {
    Span span = begin > 0 ? SPAN : null;
    for (int i = 0; i < 10; i++) {
      try {
        Simd.vector(KernelKind.ADD, 4).add(span, Math.abs(begin), 2 * VALUES, 0, span);
      } catch (IndexOutOfBoundsException | NullPointerException expected) {
        // Only the branch matters.
      }
    }
    outlastTrust();
  }

  private static void mapAFile() throws IOException, InterruptedException {
    try (FileChannel file = FileChannel.open(Path.of(System.getProperty("java.home"), "release"));
        Arena arena = Arena.ofConfined()) {
      file.map(FileChannel.MapMode.READ_ONLY, 0, 1, arena);
    }
    outlastTrust();
  }

  private static void outlastTrust() throws InterruptedException {
    Thread.sleep(KernelWarmup.TRUST_NANOS / 1_000_000 + 1);
  }
}
