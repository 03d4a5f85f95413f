package dev.eddy.table.part;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.type.Fields;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// An open Vortex file, which it owns. It is the only part of a table of one file, and the open
/// form of a [StoredFile]. Thread-safe.
public final class FilePart implements Part, AutoCloseable {
  private final VortexFile file;
  private final IntConsumer onGrowth;
  private final Derived.Offers offers = new Derived.Offers();
  private final AtomicReference<@Nullable Object> attachment = new AtomicReference<>();

  /// Set only while it is made.
  private @Nullable ColumnBounds bounds;

  public FilePart(VortexFile file) {
    this(file, _ -> {});
  }

  /// Takes ownership of `bounds` too.
  public FilePart(VortexFile file, ColumnBounds bounds) {
    this(file);
    this.bounds = bounds;
  }

  /// @param onGrowth takes what is given to [#reportLayouts]
  FilePart(VortexFile file, IntConsumer onGrowth) {
    this.file = file;
    this.onGrowth = onGrowth;
  }

  public VortexFile file() {
    return file;
  }

  /// What the executor keeps for as long as the file is open, whichever tables come and go. The
  /// first call makes it.
  public <T> T attachment(Class<T> type, Function<FilePart, T> maker) {
    if (attachment.get() == null) {
      attachment.compareAndSet(null, maker.apply(this));
    }
    return type.cast(requireNonNull(attachment.get()));
  }

  /// Says how many layouts have been parsed so far, since they count against the cache of open
  /// files. The caller holds no lock.
  public void reportLayouts(int count) {
    onGrowth.accept(count);
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public Fields columns() {
    return file.columns();
  }

  @Override
  public FileKeys keys() {
    return file.keys();
  }

  @Override
  public Derived.Offers offers() {
    return offers;
  }

  @Override
  public long rowCount() {
    return file.rowCount();
  }

  @Override
  public long byteSize() {
    return file.byteSize();
  }

  @Override
  public boolean isRemote() {
    return file.store().isRemote();
  }

  /// Without any, its zone maps serve instead.
  @Override
  public @Nullable ColumnBounds bounds() {
    return bounds;
  }

  @Override
  public <T> T withFile(Function<VortexFile, T> action) {
    return action.apply(file);
  }

  @Override
  public void ifOpen(Consumer<FilePart> action) {
    action.accept(this);
  }

  /// Waits for reads in flight. No execution may be taking a step on it, or take one later.
  @Override
  public void close() {
    file.close();
    if (bounds != null) {
      bounds.release();
    }
  }
}
