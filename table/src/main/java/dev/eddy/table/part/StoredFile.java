package dev.eddy.table.part;

import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.file.FileSummary;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.source.FileOrigin;
import dev.eddy.memory.type.Fields;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One version of one file, shared by every table of the engine that lists it. It is small, and
/// holds nothing open. Thread-safe.
public final class StoredFile implements Part {
  final FileOrigin origin;
  final FileSummary summary;
  private final ColumnBounds bounds;
  final FileRegistry registry;
  private final Derived.Offers offers = new Derived.Offers();
  private final AtomicReference<@Nullable OpenedFile> opened = new AtomicReference<>();

  /// The tables that list it. Guarded by the registry.
  int users = 1;

  /// Takes ownership of `bounds`.
  StoredFile(FileOrigin origin, FileSummary summary, ColumnBounds bounds, FileRegistry registry) {
    this.origin = origin;
    this.summary = summary;
    this.bounds = bounds;
    this.registry = registry;
  }

  @Override
  public Fields columns() {
    return summary.columns();
  }

  @Override
  public String name() {
    return origin.name();
  }

  @Override
  public FileKeys keys() {
    return summary.keys();
  }

  @Override
  public Derived.Offers offers() {
    return offers;
  }

  @Override
  public long rowCount() {
    return summary.rowCount();
  }

  @Override
  public long byteSize() {
    return origin.size();
  }

  @Override
  public boolean isRemote() {
    return origin.isRemote();
  }

  @Override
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
      OpenedFile fresh = new OpenedFile(this, registry);
      if (opened.compareAndSet(current, fresh)) {
        fresh.keepUnparsed();
        return fresh;
      }
    }
  }

  void forget(OpenedFile disposed) {
    opened.compareAndSet(disposed, null);
  }

  @Override
  public void ifOpen(Consumer<FilePart> action) {
    OpenedFile current = opened.get();
    if (current != null && current.isParsed() && current.tryRetainQuietly()) {
      try {
        action.accept(current.part());
      } finally {
        current.release();
      }
    }
  }

  @Override
  public <T> T withFile(Function<VortexFile, T> action) {
    try (VortexFile file =
        VortexFile.open(origin.source(registry.descriptors), registry.uncached, registry.limits)) {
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
