package dev.eddy.io.verify;

import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Vector;
import java.util.List;
import java.util.function.IntFunction;

/// Receives the values of a column in row order, and borrows each vector for the call.
interface ValueSink {
  ValueSink NONE = _ -> {};

  /// A list may come without its elements, and a struct without its fields, which go to [#field] in
  /// any case.
  void accept(Vector values);

  default ValueSink field(int index) {
    return NONE;
  }

  /// Gives `values` to this sink, and the fields of a struct to theirs.
  default void acceptWhole(Vector values) {
    accept(values);
    for (int i = 0;
        values.type().shape() == Shape.STRUCT && i < values.type().fields().size();
        i++) {
      field(i).acceptWhole(values.child(i));
    }
  }

  default ValueSink and(ValueSink other) {
    ValueSink first = this;
    return new ValueSink() {
      @Override
      public void accept(Vector values) {
        first.accept(values);
        other.accept(values);
      }

      @Override
      public ValueSink field(int index) {
        return first.field(index).and(other.field(index));
      }
    };
  }

  /// Passes on only the field that `path` leads to.
  static ValueSink at(List<Integer> path, ValueSink target) {
    return path.isEmpty()
        ? target
        : fields(
            index -> index == path.getFirst() ? at(path.subList(1, path.size()), target) : NONE);
  }

  static ValueSink fields(IntFunction<ValueSink> sinks) {
    return new ValueSink() {
      @Override
      public void accept(Vector values) {}

      @Override
      public ValueSink field(int index) {
        return sinks.apply(index);
      }
    };
  }
}
