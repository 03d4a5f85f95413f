package dev.eddy.exec.scan.column;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.scan.pin.Pins;
import dev.eddy.io.cache.Resident;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.node.PlanNode;
import org.jspecify.annotations.Nullable;

/// Gets a whole small column, such as a dictionary's values, from the table's cache or else its
/// segments.
final class ResidentLoader implements Resident.Loader {
  private final ScanContext context;
  private final ColumnNode<Layout> source;
  private final Selection selection = new Selection();
  private @Nullable Layout loading;

  ResidentLoader(NodeBuilder nodes, PlanNode plan) {
    context = nodes.context();
    source = nodes.build(plan);
  }

  /// The node that reads the column's segments.
  ColumnNode<Layout> source() {
    return source;
  }

  /// Pins `resident`, the values of `layout`, for `rows` more rows. Returns false if it must wait.
  boolean fetch(Resident resident, Layout layout, long rows) {
    Pins pins = context.pins();
    if (pins.pinIfLoaded(resident, rows)) {
      return true;
    }
    VectorBuilder.checkLength(layout.rowCount());
    boolean ready = true;
    for (long row = 0; row < layout.rowCount(); row = source.boundary(layout, row)) {
      ready &= source.fetch(layout, row);
    }
    if (ready) {
      loading = layout;
      pins.pin(resident, rows, this);
    }
    return ready;
  }

  @Override
  public void load(VectorBuilder into) {
    Layout layout = requireNonNull(loading);
    Scratch scratch = context.scratch();
    int mark = scratch.mark();
    try {
      for (long row = 0; row < layout.rowCount(); ) {
        int count = (int) Math.min(source.boundary(layout, row) - row, 4 * FastLanes.BLOCK);
        into.append(source.readFlat(layout, row, selection.all(0, count)), 0, count);
        row += count;
        scratch.rewind(mark);
        mark = scratch.mark();
      }
    } finally {
      scratch.rewind(mark);
    }
    context.counters().residentsLoaded++;
  }
}
