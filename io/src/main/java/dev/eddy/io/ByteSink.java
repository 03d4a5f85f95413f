package dev.eddy.io;

import java.io.IOException;
import java.lang.foreign.MemorySegment;

/// Where a writer puts the bytes of one file, from the first to the last.
///
/// One thread at a time calls it. After any failure the only further call is [#close].
public interface ByteSink extends AutoCloseable {
  /// What error messages call this sink: a path or a URL, say.
  String name();

  /// Takes all of `bytes`, and may block. They are borrowed: Eddy reuses them once this returns.
  void write(MemorySegment bytes) throws IOException;

  /// Follows the last write: the file is whole, and should now be published.
  void commit() throws IOException;

  /// Gives up what the sink holds. Without a [#commit], it should discard what was written.
  @Override
  void close() throws IOException;
}
