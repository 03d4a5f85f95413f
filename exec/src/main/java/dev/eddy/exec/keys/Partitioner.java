package dev.eddy.exec.keys;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.FrameWriter;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.VectorBuilder;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;

/// Deals rows to *partitions* by the hash of their keys, so that equal keys meet. Each partition is
/// a stream, which it owns, and has its rows in the order given. One thread at a time.
///
/// Rows are first *staged* side by side, until each partition's share of them makes a fair frame.
public final class Partitioner {
  public static final int MAX_PARTITIONS = 64;

  private static final int MAX_STAGED_ROWS = 1 << 16;
  private static final long MAX_STAGED_BYTES = 2 << 20;
  private static final long BYTES_PER_STEP = 256 << 10;

  /// Keys of one integer are first dealt by their remainder, so that those which fill a range leave
  /// each partition a range with a step, which needs no hashing. This prime divides few steps.
  private static final int MODULUS = 61;

  private static final int NOT_FLUSHING = -1;

  private static final OwnCompilation LIST_ROWS =
      new OwnCompilation(MethodHandles.lookup(), "listRows", Span.class);

  private final Spill spill;
  private final int firstKey;
  private final long seed;
  private final KeyHasher hasher;
  private final FrameWriter writer;
  private final FrameStream[] streams = new FrameStream[MAX_PARTITIONS];
  private final long mostStaged;
  private int partitions = MAX_PARTITIONS;
  private int depth;

  /// For each kind of frame, its staged columns and then its row numbers.
  private final VectorBuilder[][] stages;

  private final Chunk picked;
  private FrameFormat format;
  private int stagedRows;
  private long stagedBytes;

  /// An i32 for each staged row: its partition.
  private final GrowableBuffer targets;

  /// While it flushes, the staged rows in the order of their partitions.
  private final GrowableBuffer order;

  /// The staged rows of each partition; and while it flushes, where they end in [#order].
  private final int[] ends = new int[MAX_PARTITIONS];

  private int flushed = NOT_FLUSHING;

  /// @param formats by their kinds. Each starts with the keys
  /// @param firstKey those before it are hashed only when rows are dealt again
  /// @param seed the same for all whose partitions are put together
  public Partitioner(
      List<FrameFormat> formats, List<Type> keys, int firstKey, long seed, Spill spill) {
    this.firstKey = firstKey;
    this.spill = spill;
    this.seed = seed;
    hasher = new KeyHasher(keys);
    writer = new FrameWriter(spill);
    Arrays.setAll(streams, _ -> spill.newStream());
    mostStaged = stagingBytes(spill);
    stages = formats.stream().map(this::newStage).toArray(VectorBuilder[][]::new);
    picked = new Chunk(Arrays.stream(stages).mapToInt(stage -> stage.length).max().orElseThrow());
    format = formats.getFirst();
    targets = new GrowableBuffer(spill.memory());
    order = new GrowableBuffer(spill.memory());
  }

  private VectorBuilder[] newStage(FrameFormat of) {
    List<Type> types = of.types();
    VectorBuilder[] stage = new VectorBuilder[types.size() + (of.numbered() ? 1 : 0)];
    Arrays.setAll(
        stage, i -> new VectorBuilder(spill.memory(), i < types.size() ? types.get(i) : Type.I64));
    return stage;
  }

  /// The rows of so many bytes are staged at most, and one chunk more.
  public static long stagingBytes(Spill spill) {
    return Math.min(spill.limit() / 64, MAX_STAGED_BYTES);
  }

  /// Has it, while empty, deal to so many partitions.
  ///
  /// @param depth how often the rows have been dealt before. Each depth hashes differently
  public void start(int depth, int partitions) {
    this.depth = depth;
    this.partitions = partitions;
  }

  /// Does a bounded part of making room for rows of a format, and returns whether that is done.
  public boolean prepare(FrameFormat next, Workspace w) {
    boolean switches = next.kind() != format.kind();
    if ((switches || isFull()) && !flush(w)) {
      return false;
    }
    if (switches) {
      releaseStage();
      format = next;
    }
    return true;
  }

  private boolean isFull() {
    return flushed != NOT_FLUSHING || stagedRows >= MAX_STAGED_ROWS || stagedBytes >= mostStaged;
  }

