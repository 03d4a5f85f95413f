package dev.eddy.memory;

import dev.eddy.memory.MemoryAccount.Purpose;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// What the accounts of one name and purpose held together, at one moment.
public record MemoryHolder(String name, Purpose purpose, int accounts, long bytes) {
  private record Key(String name, Purpose purpose) {}

  /// Merges the holders of each name and purpose, and lists the `count` largest, largest first.
  static List<MemoryHolder> largest(List<MemoryHolder> holders, int count) {
    Map<Key, MemoryHolder> merged = new HashMap<>();
    for (MemoryHolder holder : holders) {
      merged.merge(new Key(holder.name, holder.purpose), holder, MemoryHolder::plus);
    }
    return merged.values().stream()
        .sorted(
            Comparator.comparingLong(MemoryHolder::bytes)
                .reversed()
                .thenComparing(MemoryHolder::name))
        .limit(count)
        .toList();
  }

  private MemoryHolder plus(MemoryHolder other) {
    return new MemoryHolder(name, purpose, accounts + other.accounts, bytes + other.bytes);
  }
}
