package dev.eddy.io.write.file;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.ByteSink;
import dev.eddy.io.cache.Crc;
import dev.eddy.io.file.Seal;
import dev.eddy.io.file.Trailer;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// Streams rows to a sink as one Vortex file. One thread at a time; after a failure only [#close]
/// may follow.
public final class FileWriter implements AutoCloseable {
  private static final int REFERENCE = FlatBuilder.REFERENCE;
  private static final int FORMAT_VERSION = 1;

  private final Type type;
  private final Map<String, byte[]> userMetadata;
  private final ByteSink sink;
  private final CompressionQueue queue;
  private final SegmentWriter segments;
  private final WriteContext context;
  private final StructWriter root;
  private final List<IndexWriter> indexes = new ArrayList<>(0);
  private List<FileKeys.SortColumn> order = List.of();
  private boolean rowsEnded;

  /// Checks the columns, and only then opens the sink, which it owns. It starts with the budget of
  /// an engine's only writer.
  public FileWriter(
      Fields columns,
      WriteSettings settings,
      MemoryAccount memory,
      Kernels.Mode kernels,
      CompressionSlots slots,
      Helpers helpers,
      Supplier<ByteSink> opener) {
    for (int i = 0; i < columns.size(); i++) {
      TypeWriter.check(columns.name(i), columns.type(i), 1);
    }
    type = Type.struct(columns);
    userMetadata = settings.metadata();
    Supplier<Workspace> newWorkspace =
        () -> new Workspace(new Scratch(memory), new Kernels(kernels));
    Workspace workspace = newWorkspace.get();
    settings.newCompression().loadCodecs(workspace);
    queue = new CompressionQueue(slots, helpers, newWorkspace);
    WriteBudget budget = WriteBudget.alone(memory.pool().limit(), leafCount());
    sink = opener.get();
    segments = new SegmentWriter(sink, memory);
    context = new WriteContext(settings, budget, workspace, slots, queue, segments);
    root = new StructWriter(type, context);
  }

  /// The columns that are buffered apart: each field of a struct counts as one.
  public long leafCount() {
    return leafCount(type);
  }

  private static long leafCount(Type type) {
    return ColumnWriter.isSplit(type)
        ? type.fields().types().stream().mapToLong(FileWriter::leafCount).sum()
        : 1;
  }

  /// Copies the first `count` rows of a struct of flat columns, whose values suit their types.
  public void append(Vector columns, int count) {
    root.append(columns, 0, count);
    queue.poll();
    context.writeOutput();
  }

  /// Applies to the rows that follow. Those already buffered stay until [#flush]. Never calls the
  /// sink.
  public void setBudget(WriteBudget budget) {
    context.setBudget(budget);
  }

  /// Compresses and writes every buffered row, and frees the buffers. More rows may follow.
  public void flush() {
    context.releaseScratch();
    root.flush();
    queue.finishAll();
    segments.flush();
    segments.out.release();
  }

  /// As [#flush], but never calls the sink. The compressed bytes stay in memory until
  /// [#writeDeferred], or the next write.
  public void flushToMemory() {
    segments.setDefersWrites(true);
    try {
      flush();
    } finally {
      segments.setDefersWrites(false);
    }
  }

  public void writeDeferred() {
    segments.writeDeferred();
  }

  /// Whether chunks are with helpers, and so may yet take memory. Any thread may ask.
  public boolean hasQueuedChunks() {
    return queue.hasJobs();
  }

  /// Whether a call on the sink is under way, which may block for any time. Any thread may ask.
  public boolean isInSink() {
    return segments.isInSink();
  }

  /// Has the file say that its rows are in this order.
  public void recordOrder(List<FileKeys.SortColumn> sorted) {
    order = sorted;
  }

  /// Starts an index of `keyCount` keys, once any earlier one has all its own. No row may follow.
  public IndexWriter newIndex(List<Integer> columns, KeyFormat format, long keyCount) {
    endRows();
    indexes.add(new IndexWriter(context, columns, format, keyCount));
    return indexes.getLast();
  }

  private void endRows() {
    if (!rowsEnded) {
      rowsEnded = true;
      root.flush();
      queue.finishAll();
      root.finishZones();
      queue.finishAll();
    }
  }

  /// Writes what is buffered and the metadata, and has the sink publish the file.
  public void commit() {
    endRows();
    segments.start();
    writeMetadata();
    segments.commit();
  }

