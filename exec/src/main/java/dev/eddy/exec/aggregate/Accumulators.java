package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.eval.arithmetic.SumConverter;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Makes the fewest accumulators that answer some aggregates.
final class Accumulators {
  /// What an accumulator keeps, and of which column.
  private record Purpose(Aggregation function, int input, @Nullable Pair pair) {}

  private final MemoryAccount memory;
  private final GroupStates states;
  private final List<Term.Column> inputs;
  private final boolean hasKeys;
  private final Map<Term, Integer> positions = new HashMap<>();
  private final Set<Integer> averaged = new HashSet<>();
  private final Map<Purpose, Accumulator> made = new LinkedHashMap<>();
  private final Map<Type, SumConverter> converters = new HashMap<>();

  Accumulators(Grouping grouping, GroupStates states, MemoryAccount memory) {
    this.memory = memory;
    this.states = states;
    inputs = grouping.inputs();
    hasKeys = grouping.keyCount() > 0;
    for (int i = 0; i < inputs.size(); i++) {
      positions.put(inputs.get(i), i);
    }
    for (Term.Aggregate aggregate : grouping.aggregates()) {
      if (aggregate.function() == Aggregation.AVG) {
        averaged.add(inputOf(aggregate));
      }
    }
  }

  private int inputOf(Term.Aggregate aggregate) {
    List<Term> operands = aggregate.operands();
    return operands.isEmpty() ? Count.ROWS : requireNonNull(positions.get(operands.getFirst()));
  }

  /// The accumulator that answers an aggregate, which others may share.
  Accumulator of(Term.Aggregate aggregate) {
    Aggregation function = aggregate.function();
    int input = inputOf(aggregate);
    if (function == Aggregation.COUNT) {
      return count(input);
    }
    List<Term> operands = aggregate.operands();
    Pair pair =
        operands.size() == 1
            ? null
            : Pair.of(input, requireNonNull(positions.get(operands.getLast())), inputs);
    Purpose purpose = new Purpose(stateOf(function), input, pair);
    Accumulator found = made.get(purpose);
    if (found == null) {
      found = make(purpose.function, input, pair, inputs.get(input).type());
      made.put(purpose, found);
    }
    return found;
  }

  /// The function that stands for all those with the same running values.
  private static Aggregation stateOf(Aggregation function) {
    return switch (function) {
      case AVG -> Aggregation.SUM;
      case VAR_SAMP, STDDEV_SAMP, STDDEV_POP, COVAR_SAMP, COVAR_POP, CORR -> Aggregation.VAR_POP;
      default -> function;
    };
  }

  private Accumulator make(Aggregation function, int input, @Nullable Pair pair, Type type) {
    return switch (function) {
      case SUM -> type.isFloat() ? new FloatSum(states, input, countFor(input)) : sum(input, type);
      case MIN, MAX ->
          Order.of(type).hasWholeKeys() && type.shape() != Shape.NULLS
              ? extreme(input, type, function == Aggregation.MAX)
              : new Pick(memory, input, null, type, function);
      case COUNT_DISTINCT -> new DistinctCount(memory, states, input, type, hasKeys);
      case VAR_POP -> new Spread(memory, input, pair);
      default -> new Pick(memory, input, pair, type, function);
    };
  }

  private Accumulator extreme(int input, Type type, boolean greatest) {
    return new Extreme(
        states, input, type, greatest, Extreme.needsCount(type) ? countFor(input) : null);
  }

  private Accumulator sum(int input, Type type) {
    SumConverter converter =
        converters.computeIfAbsent(Aggregation.sumType(type), SumConverter::new);
    return type.width() <= 8
        ? new LongSum(memory, states, input, type, converter, countFor(input))
        : new WideSum(memory, input, type, converter, countFor(input));
  }

  /// Null if a column has no average, and every group must have a value of it.
  private @Nullable Count countFor(int input) {
    boolean always = hasKeys && !inputs.get(input).type().isNullable();
    return always && !averaged.contains(input) ? null : count(input);
  }

  private Count count(int input) {
    int counted = input != Count.ROWS && inputs.get(input).type().isNullable() ? input : Count.ROWS;
    Count ofRows = counted == Count.ROWS ? null : count(Count.ROWS);
    return (Count)
        made.computeIfAbsent(
            new Purpose(Aggregation.COUNT, counted, null), _ -> new Count(states, counted, ofRows));
  }

  /// All that have been made.
  Accumulator[] toArray() {
    return made.values().toArray(Accumulator[]::new);
  }
}
