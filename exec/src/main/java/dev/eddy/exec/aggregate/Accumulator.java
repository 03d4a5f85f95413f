package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/// Keeps one running value for each group, off-heap. It sees rows in row order, and a group that it
/// has not seen has the value of no rows. One thread at a time.
///
/// Most keep a field of the [GroupStates]. In [#add] and [#merge], each may leave one change in the
/// [StateUpdates] for its caller to apply.
abstract class Accumulator {
  private static final OwnCompilation ADD =
      new OwnCompilation(
          MethodHandles.lookup(), "add", Vector.class, Grouped.class, Workspace.class);

  /// The column of each chunk that is aggregated.
  final int input;

  /// Null unless it has two operands. It is then given their pairs, in place of [#input].
  final @Nullable Pair pair;

  Accumulator(int input) {
    this(input, null);
  }

  Accumulator(int input, @Nullable Pair pair) {
    this.input = input;
    this.pair = pair;
  }

  /// Makes room for new groups in memory of its own. It is called before the methods below.
  void grow(int groupCount) {}

  /// Calls [#add] as an [OwnCompilation].
  final void addWithoutInlining(Vector column, Grouped rows, Workspace w) {
    try {
      ADD.method().invokeExact(this, column, rows, w);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  /// The column is flat, or else this [#takesUnexpanded] it.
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

  /// The group of each of `count` entries, in scratch.
  Rows groupsOf(int from, int count, Scratch scratch) {
    return scratch.range(from, count);
  }

  /// The type of what [#save] gives for a group.
  Type stateType() {
    return Type.I64;
  }

  /// The running values of `count` groups, as a flat vector that lasts until the next change.
  abstract Vector save(int from, int count, Scratch scratch);

  /// As [#save], for `count` entries.
  Vector saveEntries(int from, int count, Scratch scratch) {
    return save(from, count, scratch);
  }

  /// Takes in the entries that a twin which has seen later rows has saved.
  ///
  /// @param groups this one's group for each of those entries, listed by row
  abstract void merge(Vector saved, Grouped groups, Workspace w);

  /// The value of `aggregate` for `count` groups, which lasts until the next change.
  abstract Vector read(Term.Aggregate aggregate, int from, int count, Workspace w);

  /// Forgets every group, and gives its own memory back. It can be used again.
  void release() {}
}
