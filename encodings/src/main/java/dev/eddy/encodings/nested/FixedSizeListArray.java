package dev.eddy.encodings.nested;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.ElementRows;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Vector;

/// `vortex.fixed_size_list`: the same number of elements for each row, null or not.
public final class FixedSizeListArray extends EncodedArray {
  private final Validity validity;
  private final EncodedArray elements;

  public FixedSizeListArray(ArrayNode node) {
    super(node);
    node.checkType(type.shape() == Shape.FIXED_LIST);
    validity = node.expectWithValidity(0, 1);
    elements = node.child(0, type.element(), (long) length * type.listSize());
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector values = elements.decode(w, begin * type.listSize(), count * type.listSize());
    return w.scratch()
        .vector(type, count)
        .addChild(values)
        .setValidity(validity.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    Rows wanted = ElementRows.of(rows, type.listSize(), w.scratch());
    return validity.locate(bytes) & (wanted.count() == 0 || elements.locate(w, wanted, bytes));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Vector values = elements.gather(w, ElementRows.of(rows, type.listSize(), w.scratch()));
    return w.scratch()
        .vector(type, rows.count())
        .addChild(values)
        .setValidity(validity.gather(w, rows));
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    return passesEveryValue(predicate);
  }
}
