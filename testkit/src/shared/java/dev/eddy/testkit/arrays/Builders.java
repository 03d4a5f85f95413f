package dev.eddy.testkit.arrays;

import dev.eddy.memory.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// The builders of some encodings, for one column.
abstract class Builders {
  /// Encodes the children.
  final Cascade below;

  final Random random;
  final Type type;
  final List<Object> values;
  final int count;

  Builders(Cascade below, Type type, List<Object> values) {
    this.below = below;
    this.random = below.random;
    this.type = type;
    this.values = values;
    this.count = values.size();
  }

  /// Adds each encoding that can hold the column, by its id.
  abstract void offer(Map<String, Supplier<ArrayTree>> choices);

  final ArrayTree validity() {
    return below.validity(type, values);
  }

  final Type withOwnNullability(Type child) {
    return child.withNullability(type.isNullable());
  }

  final List<Integer> rowsWhere(IntPredicate test) {
    return IntStream.range(0, count).filter(test).boxed().toList();
  }
}
