package dev.eddy.io;

import dev.eddy.io.source.PendingRead;
import java.lang.foreign.MemorySegment;

/// A range of bytes that Eddy wants from a [ByteSource], and the memory to put them in.
///
/// The source borrows the request and its target until it calls [#complete] or [#fail]. Eddy then
/// reuses both, so the source must touch neither again. One thread at a time may use a request.
public sealed interface ReadRequest permits PendingRead {
  /// Where the range begins in the source.
  long position();

  /// The number of bytes wanted. All of them must be delivered.
  int length();

  /// The native memory to fill, exactly [#length] bytes of it. May allocate a view.
  MemorySegment target();

  /// Fills the target with the [#length] bytes at `offset` in `source`. Allocates nothing.
  void copyFrom(MemorySegment source, long offset);

  /// Reports that the target is filled.
  void complete();

  /// Reports that the bytes cannot be had. Whoever needs them gets an exception with this cause.
  void fail(Throwable cause);
}
