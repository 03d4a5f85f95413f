package dev.eddy.memory;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// What the accounts of one name held together, at one moment.
public record MemoryHolder(String name, int accounts, long bytes) {
  /// Merges the holders of each name, and lists the `count` largest, largest first.
  static List<MemoryHolder> largest(List<MemoryHolder> holders, int count) {
    Map<String, MemoryHolder> merged = new HashMap<>();
    for (MemoryHolder holder : holders) {
      merged.merge(holder.name, holder, MemoryHolder::plus);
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
    return new MemoryHolder(name, accounts + other.accounts, bytes + other.bytes);
  }
}
