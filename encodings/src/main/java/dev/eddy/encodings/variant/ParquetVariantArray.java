package dev.eddy.encodings.variant;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.json.JsonRenderer;
import dev.eddy.encodings.json.Shredding;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.wire.ProtoTypes;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `vortex.parquet.variant`: Parquet's columns for variants. Each row has a dictionary of keys, and
/// a binary value, a typed one, or for an object both. Decoding gives JSON.
public final class ParquetVariantArray extends EncodedArray {
  private final Validity validity;
  private final EncodedArray dictionaries;

  /// Whichever of `value` and `typed_value` there are, as the fields of `pairType`.
  private final EncodedArray[] parts;

  private final Type pairType;
  private final Shredding shredding;

  public ParquetVariantArray(ArrayNode node) {
    super(node);
    node.checkType(type.kind() == DataType.Kind.VARIANT);
    Fields fields = partFields(node.metadata());
    node.check(fields.size() > 0, "has neither values nor typed values");
    int first = node.childCount() > 1 + fields.size() ? 1 : 0;
    node.expect(0, first + 1 + fields.size());
    validity = first == 1 ? node.validity(0) : Validity.ALL_VALID;
    dictionaries = node.child(first, Type.BINARY, length);
    parts = new EncodedArray[fields.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = node.child(first + 1 + i, fields.type(i), length);
    }
    pairType = Type.struct(fields);
    shredding = Shredding.pair(pairType);
  }

  private static Fields partFields(Proto metadata) {
    List<String> names = new ArrayList<>();
    List<Type> types = new ArrayList<>();
    if (metadata.number(1) != 0) {
      names.add("value");
      types.add(Type.BINARY.withNullability(metadata.number(3) != 0));
    }
    if (metadata.find(2)) {
      names.add("typed_value");
      types.add(ProtoTypes.read(metadata.message()));
    }
    return new Fields(names, types);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector pairs = w.scratch().vector(pairType, count);
    for (EncodedArray part : parts) {
      pairs.addChild(part.decode(w, begin, count));
    }
    return render(w, dictionaries.decode(w, begin, count), pairs, validity.decode(w, begin, count));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Vector pairs = w.scratch().vector(pairType, rows.count());
    for (EncodedArray part : parts) {
      pairs.addChild(part.gather(w, rows));
    }
    return render(w, dictionaries.gather(w, rows), pairs, validity.gather(w, rows));
  }

  private Vector render(Workspace w, Vector keys, Vector pairs, @Nullable Mask valid) {
    JsonRenderer renderer = JsonRenderer.start(w, pairs.length());
    for (int row = 0; row < pairs.length(); row++) {
      if (valid == null || valid.get(row)) {
        renderer.useMetadata(keys, row);
        shredding.writeOrNull(renderer, pairs, row);
      }
      renderer.endRow();
    }
    return renderer.finish(type, valid, w.scratch());
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    return passesEveryValue(predicate);
  }
}
