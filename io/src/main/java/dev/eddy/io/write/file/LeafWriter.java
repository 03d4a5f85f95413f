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
    compressor = new Compressor(context.tools());
    dictionary = new SharedDictionary(type, context, chunks, compressor);
    zones = new ZoneWriter(type, context.settings().blockRows(), context.tools().workspace());
    zoned = prunable && context.settings().zoneMaps();
  }

  @Override
  public void append(Vector values, int from, int count) {
    int blockRows = context.settings().blockRows();
    long target = Math.min(context.settings().segmentBytes(), context.columnBytes() / 2);
    for (int done = 0; done < count; ) {
      int step = (int) Math.min(Math.min(count - done, STEP_ROWS), blockRows - rows % blockRows);
      buffered.append(values, from + done, step);
      done += step;
      rows += step;
      long bytes = Math.max(buffered.usedBytes(), (long) LEAST_ROW_BYTES * buffered.length());
      if (bytes >= (rows % blockRows == 0 ? target : context.columnBytes())) {
        writeChunk();
      }
    }
  }

  private void writeChunk() {
    int mark = context.scratch().mark();
    Vector chunk = buffered.vector();
    NullFill.apply(chunk, context.scratch());
    Span codes = dictionary.isOpen() ? dictionary.write(chunk) : null;
    if (codes == null) {
      Encoded array = compressor.compress(chunk);
      codes = dictionary.isCalledFor(array) ? dictionary.write(chunk) : null;
      if (codes == null) {
        chunks.addValues(context.segments().write(array), chunk.length());
      }
    }
    zones.add(chunk, codes, dictionary.size());
    context.scratch().rewind(mark);
    buffered.clear();
  }

  @Override
  public void finishData() {
    if (buffered.length() > 0) {
      writeChunk();
    }
    buffered.release();
    dictionary.end();
    zones.endZone();
    context.scratch().reset();
  }

  @Override
  public void finishZones() {
    if (zoned && rows > 0) {
      zoneSegment = zones.writeTable(context);
      context.scratch().reset();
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
