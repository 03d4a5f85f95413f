package dev.eddy.encodings.plain;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// An array read as another type with the same bytes, such as the entries of a `vortex.map`.
public final class RelabelledArray extends EncodedArray {
  private final EncodedArray stored;

  public RelabelledArray(Type type, EncodedArray stored) {
    super(type, stored.length());
    this.stored = stored;
  }

  /// `vortex.map`: one child, which is a list of the entries of each row.
  public static RelabelledArray map(ArrayNode node) {
    Type type = node.type();
    node.checkType(type.kind() == DataType.Kind.MAP);
    node.expect(0, 1);
    return new RelabelledArray(
        type, node.child(0, node.withOwnNullability(Type.list(type.element())), node.length()));
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return stored.decode(w, begin, count).setType(type);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return stored.gather(w, rows).setType(type);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (!passesEveryValue(predicate)) {
      return false;
    }
    stored.match(w, predicate, begin, mask);
    return true;
  }
}
