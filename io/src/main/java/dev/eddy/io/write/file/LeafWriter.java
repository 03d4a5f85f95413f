package dev.eddy.io.write.file;

import dev.eddy.encodings.compress.Compressor;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.NullFill;
import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;

/// Buffers one column until it has a chunk of rows, and then compresses that into a segment.
final class LeafWriter implements ColumnWriter {
  /// Rows copied between looks at the memory used.
  private static final int STEP_ROWS = 1024;

  /// Narrower values count as this wide, since the compressor widens them.
  private static final int LEAST_ROW_BYTES = 4;

  private final WriteContext context;
  private final VectorBuilder buffered;
  private final ChunkList chunks;
  private final Compressor compressor;
  private final SharedDictionary dictionary;
  private final ZoneWriter zones;
  private final boolean zoned;
  private long rows;
  private int zoneSegment = -1;

  LeafWriter(Type type, WriteContext context, boolean prunable) {
    this.context = context;
    buffered = new VectorBuilder(context.memory(), type);
    chunks = new ChunkList(context.memory());
    compressor = new Compressor(context.compression());
    dictionary = new SharedDictionary(type, context, chunks, compressor);
    zones = new ZoneWriter(type, context.settings().blockRows(), context.compression().workspace());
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
      long bytes = Math.max(buffered.usedBytes(), (long) LEAST_ROW_BYTES * buffered.length());
      if (bytes >= (rows % blockRows == 0 ? target : budget.columnBytes())) {
        context.compress(() -> writeChunk(false));
      }
    }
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

  private void writeChunk(boolean last) {
    int mark = context.scratch().mark();
    Vector chunk = buffered.vector();
    NullFill.apply(chunk, context.scratch());
    Span codes = dictionary.isOpen() ? dictionary.write(chunk) : null;
    if (codes == null) {
      Encoded array = compressor.compress(chunk);
      codes = dictionary.open(chunk, array, last);
      if (codes == null) {
        chunks.addValues(context.segments().write(array), chunk.length());
      }
    }
    zones.add(chunk, codes, dictionary.size());
    context.scratch().rewind(mark);
    WriteBudget budget = context.budget();
    if (budget.shared() && buffered.byteSize() > 2 * budget.columnBytes()) {
      buffered.release();
    } else {
      buffered.clear();
    }
  }

  @Override
  public void flush() {
    if (buffered.length() > 0) {
      context.compress(() -> writeChunk(true));
    }
    buffered.release();
    if (dictionary.isOpen()) {
      context.compress(dictionary::end);
    }
  }

  @Override
  public void finishData() {
    flush();
    context.compress(zones::endZone);
  }

  @Override
  public void finishZones() {
    if (zoned && rows > 0) {
      context.compress(() -> zoneSegment = zones.writeTable(context));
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
    return zones.fileStatistics().write(flat);
  }

  @Override
  public void release() {
    buffered.release();
    chunks.release();
    dictionary.release();
    zones.release();
  }
}
