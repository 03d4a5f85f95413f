package dev.eddy.arrow;

import dev.eddy.Cursor;
import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.util.OversizedAllocationException;

/// Writes the result of a query in the Arrow IPC file format, which is also called Feather 2. It
/// borrows the cursor and the channel for the call, on the caller's thread.
///
/// Arrow Java needs the JVM flag `--add-opens=java.base/java.nio=ALL-UNNAMED`.
public final class ArrowOutput {
  private static final int BATCH_ROWS = 1 << 16;

  /// How far the vectors may grow within one record batch.
  private static final long BATCH_BYTES = 1 << 26;

  private final Allocator allocator;
  private final VectorSchemaRoot root;
  private final ArrowFileWriter writer;
  private final VectorFiller[] fillers;
  private int pending;
  private long bytesAtStart;

  private ArrowOutput(
      Schema schema, Allocator allocator, VectorSchemaRoot root, WritableByteChannel out) {
    this.allocator = allocator;
    this.root = root;
    writer = new ArrowFileWriter(root, null, out);
    fillers = new VectorFiller[schema.size()];
    Arrays.setAll(fillers, i -> new VectorFiller(root.getVector(i), schema.type(i)));
  }

  /// Writes the remaining rows of an execution as one whole file, and returns their number. After a
  /// failure the file has no footer, so that no reader takes it for whole.
  ///
  /// @param out a blocking channel, which stays open
  public static long write(Cursor cursor, WritableByteChannel out) {
    Schema schema = cursor.schema();
    var arrowSchema =
        new org.apache.arrow.vector.types.pojo.Schema(ArrowTypes.OFFSETS.fieldsOf(schema));
    try (Allocator allocator = Allocator.create();
        VectorSchemaRoot root = VectorSchemaRoot.create(arrowSchema, allocator)) {
      return new ArrowOutput(schema, allocator, root, out).drain(cursor);
    } catch (IOException e) {
      throw new EddyIoException("cannot write the Arrow file: " + e.getMessage(), e);
    } catch (OutOfMemoryException | OversizedAllocationException e) {
      throw new LimitReachedException("a row is too large for an Arrow record batch", e);
    }
  }

  private long drain(Cursor cursor) throws IOException {
    writer.start();
    startBatch();
    long rows = 0;
    Column[] columns = new Column[fillers.length];
    while (cursor.next()) {
      Batch batch = cursor.batch();
      Arrays.setAll(columns, batch::column);
      for (int row = 0; row < batch.rowCount(); row++) {
        for (int i = 0; i < columns.length; i++) {
          fillers[i].copy(columns[i], row, pending);
        }
        if (++pending == BATCH_ROWS
            || allocator.getAllocatedMemory() - bytesAtStart > BATCH_BYTES) {
          writeBatch();
          startBatch();
        }
      }
      rows += batch.rowCount();
    }
    if (pending > 0) {
      writeBatch();
    }
    writer.end();
    return rows;
  }

  private void startBatch() {
    pending = 0;
    root.getFieldVectors().forEach(vector -> vector.reset());
    allocator.forgetFreed();
    bytesAtStart = allocator.getAllocatedMemory();
  }

  private void writeBatch() throws IOException {
    root.setRowCount(pending);
    writer.writeBatch();
  }
}
