package dev.eddy.memory.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.kernel.KernelWarmup.State;
import org.junit.jupiter.api.Test;

class KernelWarmupTest {
  private static final long MILLI = 1_000_000;

  private boolean compiled;
  private boolean compilerBusy;
  private int trials;

  /// Starts near the end of the clock's range, so that it wraps.
  private long now = Long.MAX_VALUE - 50 * MILLI;

  private final KernelWarmup trainee =
      new KernelWarmup(
          new KernelWarmup.Subject() {
            @Override
            public void exercise() {}

            @Override
            public boolean runsClean(int variant) {
              trials++;
              return compiled;
            }

            @Override
            public long compilerProgress() {
              return compilerBusy ? now : 0;
            }
          },
          now);

  private void trainFor(long millis) {
    for (long i = 0; i < millis; i++) {
      trainee.train(now += MILLI);
    }
  }

  @Test
  void isReadyOnlyOnceCompiled() {
    trainFor(1_000);
    assertThat(trainee.state()).isEqualTo(State.TRAINING);
    compiled = true;
    trainFor(20);
    assertThat(trainee.state()).isEqualTo(State.READY);
  }

  @Test
  void goesBackToTrainingWhenItsCodeIsLostAndReturns() {
    compiled = true;
    trainFor(1);
    compiled = false;
    trials = 0;
    trainee.check(now + KernelWarmup.TRUST_NANOS - 1);
    assertThat(trials).isZero();
    trainee.check(now += KernelWarmup.TRUST_NANOS);
    assertThat(trainee.state()).isEqualTo(State.TRAINING);
    compiled = true;
    trainee.check(now += KernelWarmup.TRUST_NANOS);
    assertThat(trainee.state()).as("checking does not train").isEqualTo(State.TRAINING);
    trainFor(1);
    assertThat(trainee.state()).isEqualTo(State.READY);
  }

  @Test
  void waitsLongerForABusyCompilerThanForAnIdleOne() {
    compilerBusy = true;
    trainFor(5_000);
    assertThat(trainee.state()).isEqualTo(State.TRAINING);
    compilerBusy = false;
    trainFor(2_000);
    assertThat(trainee.state()).isEqualTo(State.RESTING);
  }

  @Test
  void triesAgainAfterAStarvedCompilerCatchesUp() {
    trainFor(60_000);
    assertThat(trainee.state()).isEqualTo(State.RESTING);
    compiled = true;
    trainFor(128_000);
    assertThat(trainee.state()).isEqualTo(State.READY);
  }

  @Test
  void aKernelThatIsNeverCleanIsTriedEverLess() {
    trainFor(600_000);
    trials = 0;
    trainFor(3_600_000);
    assertThat(trials).isBetween(1, 2 * KernelWarmup.RETRY_ROUNDS);
  }
}
