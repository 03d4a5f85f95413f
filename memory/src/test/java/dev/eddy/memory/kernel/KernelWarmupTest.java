package dev.eddy.memory.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.kernel.KernelWarmup.State;
import org.junit.jupiter.api.Test;

class KernelWarmupTest {
  private static final long MILLI = 1_000_000;

  /// The JVM asks for a compilation once in so many rounds of calls.
  private static final int ROUNDS_PER_REQUEST = 11;

  /// It drops the request of a method that has not been called for this long.
  private static final long STALE_NANOS = 50 * MILLI;

  private boolean compiled;

  /// How many compilations give code that makes garbage.
  private int badCompilations;

  /// How long a request waits for the compiler.
  private long queueNanos = Long.MAX_VALUE;

  private boolean queued;
  private long queuedAt;
  private long calledAt;
  private int rounds;
  private int trials;

  /// Starts near the end of the clock's range, so that it wraps.
  private long now = Long.MAX_VALUE - 50 * MILLI;

  private final KernelWarmup trainee =
      new KernelWarmup(
          new KernelWarmup.Subject() {
            @Override
            public void exercise() {
              queued &= now - calledAt <= STALE_NANOS;
              calledAt = now;
              if (++rounds % ROUNDS_PER_REQUEST == 0 && !queued) {
                queued = true;
                queuedAt = now;
              }
              compiled |= queued && now - queuedAt >= queueNanos;
            }

            @Override
            public boolean runsClean(int variant) {
              trials++;
              return compiled && badCompilations <= 0;
            }

            @Override
            public boolean isCompiled() {
              return compiled;
            }

            @Override
            public void renew() {
              badCompilations--;
              compiled = false;
              queued = false;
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
  void keepsTrainingWhileASlowCompilerWorksThroughItsQueue() {
    queueNanos = 45_000 * MILLI;
    for (int second = 0; second < 45; second++) {
      trainFor(1_000);
      assertThat(trainee.state()).isEqualTo(State.TRAINING);
    }
    trainFor(1_000);
    assertThat(trainee.state()).isEqualTo(State.READY);
  }

  @Test
  void waitsAsLongAgainAfterTheCompilerHadStopped() {
    trainFor(70_000);
    assertThat(trainee.state()).isEqualTo(State.RESTING);
    queueNanos = 20_000 * MILLI;
    trainFor(80_000);
    assertThat(trainee.state()).isEqualTo(State.READY);
  }

  @Test
  void badlyCompiledCodeIsReplaced() {
    queueNanos = 0;
    badCompilations = KernelWarmup.ATTEMPTS - 1;
    trainFor(200);
    assertThat(trainee.state()).isEqualTo(State.READY);
  }

  @Test
  void restsSoonIfEveryCompilationMakesGarbageAndLaterStartsAfresh() {
    queueNanos = 0;
    badCompilations = KernelWarmup.ATTEMPTS;
    trainFor(200);
    assertThat(trainee.state()).isEqualTo(State.RESTING);
    trainFor(60_000);
    assertThat(trainee.state()).isEqualTo(State.READY);
  }

  @Test
  void codeThatTheJvmReplacesItselfIsLeftToIt() {
    badCompilations = 1;
    for (int time = 0; time < 4; time++) {
      compiled = true;
      trainFor(KernelWarmup.COMPILED_ROUNDS - 1);
      compiled = false;
      trainFor(1);
    }
    assertThat(badCompilations).as("it has not been renewed").isOne();
  }

  @Test
  void aKernelThatIsNeverCleanIsTriedEverLess() {
    queueNanos = 0;
    badCompilations = Integer.MAX_VALUE;
    trainFor(600_000);
    trials = 0;
    trainFor(3_600_000);
    int roundsPerAttempt = ROUNDS_PER_REQUEST + KernelWarmup.COMPILED_ROUNDS;
    assertThat(trials).isBetween(1, 2 * KernelWarmup.ATTEMPTS * roundsPerAttempt);
  }
}