  private void writeMetadata() {
    ByteOutput out = segments.out;
    long first = out.length();
    long metadataStart = segments.position();
    segments.writeChecksums();
    long[] userStarts = writeUserMetadata();
    long keysStart = segments.position();
    writeKeys();
    long keysLength = segments.position() - keysStart;

    // The four blocks, in the order of the postscript's slots.
    long[] starts = new long[5];
    TypeWriter.write(startBlock(starts, 0), type);
    FlatBuilder layout = startBlock(starts, 1);
    LayoutWriter layouts = new LayoutWriter(layout, out.span());
    layout.root(root.writeLayout(layouts));
    writeStatistics(startBlock(starts, 2));
    writeFooter(startBlock(starts, 3), layouts.ids);
    writePostscript(startBlock(starts, 4), starts, userStarts);
    if (keysLength > 0) {
      out.putInt((int) (keysStart - metadataStart));
      out.putInt((int) keysLength);
      out.putLong(Trailer.KEYS_MARK);
    }
    if (out.length() - first >= Trailer.MAX_METADATA_BYTES - Seal.TAIL_BYTES) {
      throw new LimitReachedException(
          "the metadata of "
              + sink.name()
              + " exceeds the limit of 1 GiB. Use larger blocks or segments.");
    }

    int crc = Crc.of(out.span(), first, out.length() - first);
    long seal = out.zeros(Seal.TAIL_BYTES - 8);
    out.putInt(FORMAT_VERSION | (int) (segments.position() - starts[4]) << 16);
    out.putInt(Trailer.MAGIC);
    new Seal(metadataStart, crc, segments.segmentCount(), Seal.VERSION, SegmentWriter.BLOCK_SHIFT)
        .write(out.span(), seal);
  }

  private void writeKeys() {
    if (order.isEmpty() && indexes.isEmpty()) {
      return;
    }
    FlatBuilder flat = new FlatBuilder(segments.out);
    long keys = flat.root(flat.table(REFERENCE, REFERENCE));
    List<Integer> sorted =
        order.stream().map(key -> key.column() << 1 | (key.descending() ? 1 : 0)).toList();
    flat.link(keys, FileKeys.ORDER, flat.ints(sorted));
    long listed = flat.link(keys, FileKeys.INDEXES, flat.vector(indexes.size(), REFERENCE));
    for (int i = 0; i < indexes.size(); i++) {
      flat.linkAt(listed, i, indexes.get(i).describe(flat, segments.out));
    }
  }

  private FlatBuilder startBlock(long[] starts, int block) {
    starts[block] = align();
    return new FlatBuilder(segments.out);
  }

  /// Pads the file to a multiple of eight bytes, and returns its length.
  private long align() {
    segments.out.zeros(-segments.position() & 7);
    return segments.position();
  }

  private void writeStatistics(FlatBuilder flat) {
    List<ColumnWriter> columns = root.fields();
    long entries =
        flat.link(flat.root(flat.table(REFERENCE)), 0, flat.vector(columns.size(), REFERENCE));
    for (int i = 0; i < columns.size(); i++) {
      flat.linkAt(entries, i, columns.get(i).writeStatistics(flat));
    }
  }

  private void writeFooter(FlatBuilder flat, List<String> layoutIds) {
    long footer = flat.root(flat.table(REFERENCE, REFERENCE, REFERENCE));
    flat.link(footer, 0, writeIds(flat, segments.arrayIds));
    flat.link(footer, 1, writeIds(flat, layoutIds));
    long specs =
        flat.link(footer, 2, flat.vector(segments.segmentCount(), SegmentWriter.SPEC_BYTES));
    segments.out.span().copyFrom(specs + 4, segments.specs.span(), 0, segments.specs.length());
  }

  private static long writeIds(FlatBuilder flat, List<String> ids) {
    long specs = flat.vector(ids.size(), REFERENCE);
    for (int i = 0; i < ids.size(); i++) {
      flat.link(flat.linkAt(specs, i, flat.table(REFERENCE)), 0, flat.string(ids.get(i)));
    }
    return specs;
  }

  /// Returns where each value starts.
  private long[] writeUserMetadata() {
    long[] starts = new long[userMetadata.size()];
    int entry = 0;
    for (byte[] value : userMetadata.values()) {
      starts[entry++] = align();
      segments.out.put(value);
    }
    return starts;
  }

  private void writePostscript(FlatBuilder flat, long[] starts, long[] userStarts) {
    long postscript =
        flat.root(
            userMetadata.isEmpty()
                ? flat.table(REFERENCE, REFERENCE, REFERENCE, REFERENCE)
                : flat.table(REFERENCE, REFERENCE, REFERENCE, REFERENCE, REFERENCE));
    for (int block = 0; block < starts.length - 1; block++) {
      flat.link(postscript, block, locator(flat, starts[block], starts[block + 1] - starts[block]));
    }
    if (!userMetadata.isEmpty()) {
      long entries = flat.link(postscript, 4, flat.vector(userMetadata.size(), REFERENCE));
      int index = 0;
      for (Map.Entry<String, byte[]> item : userMetadata.entrySet()) {
        long entry = flat.linkAt(entries, index, flat.table(REFERENCE, REFERENCE));
        flat.link(entry, 0, flat.string(item.getKey()));
        flat.link(entry, 1, locator(flat, userStarts[index++], item.getValue().length));
      }
    }
  }

  private static long locator(FlatBuilder flat, long position, long length) {
    long locator = flat.table(8, 4, 1);
    flat.set(locator, 0, 8, position);
    flat.set(locator, 1, 4, length);
    flat.set(locator, 2, 1, 3);
    return locator;
  }

  /// Waits for the chunks that helpers are compressing, frees all memory and closes the sink, which
  /// discards the file unless it was committed.
  @Override
  public void close() {
    queue.release();
    root.release();
    indexes.forEach(IndexWriter::release);
    segments.release();
    context.releaseScratch();
    try {
      sink.close();
    } catch (IOException e) {
      throw segments.failure(e);
    }
  }
}
