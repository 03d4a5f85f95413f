package dev.eddy.testkit;

import static dev.eddy.testkit.GarbageMeter.ALL_THREADS;
import static dev.eddy.testkit.GarbageMeter.EDDY_THREADS;
import static dev.eddy.testkit.GarbageMeter.THIS_THREAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.testkit.GarbageMeter.Run;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The meter catches small and rare garbage, and lets bounded bursts pass.
class GarbageMeterTest {
  /// Objects escape to here, so that the JIT cannot remove them.
  private static volatile Object sink;

  /// Its object takes 16 bytes, with or without compact headers.
  private static final Runnable SIXTEEN_BYTES = GarbageMeterTest::allocateAnEmptyArray;

  @ParameterizedTest
  @EnumSource
  void catchesSixteenBytesOnEveryTenthExecutionOnThisThread(Run length) {
    for (GarbageMeter meter : List.of(THIS_THREAD, EDDY_THREADS, ALL_THREADS)) {
      for (int phase = 0; phase < 10; phase++) {
        assertCaught(meter, length, everyTenth(phase, SIXTEEN_BYTES));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void catchesSixteenBytesOnEveryTenthExecutionOnAnotherThread(Run length) {
    try (Helper helper = new Helper(SIXTEEN_BYTES)) {
      for (GarbageMeter meter :
          List.of(EDDY_THREADS, ALL_THREADS, GarbageMeter.of(helper.thread))) {
        assertCaught(meter, length, everyTenth(9, helper));
      }
    }
  }

  /// It shows that the test above fails for the helper's garbage, and not for the hand-over.
  @ParameterizedTest
  @EnumSource
  void passesCleanWorkOnTwoThreads(Run length) {
    try (Helper helper = new Helper(() -> {})) {
      for (GarbageMeter meter :
          List.of(THIS_THREAD, EDDY_THREADS, GarbageMeter.of(helper.thread))) {
        meter.assertNoGarbage("clean work", length, everyTenth(9, helper));
      }
    }
  }

  /// The test runner's threads allocate, so this needs a JVM of its own.
  @Test
  void overAllThreadsItTellsCleanWorkFromGarbage() throws Exception {
    assertThatCode(Jvm.running(Alone.class)::output).doesNotThrowAnyException();
  }

  static final class Alone {
    static void main() {
      try (Helper clean = new Helper(() -> {});
          Helper dirty = new Helper(SIXTEEN_BYTES)) {
        for (Run length : Run.values()) {
          ALL_THREADS.assertNoGarbage("clean work", length, everyTenth(9, clean));
          assertCaught(ALL_THREADS, length, everyTenth(9, dirty));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void passesLargeBurstsThatEnd(Run length) {
    int[] executions = {0};
    THIS_THREAD.assertNoGarbage(
        "bursts",
        length,
        () -> {
          // These strike each of the first six runs.
          if (++executions[0] % length.executions == 0 && executions[0] < 60 * length.executions) {
            sink = new byte[50_000];
          }
        });
    assertThat(executions[0]).isGreaterThan(127 * length.executions);
  }

  @Test
  void countsOnlyTheThreadsThatItWasAskedTo() {
    try (Helper helper = new Helper(SIXTEEN_BYTES);
        Helper idle = new Helper(() -> {})) {
      THIS_THREAD.assertNoGarbage("the caller", Run.MEDIUM, helper);
      GarbageMeter.of(idle.thread).assertNoGarbage("the idle thread", Run.MEDIUM, SIXTEEN_BYTES);
    }
  }

  @Test
  void measuresToTheByte() {
    Runnable work = () -> sink = new long[1000];
    work.run();
    assertThat(EDDY_THREADS.measure(work)).isEqualTo(16 + 8000);
    assertThat(THIS_THREAD.measure(SIXTEEN_BYTES)).isEqualTo(16);
  }

  private static void allocateAnEmptyArray() {
    sink = new byte[0];
  }

  private static void assertCaught(GarbageMeter meter, Run length, Runnable execution) {
    assertThatThrownBy(() -> meter.assertNoGarbage("the work", length, execution))
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("the work makes garbage: ");
  }

  private static Runnable everyTenth(int phase, Runnable work) {
    int[] executions = {0};
    return () -> {
      if (executions[0]++ % 10 == phase) {
        work.run();
      }
    };
  }

  /// Runs a task on a thread that is named as Eddy's are, and waits for it without allocating.
  private static final class Helper implements Runnable, AutoCloseable {
    final Thread thread;
    private final Thread caller = Thread.currentThread();
    private volatile boolean requested;
    private volatile boolean closed;

    Helper(Runnable task) {
      thread = Thread.ofPlatform().daemon().name("eddy-helper").start(() -> serve(task));
    }

    private void serve(Runnable task) {
      while (!closed) {
        if (requested) {
          task.run();
          requested = false;
          LockSupport.unpark(caller);
        } else {
          LockSupport.park();
        }
      }
    }

    @Override
    public void run() {
      requested = true;
      LockSupport.unpark(thread);
      while (requested) {
        LockSupport.park();
      }
    }

    @Override
    public void close() {
      closed = true;
      LockSupport.unpark(thread);
    }
  }
}
