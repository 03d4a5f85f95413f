package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Keeps each group's [Moments], of one column of f64s or of a pair.
final class Spread extends Accumulator {
  private final Type stateType;
  private final PagedBuffer states;
  private final long[] state;
  private final long[] more;

  Spread(MemoryAccount memory, int input, @Nullable Pair pair) {
    super(input, pair);
    int words = Moments.words(pair == null ? 1 : 2);
    stateType = Type.fixedSizeList(Type.I64, words);
    states = new PagedBuffer(memory, 8 * words);
    state = new long[words];
    more = new long[words];
  }

  @Override
  void grow(int groupCount) {
    states.grow(groupCount);
  }

  @Override
  boolean takesWeights() {
    return false;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Vector x = pair == null ? column : column.child(0);
    Vector y = pair == null ? column : column.child(1);
    Rows ids = rows.idsByRow(w);
    Mask counted = rows.counted(null, w.scratch());
    for (int row = 0; row < ids.count(); row++) {
      if (counted == null || counted.get(row)) {
        Moments.load(x, y, row, more);
        addMore(ids.get(row));
      }
    }
  }

  private void addMore(int group) {
    if (more[0] == 0) {
      return;
    }
    Span page = states.page(group);
    long at = states.offset(group);
    read(page, at, state);
    long[] sum = state[0] == 0 ? more : state;
    if (state[0] != 0) {
      Moments.combine(state, more);
      state[0] += more[0];
    }
    for (int i = 0; i < sum.length; i++) {
      page.setLong(at + 8L * i, sum[i]);
    }
  }

  private static void read(Span source, long at, long[] words) {
    for (int i = 0; i < words.length; i++) {
      words[i] = source.getLong(at + 8L * i);
    }
  }

  @Override
  Type stateType() {
    return stateType;
  }

  @Override
  Vector save(int from, int groups, Scratch scratch) {
    Vector saved = scratch.fixed(Type.I64, groups * state.length);
    states.copyTo(from, groups, saved.data(), 0);
    return scratch.vector(stateType, groups).addChild(saved);
  }

  @Override
  void merge(Vector saved, Grouped groups, Workspace w) {
    for (int i = 0; i < groups.rowCount(); i++) {
      read(saved.child(0).data(), 8L * more.length * i, more);
      addMore(groups.ids().get(i));
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    return Moments.values(
        aggregate.function(),
        save(from, groups, w.scratch()).child(0).data(),
        state.length,
        groups,
        w.scratch());
  }

  @Override
  void release() {
    states.release();
  }
}
