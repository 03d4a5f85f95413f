package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/// Counts by name, for the report of the campaign under way. Thread-safe.
public final class Tally {
  private static final Map<String, LongAdder> COUNTS = new ConcurrentHashMap<>();

  private Tally() {}

  public static void add(String name) {
    COUNTS.computeIfAbsent(name, _ -> new LongAdder()).increment();
  }

  public static void addIf(boolean happened, String name) {
    if (happened) {
      add(name);
    }
  }

  static long of(String name) {
    return COUNTS.containsKey(name) ? COUNTS.get(name).sum() : 0;
  }

  static void assertEachHappened(Collection<String> names) {
    assertThat(names.stream().filter(name -> of(name) == 0)).as("what never happened").isEmpty();
  }

  static void reset() {
    COUNTS.clear();
  }

  static String report() {
    return COUNTS.keySet().stream()
        .sorted()
        .map(name -> "%,14d  %s%n".formatted(of(name), name))
        .collect(Collectors.joining());
  }
}
