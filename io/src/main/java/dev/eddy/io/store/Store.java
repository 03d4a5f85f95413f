package dev.eddy.io.store;

import dev.eddy.io.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The files of one folder. After a power cut it has only what was synced: a file's bytes by
/// [Output#sync], and its name by [#syncFolder]. Thread-safe, and deaf to interrupts.
public interface Store {
  /// A file that is being written. One thread may write while another syncs.
  interface Output extends Closeable {
    /// Appends the first `length` bytes. After a failure, only some may be there.
    void write(byte[] bytes, int length) throws IOException;

    void sync() throws IOException;
  }

  /// What messages call the folder.
  String name();

  List<String> list() throws IOException;

  /// Starts an empty file, in place of any other of that name.
  Output create(String file) throws IOException;

  /// @throws NoSuchFileException if it is not there
  InputStream read(String file) throws IOException;

  /// Opens a file that no longer changes. It can still be read once it has been deleted.
  ByteSource open(String file);

  /// Replaces `to` in one step.
  void rename(String from, String to) throws IOException;

  /// Does nothing if it is not there.
  void delete(String file) throws IOException;

  void syncFolder() throws IOException;

  /// Makes the folder if need be, and locks a file in it until the result is closed or the process
  /// ends. Returns null if anyone has that lock.
  @Nullable Closeable tryLock(String file) throws IOException;
}
