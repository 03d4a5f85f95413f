package dev.eddy.table.part;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Something off-heap that was made from parts, such as an index. It is freed with its last
/// reference. Until then, other tables that list those parts can find it and share it. Thread-safe.
public abstract class Derived {
  /// What has been offered on one part.
  public static final class Offers {
    private final Map<Object, Derived> byKey = new ConcurrentHashMap<>(0);
  }

  private final AtomicInteger references = new AtomicInteger(1);
  private volatile @Nullable Runnable withdrawal;

  /// The maker holds the first reference.
  protected Derived() {}

  /// What was last offered on a part under `key`, with a reference for the caller; or null.
  public static <T extends Derived> @Nullable T find(Part part, Object key, Class<T> type) {
    Derived found = part.offers().byKey.get(key);
    return found != null && found.tryRetain() ? type.cast(found) : null;
  }

  /// Lets [#find] give it, once it is complete. The caller holds a reference.
  ///
  /// @param key says everything, besides the parts, that its content depends on
  public final void offer(List<Part> parts, Object key) {
    withdrawal = () -> parts.forEach(part -> part.offers().byKey.remove(key, this));
    parts.forEach(part -> part.offers().byKey.put(key, this));
  }

  /// Takes a reference, unless the last has gone.
  public final boolean tryRetain() {
    for (int count = references.get(); count > 0; count = references.get()) {
      if (references.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  /// Takes a further reference, for a caller that has one.
  public final void retain() {
    references.incrementAndGet();
  }

  public final void release() {
    if (references.decrementAndGet() == 0) {
      Runnable offered = withdrawal;
      if (offered != null) {
        offered.run();
      }
      free();
    }
  }

  /// Gives the memory back, on any thread. It does not block.
  protected abstract void free();
}
