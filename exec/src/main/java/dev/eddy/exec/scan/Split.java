package dev.eddy.exec.scan;

import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import org.jspecify.annotations.Nullable;

/// A run of rows that is filtered and projected as a unit, and how far it has got. Recycled.
final class Split {
  static final int NO_CONJUNCT = -1;

  private final GrowableBuffer maskWords;

  /// Bit `i` is set while row `begin + i` is wanted.
  final Mask mask = new Mask();

  /// For each conjunct, whether it has run or the zones have proved it.
  final boolean[] settled;

  long generation;
  long begin;

  /// The conjunct whose segments have been asked for.
  int current;

  boolean filtered;

  /// Whether any row passed the filter. It is noted only for a remote table.
  boolean keptRows;

  /// Whether the projection's segments have all arrived.
  boolean loaded;

  /// Kept until the splits before this one are done, so that read-ahead never changes the outcome.
  @Nullable RuntimeException failure;

  Split(ScanContext context, int conjuncts) {
    maskWords = context.resources().newBuffer();
    settled = new boolean[conjuncts];
  }

  /// Leaves [#settled] and the bits of the mask to the caller.
  void start(long generation, long begin, int rows) {
    mask.wrap(maskWords.reserve(Mask.byteSize(rows)), rows);
    this.generation = generation;
    this.begin = begin;
    current = NO_CONJUNCT;
    filtered = false;
    keptRows = false;
    loaded = false;
    failure = null;
  }
}
