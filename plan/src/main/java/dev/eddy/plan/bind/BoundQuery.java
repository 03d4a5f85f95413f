package dev.eddy.plan.bind;

import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.syntax.Place;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A query as relations, before any thought of cost.
///
/// @param names one for each column of `relation`
record BoundQuery(Relation relation, List<String> names) {
  /// Gives the first columns other names.
  static List<String> renamed(List<String> names, List<String> given, @Nullable Place at) {
    if (given.size() > names.size()) {
      throw Names.error(at, given.size() + " names are given for " + names.size() + " columns");
    }
    return Stream.concat(given.stream(), names.stream().skip(given.size())).toList();
  }
}
