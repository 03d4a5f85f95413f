package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.keys.KeyIds;
import dev.eddy.exec.scan.ScanHints;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One thread's groups and their aggregates, off-heap. Groups are numbered in the order first seen.
/// One thread at a time.
final class GroupTable {
  /// The records of fewer groups stay in the processor's own cache.
  private static final int CACHED_GROUPS = 4096;

  private final GroupStates states = new GroupStates();
  private final @Nullable KeyIds keys;
  private final int keyCount;
  private final Term.Aggregate[] aggregates;

  /// Which accumulator answers each aggregate. Several may share one.
  private final Accumulator[] sources;

  private final Accumulator[] accumulators;
  private final DistinctCount[] distincts;
  private final Grouped grouped = new Grouped();
  private final Grouped weighted = new Grouped();
  private final boolean takesGaps;
  private final boolean sumsFloats;

  /// The keys of some groups, or of some runs.
  private final Chunk someKeys;

  private final GroupGrowth growth = new GroupGrowth();

  GroupTable(Grouping grouping, MemoryAccount memory) {
    Accumulators made = new Accumulators(grouping, states, memory);
    aggregates = grouping.aggregates().toArray(Term.Aggregate[]::new);
    sources = Arrays.stream(aggregates).map(made::of).toArray(Accumulator[]::new);
    accumulators = made.toArray();
    distincts =
        Arrays.stream(accumulators)
            .filter(DistinctCount.class::isInstance)
            .toArray(DistinctCount[]::new);
    takesGaps = Arrays.stream(accumulators).allMatch(Accumulator::takesGaps);
    sumsFloats =
        Arrays.stream(accumulators)
            .anyMatch(each -> each instanceof FloatSum || each instanceof Spread);
    List<Type> keyTypes = grouping.keyTypes();
    keyCount = keyTypes.size();
    keys = keyCount == 0 ? null : new KeyIds(memory, keyTypes, states.wordCount());
    states.setRecords(
        keys == null ? KeyIds.newRecords(memory, states.wordCount()) : keys.records());
    someKeys = new Chunk(keyCount);
  }

  /// See [ScanHints.Provider].
  ScanHints hintsFor(Relation.Scan scan, boolean direct) {
    List<Relation.Definition> outputs = scan.outputs();
    boolean gaps = takesGaps && outputs.stream().noneMatch(output -> Terms.canFail(output.term()));
    boolean summable =
        direct
            && ZoneTotals.suits(this)
            && outputs.stream().noneMatch(Relation.Definition::isComputed);
    return new ScanHints(true, gaps, summable ? new ZoneTotals(this) : null, null, 0, 0, List.of());
  }

  /// About the most that a table may grow by in one chunk: a page of each of its larger parts.
  ///
  /// @param memory the table's own
  static long growthBytes(MemoryAccount memory) {
    return Math.min(memory.bytes(), 4L * Pages.largePageBytes(memory));
  }

  int groupCount() {
    return keys == null ? 1 : keys.count();
  }

  /// Adds the next rows, whose columns are those of the aggregate's input. It may change the chunk.
  void add(Chunk chunk, Workspace w) {
    Mask live = chunk.live();
    if (live == null) {
      group(chunk, w);
    } else if (!groupWithGaps(chunk, live, w)) {
      closeGaps(chunk, live, w);
      group(chunk, w);
    }
    addSlots();
    // Where the records are few, nothing is gained by keeping operands for one pass.
    int atOnce = groupCount() < CACHED_GROUPS ? 1 : StateUpdates.CAPACITY;
    for (int first = 0; first < accumulators.length; first += atOnce) {
      accumulate(first, Math.min(first + atOnce, accumulators.length), chunk, w);
    }
    growth.add(chunk.rowCount(), entries());
  }

