package dev.eddy.exec.parallel;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// Asks a [WorkerPool] for helpers on behalf of a driver, and says when some will never come.
final class Recruiter {
  /// A helper then returns, so that a long execution does not keep a shared thread to itself.
  static final long SLICE_NANOS = 20_000_000;

  private final WorkerPool workers;
  private final Runnable work;
  private final IntConsumer giveUp;
  private final Runnable helper = this::help;
  private volatile @Nullable Thread submitter;

  /// @param work what each helper runs
  /// @param giveUp is told how many helpers will not run it
  Recruiter(WorkerPool workers, Runnable work, IntConsumer giveUp) {
    this.workers = workers;
    this.work = work;
    this.giveUp = giveUp;
  }

  /// For the driver, which holds no lock.
  void recruit(int count) {
    int submitted = 0;
    submitter = count == 0 ? null : Thread.currentThread();
    try {
      while (submitted < count && workers.submit(helper)) {
        submitted++;
      }
    } finally {
      submitter = null;
      if (submitted < count) {
        giveUp.accept(count - submitted);
      }
    }
  }

  private void help() {
    if (submitter == Thread.currentThread()) {
      // The executor ran this in place, where it would hold up the driver's bounded step.
      giveUp.accept(1);
    } else {
      work.run();
    }
  }
}
