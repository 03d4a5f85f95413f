package dev.eddy.io.layout;

import dev.eddy.encodings.wire.Proto;
import dev.eddy.io.cache.Resident;

/// `vortex.dict`: a column of values, and a column of codes that pick from them.
public final class DictLayout extends Layout {
  private final Layout values;
  private final Layout codes;
  private final Resident decodedValues;

  DictLayout(LayoutNode node) {
    super(node);
    node.expectChildren(2);
    Proto metadata = new Proto(node.metadata());
    boolean nullableCodes = metadata.find(2) ? metadata.value() != 0 : type().isNullable();
    values = node.child(0, type());
    codes = node.alignedChild(1, metadata.integerType(1).withNullability(nullableCodes));
    decodedValues = node.reader().store.resident(type());
  }

  public Layout values() {
    return values;
  }

  public Layout codes() {
    return codes;
  }

  /// Where the values are kept across executions.
  public Resident decodedValues() {
    return decodedValues;
  }
}
