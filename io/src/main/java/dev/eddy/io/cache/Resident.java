package dev.eddy.io.cache;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// A decoded column that outlasts executions: a dictionary's values, or one statistic of a zone
/// map.
public final class Resident extends CacheEntry {
  /// Decodes the whole column, from segments that are already loaded.
  public interface Loader {
    void load(VectorBuilder into);
  }

  private final Caches caches;
  private final Type type;

  // Made by the first load. Every column has several residents, and most are never wanted.
  private @Nullable VectorBuilder builder;
  private @Nullable Vector vector;

  Resident(CacheOwner owner, Caches caches, Type type) {
    super(owner);
    this.caches = caches;
    this.type = type;
  }

  /// Takes a reference, running `loader` unless another thread has just done so.
  public void retainOrLoad(Loader loader) {
    synchronized (this) {
      if (tryRetain()) {
        return;
      }
      VectorBuilder into =
          builder != null ? builder : new VectorBuilder(caches.residentMemory(), type);
      builder = into;
      try {
        loader.load(into);
        vector = into.freeze();
      } catch (RuntimeException | Error e) {
        into.release();
        throw e;
      }
      revive();
    }
    caches.residents().admit(this, EntryCache.Claim.REUSE);
  }

  /// The values, for as long as the caller holds a reference. Threads share it, so it must not be
  /// changed.
  public Vector vector() {
    return requireNonNull(vector);
  }

  @Override
  public long byteSize() {
    return requireNonNull(builder).byteSize();
  }

  @Override
  void free() {
    requireNonNull(builder).release();
  }
}
