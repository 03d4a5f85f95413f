package dev.eddy.exec.live;

import dev.eddy.error.LimitReachedException;
import dev.eddy.io.write.WriterGroup;
import dev.eddy.table.ColumnPath;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A live table's background work, a bounded step at a time: syncing, sealing, compaction,
/// retention and clean-up. Any thread may take a step, and one does at a time.
final class Maintenance {
  /// Half of the second that a commit may wait for its sync, since a step may be under way.
  private static final long SYNC_MILLIS = 500;

  /// How often it looks for rows that have ended or expired, when no file has changed.
  private static final long REVIEW_MILLIS = 2_000;

  private static final long LONGEST_PAUSE_MILLIS = 60_000;

  /// Queries may hold the memory only for a moment, so a seal is tried again before anyone is told.
  private static final int SHORTAGES_BORNE = 4;

  private final LiveContext table;
  private final LiveSettings settings;
  private final WriterGroup writers;
  private final Generations generations;
  private final Journal journal;
  private final Epochs epochs;
  private final CompactionPolicy policy;
  private final FileLoader loader;
  private final ReentrantLock working = new ReentrantLock(true);

  // Made once, since each step passes one.
  private final Runnable sealed = this::noteSeal;
  private final Runnable merged = this::noteMerge;

  // Guarded by `working`.
  private @Nullable TailSeal seal;

  /// At most two, the smaller first, so that a long merge holds up no short one.
  private final List<FileMerge> merges = new ArrayList<>();

  private boolean filesChanged = true;
  private boolean hasLeftovers = true;
  private long syncedAt;
  private long reviewedAt;
  private long mergesResumeAt;
  private long pauseMillis = REVIEW_MILLIS;
  private int shortages;
  private boolean closed;
  private final long openedNanos = System.nanoTime();

  /// Whether the last merge failed, and none has ended since.
  private volatile boolean mergeFailed;

  private final AtomicLong compactions = new AtomicLong();

  Maintenance(
      LiveContext table,
      LiveSettings settings,
      WriterGroup writers,
      Generations generations,
      Journal journal,
      Epochs epochs) {
    this.table = table;
    this.settings = settings;
    this.writers = writers;
    this.generations = generations;
    this.journal = journal;
    this.epochs = epochs;
    policy = new CompactionPolicy(table);
    loader = new FileLoader(generations, this::syncIfDue);
  }

  boolean owesMerge() {
    return mergeFailed;
  }

  long compactions() {
    return compactions.get();
  }

  /// Returns false if there was nothing to do. What fails is given up, and tried again by a later
  /// step.
  boolean step() {
    working.lock();
    try {
      return !closed && takeStep();
    } catch (IOException e) {
      throw table.failure("write", e);
    } finally {
      working.unlock();
    }
  }

