package dev.eddy.encodings.constant;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.scalar.Scalars;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;

/// `vortex.constant`: one value for every row.
public final class ConstantArray extends EncodedArray {
  private final Scalars value;

  public ConstantArray(ArrayNode node) {
    super(node);
    node.expect(1, 0);
    value = node.scalar(0);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return Vectors.repeat(value.toVector(type, w), count, w);
  }

  @Override
  protected Vector unexpandedRange(Workspace w, int begin, int count) {
    Rows end = w.scratch().rows(1);
    end.set(0, count);
    return w.scratch().vector(type, count).setRuns(end, decodeRange(w, 0, 1));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return decodeRange(w, 0, rows.count());
  }

  @Override
  public boolean readsRowsAlone() {
    return true;
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return value.isAllNull();
  }

  @Override
  public long longAt(Workspace w, int row) {
    return value.firstLong();
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (!predicate.passes(value.toVector(type, w), w)) {
      mask.fill(false);
    }
    return true;
  }
}
