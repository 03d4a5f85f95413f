package dev.eddy.exec.scan;

import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.error.EddyException;
import dev.eddy.exec.context.Counters;
import dev.eddy.exec.context.Mechanism;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowScope;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.table.PartList;
import org.jspecify.annotations.Nullable;

/// Cuts the rows asked for into splits, from the first row up or from the last down, and skips
/// those that are out of scope or that the zones rule out.
///
/// A split also ends where a zone verdict changes, so it holds no pruned row, and a conjunct that
/// is proved for part of it is proved for all of it.
final class Splitter {
  /// Bounds a split's mask to 16 KiB, and the work of one step.
  static final int MAX_LAYOUT_ROWS = 128 * 1024;

  // Small chunks are grouped, so that their reads can be merged, until one of these is reached.
  // A split holds all its segments at once, so few rows must not mean many bytes.
  private static final int MAX_GROUPED_ROWS = 8 * 1024;
  private static final int MAX_GROUPED_BYTES = 1 << 20;
  private static final int MAX_GROUPED_PIECES = 32;

  /// Rows between deleted ones are worth offering to the statistics only if there are this many.
  private static final int FEWEST_ANSWERED_ROWS = 256;

  private static final int FILES_SCOUTED = 32;

  private final ScanContext context;
  private final Conjuncts conjuncts;
  private final Projection projection;
  private final @Nullable ZoneAnswers answers;
  private final TableInput input;
  private final Proof proof = new Proof();

  private long groupedRows;
  private RowScope scope;
  private boolean backward;

  // The rows that no split has yet taken.
  private long low;
  private long high;

  private long generation;

  /// The most rows in the next split. Under a limit it starts small, and doubles.
  private long stride;

  /// The rows that splits may still take before the scan pauses.
  private long quota;

  /// The last zone counted as pruned.
  private long countedZone;

  Splitter(
      TableInput input,
      ScanContext context,
      Conjuncts conjuncts,
      Projection projection,
      @Nullable ZoneAnswers answers) {
    this.input = input;
    this.answers = context.settings().uses(Mechanism.PRUNING) ? answers : null;
    this.context = context;
    this.conjuncts = conjuncts;
    this.projection = projection;
    scope = input.scope();
  }

  /// @param limit no stage has a use for more rows than this
  void start(long begin, long end, boolean backward, RowScope scope, long limit) {
    PartList parts = input.parts();
    long rowBytes = 1 + parts.byteSize() / Math.max(parts.rowCount(), 1);
    groupedRows = Long.highestOneBit(Math.clamp(MAX_GROUPED_BYTES / rowBytes, 1, MAX_GROUPED_ROWS));
    this.scope = scope;
    this.backward = backward;
    generation = 0;
    countedZone = -1;
    stride = limit < MAX_LAYOUT_ROWS ? MAX_GROUPED_ROWS : MAX_LAYOUT_ROWS;
    resume(begin, end);
  }

  void resume(long begin, long end) {
    low = begin;
    high = end;
    quota = Long.MAX_VALUE;
    pass(0);
  }

  void pauseAfter(long rows) {
    quota = rows;
  }

  boolean isDone() {
    return low >= high;
  }

  /// The next row to be taken.
  long row() {
    return backward ? high - 1 : low;
  }

  /// The generation of the latest split or skipped run.
  long generation() {
    return generation;
  }

  /// Takes the next run of rows. OUTPUT means that `split` now holds it, and PROGRESS that it was
  /// pruned, or answered from statistics.
  Step next(Split split) {
    int fixedRows = context.settings().splitRows();
    long most = fixedRows > 0 ? fixedRows : backward ? groupedRows : stride;
    // Statistics may answer for more rows than a split holds.
    proof.start(answers == null ? Math.min(high - low, most) : high - low, backward);
    Verdict verdict = conjuncts.prove(generation + 1, row(), proof, split.settled);
    if (verdict == null) {
      if (input.parts().isRemote()) {
        scout(split.settled);
      }
      return Step.WAITING;
    }
    generation++;
    if (verdict == Verdict.NONE) {
      prune();
      return Step.PROGRESS;
    }
    long answered = answers != null && !backward && allProved(split) ? answer(answers) : 0;
    if (answered == ZoneAnswers.WAITING) {
      return Step.WAITING;
    }
    if (answered > 0) {
      pass(answered);
      return Step.PROGRESS;
    }
    if (quota <= 0) {
      high = low;
      return Step.PROGRESS;
    }
    proof.shortenTo(most);
    if (backward) {
      long begin = Math.max(high - proof.rows(), row() - row() % most);
      open(split, Math.min(scope.skipUp(begin), row()), high);
      pass(high - begin);
    } else {
      long limit = low + proof.rows();
      long end = Math.min(limit, fixedRows > 0 ? low - low % most + most : layoutEnd(limit));
      open(split, low, Math.max(scope.skipDown(end - 1), low) + 1);
      quota -= end - low;
      pass(end - low);
    }
    stride = Math.min(2 * stride, MAX_LAYOUT_ROWS);
    return Step.OUTPUT;
  }

