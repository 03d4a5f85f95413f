package dev.eddy.exec.aggregate;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.stream.Stream;

/// What a [GroupTable] computes.
///
/// @param inputs the columns of its rows, of which the first are the keys
record Grouping(List<Term.Column> inputs, int keyCount, List<Term.Aggregate> aggregates) {
  static Grouping of(Relation.Aggregate aggregate) {
    return new Grouping(
        aggregate.input().columns(), aggregate.keys().size(), aggregate.functions());
  }

  /// Finds the distinct *pairs* of a group's keys and a value of one input.
  Grouping pairsWith(int input) {
    List<Term.Column> columns =
        Stream.concat(inputs.stream().limit(keyCount), Stream.of(inputs.get(input))).toList();
    return new Grouping(columns, columns.size(), List.of());
  }

  List<Type> inputTypes() {
    return inputs.stream().map(Term::type).toList();
  }

  List<Type> keyTypes() {
    return inputTypes().subList(0, keyCount);
  }
}
