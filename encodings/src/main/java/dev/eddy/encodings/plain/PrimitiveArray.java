package dev.eddy.encodings.plain;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.Objects;

/// `vortex.primitive`: fixed-width values as they are. Decoding lends the segment's bytes.
public final class PrimitiveArray extends EncodedArray {
  private final Validity validity;
  private final int at;

  /// Reads the node's buffer as values of `stored`, which need not be the node's own type.
  public PrimitiveArray(ArrayNode node, Type stored) {
    super(stored, node.length());
    validity = node.expectWithValidity(1, 0);
    at = node.bufferOfSize(0, (long) length * stored.width());
    searchWhereAscending();
  }

  public static PrimitiveArray parse(ArrayNode node) {
    node.checkType(node.type().isInteger() || node.type().isFloat());
    return new PrimitiveArray(node, node.type());
  }

  private Span values(Workspace w, int begin, int count) {
    return w.slice(at + (long) begin * type.width(), (long) count * type.width());
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return w.scratch()
        .vector(type, count)
        .setData(values(w, begin, count))
        .setValidity(validity.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    boolean there = validity.locate(bytes);
    for (int i = 0; i < rows.count(); i++) {
      there &= bytes.need(at + (long) rows.get(i) * type.width(), type.width());
    }
    return there;
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Span values = Vectors.lookup(type.width(), values(w, 0, length), length, rows, w);
    return w.scratch()
        .vector(type, rows.count())
        .setData(values)
        .setValidity(validity.gather(w, rows));
  }

  @Override
  public void prefetch(Workspace w, int row) {
    validity.prefetch(w, row);
    w.prefetch(at + (long) row * type.width());
  }

  @Override
  public boolean readsRowsAlone() {
    return type.width() <= 8 && validity.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return validity.isNull(w, row);
  }

  @Override
  public long longAt(Workspace w, int row) {
    int unused = 64 - 8 * type.width();
    long top =
        w.bytes().getLongPadded(at + (long) Objects.checkIndex(row, length) * type.width())
            << unused;
    return type.isUnsigned() ? top >>> unused : top >> unused;
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    predicate.test(decodeRange(w, begin, mask.length()), mask, w);
    return true;
  }
}
