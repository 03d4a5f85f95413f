package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// Keeps one running value for each group, off-heap. It sees rows in row order, and a group that it
/// has not seen has the value of no rows. One thread at a time.
abstract class Accumulator {
  /// The column of each chunk that is aggregated.
  final int input;

  Accumulator(int input) {
    this.input = input;
  }

  /// Borrows the column for this call. It is flat, or else this [#takesUnexpanded] it.
  abstract void add(Vector column, Grouped rows, Workspace w);

  boolean takesUnexpanded(Vector column) {
    return false;
  }

  /// Whether one row may stand for a run of equal ones, with its length among [Grouped#weights].
  boolean takesWeights() {
    return true;
  }

  /// Whether it leaves out rows that are not [Grouped#counted].
  boolean takesGaps() {
    return true;
  }

  /// How many things it holds for `groupCount` groups, each of which a merge must visit.
  int entries(int groupCount) {
    return groupCount;
  }

  /// Takes in `size` entries from `from` of a twin that has seen later rows.
  ///
  /// @param groups this one's group for each of the twin's
  abstract void merge(Accumulator later, int from, int size, Grouped groups, Workspace w);

  /// The value of `aggregate` for `count` groups, which lasts until the next change.
  abstract Vector read(Term.Aggregate aggregate, int from, int count, Workspace w);

  /// Forgets every group, and gives all memory back. It can be used again.
  abstract void release();
}
