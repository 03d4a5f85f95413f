package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import java.lang.invoke.MethodHandles;

/// Keeps one running value for each group, off-heap. It sees rows in row order, and a group that it
/// has not seen has the value of no rows. One thread at a time.
///
/// A loop over rows comes in two forms where speed matters: one for slots in a single page, and one
/// that looks up each group's page.
abstract class Accumulator {
  private static final OwnCompilation ADD =
      new OwnCompilation(
          MethodHandles.lookup(), "add", Vector.class, Grouped.class, Workspace.class);

  /// The column of each chunk that is aggregated.
  final int input;

  /// A slot for each group, which starts as zeros. [GroupTable] adds slots before it calls the
  /// methods below.
  final PagedBuffer slots;

  Accumulator(MemoryAccount memory, int input, int slotBytes) {
    this.input = input;
    slots = new PagedBuffer(memory, slotBytes);
  }

  /// Calls [#add] as an [OwnCompilation].
  final void addWithoutInlining(Vector column, Grouped rows, Workspace w) {
    try {
      ADD.method().invokeExact(this, column, rows, w);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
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

  /// The group of each of `count` entries, in scratch.
  Rows groupsOf(int from, int count, Scratch scratch) {
    Rows groups = scratch.rows(count);
    groups.setRange(0, from, count);
    return groups;
  }

  /// Takes in some entries, starting at `from`, of a twin that has seen later rows.
  ///
  /// @param groups this one's group for each of those entries, listed by row
  abstract void merge(Accumulator later, int from, Grouped groups, Workspace w);

  /// The value of `aggregate` for `count` groups, which lasts until the next change.
  abstract Vector read(Term.Aggregate aggregate, int from, int count, Workspace w);

  /// A copy of some slots, as values of their width.
  final Vector readSlots(Type type, int from, int count, Scratch scratch) {
    Vector values = scratch.fixed(type, count);
    slots.copyTo(from, count, values.data(), 0);
    return values;
  }

  /// Forgets every group, and gives all memory back. It can be used again.
  void release() {
    slots.release();
  }
}
