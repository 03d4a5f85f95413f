package dev.eddy.memory.kernel;

/// The warm-up state of one SIMD kernel.
///
/// It is *training* until a trial call allocates nothing, and is then *ready* until a trial
/// allocates again. If training fails it *rests*, four times as long after each failure, and then
/// tries again briefly, since the compiler may only have been short of processor time. Any thread
/// may read the state; one at a time may change it.
final class KernelWarmup {
  /// The kernel, and the compiler that works on it.
  interface Subject {
    /// Makes calls that count towards compilation, and make no garbage.
    void exercise();

    /// Whether a call on a few values shows no sign of running cold.
    boolean runsClean(int variant);

    /// Any number that changes whenever the compiler finishes a method.
    long compilerProgress();
  }

  enum State {
    TRAINING,
    READY,
    RESTING
  }

  /// Enough calls for C2 to take an interest; later rounds mostly wait for it.
  static final int EAGER_ROUNDS = 64;

  /// About ten seconds of waiting, for a JVM whose compiler is never idle.
  static final int MAX_ROUNDS = EAGER_ROUNDS + 500;

  /// Enough calls for the JVM to ask for a compilation again, if it has dropped the last request.
  static final int RETRY_ROUNDS = 16;

  /// If the compiler has been idle for this many rounds, it is probably not coming.
  static final int IDLE_ROUNDS = 75;

  static final long EAGER_PAUSE_NANOS = 500_000;
  static final long WAITING_PAUSE_NANOS = 20_000_000;
  static final long FIRST_REST_NANOS = 2_000_000_000;
  private static final long LONGEST_REST_NANOS = 86_400_000_000_000L;

  /// How long a clean trial is trusted.
  static final long TRUST_NANOS = 2_000_000;

  private final Subject subject;
  private volatile State state = State.TRAINING;

  /// When the next round, trial or retry is due.
  private volatile long dueNanos;

  private int round;
  private int idleRounds;
  private long compilerProgress;
  private long restNanos = FIRST_REST_NANOS;

  KernelWarmup(Subject subject, long now) {
    this.subject = subject;
    dueNanos = now;
  }

  State state() {
    return state;
  }

  boolean isDue(long now) {
    return now - dueNanos >= 0;
  }

  /// Tries a ready kernel, and sends it back to training if the JVM has thrown its code away.
  void check(long now) {
    if (state != State.READY || !isDue(now)) {
      return;
    }
    // The first call may be the one that meets a recompilation of its caller.
    if (subject.runsClean(0) || subject.runsClean(1)) {
      dueNanos = now + TRUST_NANOS;
    } else {
      startTraining(0);
    }
  }

  /// Runs one round of training, if one is due.
  void train(long now) {
    if (state == State.READY || !isDue(now)) {
      return;
    }
    if (state == State.RESTING) {
      startTraining(MAX_ROUNDS - RETRY_ROUNDS);
    }
    subject.exercise();
    if (passesEveryVariant()) {
      restNanos = FIRST_REST_NANOS;
      enter(State.READY, now + TRUST_NANOS);
    } else if (++round < EAGER_ROUNDS) {
      dueNanos = now + EAGER_PAUSE_NANOS;
    } else if (round < MAX_ROUNDS && !isCompilerIdle()) {
      dueNanos = now + WAITING_PAUSE_NANOS;
    } else {
      enter(State.RESTING, now + restNanos);
      restNanos = Math.min(4 * restNanos, LONGEST_REST_NANOS);
    }
  }

  private void startTraining(int firstRound) {
    round = firstRound;
    idleRounds = 0;
    state = State.TRAINING;
  }

  private void enter(State next, long due) {
    dueNanos = due;
    state = next;
  }

  private boolean passesEveryVariant() {
    for (int other = 0; other <= WarmupCalls.VARIANTS; other++) {
      if (!subject.runsClean(round + other)) {
        return false;
      }
    }
    return true;
  }

  private boolean isCompilerIdle() {
    long progress = subject.compilerProgress();
    idleRounds = progress == compilerProgress ? idleRounds + 1 : 0;
    compilerProgress = progress;
    return idleRounds >= IDLE_ROUNDS;
  }
}
