package dev.eddy.exec.scan.column;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Range;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.PlanNode;
import org.jspecify.annotations.Nullable;

/// Reads a struct or list layout's own nulls, if it has a child for them.
final class ValidityChild {
  private final @Nullable ColumnNode<Layout> bits;
  private final Range isTrue = new Range().set(1, 1);

  ValidityChild(NodeBuilder nodes, @Nullable PlanNode plan) {
    bits = plan == null ? null : nodes.build(plan);
  }

  private static Layout of(Layout parent) {
    return requireNonNull(parent.validity());
  }

  boolean exists() {
    return bits != null;
  }

  long boundary(Layout parent, long row) {
    return bits == null ? parent.rowCount() : bits.boundary(of(parent), row);
  }

  boolean fetch(Layout parent, long row, @Nullable Rows only) {
    return bits == null || bits.fetch(of(parent), row, only);
  }

  /// Makes `values` null where their parent is.
  Vector addNulls(Vector values, Layout parent, long begin, Selection selection) {
    return bits == null
        ? values
        : values.addNulls(
            bits.readFlat(of(parent), begin, selection).bits(), bits.context.scratch());
  }

  void dropNulls(Layout parent, long begin, Mask mask) {
    if (bits != null) {
      bits.match(of(parent), isTrue, begin, mask);
    }
  }
}