  /// The user's clock may stand still or jump, so only a simulation goes by it.
  private long millis() {
    return settings.ticks()
        ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - openedNanos)
        : settings.clock().millis();
  }

  private void syncIfDue() {
    if (Math.abs(millis() - syncedAt) >= SYNC_MILLIS) {
      syncedAt = millis();
      try {
        journal.sync();
      } catch (IOException e) {
        throw table.failure("sync", e);
      }
    }
  }

  private boolean takeStep() throws IOException {
    long now = millis();
    syncIfDue();
    generations.releaseRetired();
    if (journal.isStale()) {
      saveAndCleanUp();
      return true;
    }
    if (filesChanged || Math.abs(now - reviewedAt) >= REVIEW_MILLIS) {
      filesChanged = false;
      reviewedAt = now;
      review(now);
      return true;
    }
    Epochs.Cut cut = epochs.oldest();
    if (cut != null && (merges.isEmpty() || !policy.isCrowded())) {
      stepSeal(cut);
    } else if (!merges.isEmpty()) {
      stepMerge(merges.getFirst(), now);
    } else {
      return false;
    }
    return true;
  }

  private void saveAndCleanUp() throws IOException {
    journal.save();
    hasLeftovers = !journal.cleanUp();
  }

  private void review(long now) throws IOException {
    if (epochs.isOld() && !epochs.hasBacklog()) {
      table.locked(epochs::cut);
    }
    expire();
    if (hasLeftovers) {
      hasLeftovers = !journal.cleanUp();
    }
    if (loader.equip(generations.current().files())) {
      generations.refresh();
    }
    if (now >= mergesResumeAt) {
      chooseMerge();
    }
  }

  private void expire() {
    Duration retention = settings.retention();
    if (retention == null) {
      return;
    }
    long horizon =
        Math.floorDiv(settings.clock().millis(), 1000) - retention.minusNanos(1).toSeconds() - 1;
    Set<LiveFile> expired =
        generations.current().files().stream()
            .filter(file -> file.entry.partition() <= horizon)
            .collect(Collectors.toSet());
    if (!expired.isEmpty()) {
      List.copyOf(merges).stream()
          .filter(merge -> expired.contains(merge.files.getFirst()))
          .forEach(this::end);
      table.locked(() -> {
        generations.replace(expired, List.of(), _ -> {});
        journal.filesChanged(null);
      });
    }
  }

  private void chooseMerge() {
    Generation generation = generations.acquire();
    try {
      List<LiveFile> files =
          policy.choose(
              generation,
              merges.stream().flatMap(merge -> merge.files.stream()).collect(Collectors.toSet()));

      if (!files.isEmpty()
          && (merges.isEmpty()
              || (merges.size() == 1
                  && 2 * LiveFile.rowsIn(files) < LiveFile.rowsIn(merges.getFirst().files)))) {
        merges.addFirst(new FileMerge(table, newWriter(!policy.isLast(files, generation)), files));
      }
    } finally {
      generation.snapshot().release();
    }
  }

  private PartWriter newWriter(boolean quick) {
    return new PartWriter(table, writers, quick, this::syncIfDue);
  }

  /// Returns false once it has been published.
  private boolean advance(PartRewrite rewrite, Runnable published) {
    if (rewrite.inputs.isEmpty()) {
      Generation generation = generations.acquire();
      try {
        rewrite.start(generation);
      } finally {
        generation.snapshot().release();
      }
    }
    if (rewrite.step()) {
      return true;
    }
    loader.prepare(rewrite.output.files());
    table.locked(() -> {
      rewrite.publish(generations);
      published.run();
    });
    filesChanged = true;
    return false;
  }

  private void noteSeal() {
    epochs.sealed();
    shortages = 0;
  }

  private void noteMerge() {
    journal.filesChanged(null);
    compactions.incrementAndGet();
    pauseMillis = REVIEW_MILLIS;
    mergeFailed = false;
  }

  private void stepSeal(Epochs.Cut cut) {
    TailSeal current = seal != null ? seal : new TailSeal(table, newWriter(true), cut.chunks());
    seal = null;
    try {
      seal = advance(current, sealed) ? current : null;
    } catch (LimitReachedException e) {
      if (!merges.isEmpty()) {
        // Sealing comes first, and is tried again with the memory of the largest merge.
        policy.shrinkBelow(merges.getLast());
        end(merges.getLast());
      } else if (++shortages > SHORTAGES_BORNE) {
        throw e;
      }
    } finally {
      if (seal == null) {
        discard(current);
      }
    }
  }

  private void stepMerge(FileMerge merge, long now) {
    try {
      if (!advance(merge, merged)) {
        end(merge);
      }
    } catch (RuntimeException | Error e) {
      end(merge);
      if (e instanceof LimitReachedException && policy.shrinkBelow(merge)) {
        return;
      }
      mergeFailed = true;
      mergesResumeAt = now + pauseMillis;
      pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
      throw e;
    }
  }

  private void end(FileMerge merge) {
    merges.remove(merge);
    discard(merge);
  }

  private void discard(PartRewrite rewrite) {
    hasLeftovers = true;
    filesChanged = true;
    rewrite.close();
  }

  /// Writes any manifest that is due.
  void save() {
    working.lock();
    try {
      generations.source.checkOpen();
      saveAndCleanUp();
    } catch (IOException e) {
      throw table.failure("write", e);
    } finally {
      working.unlock();
    }
  }

  /// See [FileLoader#pinRows].
  void pinRows(UnaryOperator<List<ColumnPath>> change) {
    working.lock();
    try {
      generations.source.checkOpen();
      filesChanged = true;
      loader.pinRows(change);
      generations.releaseRetired();
    } finally {
      working.unlock();
    }
  }

  /// Waits for the step under way, gives up what is unfinished, and then runs `last`.
  void close(Runnable last) {
    working.lock();
    try {
      closed = true;
      try {
        List.copyOf(merges).forEach(this::end);
        if (seal != null) {
          seal.close();
        }
      } finally {
        last.run();
      }
    } finally {
      working.unlock();
    }
  }
}
