package dev.eddy.bench.data;

import dev.vortex.api.DataSource;
import dev.vortex.api.Partition;
import dev.vortex.api.ScanOptions;
import dev.vortex.api.Session;
import dev.vortex.arrow.ArrowAllocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/// Reads with the Rust reference, through vortex-jni.
public final class Reference {
  private Reference() {}

  public static DataSource open(Path file) {
    return DataSource.open(Session.create(), file.toUri().toString());
  }

  /// Lends each batch to `consumer`.
  public static void scan(
      DataSource source, ScanOptions options, Consumer<VectorSchemaRoot> consumer)
      throws IOException {
    for (Iterator<Partition> partitions = source.scan(options); partitions.hasNext(); ) {
      try (ArrowReader reader = partitions.next().scanArrow(ArrowAllocation.rootAllocator())) {
        while (reader.loadNextBatch()) {
          consumer.accept(reader.getVectorSchemaRoot());
        }
      }
    }
  }
}
