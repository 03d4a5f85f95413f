package dev.eddy.table.part;

import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.type.Fields;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A run of a table's rows that is stored as a unit. Tables may share a part. Thread-safe.
public sealed interface Part permits FilePart, StoredFile, TailPart {
  /// What errors call it.
  String name();

  Fields columns();

  long rowCount();

  /// The stored size.
  long byteSize();

  /// Whether its reads cost round trips.
  default boolean isRemote() {
    return false;
  }

  /// Statistics of the whole part that need no read, or null if it keeps none.
  @Nullable ColumnBounds bounds();

  /// The order and the indexes that it stores.
  FileKeys keys();

  /// See [Derived#offer].
  Derived.Offers offers();

  /// Lends its file to `action`, opening it and waiting for that if need be.
  <T> T withFile(Function<VortexFile, T> action);

  /// Lends its file to `action` only if that is open already.
  void ifOpen(Consumer<FilePart> action);
}