  /// Asks for the footers and zone maps of the next files that their statistics do not settle. Each
  /// would otherwise cost two round trips in turn.
  ///
  /// @param unused is overwritten
  private void scout(boolean[] unused) {
    PartList parts = input.parts();
    int step = backward ? -1 : 1;
    int part = parts.partOf(row(), 0) + step;
    // Under a limit, the first file may be enough.
    long files = stride < MAX_LAYOUT_ROWS ? 0 : FILES_SCOUTED;
    for (int tried = 0; files > 0 && tried < 8 * FILES_SCOUTED; tried++, part += step) {
      if (part < 0 || part == parts.partCount()) {
        return;
      }
      long begin = Math.max(parts.start(part), low);
      long end = Math.min(parts.start(part + 1), high);
      if (begin < end) {
        proof.start(Math.min(end - begin, MAX_GROUPED_ROWS), backward);
        try {
          files -=
              conjuncts.prove(generation + 1, backward ? end - 1 : begin, proof, unused)
                      == Verdict.NONE
                  ? 0
                  : 1;
        } catch (EddyException _) {
          // It will be met again in its turn.
          return;
        }
      }
    }
  }

  private static boolean allProved(Split split) {
    boolean all = true;
    for (boolean proved : split.settled) {
      all &= proved;
    }
    return all;
  }

  /// Statistics know nothing of deleted rows, so they are offered only runs that have none.
  private long answer(ZoneAnswers answers) {
    long unbroken = scope.firstGap(low) - low;
    if (unbroken < Math.min(proof.rows(), FEWEST_ANSWERED_ROWS)) {
      proof.shortenTo(MAX_GROUPED_ROWS - low % MAX_GROUPED_ROWS);
      return 0;
    }
    proof.shortenTo(unbroken);
    return answers.absorb(generation, low, proof);
  }

  /// Skips the run just ruled out. What follows is tried with no bound on its length, so that one
  /// conjunct's envelopes can cross the file in a few steps.
  private void prune() {
    passPruned();
    proof.start(high - low, backward);
    if (!isDone() && conjuncts.keepsPruning(generation + 1, row(), proof)) {
      passPruned();
    }
  }

  private void passPruned() {
    Counters counters = context.counters();
    counters.rowsPruned += proof.rows();
    long length = proof.zoneLength();
    if (length > 0) {
      long first = row() / length;
      long last = (backward ? high - proof.rows() : low + proof.rows() - 1) / length;
      counters.zonesPruned += Math.abs(last - first) + (first == countedZone ? 0 : 1);
      countedZone = last;
    }
    pass(proof.rows());
  }

  private long layoutEnd(long limit) {
    long wanted = Math.min(low + groupedRows, limit);
    long boundary = low;
    for (int pieces = 0; pieces < MAX_GROUPED_PIECES && boundary < wanted; pieces++) {
      boundary = Math.min(conjuncts.boundary(boundary), projection.boundary(boundary));
    }
    return boundary;
  }

  private void open(Split split, long begin, long end) {
    split.start(generation, begin, (int) (end - begin));
    scope.fill(split.mask, begin);
    context.counters().splits++;
    context.counters().rowsScanned += end - begin;
  }

  /// Moves on by `rows`, and then past any that are out of scope.
  private void pass(long rows) {
    if (backward) {
      high -= rows;
      high = isDone() ? high : scope.skipDown(high - 1) + 1;
    } else {
      low += rows;
      low = isDone() ? low : Math.min(high, scope.skipUp(low));
    }
  }
}