  /// Copies flat rows of the format that it has just been prepared for.
  public void add(Chunk rows, Workspace w) {
    int count = rows.rowCount();
    Blocks block = w.scratch().heapBlocks();
    Span listed = targets.reserve(4L * (stagedRows + count));
    hasher.load(rows, depth == 0 ? firstKey : 0, Hash.ofLong(depth, seed), w);
    for (int from = 0; from < count; from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, count - from);
      if (depth == 0 && hasher.hasOneInteger()) {
        hasher.copyIntegers(from, size, block);
        chooseByRemainder(block.longs, size, block.ints);
      } else {
        hasher.hash(from, size, block);
        choose(block.longs, size, block.ints);
      }
      listed.copyFrom(4L * (stagedRows + from), block.ints, size);
    }
    VectorBuilder[] stage = stages[format.kind()];
    stagedBytes = 0;
    for (int i = 0; i < stage.length; i++) {
      boolean isColumn = i < format.types().size();
      stage[i].append(isColumn ? rows.column(i) : rows.rowIndices(null, w.scratch()), 0, count);
      stagedBytes += stage[i].usedBytes();
    }
    stagedRows += count;
  }

  private void choose(long[] hashes, int count, int[] chosen) {
    for (int i = 0; i < count; i++) {
      chosen[i] = (int) (((hashes[i] >>> 32) * partitions) >>> 32);
      ends[chosen[i]]++;
    }
  }

  private void chooseByRemainder(long[] keys, int count, int[] chosen) {
    for (int i = 0; i < count; i++) {
      int remainder = (int) (keys[i] % MODULUS);
      chosen[i] = remainder + ((remainder >> 31) & MODULUS);
      ends[chosen[i]]++;
    }
  }

  /// Does a bounded part of moving the staged rows to their streams, and returns whether none is
  /// left.
  public boolean flush(Workspace w) {
    if (stagedRows == 0) {
      return true;
    }
    if (flushed == NOT_FLUSHING) {
      sortByPartition();
      flushed = 0;
      return false;
    }
    for (long bytes = 0; flushed < partitions && bytes < BYTES_PER_STEP; flushed++) {
      int start = flushed == 0 ? 0 : ends[flushed - 1];
      if (ends[flushed] > start) {
        writeFrame(start, ends[flushed] - start, w);
        bytes += stagedBytes * (ends[flushed] - start) / stagedRows;
      }
    }
    if (flushed == partitions) {
      clearStage();
    }
    return false;
  }

  private void sortByPartition() {
    for (int partition = 0, start = 0; partition < partitions; partition++) {
      start += ends[partition];
      ends[partition] = start - ends[partition];
    }
    try {
      LIST_ROWS.method().invokeExact(this, order.reserve(4L * stagedRows));
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  @SuppressWarnings("unused") // It is called through LIST_ROWS.
  private void listRows(Span listed) {
    Span chosen = targets.span();
    for (int row = 0, count = stagedRows; row < count; row++) {
      listed.setInt(4L * ends[chosen.getInt(4L * row) & (MAX_PARTITIONS - 1)]++, row);
    }
  }

  private void writeFrame(int start, int count, Workspace w) {
    Scratch scratch = w.scratch();
    int mark = scratch.mark();
    Rows rows = scratch.rows(scratch.slice(order.span(), 4L * start, 4L * count), count);
    VectorBuilder[] stage = stages[format.kind()];
    for (int i = 0; i < stage.length; i++) {
      picked.setColumn(i, Vectors.take(stage[i].vector(), rows, w));
    }
    if (format.numbered()) {
      picked.setRows(count, picked.column(stage.length - 1).data());
    } else {
      picked.setRows(count, 0, null);
    }
    writer.append(streams[flushed], format, picked, w);
    scratch.rewind(mark);
  }

  private void clearStage() {
    for (VectorBuilder column : stages[format.kind()]) {
      column.clear();
    }
    Arrays.fill(ends, 0);
    stagedRows = 0;
    stagedBytes = 0;
    flushed = NOT_FLUSHING;
  }

  private void releaseStage() {
    for (VectorBuilder column : stages[format.kind()]) {
      column.release();
    }
    targets.release();
    order.release();
  }

  /// The bytes of the frames that are in memory.
  public long heldBytes() {
    long bytes = 0;
    for (FrameStream stream : streams) {
      bytes += stream.heldBytes();
    }
    return bytes;
  }

  /// As [Spill#write], for every partition.
  public Step write(boolean all) {
    Step step = Step.FINISHED;
    for (int i = 0; i < partitions && step == Step.FINISHED; i++) {
      step = spill.write(streams[i], all);
    }
    return step;
  }

  /// Takes over the later rows of a twin that has not spilled. Both have been flushed.
  public void adopt(Partitioner later) {
    for (int i = 0; i < partitions; i++) {
      streams[i].adopt(later.streams[i]);
    }
  }

  /// Lends a partition's stream.
  public FrameStream stream(int partition) {
    return streams[partition];
  }

  /// Hands over a partition's stream, which leaves the partition empty.
  public FrameStream take(int partition) {
    FrameStream stream = streams[partition];
    streams[partition] = spill.newStream();
    return stream;
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  public void release() {
    clearStage();
    releaseStage();
    for (FrameStream stream : streams) {
      stream.release();
    }
    start(0, MAX_PARTITIONS);
  }
}
