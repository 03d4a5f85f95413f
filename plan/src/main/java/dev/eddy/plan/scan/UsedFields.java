package dev.eddy.plan.scan;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// The parts of a struct that a query reads: all of it, or parts of some fields.
final class UsedFields {
  private final Map<Integer, UsedFields> fields = new TreeMap<>();
  private boolean whole;

  void add(List<Integer> path) {
    UsedFields at = this;
    for (int number : path) {
      at = at.fields.computeIfAbsent(number, _ -> new UsedFields());
    }
    at.whole = true;
  }

  boolean isWhole() {
    return whole;
  }

  /// By ascending field number.
  Map<Integer, UsedFields> fields() {
    return fields;
  }
}
