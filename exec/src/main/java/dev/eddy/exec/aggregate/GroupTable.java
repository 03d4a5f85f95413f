package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.arithmetic.SumConverter;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One thread's groups and their aggregates, off-heap. Groups are numbered in the order first seen.
/// One thread at a time.
public final class GroupTable {
  /// The work of one step of a merge.
  private static final int MERGED_PER_STEP = 4096;

  /// Merging so few entries costs nothing to speak of.
  private static final int FEW_ENTRIES = 64;

  /// Merging an entry takes about as long as adding this many rows.
  private static final int ROWS_PER_ENTRY = 8;

  private final MemoryAccount memory;
  private final List<Term> inputs;
  private final @Nullable GroupKeys keys;
  private final int keyCount;
  private final Term.Aggregate[] aggregates;

  /// Which accumulator answers each aggregate. Several may share one.
  private final Accumulator[] sources;

  private final Accumulator[] accumulators;
  private final Grouped grouped = new Grouped();
  private final Grouped weighted = new Grouped();
  private final boolean takesGaps;

  /// The keys of some groups, or of some runs.
  private final Chunk someKeys;

  private long rowsAdded;

  // As this is merged into another table: each group's number there, the accumulator that is being
  // merged (-1 for the keys), and its next entry.
  private final PagedBuffer targets;
  private int merging = -1;
  private int merged;

  /// What an accumulator keeps, and of which column.
  private record Purpose(Aggregation function, int input) {}

