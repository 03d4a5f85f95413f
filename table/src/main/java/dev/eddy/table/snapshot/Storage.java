package dev.eddy.table.snapshot;

import dev.eddy.table.PartList;
import dev.eddy.table.pin.Pinned;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A table's parts and what it has pinned, which the tables derived from it share. They are let go
/// with the last reference. Thread-safe.
public final class Storage {
  private final PartList parts;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  /// Replaced under this monitor. It holds a reference.
  private volatile Pinned pinned = new Pinned();

  private int references = 1;

  /// Takes ownership of `parts`.
  Storage(PartList parts) {
    this.parts = parts;
  }

  PartList parts() {
    return parts;
  }

  /// A future of its own for the caller, which completes once the parts have been closed.
  public CompletableFuture<Void> whenClosed() {
    return closed.copy();
  }

  /// Takes a further reference, for a caller that has one.
  synchronized Storage retain() {
    references++;
    return this;
  }

  /// What is pinned now, which the caller must release; or null if nothing is. It takes no lock.
  public @Nullable Pinned acquirePinned() {
    for (Pinned current = pinned; !current.isEmpty(); current = pinned) {
      if (current.tryRetain()) {
        return current;
      }
    }
    return null;
  }

  /// What is pinned now, without a reference. Only what describes it is safe to use.
  public Pinned peekPinned() {
    return pinned;
  }

  /// @param change is lent what is pinned, and gives the first reference to what will be
  public void changePinned(UnaryOperator<Pinned> change) {
    Pinned old;
    synchronized (this) {
      old = pinned;
      pinned = change.apply(old);
    }
    old.release();
  }

  /// @param afterFreeing runs before [#whenClosed] completes, since what waits on that may wait for
  ///   this too
  void release(Runnable afterFreeing) {
    boolean last;
    synchronized (this) {
      last = --references == 0;
    }
    try {
      if (last) {
        changePinned(_ -> new Pinned());
        parts.close();
      }
    } finally {
      afterFreeing.run();
      if (last) {
        closed.complete(null);
      }
    }
  }
}
