package dev.eddy.exec.files;

import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.file.FileSummary;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.source.FileStamp;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One version of one file, shared by every table of the engine that lists it. It is small, and
/// holds nothing open. Thread-safe.
public final class StoredFile {
  final FileStamp stamp;
  final FileSummary summary;
  private final ColumnBounds bounds;
  final Catalog catalog;
  private final AtomicReference<@Nullable OpenedFile> opened = new AtomicReference<>();

  /// The tables that list it. Guarded by the catalog.
  int users = 1;

  /// Takes ownership of `bounds`.
  StoredFile(FileStamp stamp, FileSummary summary, ColumnBounds bounds, Catalog catalog) {
    this.stamp = stamp;
    this.summary = summary;
    this.bounds = bounds;
    this.catalog = catalog;
  }

  public String name() {
    return stamp.path().toString();
  }

  public long rowCount() {
    return summary.rowCount();
  }

  public long byteSize() {
    return stamp.size();
  }

  public ColumnBounds bounds() {
    return bounds;
  }

  /// The open file, if there is one. It stays the same while anyone holds a reference to it.
  public @Nullable OpenedFile opened() {
    return opened.get();
  }

  /// The open file, made if need be, with a reference for the caller. It does no IO.
  public OpenedFile retainOpened() {
    while (true) {
      OpenedFile current = opened.get();
      if (current != null && current.tryRetain()) {
        return current;
      }
      // One that loses the race holds nothing yet, so it can simply be dropped.
      OpenedFile fresh = new OpenedFile(this, catalog);
      if (opened.compareAndSet(current, fresh)) {
        fresh.keepUnparsed();
        return fresh;
      }
    }
  }

  void forget(OpenedFile disposed) {
    opened.compareAndSet(disposed, null);
  }

  /// Opens the file afresh, waiting for it, for the time that `action` takes.
  <T> T withFile(Function<VortexFile, T> action) {
    try (VortexFile file =
        VortexFile.open(catalog.descriptors.source(stamp), catalog.uncached, catalog.limits)) {
      return action.apply(file);
    }
  }

  void close() {
    OpenedFile current = opened.get();
    if (current != null) {
      current.close();
    }
    bounds.release();
  }
}
