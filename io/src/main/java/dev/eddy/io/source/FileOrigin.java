package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;

/// One version of a file, local or not, that can be opened whenever it is needed. Immutable.
public interface FileOrigin {
  /// What messages call it.
  String name();

  long size();

  /// Equal for all versions of one file.
  Object identity();

  /// Whether it is known to have the same bytes as a version that was listed before.
  boolean isUntouchedSince(FileOrigin earlier);

  /// See [ByteSource#isRemote].
  boolean isRemote();

  /// A new source, whose reads fail if another version has taken this one's place. It does no IO.
  ByteSource source(Descriptors descriptors);

  /// The failure for a reader that finds another version.
  default EddyIoException changed() {
    return new EddyIoException(
        name() + " has been replaced or changed since its table was opened. Open the table again.");
  }
}
