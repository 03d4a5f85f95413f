package dev.eddy.arrow;

import dev.eddy.Cursor;
import dev.eddy.memory.batch.ChunkView;
import java.io.IOException;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The rest of a cursor's execution, as an Arrow Java reader or an Arrow C stream.
///
/// It borrows the cursor until the last batch, or until it is closed, which abandons the execution.
/// One thread at a time may read. Its vectors share the engine's memory, so **nothing may write to
/// them**. Their lifetimes are Arrow's: a buffer that is retained, transferred or exported stays
/// valid until its last release, on any thread, even after the engine has closed. Until then it
/// counts against the engine's memory limit, and the allocator's.
///
/// Arrow Java allocates on the heap for each batch, and needs the JVM flag
/// `--add-opens=java.base/java.nio=ALL-UNNAMED`.
public final class ArrowCursor extends ArrowReader {
  private final Cursor cursor;
  private final ArrowTypes types;
  private final Schema schema;
  private long bytesRead;
  private boolean finished;
  private boolean closed;

  /// A consumer's other threads may ask again before they hear of it.
  private @Nullable RuntimeException failure;

  private ArrowCursor(Cursor cursor, BufferAllocator allocator, ArrowTypes types) {
    super(allocator);
    this.cursor = cursor;
    this.types = types;
    schema = new Schema(types.fieldsOf(cursor.schema()));
  }

  /// Gives strings and binaries as `Utf8View` and `BinaryView`, with no copy.
  public static ArrowCursor of(Cursor cursor, BufferAllocator allocator) {
    return new ArrowCursor(cursor, allocator, ArrowTypes.VIEWS);
  }

  /// Copies strings and binaries to `Utf8` and `Binary`, for consumers that know no views.
  public static ArrowCursor withoutViews(Cursor cursor, BufferAllocator allocator) {
    return new ArrowCursor(cursor, allocator, ArrowTypes.OFFSETS);
  }

  /// Fills in a C stream, which then owns this reader. The message of a failure reaches the
  /// consumer as the stream's last error.
  public void exportTo(ArrowArrayStream stream) {
    Data.exportArrayStream(allocator, this, stream);
  }

  /// Waits for the next batch, and throws what [Cursor#next] does.
  @Override
  public boolean loadNextBatch() throws IOException {
    if (closed) {
      throw new IllegalStateException("the reader is closed");
    }
    if (failure != null) {
      throw failure;
    }
    // First, so that the cursor can use the last batch's memory again if no one has kept it.
    getVectorSchemaRoot().clear();
    try {
      finished = finished || !cursor.next();
      if (!finished) {
        loadBatch();
      }
      return !finished;
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  private void loadBatch() {
    try (BatchExport export = new BatchExport((ChunkView) cursor.batch(), types, allocator)) {
      loadRecordBatch(export.recordBatch());
      bytesRead += export.bytes();
    }
  }

  /// The bytes of the batches so far.
  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  protected void closeReadSource() {
    if (!closed && !finished) {
      try {
        cursor.reset();
      } catch (IllegalStateException _) {
        // The cursor has been closed, and this call has let it give up its last batch.
      }
    }
    closed = true;
  }

  @Override
  protected Schema readSchema() {
    return schema;
  }
}
