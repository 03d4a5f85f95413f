package dev.eddy.exec.eval.node;

import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/// Interleaves the rows of several struct or list vectors, by copying them into buffers of its own.
final class NestedMerge {
  private static final int NULL_ROW = -1;

  private final VectorBuilder builder;
  private final List<Vector> sources = new ArrayList<>();

  /// For each row, the number of its source.
  private Rows choices = new Rows();

  NestedMerge(Type type, Parameters parameters) {
    builder = new VectorBuilder(parameters.memory(), type);
    parameters.onRelease(builder::release);
  }

  void start(int count, Scratch scratch) {
    sources.clear();
    Span storage = scratch.allocate(4L * count);
    storage.fill(0, 4L * count, NULL_ROW);
    choices = scratch.rows(storage, count);
  }

  /// Borrows `values` until [#finish].
  void add(Vector values, Mask rows) {
    for (int row = rows.nextSet(0); row < rows.length(); row = rows.nextSet(row + 1)) {
      choices.set(row, sources.size());
    }
    sources.add(values);
  }

  /// The merged rows, null where no source was chosen. They last until the next merge.
  Vector finish() {
    builder.clear();
    for (int from = 0, to = 0; from < choices.count(); from = to) {
      int choice = choices.get(from);
      while (to < choices.count() && choices.get(to) == choice) {
        to++;
      }
      if (choice == NULL_ROW) {
        builder.appendNulls(to - from);
      } else {
        builder.append(sources.get(choice), from, to - from);
      }
    }
    return builder.vector();
  }
}
