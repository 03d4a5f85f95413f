package dev.eddy.memory.vector;

import java.util.Arrays;
import java.util.function.Supplier;

/// A stack of flyweights that are made once and handed out again after each rewind.
final class Recycler<T> {
  private final Supplier<T> factory;
  private Object[] items = {};
  int used;

  Recycler(Supplier<T> factory) {
    this.factory = factory;
  }

  @SuppressWarnings("unchecked")
  T next() {
    if (used == items.length) {
      grow();
    }
    return (T) items[used++];
  }

  private void grow() {
    Object[] grown = Arrays.copyOf(items, Math.max(32, items.length * 2));
    for (int i = items.length; i < grown.length; i++) {
      grown[i] = factory.get();
    }
    items = grown;
  }
}
