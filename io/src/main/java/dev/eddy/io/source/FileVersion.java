package dev.eddy.io.source;

import java.util.concurrent.atomic.AtomicLong;

/// Remembers whether a file has been seen to change, through all the descriptors that it is read
/// by. Thread-safe.
///
/// A file's modification time can be put back, and may not tick between two quick writes. So its
/// last bytes are compared too. In a Vortex file they describe all the rest.
final class FileVersion {
  private static final long UNSEEN = -1;

  private final AtomicLong tailChecksum = new AtomicLong(UNSEEN);
  private volatile boolean changed;

  /// Records the first checksum of the last bytes, and compares later ones with it.
  void noteTail(long checksum) {
    if (tailChecksum.get() == UNSEEN) {
      tailChecksum.compareAndSet(UNSEEN, checksum);
    }
    if (tailChecksum.get() != checksum) {
      noteChange();
    }
  }

  void noteChange() {
    changed = true;
  }

  /// Once true, it stays true.
  boolean hasChanged() {
    return changed;
  }
}
