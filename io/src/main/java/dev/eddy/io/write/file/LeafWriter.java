package dev.eddy.io.write.file;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.compress.CompressionContext;
import dev.eddy.encodings.compress.Compressor;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.NullFill;
import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// Buffers one column until it has a chunk of rows, and then has that compressed into a segment.
///
/// While the chunk's job is queued, another thread may be using [#full], the compressor, the
/// dictionary, the chunks and the zones. The next rows go to a second buffer meanwhile.
final class LeafWriter implements ColumnWriter {
  /// Rows copied between looks at the memory used.
  private static final int STEP_ROWS = 1024;

  /// Narrower values count as this wide, since the compressor widens them.
  private static final int LEAST_ROW_BYTES = 4;

  private final WriteContext context;
  private final CompressionContext compression;
  private final ChunkList chunks;
  private final Compressor compressor;
  private final SharedDictionary dictionary;
  private final ZoneWriter zones;
  private final ChunkJob job;
  private final boolean zoned;
  private VectorBuilder buffered;

  /// The job's rows. It is empty between jobs.
  private VectorBuilder full;

  private long rows;
  private int zoneSegment = -1;
  private @Nullable FileStatistics statistics;

  LeafWriter(Type type, WriteContext context, boolean prunable) {
    this.context = context;
    compression = context.settings().newCompression();
    buffered = new VectorBuilder(context.memory(), type);
    full = new VectorBuilder(context.memory(), type);
    chunks = new ChunkList(context.memory());
    compressor = new Compressor(compression);
    dictionary = new SharedDictionary(type, context, compression, chunks, compressor);
    zones = new ZoneWriter(type, context.settings().blockRows(), compression, context.memory());
    job = new ChunkJob();
    zoned = prunable && context.settings().zoneMaps();
  }

  @Override
  public void append(Vector values, int from, int count) {
    int blockRows = context.settings().blockRows();
    WriteBudget budget = context.budget();
    long target = Math.min(context.settings().segmentBytes(), budget.columnBytes() / 2);
    for (int done = 0; done < count; ) {
      int step = (int) Math.min(Math.min(count - done, STEP_ROWS), blockRows - rows % blockRows);
      while (budget.shared()
          && step > 1
          && byteSize(values, from + done, step) > budget.columnBytes() / 4) {
        step /= 2;
      }
      buffered.append(values, from + done, step);
      done += step;
      rows += step;
      long bytes = bufferedBytes();
      if (bytes >= (rows % blockRows == 0 ? target : budget.columnBytes())) {
        endChunk(false);
      } else if (!job.isQueued()
          && (budget.shared() || bytes + full.byteSize() > budget.columnBytes())) {
        // The second buffer is kept only while both fit the column's budget.
        full.release();
      }
    }
  }

  private long bufferedBytes() {
    return Math.max(buffered.usedBytes(), (long) LEAST_ROW_BYTES * buffered.length());
  }

  /// About the bytes that a copy of `count` rows from `from` takes.
  private static long byteSize(Vector values, int from, int count) {
    Type type = values.type();
    long bytes = (long) count * Math.max(type.width(), 1);
    switch (type.shape()) {
      case NULLS, BITS, FIXED -> {}
      case VIEWS -> {
        for (int row = from; row < from + count; row++) {
          bytes += values.isNull(row) ? 0 : values.byteLength(row);
        }
      }
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          bytes += byteSize(values.child(i), from, count);
        }
      }
      case LIST -> {
        for (int row = from; row < from + count; row++) {
          int size = values.isNull(row) ? 0 : values.listSize(row);
          bytes += 8 + (size == 0 ? 0 : byteSize(values.child(0), values.listOffset(row), size));
        }
      }
      case FIXED_LIST ->
          bytes += byteSize(values.child(0), from * type.listSize(), count * type.listSize());
    }
    return bytes;
  }

  private void endChunk(boolean flushes) {
    context.queue().finish(job);
    // Any chunk may end the dictionary, whose values are then compressed with it.
    long bytes = bufferedBytes() + dictionary.valueBytes();
    swapBuffers();
    job.flushes = flushes;
    context.compress(job, bytes);
  }

  private void swapBuffers() {
    VectorBuilder other = full;
    full = buffered;
    buffered = other;
  }

  private final class ChunkJob extends CompressionJob {
    /// Whether it also ends the dictionary, and frees the buffer.
    boolean flushes;

    ChunkJob() {
      super(compression);
    }

    @Override
    void compress() {
      if (full.length() > 0) {
        compress(full.vector());
      }
      if (flushes) {
        dictionary.end();
      }
    }

    private void compress(Vector chunk) {
      NullFill.apply(chunk, compression.scratch());
      Span codes = dictionary.isOpen() ? dictionary.write(chunk) : null;
      if (codes == null) {
        Encoded array = compressor.compress(chunk);
        codes = dictionary.open(chunk, array, flushes);
        if (codes == null) {
          chunks.addValues(array, chunk.length());
        }
      }
      zones.add(chunk, codes, dictionary.size());
    }

    @Override
    void write() {
      chunks.writeSegments(context.segments());
      WriteBudget budget = context.budget();
      if (flushes || (budget.shared() && full.byteSize() > 2 * budget.columnBytes())) {
        full.release();
      } else {
        full.clear();
      }
      if (buffered.length() == 0) {
        // No row came meanwhile, so one buffer is enough.
        swapBuffers();
      }
    }
  }

  @Override
  public void flush() {
    context.queue().finish(job);
    full.release();
    if (buffered.length() > 0 || dictionary.isOpen()) {
      endChunk(true);
    } else {
      buffered.release();
    }
  }

  @Override
  public void finishZones() {
    context.compress(new ZoneJob(), 0);
  }

  private final class ZoneJob extends CompressionJob {
    private @Nullable Encoded table;

    ZoneJob() {
      super(compression);
    }

    @Override
    void compress() {
      zones.endZone();
      statistics = zones.fileStatistics();
      table = zoned && rows > 0 ? zones.compressTable() : null;
    }

    @Override
    void write() {
      if (table != null) {
        zoneSegment = context.segments().write(table);
      }
      zones.releaseTable();
    }
  }

  @Override
  public long writeLayout(LayoutWriter layouts) {
    if (zoneSegment < 0) {
      return chunks.writeLayout(layouts, rows);
    }
    LayoutWriter.Parent parent = layouts.parent(ZoneWriter.ID, rows, zones.metadata(), 2);
    layouts.setChild(parent, 0, chunks.writeLayout(layouts, rows));
    layouts.setChild(parent, 1, layouts.flat(zones.zoneCount(), zoneSegment));
    return parent.table();
  }

  @Override
  public long writeStatistics(FlatBuilder flat) {
    return requireNonNull(statistics).write(flat);
  }

  @Override
  public void release() {
    buffered.release();
    full.release();
    chunks.release();
    dictionary.release();
    zones.release();
  }
}
