package dev.eddy.bench.data;

import dev.vortex.api.Session;
import dev.vortex.api.VortexWriter;
import dev.vortex.arrow.ArrowAllocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/// Rows that are made up from a fixed seed, once through.
interface GeneratedTable {
  int BATCH_ROWS = 65_536;

  Schema schema();

  long rowCount();

  /// Puts the next rows in an empty batch.
  void fill(VectorSchemaRoot batch, int rows);

  /// Writes all rows with the Rust reference and its default settings.
  default void writeTo(Path file) throws IOException {
    BufferAllocator allocator = ArrowAllocation.rootAllocator();
    String uri = file.toUri().toString();
    try (VortexWriter writer =
        VortexWriter.create(Session.create(), uri, schema(), Map.of(), allocator)) {
      for (long left = rowCount(); left > 0; left -= BATCH_ROWS) {
        try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema(), allocator);
            ArrowArray array = ArrowArray.allocateNew(allocator);
            ArrowSchema type = ArrowSchema.allocateNew(allocator)) {
          int rows = (int) Math.min(left, BATCH_ROWS);
          batch.allocateNew();
          fill(batch, rows);
          batch.setRowCount(rows);
          Data.exportVectorSchemaRoot(allocator, batch, null, array, type);
          writer.writeBatch(array.memoryAddress(), type.memoryAddress());
        }
      }
    }
  }
}
