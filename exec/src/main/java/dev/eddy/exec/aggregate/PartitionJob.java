package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.FrameReader;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.FrameWriter;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// Aggregates one partition of a [Lane] in a table of its own, and writes its groups to a stream in
/// the order of their first rows. One thread at a time; if it uses the spill file, the cursor's.
final class PartitionJob implements OrderedJobs.Job {
  private static final int ROWS_PER_STEP = 4096;

  /// Rows that this many hashes could not part are not going to fit.
  private static final int MAX_DEPTH = 8;

  private final Lane lane;
  private final Spill spill;
  private final TaskContext context;
  private final MemoryAccount memory;
  private final MemoryBudget budget;
  private final GroupTable table;

  /// The number of each group's first row.
  private final PagedBuffer firstRows;

  private final FrameReader reader;
  private final FrameWriter writer;
  private final Chunk[] frames;
  private final Chunk results;

  private @Nullable FrameStream input;
  private @Nullable FrameStream output;
  private int depth;
  private boolean folds;
  private boolean spills;
  private boolean opened;
  private boolean overflowed;
  private int given;

  /// @param context its own
  PartitionJob(Lane lane, Spill spill, TaskContext context) {
    this.lane = lane;
    this.spill = spill;
    this.context = context;
    memory = spill.memory().newPart();
    budget = spill.newBudget();
    table = new GroupTable(lane.grouping(), memory);
    firstRows = new PagedBuffer(memory, 8);
    reader = new FrameReader(spill);
    writer = new FrameWriter(spill);
    frames = lane.newChunks();
    results = new Chunk(lane.results().types().size());
  }

  /// Takes over a partition. Once it is done, the caller takes the input and the output.
  ///
  /// @param depth how often its rows have been partitioned again
  /// @param folds whether to give the groups' states, to be read again, in place of their results
  /// @param spills whether to write the output to the file as it comes
  void start(FrameStream partition, int depth, boolean folds, boolean spills) {
    input = partition;
    output = spill.newStream();
    this.depth = depth;
    this.folds = folds;
    this.spills = spills;
    opened = false;
    overflowed = false;
    given = 0;
    context.startExecution();
  }

  @Override
  public boolean advance() {
    return step() == Step.FINISHED;
  }

  /// Answers PROGRESS or FINISHED; or WAITING, if it spills.
  Step step() {
    context.scratch().reset();
    Step step = Step.FINISHED;
    try {
      step = !opened ? open() : reader.has(0) ? aggregate() : give();
    } catch (LimitReachedException e) {
      if (depth == MAX_DEPTH) {
        throw e;
      }
      overflowed = true;
    }
    if (step == Step.FINISHED) {
      // A hash gives each partition about as many groups.
      releaseTable(!overflowed);
    }
    return step;
  }

  private Step open() {
    opened = true;
    for (DistinctCount distinct : table.distincts()) {
      distinct.setApart();
    }
    reader.open(input());
    return Step.PROGRESS;
  }

  private Step aggregate() {
    if (overflows()) {
      return Step.FINISHED;
    }
    for (int rows = 0; rows < ROWS_PER_STEP && reader.has(0); reader.advance()) {
      if (!reader.isReady(0)) {
        return Step.WAITING;
      }
      context.scratch().reset();
      int kind = reader.kind();
      reader.read(0, lane.formats().get(kind), frames[kind], context.scratch());
      rows += frames[kind].rowCount();
      add(kind, frames[kind], context.workspace());
    }
    return Step.PROGRESS;
  }

  /// Whether the partition should be split, which only helps if its parts can wait on disk.
  private boolean overflows() {
    long held = memory.bytes() + (spills ? 0 : output().heldBytes());
    overflowed =
        spill.isPossible()
            && depth < MAX_DEPTH
            && table.groupCount() > 1
            && budget.isExceeded(held, GroupTable.growthBytes(memory) + spill.writingBytes());
    return overflowed;
  }

  private void add(int kind, Chunk frame, Workspace w) {
    if (kind >= Lane.COUNTS) {
      table.distincts()[kind - Lane.COUNTS].countEach(table.groupsOf(frame, w), w.scratch());
      return;
    }
    if (kind == Lane.ROWS) {
      table.add(frame, w);
    } else {
      table.restore(frame, w);
    }
    if (!lane.isOfPairs() && table.groupCount() > firstRows.size()) {
      noteFirstRows(frame, table.lastGroups(w), w.scratch());
    }
  }

  private void noteFirstRows(Chunk frame, Rows groups, Scratch scratch) {
    int known = firstRows.size();
    int added = table.groupCount() - known;
    Span numbers = frame.rowIndices(null, scratch).data();
    // New groups are numbered in order, so each starts at the first row that has the next number.
    for (int row = 0, found = 0; added < groups.count() && found < added; row++) {
      numbers.setLong(8L * found, numbers.getLong(8L * row));
      found += (known + found - 1 - groups.get(row)) >>> 31;
    }
    firstRows.append(numbers, 0, added);
  }

  private Step give() {
    FrameStream out = output();
    int left = table.groupCount() - given;
    Step step = spills ? spill.write(out, left == 0) : Step.FINISHED;
    if (step != Step.FINISHED || left == 0 || (!spills && overflows())) {
      return step;
    }
    int count = Math.min(left, ROWS_PER_STEP);
    Workspace w = context.workspace();
    FrameFormat format = folds ? lane.states() : lane.results();
    Chunk rows = folds ? frames[format.kind()] : results;
    rows.setRows(count, 0, null);
    if (folds) {
      table.save(given, count, rows, w.scratch());
    } else if (lane.isOfPairs()) {
      table.readKeys(w.scratch().range(given, count), rows, w.scratch());
    } else {
      table.read(given, count, rows, w);
    }
    if (!lane.isOfPairs()) {
      Span numbers = w.scratch().allocate(8L * count);
      firstRows.copyTo(given, count, numbers, 0);
      rows.setRows(count, numbers);
      results.setColumn(
          results.columnCount() - 1, w.scratch().vector(Type.I64, count).setData(numbers));
    }
    writer.append(out, format, rows, w);
    given += count;
    return Step.PROGRESS;
  }

  /// Whether it gave up for lack of memory. Its output is then of no use.
  boolean hasOverflowed() {
    return overflowed;
  }

  /// About how many parts the partition must be split into, for each to fit with room to spare.
  long partsNeeded() {
    return 2 * input().bytes() / Math.max(reader.bytesPassed(), 1);
  }

  int depth() {
    return depth;
  }

  FrameStream input() {
    return requireNonNull(input);
  }

  FrameStream output() {
    return requireNonNull(output);
  }

  FrameStream takeInput() {
    FrameStream taken = input();
    input = null;
    return taken;
  }

  FrameStream takeOutput() {
    FrameStream taken = output();
    output = null;
    return taken;
  }

  private void releaseTable(boolean expectsAsMany) {
    reader.close();
    table.release(expectsAsMany);
    firstRows.release();
  }

  /// Gives back the streams that have not been taken.
  void dropStreams() {
    if (input != null) {
      spill.release(takeInput());
    }
    if (output != null) {
      spill.release(takeOutput());
    }
  }

  /// Gives all memory back. It can be used again.
  void release() {
    releaseTable(false);
    dropStreams();
    context.scratch().release();
  }
}
