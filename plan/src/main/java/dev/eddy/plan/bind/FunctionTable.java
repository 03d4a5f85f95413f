package dev.eddy.plan.bind;

import dev.eddy.plan.term.Term;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The scalar functions by name. It is filled once, and then only read.
final class FunctionTable {
  /// As the most arguments: no limit.
  static final int ANY = Integer.MAX_VALUE;

  /// @param binding checks the arguments' types, and builds the term
  record Entry(int least, int most, Function<Arguments, Term> binding) {}

  private final Map<String, Entry> entries = new TreeMap<>();

  /// Adds a function that takes from `least` to `most` arguments, under each of its names.
  void add(int least, int most, Function<Arguments, Term> binding, String... names) {
    for (String name : names) {
      if (entries.put(name, new Entry(least, most, binding)) != null) {
        throw new IllegalStateException("two functions are named " + name);
      }
    }
  }

  @Nullable Entry get(String lowerCaseName) {
    return entries.get(lowerCaseName);
  }

  Set<String> names() {
    return entries.keySet();
  }
}
