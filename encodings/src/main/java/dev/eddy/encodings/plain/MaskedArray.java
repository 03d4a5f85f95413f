package dev.eddy.encodings.plain;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;

/// `vortex.masked`: adds nulls to a child that has none.
public final class MaskedArray extends EncodedArray {
  private final Validity validity;
  private final EncodedArray values;

  public MaskedArray(ArrayNode node) {
    super(node);
    node.checkType(type.isNullable());
    validity = node.expectWithValidity(0, 1);
    values = node.child(0, type.withNullability(false), length);
  }

  public MaskedArray(EncodedArray values, Validity validity) {
    super(values.type().nullable(), values.length());
    this.values = values;
    this.validity = validity;
  }

  public EncodedArray values() {
    return values;
  }

  public Validity validity() {
    return validity;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return values
        .decode(w, begin, count)
        .setType(type)
        .addNulls(validity.decode(w, begin, count), w.scratch());
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return values.gather(w, rows).setType(type).addNulls(validity.gather(w, rows), w.scratch());
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    values.match(w, predicate, begin, mask);
    return true;
  }
}
