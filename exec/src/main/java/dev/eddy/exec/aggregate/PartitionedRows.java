package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.keys.Partitioner;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameWriter;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import java.util.List;

/// What one thread has of an aggregate's input outside its [GroupTable]: a [Partitioner] for each
/// [Lane]. One thread at a time.
///
/// First the table's distinct values are set apart, and then perhaps its groups are *evicted*. Each
/// lane has its frames in the order of their rows, so `first`, `last` and float sums are unchanged.
final class PartitionedRows {
  private static final int MAX_ENTRIES_PER_STEP = 4096;

  /// So many entries tell the size of the others.
  private static final int SAMPLE_ENTRIES = 32;

  private final List<Lane> lanes;
  private final GroupTable table;
  private final MemoryAccount tableMemory;
  private final Spill spill;
  private final Partitioner[] partitioners;
  private final Chunk[] states;
  private final FrameWriter measurer;

  private boolean hasGroups;
  private boolean takesRows;

  /// The number of the next row or evicted group.
  private long nextNumber;

  // The entries that have left the table, and how many more go in each step.
  private int moved;
  private int movedPerStep;

  PartitionedRows(List<Lane> lanes, GroupTable table, MemoryAccount tableMemory, Spill spill) {
    this.lanes = lanes;
    this.table = table;
    this.tableMemory = tableMemory;
    this.spill = spill;
    partitioners =
        lanes.stream().map(lane -> lane.newPartitioner(spill)).toArray(Partitioner[]::new);
    states =
        lanes.stream().map(lane -> new Chunk(lane.states().types().size())).toArray(Chunk[]::new);
    measurer = new FrameWriter(spill);
  }

  Partitioner partitioner(int lane) {
    return partitioners[lane];
  }

  /// Whether the table has had its distinct values set apart, or can have none.
  boolean hasAllPairs() {
    DistinctCount[] distincts = table.distincts();
    return distincts.length == 0 || distincts[distincts.length - 1].isApart();
  }

  /// Whether any group is in the first lane.
  boolean hasGroups() {
    return hasGroups;
  }

  /// Whether rows go to the first lane, and not to the table.
  boolean takesRows() {
    return takesRows;
  }

  /// Has later rows go to the first lane. The table is empty.
  void takeRows() {
    hasGroups = true;
    takesRows = true;
  }

  long nextNumber() {
    return nextNumber;
  }

  void setNextNumber(long number) {
    nextNumber = number;
  }

  /// Does a bounded part of making room to [#add] a chunk, and returns whether that is done.
  boolean prepare(Workspace w) {
    boolean ready = true;
    for (int lane = takesRows ? 0 : 1; ready && lane < partitioners.length; lane++) {
      ready = partitioners[lane].prepare(lanes.get(lane).rows(), w);
    }
    return ready;
  }

  /// Gives a chunk to the lanes that take it, and to the table unless they all do.
  void add(Chunk chunk, Workspace w) {
    Mask live = chunk.live();
    if (live != null && (takesRows || lanes.size() > 1)) {
      GroupTable.closeGaps(chunk, live, w);
    }
    for (int i = 0; takesRows && i < chunk.columnCount(); i++) {
      chunk.setColumn(i, Vectors.flatten(chunk.column(i), w));
    }
    for (int lane = 1; lane < partitioners.length && hasAllPairs(); lane++) {
      addPairs(lane, chunk, w);
    }
    if (takesRows) {
      number(chunk, chunk.rowCount());
      partitioners[0].add(chunk, w);
    } else {
      table.add(chunk, w);
    }
  }

  private void number(Chunk chunk, int count) {
    chunk.setRows(count, nextNumber, null);
    nextNumber += count;
  }

  private void addPairs(int lane, Chunk chunk, Workspace w) {
    int mark = w.scratch().mark();
    Chunk pairs = states[lane];
    int value = pairs.columnCount() - 1;
    for (int i = 0; i <= value; i++) {
      int input = i < value ? i : table.distincts()[lane - 1].input;
      pairs.setColumn(i, Vectors.flatten(chunk.column(input), w));
    }
    pairs.setRows(chunk.rowCount(), 0, null);
    Mask valid = pairs.column(value).validity();
    int count = valid == null ? chunk.rowCount() : valid.count();
    if (valid != null && count > 0 && count < chunk.rowCount()) {
      GroupTable.closeGaps(pairs, valid, w);
    }
    if (count > 0) {
      partitioners[lane].add(pairs, w);
    }
    w.scratch().rewind(mark);
  }

