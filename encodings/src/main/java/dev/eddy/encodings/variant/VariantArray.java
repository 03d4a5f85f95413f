package dev.eddy.encodings.variant;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.json.JsonRenderer;
import dev.eddy.encodings.json.Shredding;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.wire.ProtoTypes;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// `vortex.variant`: variants in any encoding, and typed values for some of their paths.
///
/// A typed value wins where there is one, since the core need not keep what was shredded.
public final class VariantArray extends EncodedArray {
  private final EncodedArray core;
  private final EncodedArray typed;
  private final Shredding shredding;

  private VariantArray(ArrayNode node, Type typedType) {
    super(node);
    core = node.child(0, type, length);
    typed = node.child(1, typedType, length);
    shredding = Shredding.of(typedType);
  }

  public static EncodedArray parse(ArrayNode node) {
    node.checkType(node.type().kind() == DataType.Kind.VARIANT);
    Proto typedType = node.metadata().message(1);
    node.expect(0, typedType == null ? 1 : 2);
    return typedType == null
        ? node.child(0, node.type(), node.length())
        : new VariantArray(node, ProtoTypes.read(typedType));
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return merge(w, core.decode(w, begin, count), typed.decode(w, begin, count));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return merge(w, core.gather(w, rows), typed.gather(w, rows));
  }

  private Vector merge(Workspace w, Vector rests, Vector values) {
    JsonRenderer renderer = JsonRenderer.start(w, rests.length());
    for (int row = 0; row < rests.length(); row++) {
      if (!rests.isNull(row)) {
        Span json = rests.byteSpan(row);
        long at = rests.byteOffset(row);
        if (shredding.has(values, row)) {
          shredding.write(renderer, values, row, json, at);
        } else {
          renderer.append(json, at, at + rests.byteLength(row));
        }
      }
      renderer.endRow();
    }
    return renderer.finish(type, rests.validity(), w.scratch());
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (!passesEveryValue(predicate)) {
      return false;
    }
    core.match(w, predicate, begin, mask);
    return true;
  }
}
