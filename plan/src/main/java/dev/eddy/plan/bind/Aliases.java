package dev.eddy.plan.bind;

import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The selected columns of one SELECT so far, by their names. One thread at a time.
final class Aliases {
  /// The largest term that a name may stand for. Each alias may use the one before twice, so
  /// without a limit a short query could stand for an exponentially large one.
  static final int MAX_PARTS = 10_000;

  private final Map<String, Term> exact = new HashMap<>();

  /// The spellings of each name, in lower case.
  private final Map<String, List<String>> spellings = new HashMap<>();

  /// The first of several columns with one name keeps it.
  void add(Binder.Output output) {
    if (exact.putIfAbsent(output.name(), output.term()) == null) {
      spellings.computeIfAbsent(folded(output.name()), _ -> new ArrayList<>()).add(output.name());
    }
  }

  @Nullable Term exactly(String name) {
    return exact.get(name);
  }

  /// Null unless just one name differs from this in letter case alone.
  @Nullable Term inAnyCase(String name) {
    List<String> alike = spellings.getOrDefault(folded(name), List.of());
    return alike.size() == 1 ? exact.get(alike.getFirst()) : null;
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
