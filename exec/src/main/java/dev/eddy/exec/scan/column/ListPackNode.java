package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.io.file.Failures;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.ListLayout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Concatenation;
import dev.eddy.memory.compute.ElementRows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.node.ListPack;
import org.jspecify.annotations.Nullable;

/// Puts lists together from the children of a list layout.
///
/// Which elements a row needs is known only once its offsets have arrived, so a piece is fetched in
/// two rounds. Rows are cut into cells of equal length, and a piece lies in one cell; it may draw
/// on any number of segments of offsets and elements.
final class ListPackNode extends ColumnNode<Layout> {
  /// What a cell holds on average, which bounds the memory that one piece pins.
  private static final double ELEMENTS_PER_CELL = 128 * 1024;

  private static final int MAX_CELL_ROWS = 32 * 1024;

  private final NodeBuilder place;
  private final Type type;
  private final ColumnNode<Layout> elements;
  private final ColumnNode<Layout> offsets;
  private final ValidityChild validity;
  private final Selection run = new Selection();

  ListPackNode(NodeBuilder nodes, ListPack plan) {
    super(nodes.context());
    place = nodes;
    type = plan.type();
    elements = nodes.build(plan.elements());
    offsets = nodes.build(plan.offsets());
    validity = new ValidityChild(nodes, plan.validity());
  }

  private static long cellRows(ListLayout list) {
    double rows =
        ELEMENTS_PER_CELL
            * (double) list.rowCount()
            / (double) Math.max(list.elements().rowCount(), 1);
    return Long.highestOneBit(Math.clamp((long) rows, 1, MAX_CELL_ROWS));
  }

  private static long cellStart(ListLayout list, long row) {
    return row & -cellRows(list);
  }

  private static long cellEnd(ListLayout list, long row) {
    return Math.min(cellStart(list, row) + cellRows(list), list.rowCount());
  }

  @Override
  public long boundary(Layout layout, long row) {
    return Math.min(cellEnd((ListLayout) layout, row), validity.boundary(layout, row));
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    ListLayout list = (ListLayout) layout;
    long start = cellStart(list, row);
    long end = cellEnd(list, row);
    boolean ready = validity.fetch(layout, row, null);
    if (!fetchRange(offsets, list.offsets(), start, end + 1)) {
      return false;
    }
    long first = offsetAt(list, start);
    long last = offsetAt(list, end);
    check(0, first, last, list.elements().rowCount());
    // The elements would ask to be held for their own number of rows, which is not the table's.
    long outer = context.pins().holdAtMost(end + 1 - row);
    try {
      return fetchRange(elements, list.elements(), first, last) && ready;
    } finally {
      context.pins().restoreHold(outer);
    }
  }

  private static boolean fetchRange(ColumnNode<Layout> node, Layout layout, long from, long to) {
    boolean ready = true;
    for (long row = from; row < to; row = node.boundary(layout, row)) {
      ready &= node.fetch(layout, row);
    }
    return ready;
  }

  /// Adds the rows of `[from, to)` to `parts`, a piece at a time.
  private Vector readRange(
      ColumnNode<Layout> node, Layout layout, long from, long to, Vector parts) {
    for (long row = from, end; row < to; row = end) {
      end = Math.min(node.boundary(layout, row), to);
      parts.addChild(node.readFlat(layout, row, run.all(0, (int) (end - row))));
    }
    return parts;
  }

  private long offsetAt(ListLayout list, long row) {
    int mark = context.scratch().mark();
    long offset = offsets.readFlat(list.offsets(), row, run.all(0, 1)).longAt(0);
    context.scratch().rewind(mark);
    return offset;
  }

