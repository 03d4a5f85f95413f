package dev.eddy.exec.join;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;

/// Lines up a join's build rows by the ids of their keys, with a counting sort. Each id then has a
/// range of *positions*, and each position a row. One thread builds it, and any may then read it.
///
/// It leaves out whichever of its two arrays would only count upwards.
final class KeyGroups {
  private enum Pass {
    SURVEY,
    COUNT,
    SUM,
    PLACE,
    DONE
  }

  /// Where each id's positions start, from index [#shift] on.
  private final IntArray starts;

  private final IntArray rows;
  private final int[] listed = new int[Blocks.LENGTH];

  private Pass pass = Pass.SURVEY;
  private int done;
  private int last;
  private int positions;
  private int shift;

  /// Whether each row's position is its own number.
  private boolean inPlace = true;

  /// Whether each id has one position, which is the id.
  private boolean unique;

  KeyGroups(MemoryAccount memory) {
    starts = new IntArray(memory);
    rows = new IntArray(memory);
  }

  /// Completes it for rows that are each their own id; or given one key, that all have id 0.
  void setInPlace(int rowCount, boolean oneKey) {
    positions = rowCount;
    unique = !oneKey || rowCount == 1;
    if (!unique) {
      starts.reserve(2);
      listed[0] = 0;
      listed[1] = rowCount;
      starts.write(0, 2, listed);
    }
    pass = Pass.DONE;
  }

  /// Does a bounded part of lining up the rows, and returns whether that is done.
  ///
  /// @param usesEveryId whether each id below `idCount` belongs to some row
  boolean build(IntArray ids, int rowCount, int idCount, boolean usesEveryId, Blocks block) {
    if (pass == Pass.DONE || (pass == Pass.COUNT && !starts.growTowards(idCount + 2))) {
      return pass == Pass.DONE;
    }
    int total = pass == Pass.SUM ? idCount + 2 : rowCount;
    for (int end = Math.min(total, done + JoinTable.STEP_ROWS), size; done < end; done += size) {
      size = Math.min(Blocks.LENGTH, end - done);
      (pass == Pass.SUM ? starts : ids).read(done, size, block.ints);
      switch (pass) {
        case SURVEY -> survey(block.ints, size);
        case COUNT ->
            starts.increment(block.ints, 2, keepPresent(block.ints, size), block.moreInts);
        case SUM -> sum(block.ints, size);
        default -> place(block.ints, size);
      }
    }
    if (done == total) {
      nextPass(usesEveryId && positions == idCount);
    }
    return pass == Pass.DONE;
  }

  private void nextPass(boolean oneRowEach) {
    done = 0;
    last = 0;
    unique = oneRowEach;
    if (pass == Pass.SURVEY && !unique) {
      pass = Pass.COUNT;
    } else if (pass == Pass.COUNT) {
      pass = Pass.SUM;
    } else if (pass == Pass.PLACE || inPlace) {
      // Placing moves each start on to the next.
      shift = inPlace ? 1 : 0;
      pass = Pass.DONE;
    } else {
      rows.reserve(positions);
      pass = Pass.PLACE;
    }
  }

  private void survey(int[] ids, int size) {
    int falls = 0;
    int absent = 0;
    int previous = last;
    for (int i = 0; i < size; i++) {
      falls |= ids[i] - previous;
      absent += ids[i] >>> 31;
      previous = ids[i];
    }
    last = previous;
    inPlace &= falls >= 0 && absent == 0;
    positions += size - absent;
  }

  /// Drops the rows that have no id, and lists the others.
  private int keepPresent(int[] ids, int size) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      int id = ids[i];
      ids[kept] = id;
      listed[kept] = done + i;
      kept += ~id >>> 31;
    }
    return kept;
  }

  private void sum(int[] counts, int size) {
    int total = last;
    for (int i = 0; i < size; i++) {
      total += counts[i];
      counts[i] = total;
    }
    last = total;
    starts.write(done, size, counts);
  }

  private void place(int[] ids, int size) {
    int kept = keepPresent(ids, size);
    if (!unique) {
      starts.increment(ids, 1, kept, ids);
    }
    rows.scatter(ids, kept, listed);
  }

  /// The rows that have a key.
  int positions() {
    return positions;
  }

  boolean isUnique() {
    return unique;
  }

  boolean isInPlace() {
    return inPlace;
  }

  /// Puts the first position of each id in its place, and the one after its last in `ends`.
  void findRanges(int[] ids, int count, int[] ends) {
    if (unique) {
      endsOfOne(ids, count, ends);
    } else {
      starts.gather(ids, shift + 1, count, ends);
      starts.gather(ids, shift, count, ids);
    }
  }

  /// The ends of ranges that have one position each.
  static void endsOfOne(int[] firsts, int count, int[] ends) {
    for (int i = 0; i < count; i++) {
      ends[i] = firsts[i] + 1;
    }
  }

  int rowAt(int position) {
    return inPlace ? position : rows.get(position);
  }

  /// The row at each position: the same list, or one in scratch.
  Rows rowsAt(Rows at, Scratch scratch) {
    return inPlace ? at : rows.take(at, scratch);
  }

  /// Puts other rows at a block of positions. They have the same ids as those that were there.
  void setRows(int from, int count, int[] others) {
    rows.reserve(positions);
    rows.write(from, count, others);
    inPlace = false;
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  void release() {
    starts.release();
    rows.release();
    pass = Pass.SURVEY;
    done = 0;
    last = 0;
    positions = 0;
    shift = 0;
    inPlace = true;
    unique = false;
  }
}
