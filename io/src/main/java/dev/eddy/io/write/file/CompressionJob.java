package dev.eddy.io.write.file;

import dev.eddy.encodings.compress.CompressionContext;
import dev.eddy.encodings.compress.CompressionTables;
import dev.eddy.encodings.workspace.Workspace;
import org.jspecify.annotations.Nullable;

/// The two steps that turn one column's rows into segments. A column uses its job again for each
/// chunk, once the last has been written.
abstract class CompressionJob {
  private final CompressionContext compression;

  // These belong to the [CompressionQueue]. The workspace is null unless the job is in the queue.
  @Nullable Workspace workspace;
  long bytes;
  boolean compressed;
  @Nullable Throwable failure;

  CompressionJob(CompressionContext compression) {
    this.compression = compression;
  }

  /// Compresses into scratch memory, on any thread. It changes nothing that other columns use.
  abstract void compress();

  /// Adds the result to the file's output, on the writer's thread. The scratch memory is as
  /// [#compress] left it.
  abstract void write();

  final void compressWith(Workspace lent, CompressionTables tables) {
    compression.borrow(lent, tables);
    try {
      compress();
    } finally {
      compression.endLoan();
    }
  }

  /// For the writer's thread. While it is true, that thread leaves alone what [#compress] uses.
  final boolean isQueued() {
    return workspace != null;
  }
}