  /// Gives a chunk to a range of the accumulators.
  private void accumulate(int first, int end, Chunk chunk, Workspace w) {
    for (int i = first; i < end; i++) {
      int input = accumulators[i].input;
      if (input != Count.ROWS
          && !accumulators[i].takesUnexpanded(chunk.column(input))
          && !staysInRuns(accumulators[i], chunk)) {
        chunk.setColumn(input, Vectors.flatten(chunk.column(input), w));
      }
    }
    int mark = w.scratch().mark();
    for (int i = first; i < end; i++) {
      Accumulator accumulator = accumulators[i];
      if (accumulator.input == Count.ROWS) {
        accumulator.addWithoutInlining(Count.NO_NULLS, grouped, w);
      } else if (accumulator.pair != null) {
        accumulator.addWithoutInlining(accumulator.pair.in(chunk, w), grouped, w);
      } else if (staysInRuns(accumulator, chunk)) {
        applyUpdates(grouped, w);
        addRuns(accumulator, chunk.column(accumulator.input), w);
      } else {
        accumulator.addWithoutInlining(chunk.column(accumulator.input), grouped, w);
      }
    }
    applyUpdates(grouped, w);
    w.scratch().rewind(mark);
  }

  private void applyUpdates(Grouped rows, Workspace w) {
    if (!states.updates().isEmpty()) {
      states.updates().apply(rows.idsByRow(w), w.scratch().heapBlocks());
    }
  }

  /// Gives each accumulator room for each new group.
  void addSlots() {
    if (keys == null) {
      states.records().grow(1);
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.grow(groupCount());
    }
  }

  /// Finds the rows' groups: once for each run, if every key is in runs.
  private void group(Chunk chunk, Workspace w) {
    if (keys == null) {
      grouped.asOne(chunk.rowCount(), w.scratch());
      return;
    }
    for (int key = 0; key < keyCount; key++) {
      someKeys.setColumn(key, Runs.find(chunk.column(key), w));
    }
    Rows ends = Runs.endsOf(someKeys.column(0));
    for (int key = 1; key < keyCount && ends != null; key++) {
      Rows more = Runs.endsOf(someKeys.column(key));
      ends = more == null ? null : Runs.union(ends, more, w.scratch());
    }
    if (ends == null) {
      grouped.byRow(keys.assign(someKeys, w), keys.count());
      return;
    }
    for (int key = 0; key < keyCount; key++) {
      someKeys.setColumn(key, Runs.values(someKeys.column(key), ends, w));
    }
    grouped.byRun(keys.assign(someKeys, w), ends, keys.count());
  }

  /// Leaves the gaps in, which is quicker than closing them, unless one of them could start a group
  /// or a column would then have to be expanded.
  private boolean groupWithGaps(Chunk chunk, Mask live, Workspace w) {
    boolean suitable = takesGaps;
    for (int i = 0; i < chunk.columnCount(); i++) {
      suitable &= chunk.column(i).runEnds() == null;
    }
    Rows ids = suitable && keys != null ? keys.findKnown(chunk, w) : null;
    if (ids != null) {
      grouped.byRow(ids, groupCount()).setLive(live, w.scratch());
    } else if (suitable && keys == null) {
      grouped.asOne(chunk.rowCount(), w.scratch()).setLive(live, w.scratch());
    } else {
      return false;
    }
    return true;
  }

  /// Drops the rows whose bit is clear from every column.
  static void closeGaps(Chunk chunk, Mask live, Workspace w) {
    Rows kept = w.scratch().rows(live);
    for (int i = 0; i < chunk.columnCount(); i++) {
      chunk.setColumn(i, Vectors.compact(chunk.column(i), live, kept, w));
    }
    chunk.setRows(kept.count(), chunk.rowIndex(0), kept);
  }

  private boolean staysInRuns(Accumulator accumulator, Chunk chunk) {
    return grouped.runEnds() != null
        && accumulator.pair == null
        && accumulator.takesWeights()
        && Runs.endsOf(chunk.column(accumulator.input)) != null;
  }