  /// Does a bounded part of setting the table's distinct values apart, and returns whether that is
  /// done. The table takes no rows meanwhile.
  boolean evictPairs(Workspace w) {
    for (int lane = 1; lane < partitioners.length; lane++) {
      DistinctCount distinct = table.distincts()[lane - 1];
      if (!distinct.isApart()) {
        if (!move(lane, w)) {
          return false;
        }
        distinct.setApart();
      }
    }
    return true;
  }

  /// As [#evictPairs], and then for the groups, which leaves the table empty.
  boolean evictGroups(Workspace w) {
    if (!evictPairs(w) || !move(0, w)) {
      return false;
    }
    hasGroups = true;
    table.release();
    return evictPairs(w);
  }

  private int entries(int lane) {
    return lane == 0 ? table.groupCount() : table.distincts()[lane - 1].entries(table.groupCount());
  }

  /// Copies some more of a lane's entries from the table, or returns true if none is left.
  private boolean move(int lane, Workspace w) {
    if (moved == entries(lane)) {
      moved = 0;
      return true;
    }
    if (!partitioners[lane].prepare(lanes.get(lane).states(), w)) {
      return false;
    }
    if (moved == 0) {
      long bytes = Math.max(entryBytes(lane, w), tableMemory.bytes() / entries(lane) / 4);
      movedPerStep =
          Math.clamp(Partitioner.stagingBytes(spill) / 2 / bytes, 1, MAX_ENTRIES_PER_STEP);
    }
    int count = Math.min(movedPerStep, entries(lane) - moved);
    Rows groups = read(lane, moved, count, w.scratch());
    if (lane == 0) {
      number(states[0], count);
    } else {
      table.distincts()[lane - 1].uncount(groups);
    }
    partitioners[lane].add(states[lane], w);
    moved += count;
    return false;
  }

  /// Shows some of a lane's entries as its states, and returns their groups.
  private Rows read(int lane, int from, int count, Scratch scratch) {
    Chunk out = states[lane];
    out.setRows(count, 0, null);
    if (lane == 0) {
      table.save(from, count, out, scratch);
      return scratch.range(from, count);
    }
    DistinctCount distinct = table.distincts()[lane - 1];
    Rows groups = distinct.groupsOf(from, count, scratch);
    table.readKeys(groups, out, scratch);
    out.setColumn(out.columnCount() - 1, distinct.saveEntries(from, count, scratch));
    return groups;
  }

  /// About the bytes that one of the table's groups or pairs takes in a frame; 0 if it has none.
  long entryBytes(int lane, Workspace w) {
    int count = Math.min(SAMPLE_ENTRIES, entries(lane));
    if (count == 0) {
      return 0;
    }
    int mark = w.scratch().mark();
    read(lane, entries(lane) - count, count, w.scratch());
    long bytes = measurer.measure(lanes.get(lane).states(), states[lane], w);
    w.scratch().rewind(mark);
    return Math.ceilDiv(bytes, count);
  }

  /// Does a bounded part of moving all staged rows to their streams, and returns whether that is
  /// done.
  boolean flush(Workspace w) {
    boolean done = true;
    for (int lane = 0; done && lane < partitioners.length; lane++) {
      done = partitioners[lane].flush(w);
    }
    return done;
  }

  /// Takes over the frames of a later morsel. Both have been flushed.
  void adopt(PartitionedRows later) {
    for (int lane = 0; lane < partitioners.length; lane++) {
      partitioners[lane].adopt(later.partitioners[lane]);
    }
  }

  /// The bytes of the frames that are in memory.
  long heldBytes() {
    long bytes = 0;
    for (Partitioner partitioner : partitioners) {
      bytes += partitioner.heldBytes();
    }
    return bytes;
  }

  /// As [Spill#write], for every lane.
  Step write(boolean all) {
    Step step = Step.FINISHED;
    for (int lane = 0; step == Step.FINISHED && lane < partitioners.length; lane++) {
      step = partitioners[lane].write(all);
    }
    return step;
  }

  /// Starts again, once its frames have been adopted. It keeps the memory in which it stages rows.
  void reset() {
    hasGroups = false;
    takesRows = false;
    nextNumber = 0;
    moved = 0;
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  void release() {
    reset();
    for (Partitioner partitioner : partitioners) {
      partitioner.release();
    }
  }
}
