package dev.eddy.exec.spill;

import dev.eddy.memory.Buffer;
import org.jspecify.annotations.Nullable;

/// A link of a [FrameStream]: one frame in memory, or some whole frames in the spill file.
final class Page {
  /// Null once it is in the file.
  @Nullable Buffer buffer;

  long position;
  int length;
  @Nullable Page next;
}
