package dev.eddy.exec.parallel;

import dev.eddy.exec.Wakeup;
import dev.eddy.exec.pipeline.Step;
import org.jspecify.annotations.Nullable;

/// Works through one morsel of rows at a time, and keeps the results until the driver has used
/// them. Any thread may take its next step, but only one at a time.
public abstract class Strand {
  /// Signalled when a read that this strand waits for has ended.
  protected final Wakeup wakeup = new Wakeup();

  // Guarded by the schedule. While there is an owner, only it writes any but `taken`.
  @Nullable Thread owner;
  long begin;
  long end;
  boolean opened;
  boolean finished;
  boolean full;
  @Nullable Throwable failure;

  /// The outputs of this morsel that have been made, and those that the driver is done with.
  int made;

  int taken;

  // The owner's own, from taking the strand to putting it back.
  boolean drained;
  Step outcome = Step.PROGRESS;

  /// Turns to the rows from `begin` up to `end`, which come after those of every earlier morsel.
  protected abstract void open(long begin, long end);

  /// Does a bounded amount of work, and starts the reads that it called for.
  ///
  /// @param drained whether the driver is done with every output so far
  protected abstract Step step(boolean drained);

  /// Whether it must not take another step until the driver is done with its outputs.
  protected abstract boolean isFull();

  /// The first row of its morsel. For the driver, while this strand is the head.
  public final long begin() {
    return begin;
  }

  public final long end() {
    return end;
  }

  /// What ended its morsel early, if anything did. For the driver, once it is told of the end.
  public final @Nullable Throwable failure() {
    return failure;
  }

  final boolean canRun() {
    return owner == null && !finished && !wakeup.isArmed() && (!full || taken == made);
  }

  /// Called by the owner, with no lock held. Throws nothing.
  final void advance() {
    wakeup.clear();
    try {
      if (!opened) {
        opened = true;
        open(begin, end);
      }
      outcome = step(drained);
      if (outcome == Step.WAITING) {
        wakeup.arm();
      }
    } catch (RuntimeException | Error e) {
      failure = e;
      outcome = Step.FINISHED;
    }
  }
}