  private void check(long least, long start, long end, long most) {
    if (least > start || start > end || end > most) {
      throw Failures.at(place.place(), Corrupt.because("the offsets of a list are out of order"));
    }
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    ListLayout list = (ListLayout) layout;
    Rows rows = selection.rows();
    // Long lists are gathered a stretch at a time, which pays at a smaller share of gaps.
    boolean areLong = list.elements().rowCount() / ElementRows.LONG_STRETCH >= list.rowCount();
    Vector lists =
        rows != null
                && selection.denseMask() != null
                && (!areLong || 2L * rows.count() > selection.span())
            ? Vectors.take(assemble(list, begin, selection.span(), null), rows, context.workspace())
            : assemble(list, begin, selection.span(), rows);
    return validity.addNulls(lists, layout, begin, selection);
  }

  /// The listed rows of the span from `begin`, or all of them.
  private Vector assemble(ListLayout list, long begin, int span, @Nullable Rows rows) {
    Scratch scratch = context.scratch();
    Vector offsetParts = Concatenation.parts(list.offsets().type(), scratch);
    Vector bounds =
        Concatenation.join(
            readRange(offsets, list.offsets(), begin, begin + span + 1, offsetParts), scratch);
    // Only these elements are pinned.
    long least = offsetAt(list, cellStart(list, begin));
    long most = offsetAt(list, cellEnd(list, begin));
    int count = rows == null ? span : rows.count();
    Vector lists =
        scratch
            .vector(type, count)
            .setData(scratch.allocate(4L * count))
            .setSizes(scratch.allocate(4L * count));
    Rows starts = scratch.rows(count);
    long previousEnd = least;
    int total = 0;
    for (int i = 0; i < count; i++) {
      int row = rows == null ? i : rows.get(i);
      long start = bounds.longAt(row);
      long end = bounds.longAt(row + 1);
      check(previousEnd, start, end, most);
      previousEnd = end;
      starts.set(i, VectorBuilder.checkLength(end - least) - (int) (end - start));
      lists.data().setInt(4L * i, total);
      total += (int) (end - start);
      lists.sizes().setInt(4L * i, (int) (end - start));
    }
    Vector parts = Concatenation.parts(type.element(), scratch);
    if (rows == null) {
      readRange(elements, list.elements(), previousEnd - total, previousEnd, parts);
    } else {
      gatherElements(list.elements(), least, starts, scratch.rows(lists.sizes(), count), parts);
    }
    return lists.addChild(Concatenation.join(parts, scratch));
  }

  /// Adds the elements of some lists to `parts`, with one request for each piece.
  ///
  /// @param starts where the lists start, counted from `origin`. They ascend
  private void gatherElements(Layout layout, long origin, Rows starts, Rows sizes, Vector parts) {
    Scratch scratch = context.scratch();
    for (int next = 0, done = 0; next < starts.count(); ) {
      int begin = Math.max(done, starts.get(next));
      if (begin == starts.get(next) + sizes.get(next)) {
        next++;
        continue;
      }
      done = (int) Math.min(elements.boundary(layout, origin + begin) - origin, Integer.MAX_VALUE);
      int last = next;
      while (last + 1 < starts.count() && starts.get(last + 1) < done) {
        last++;
      }
      // The first list and the last may reach into other pieces.
      Rows cutStarts = scratch.rows(last + 1 - next);
      Rows cutSizes = scratch.rows(last + 1 - next);
      for (int i = next; i <= last; i++) {
        int start = Math.max(begin, starts.get(i));
        cutStarts.set(i - next, start - begin);
        cutSizes.set(i - next, Math.min(done, starts.get(i) + sizes.get(i)) - start);
      }
      run.listed(0, ElementRows.of(cutStarts, cutSizes, scratch));
      parts.addChild(elements.readFlat(layout, origin + begin, run));
      next = starts.get(last) + sizes.get(last) > done ? last : last + 1;
    }
  }

  // The only test of a list is whether it is null.
  @Override
  public void match(Layout layout, Predicate predicate, long begin, Mask mask) {
    validity.dropNulls(layout, begin, mask);
  }
}
