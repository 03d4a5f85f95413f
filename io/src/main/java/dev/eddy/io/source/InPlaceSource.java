package dev.eddy.io.source;

import dev.eddy.io.ByteSource;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// An integration's source whose bytes may already be where kernels can read them.
public interface InPlaceSource extends ByteSource {
  /// As [MemorySource#inPlace]. Closing the source may close the segment's arena.
  @Nullable MemorySegment inPlace();
}
