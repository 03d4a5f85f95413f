package dev.eddy.memory.kernel;

/// The warm-up state of one SIMD kernel.
///
/// It is *training* until a trial call allocates nothing, and is then *ready* until a trial
/// allocates again. If C2 has compiled it and it still allocates, it starts again as a fresh copy:
/// C2 may have come before the Vector API's own methods had profiles, and would never come back. It
/// *rests* after a few such copies, or if C2 seems to have stopped for good. Each rest is four
/// times as long as the last, and is followed by a whole new training. Any thread may read the
/// state; one at a time may change it.
final class KernelWarmup {
  /// The kernel.
  interface Subject {
    /// Makes calls that count towards compilation, and make little garbage.
    void exercise();

    /// Whether a call on a few values shows no sign of running cold.
    boolean runsClean(int variant);

    /// Whether calls reach code from C2, however good that is.
    boolean isCompiled();

    /// Drops its compiled code and its profile.
    void renew();
  }

  enum State {
    TRAINING,
    READY,
    RESTING
  }

  /// Enough calls for C2 to take an interest; later rounds mostly wait for it.
  static final int EAGER_ROUNDS = 64;

  /// A minute of waiting, for a JVM that will never compile it, as when its code cache is full. A
  /// kernel waits behind all the others, and the JVM drops it from the queue once calls stop.
  static final int MAX_ROUNDS = EAGER_ROUNDS + 3_000;

  /// Compiled code may fall back to the interpreter a few times before the JVM replaces it.
  static final int COMPILED_ROUNDS = 16;

  /// The compilations that may make garbage before a rest.
  static final int ATTEMPTS = 3;

  static final long EAGER_PAUSE_NANOS = 500_000;
  static final long WAITING_PAUSE_NANOS = 20_000_000;
  static final long FIRST_REST_NANOS = 60_000_000_000L;
  private static final long LONGEST_REST_NANOS = 86_400_000_000_000L;

  /// How long a clean trial is trusted.
  static final long TRUST_NANOS = 2_000_000;

  private final Subject subject;
  private volatile State state = State.TRAINING;

  /// When the next round, trial or retry is due.
  private volatile long dueNanos;

  private int round;
  private int compiledRounds;
  private int attempts;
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
      startTraining();
    }
  }

  /// Runs one round of training, if one is due.
  void train(long now) {
    if (state == State.READY || !isDue(now)) {
      return;
    }
    if (state == State.RESTING) {
      startTraining();
    }
    subject.exercise();
    if (passesEveryVariant()) {
      restNanos = FIRST_REST_NANOS;
      enter(State.READY, now + TRUST_NANOS);
      return;
    }
    compiledRounds = subject.isCompiled() ? compiledRounds + 1 : 0;
    boolean unfit = compiledRounds == COMPILED_ROUNDS;
    if (unfit) {
      subject.renew();
      startTraining();
    }
    if (unfit ? ++attempts < ATTEMPTS : ++round < MAX_ROUNDS) {
      dueNanos = now + (round < EAGER_ROUNDS ? EAGER_PAUSE_NANOS : WAITING_PAUSE_NANOS);
    } else {
      enter(State.RESTING, now + restNanos);
      restNanos = Math.min(4 * restNanos, LONGEST_REST_NANOS);
    }
  }

  private void startTraining() {
    round = 0;
    compiledRounds = 0;
    state = State.TRAINING;
  }

  private void enter(State next, long due) {
    attempts = 0;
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
}