  public GroupTable(Relation.Aggregate grouping, MemoryAccount memory) {
    this.memory = memory;
    inputs = List.copyOf(grouping.input().columns());
    keyCount = grouping.keys().size();
    keys = keyCount == 0 ? null : new GroupKeys(memory, List.copyOf(grouping.keys()));
    someKeys = new Chunk(keyCount);
    targets = new PagedBuffer(memory, 4);
    aggregates = grouping.functions().toArray(Term.Aggregate[]::new);
    sources = new Accumulator[aggregates.length];
    Map<Term, Integer> positions = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      positions.put(inputs.get(i), i);
    }
    Map<Purpose, Accumulator> made = new LinkedHashMap<>();
    Map<Type, SumConverter> converters = new HashMap<>();
    for (int i = 0; i < sources.length; i++) {
      List<Term> operands = aggregates[i].operands();
      sources[i] =
          accumulator(
              aggregates[i].function(),
              operands.isEmpty() ? Count.ROWS : requireNonNull(positions.get(operands.getFirst())),
              made,
              converters);
    }
    accumulators = made.values().toArray(Accumulator[]::new);
    takesGaps = made.values().stream().allMatch(Accumulator::takesGaps);
  }

  private Accumulator accumulator(
      Aggregation function,
      int input,
      Map<Purpose, Accumulator> made,
      Map<Type, SumConverter> converters) {
    if (function == Aggregation.COUNT) {
      return count(input, made);
    }
    Purpose purpose = new Purpose(function == Aggregation.AVG ? Aggregation.SUM : function, input);
    Accumulator found = made.get(purpose);
    if (found != null) {
      return found;
    }
    Type type = inputs.get(input).type();
    Accumulator fresh =
        switch (function) {
          case SUM, AVG ->
              type.isFloat()
                  ? new FloatSum(memory, input, count(input, made))
                  : new ExactSum(
                      memory,
                      input,
                      type,
                      converters.computeIfAbsent(Aggregation.sumType(type), SumConverter::new),
                      count(input, made));
          case MIN, MAX ->
              Order.of(type).hasWholeKeys() && type.shape() != Shape.NULLS
                  ? new Extreme(
                      memory, input, type, function == Aggregation.MAX, count(input, made))
                  : new Pick(memory, input, type, function);
          case COUNT_DISTINCT -> new DistinctCount(memory, input, type, keys != null);
          default -> new Pick(memory, input, type, function);
        };
    made.put(purpose, fresh);
    return fresh;
  }

  private Count count(int input, Map<Purpose, Accumulator> made) {
    int counted = input != Count.ROWS && inputs.get(input).type().isNullable() ? input : Count.ROWS;
    return (Count)
        made.computeIfAbsent(
            new Purpose(Aggregation.COUNT, counted), _ -> new Count(memory, counted));
  }

  /// Whether a chunk's gaps are of any use. [#add] closes those that are not.
  public boolean takesGaps() {
    return takesGaps;
  }

  public int groupCount() {
    return keys == null ? 1 : keys.count();
  }

  /// Adds the next rows, whose columns are those of the aggregate's input. It may change the chunk.
  public void add(Chunk chunk, Workspace w) {
    Mask live = chunk.live();
    if (live == null) {
      group(chunk, w);
    } else if (!groupWithGaps(chunk, live, w)) {
      closeGaps(chunk, live, w);
      group(chunk, w);
    }
    rowsAdded += chunk.rowCount();
    addSlots();
    for (Accumulator accumulator : accumulators) {
      int input = accumulator.input;
      if (input != Count.ROWS
          && !accumulator.takesUnexpanded(chunk.column(input))
          && !staysInRuns(accumulator, chunk)) {
        chunk.setColumn(input, Vectors.flatten(chunk.column(input), w));
      }
      int mark = w.scratch().mark();
      if (input == Count.ROWS) {
        accumulator.addWithoutInlining(Count.NO_NULLS, grouped, w);
      } else if (staysInRuns(accumulator, chunk)) {
        addRuns(accumulator, chunk.column(input), w);
      } else {
        accumulator.addWithoutInlining(chunk.column(input), grouped, w);
      }
      w.scratch().rewind(mark);
    }
  }

  /// Gives each accumulator a slot for each new group.
  private void addSlots() {
    for (Accumulator accumulator : accumulators) {
      accumulator.slots.grow(groupCount());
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

  private static void closeGaps(Chunk chunk, Mask live, Workspace w) {
    Rows kept = w.scratch().rows(live);
    for (int i = 0; i < chunk.columnCount(); i++) {
      chunk.setColumn(i, Vectors.compact(chunk.column(i), live, kept, w));
    }
    chunk.setRows(kept.count(), chunk.rowIndex(0), kept);
  }

  private boolean staysInRuns(Accumulator accumulator, Chunk chunk) {
    return grouped.runEnds() != null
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
  }

  /// Whether the rows so far have left so few entries that aggregating others apart, and merging
  /// them, would save time.
  public boolean isReducing() {
    int entries = groupCount();
    for (Accumulator accumulator : accumulators) {
      entries = Math.max(entries, accumulator.entries(groupCount()));
    }
    return entries <= Math.max(FEW_ENTRIES, rowsAdded / ROWS_PER_ENTRY);
  }

  /// Does a bounded part of taking in a twin whose rows all come later, and returns whether that is
  /// done. The twin can then only be released.
  public boolean merge(GroupTable later, Workspace w) {
    for (int budget = MERGED_PER_STEP; budget > 0 && later.merging < accumulators.length; ) {
      int stage = later.merging;
      int groups = later.groupCount();
      int entries = stage < 0 ? groups : later.accumulators[stage].entries(groups);
      int size = Math.min(budget, entries - later.merged);
      if (size > 0) {
        int mark = w.scratch().mark();
        if (stage < 0) {
          mergeKeys(later, size, w);
        } else {
          mergeEntries(later, size, w);
        }
        w.scratch().rewind(mark);
      }
      budget -= size;
      later.merged += size;
      if (later.merged == entries) {
        later.merging++;
        later.merged = 0;
      }
    }
    return later.merging == accumulators.length;
  }

  /// Finds this table's group for each of the twin's next `size` groups.
  private void mergeKeys(GroupTable later, int size, Workspace w) {
    if (keys == null) {
      later.targets.grow(1);
      later.addSlots();
    } else {
      requireNonNull(later.keys).read(later.merged, size, someKeys, w);
      later.targets.append(keys.assign(someKeys, w).distances(), 0, size);
    }
    addSlots();
  }

  private void mergeEntries(GroupTable later, int size, Workspace w) {
    Accumulator twin = later.accumulators[later.merging];
    Rows groups = w.scratch().rows(size);
    later.targets.gather(twin.groupsOf(later.merged, size, w.scratch()), groups.distances());
    accumulators[later.merging].merge(twin, later.merged, grouped.byRow(groups, groupCount()), w);
  }

  /// Whether zone statistics could ever stand in for rows.
  public boolean isSummable() {
    return keys == null
        && Arrays.stream(accumulators).allMatch(accumulator -> accumulator instanceof Summable);
  }

  /// Tells the zone of each input what it will be asked for besides counts and bounds.
  public void declareNeeds(Zone[] zones) {
    for (Accumulator accumulator : accumulators) {
      if (accumulator instanceof ExactSum) {
        zones[accumulator.input].wantSum();
      }
    }
  }

  /// Adds `rows` rows without reading them, if the statistics are exact, and says whether it did.
  ///
  /// @param zones for each input, the zone that holds just those rows
  public boolean add(Zone[] zones, long rows, Workspace w) {
    for (Accumulator accumulator : accumulators) {
      if (accumulator.input != Count.ROWS
          && !((Summable) accumulator).accepts(zones[accumulator.input])) {
        return false;
      }
    }
    addSlots();
    for (Accumulator accumulator : accumulators) {
      if (accumulator.input == Count.ROWS) {
        ((Count) accumulator).add(0, rows);
      } else {
        ((Summable) accumulator).add(zones[accumulator.input], w);
      }
    }
    return true;
  }

  /// Sets the columns of `out` to the keys and aggregates of `count` groups.
  public void read(int from, int count, Chunk out, Workspace w) {
    addSlots();
    if (keys != null) {
      keys.read(from, count, out, w);
    }
    for (int i = 0; i < aggregates.length; i++) {
      out.setColumn(keyCount + i, sources[i].read(aggregates[i], from, count, w));
    }
  }

  /// Forgets every group, and gives all memory back. It can be used again.
  public void release() {
    targets.release();
    rowsAdded = 0;
    merging = -1;
    merged = 0;
    if (keys != null) {
      keys.release();
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.release();
    }
  }
}
