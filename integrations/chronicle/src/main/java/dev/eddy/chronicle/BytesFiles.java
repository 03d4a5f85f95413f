package dev.eddy.chronicle;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.WriteOptions;
import dev.eddy.data.Schema;
import java.util.Objects;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;

/// Vortex files that are held in Chronicle Bytes, which stay the caller's to release. Any thread
/// may call these.
public final class BytesFiles {
  private BytesFiles() {}

  /// Opens the file between the read position and the read limit, which do not move.
  ///
  /// The table reserves the store until it is closed, so the caller may release its own reference,
  /// or go on appending; it must not change the file's bytes. Native memory is read in place, if
  /// this module has native access. Other stores are copied, a segment at a time.
  public static Table open(Eddy eddy, BytesStore<?, ?> file) {
    StoreSource source = new StoreSource(file);
    try {
      return eddy.open(source);
    } catch (RuntimeException e) {
      source.close();
      throw e;
    }
  }

  /// Prepares to append a file to `out`, which the writer borrows until it is closed. Without a
  /// commit, closing puts the write position back.
  public static WriteOptions write(Eddy eddy, Bytes<?> out, Schema schema) {
    return eddy.write(new BytesSink(Objects.requireNonNull(out)), schema);
  }
}
