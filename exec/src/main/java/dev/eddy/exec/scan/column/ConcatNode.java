package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.Concat;
import dev.eddy.table.pin.PinnedSegments;
import org.jspecify.annotations.Nullable;

/// Hands each call to the chunk that holds its row. Pieces end where chunks do, so nothing is
/// copied.
final class ConcatNode extends ColumnNode<Layout> {
  private final Concat plan;
  private final ColumnNode<Layout>[] shapes;

  // The chunk that the last call was for.
  private int chunk;
  private long chunkStart;
  private long chunkRows = 1;

  ConcatNode(NodeBuilder nodes, Concat plan) {
    super(nodes.context());
    this.plan = plan;
    shapes = nodes.build(plan.children());
  }

  private Layout seek(Layout layout, long row) {
    ChunkedLayout chunked = (ChunkedLayout) layout;
    // Chunks mostly have one size, so the distance from the last one spares a search.
    long distance = row - chunkStart;
    long guess =
        distance >= 0 && distance < chunkRows ? chunk : chunk + Math.floorDiv(distance, chunkRows);
    chunk = chunked.chunkOf(row, Math.clamp(guess, 0, chunked.chunkCount()));
    chunkStart = chunked.start(chunk);
    chunkRows = Math.max(chunked.start(chunk + 1) - chunkStart, 1);
    return chunked.chunk(chunk);
  }

  private ColumnNode<Layout> shape() {
    return shapes[plan.shapeOf(chunk)];
  }

  @Override
  public long boundary(Layout layout, long row) {
    Layout child = seek(layout, row);
    return chunkStart + shape().boundary(child, row - chunkStart);
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    Layout child = seek(layout, row);
    return shape().fetch(child, row - chunkStart, only);
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    Layout child = seek(layout, begin);
    return shape().read(child, begin - chunkStart, selection);
  }

  @Override
  public PinnedSegments.@Nullable Piece pieceAt(Layout layout, long row, long start) {
    Layout child = seek(layout, row);
    return shape().pieceAt(child, row - chunkStart, start);
  }

  @Override
  public void match(Layout layout, Predicate predicate, long begin, Mask mask) {
    Layout child = seek(layout, begin);
    shape().match(child, predicate, begin - chunkStart, mask);
  }

  @Override
  public @Nullable Verdict prove(Layout layout, Predicate predicate, long begin, Proof proof) {
    if (!plan.hasZones()) {
      return Verdict.SOME;
    }
    Layout child = seek(layout, begin);
    proof.keepWithin(begin, chunkStart, chunkStart + child.rowCount());
    return shape().prove(child, predicate, begin - chunkStart, proof);
  }

  @Override
  public Zone.Search findZone(Layout layout, long row, Zone zone) {
    Layout child = seek(layout, row);
    return shape().findZone(child, row - chunkStart, zone);
  }
}