  /// Adds one weighted row for each piece in which neither the value nor the group changes.
  private void addRuns(Accumulator accumulator, Vector column, Workspace w) {
    Scratch scratch = w.scratch();
    Rows groupEnds = requireNonNull(grouped.runEnds());
    Rows pieces = Runs.union(groupEnds, requireNonNull(column.runEnds()), scratch);
    Rows ids = Runs.holding(pieces, groupEnds, scratch);
    for (int piece = 0; piece < ids.count(); piece++) {
      ids.set(piece, grouped.ids().get(ids.get(piece)));
    }
    weighted.byRow(ids, groupCount()).setWeights(Runs.lengths(pieces, scratch));
    accumulator.addWithoutInlining(Runs.values(column, pieces, w), weighted, w);
    applyUpdates(weighted, w);
  }

  /// Its groups, or the distinct values of one column if those are more.
  private int entries() {
    int entries = groupCount();
    for (Accumulator accumulator : accumulators) {
      entries = Math.max(entries, accumulator.entries(groupCount()));
    }
    return entries;
  }

  /// The group of each row of the last chunk that was added or restored, which had no gaps.
  Rows lastGroups(Workspace w) {
    return grouped.idsByRow(w);
  }

  /// See [KeyIds#threadsToPartition]. It has keys.
  int threadsToPartition(long groups) {
    return requireNonNull(keys).threadsToPartition(groups);
  }

  int keyCount() {
    return keyCount;
  }

  Accumulator[] accumulators() {
    return accumulators;
  }

  /// Whether adding up parts of the rows could change a result.
  boolean sumsFloats() {
    return sumsFloats;
  }

  GroupGrowth growth() {
    return growth;
  }

  /// Its `count(DISTINCT)`s.
  DistinctCount[] distincts() {
    return distincts;
  }

  /// The types of the columns that [#save] adds to the keys.
  List<Type> stateTypes() {
    return Arrays.stream(accumulators).map(Accumulator::stateType).toList();
  }

  /// Sets the columns of `out` to the keys and running values of `count` groups. Any distinct
  /// values are apart.
  void save(int from, int count, Chunk out, Scratch scratch) {
    readKeys(scratch.range(from, count), out, scratch);
    for (int i = 0; i < accumulators.length; i++) {
      out.setColumn(keyCount + i, accumulators[i].save(from, count, scratch));
    }
  }

  /// Takes in what a twin that has seen later rows has saved.
  void restore(Chunk saved, Workspace w) {
    Rows groups = groupsOf(saved, w);
    grouped.byRow(groups, groupCount());
    for (int i = 0; i < accumulators.length; i++) {
      merge(i, saved.column(keyCount + i), groups, w);
    }
  }

  /// As [Accumulator#merge], for the accumulator at `index`.
  void merge(int index, Vector saved, Rows groups, Workspace w) {
    accumulators[index].merge(saved, grouped.byRow(groups, groupCount()), w);
    applyUpdates(grouped, w);
  }

  /// The group of each row of a chunk that starts with the keys.
  Rows groupsOf(Chunk rows, Workspace w) {
    Rows groups =
        keys == null
            ? grouped.asOne(rows.rowCount(), w.scratch()).idsByRow(w)
            : keys.assign(rows, w);
    addSlots();
    return groups;
  }

  /// Sets the columns of `out` to the keys and aggregates of `count` groups.
  void read(int from, int count, Chunk out, Workspace w) {
    addSlots();
    readKeys(w.scratch().range(from, count), out, w.scratch());
    for (int i = 0; i < aggregates.length; i++) {
      out.setColumn(keyCount + i, sources[i].read(aggregates[i], from, count, w));
    }
  }

  /// Sets the first columns of `out` to the keys of the listed groups, as many as it has room for.
  void readKeys(Rows groups, Chunk out, Scratch scratch) {
    for (int key = 0; keys != null && key < Math.min(keyCount, out.columnCount()); key++) {
      out.setColumn(key, keys.values(key, groups, scratch));
    }
  }

  /// Forgets every group, and gives all memory back. It can be used again.
  void release() {
    release(false);
  }

  /// See [KeyIds#release(boolean)].
  void release(boolean expectsAsMany) {
    states.records().release();
    states.updates().clear();
    growth.reset();
    if (keys != null) {
      keys.release(expectsAsMany);
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.release();
    }
  }
}
