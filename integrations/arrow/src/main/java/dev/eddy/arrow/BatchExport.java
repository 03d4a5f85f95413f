package dev.eddy.arrow;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.Mask;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/// Lays one batch out as Arrow's nodes and buffers. One thread at a time.
final class BatchExport implements AutoCloseable {
  private final ChunkView batch;
  private final ArrowTypes types;
  private final LentBuffers buffers;
  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<Long> stringBufferCounts = new ArrayList<>();

  BatchExport(ChunkView batch, ArrowTypes types, BufferAllocator allocator) {
    this.batch = batch;
    this.types = types;
    buffers = new LentBuffers(batch.memory(), allocator);
  }

  /// The caller closes it, and may keep it after closing this. Call it once.
  ArrowRecordBatch recordBatch() {
    Chunk chunk = batch.chunk();
    for (int i = 0; i < chunk.columnCount(); i++) {
      // A row that a lookup missed is null even in a column whose type has no nulls.
      add(chunk.column(i), Fields.of(batch.batch().schema()).type(i).nullable(), chunk.rowCount());
    }
    return new ArrowRecordBatch(
        chunk.rowCount(),
        nodes,
        buffers.all(),
        NoCompressionCodec.DEFAULT_BODY_COMPRESSION,
        stringBufferCounts,
        true);
  }

  long bytes() {
    return buffers.bytes();
  }

  private void add(Vector vector, Type type, int rows) {
    if (!needsPacking(vector, type, rows)) {
      addPacked(vector, type, rows);
      return;
    }
    VectorBuilder packed = new VectorBuilder(batch.memory(), type);
    try {
      packed.append(vector, 0, rows);
      addPacked(packed.freeze(), type, rows);
    } finally {
      packed.release();
    }
  }

  private boolean isViews(Type type) {
    return type.shape() == Shape.VIEWS && types == ArrowTypes.VIEWS && type.kind() != Kind.UUID;
  }

  /// Whether lists are out of order, or strings lie among many others that would have to be copied.
  private boolean needsPacking(Vector vector, Type type, int rows) {
    if (isViews(type)) {
      for (int i = 0; i < vector.bufferCount(); i++) {
        if (!buffers.isCheap(vector.buffer(i))) {
          return true;
        }
      }
    } else if (type.shape() == Shape.LIST) {
      for (int row = 0, end = 0; row < rows; end += size(vector, row++)) {
        if (size(vector, row) > 0 && vector.listOffset(row) != end) {
          return true;
        }
      }
    }
    return false;
  }

  private static int size(Vector vector, int row) {
    if (vector.isNull(row)) {
      return 0;
    }
    return vector.type().shape() == Shape.LIST ? vector.listSize(row) : vector.byteLength(row);
  }

  private void addPacked(Vector vector, Type type, int rows) {
    if (type.shape() == Shape.NULLS) {
      nodes.add(new ArrowFieldNode(rows, rows));
      return;
    }
    // The fields of a struct have its nulls too, which Arrow refuses in one that admits none.
    Mask valid = type.isNullable() ? vector.validity() : null;
    int nulls = valid == null ? 0 : rows - valid.count(0, rows);
    nodes.add(new ArrowFieldNode(rows, nulls));
    if (valid == null || nulls == 0) {
      buffers.addEmpty();
    } else {
      buffers.share(valid.words(), Mask.byteSize(rows), Long.BYTES);
    }
    switch (type.shape()) {
      case BITS -> buffers.share(vector.bits().words(), Mask.byteSize(rows), Long.BYTES);
      case FIXED -> addFixed(vector, type, rows);
      case VIEWS -> addStrings(vector, type, rows);
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          add(vector.child(i), type.fields().type(i), rows);
        }
      }
      case LIST -> add(vector.child(0), type.element(), addOffsets(vector, rows));
      default -> add(vector.child(0), type.element(), rows * type.listSize());
    }
  }

  private void addFixed(Vector vector, Type type, int rows) {
    int width = type.width();
    if (type.kind() != Kind.DECIMAL || width > Long.BYTES) {
      buffers.share(vector.data(), (long) width * rows, Math.min(width, 16));
      return;
    }
    buffers.fill(
        16L * rows,
        wide -> {
          for (int row = 0; row < rows; row++) {
            long value = vector.data().getLong(8L * row);
            wide.setLong(16L * row, value);
            wide.setLong(16L * row + 8, value >> 63);
          }
        });
  }

  private void addStrings(Vector vector, Type type, int rows) {
    if (isViews(type)) {
      buffers.share(vector.data(), 16L * rows, 16);
      for (int i = 0; i < vector.bufferCount(); i++) {
        buffers.share(vector.buffer(i), vector.buffer(i).length(), 1);
      }
      stringBufferCounts.add((long) vector.bufferCount());
      return;
    }
    boolean uuids = type.kind() == Kind.UUID;
    buffers.fill(
        uuids ? 16L * rows : addOffsets(vector, rows),
        bytes -> {
          long at = 0;
          for (int row = 0; row < rows; row++) {
            int size = size(vector, row);
            if (size > 0) {
              bytes.copyFrom(at, vector.byteSpan(row), vector.byteOffset(row), size);
            } else if (uuids) {
              bytes.fill(at, 16, 0);
            }
            at += uuids ? 16 : size;
          }
        });
  }

  /// Returns the last offset.
  private int addOffsets(Vector vector, int rows) {
    long[] end = {0};
    buffers.fill(
        4L * (rows + 1),
        offsets -> {
          offsets.setInt(0, 0);
          for (int row = 0; row < rows; row++) {
            end[0] += size(vector, row);
            offsets.setInt(4L * (row + 1), (int) end[0]);
          }
        });
    return (int) Views.checkBufferSize(end[0]);
  }

  @Override
  public void close() {
    buffers.close();
  }
}
