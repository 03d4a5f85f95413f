package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.paged.PagedBuffer;

/// Adds one [GroupTable] to a twin whose rows all come earlier: first its keys, and then each
/// accumulator's entries. One thread at a time.
final class TableMerge {
  private static final int ENTRIES_PER_STEP = 4096;
  private static final int KEYS = -1;

  private final GroupTable later;
  private final Chunk keys;

  /// Each group's number in the twin.
  private final PagedBuffer targets;

  // The accumulator that is being merged, or KEYS, and its next entry.
  private int stage = KEYS;
  private int merged;

  TableMerge(GroupTable later, MemoryAccount memory) {
    this.later = later;
    keys = new Chunk(later.keyCount());
    targets = new PagedBuffer(memory, 4);
  }

  /// Does a bounded part of it, and returns whether it is done.
  boolean advance(GroupTable earlier, Workspace w) {
    Accumulator[] accumulators = later.accumulators();
    for (int budget = ENTRIES_PER_STEP; budget > 0 && stage < accumulators.length; ) {
      int groups = later.groupCount();
      int entries = stage == KEYS ? groups : accumulators[stage].entries(groups);
      int size = Math.min(budget, entries - merged);
      if (size > 0) {
        int mark = w.scratch().mark();
        if (stage == KEYS) {
          mergeKeys(earlier, size, w);
        } else {
          mergeEntries(accumulators[stage], earlier, size, w);
        }
        w.scratch().rewind(mark);
      }
      budget -= size;
      merged += size;
      if (merged == entries) {
        stage++;
        merged = 0;
      }
    }
    return stage == accumulators.length;
  }

  private void mergeKeys(GroupTable earlier, int size, Workspace w) {
    // A table without keys has its one group even if it has had no row.
    later.addSlots();
    later.readKeys(w.scratch().range(merged, size), keys, w.scratch());
    keys.setRows(size, 0, null);
    targets.append(earlier.groupsOf(keys, w).distances(), 0, size);
  }

  private void mergeEntries(Accumulator source, GroupTable earlier, int size, Workspace w) {
    Rows groups = w.scratch().rows(size);
    targets.gather(source.groupsOf(merged, size, w.scratch()), groups.distances());
    earlier.merge(stage, source.saveEntries(merged, size, w.scratch()), groups, w);
  }

  /// Gives its memory back. It can be used again.
  void release() {
    targets.release();
    stage = KEYS;
    merged = 0;
  }
}
