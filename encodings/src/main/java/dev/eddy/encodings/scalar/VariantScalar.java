package dev.eddy.encodings.scalar;

import dev.eddy.encodings.json.JsonRenderer;
import dev.eddy.encodings.json.Shredding;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.wire.ProtoTypes;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// A constant variant: a type, and one value of it. Immutable.
public final class VariantScalar {
  private final Type type;
  private final Scalars value;
  private final Shredding shredding;

  /// @param depth the number of scalars that this one lies within
  public VariantScalar(Proto message, int depth) {
    type = ProtoTypes.read(message.message(1));
    Corrupt.unless(message.find(2), "a variant scalar has no value");
    value = Scalars.within(type, message.message(), depth);
    shredding = Shredding.of(type);
  }

  /// The JSON of each of `scalars`, as a vector of `declared` with no validity yet.
  public static Vector toVector(@Nullable VariantScalar[] scalars, Type declared, Workspace w) {
    Vector values = w.scratch().vector(declared, 0);
    for (VariantScalar scalar : scalars) {
      if (scalar != null) {
        values.addChild(scalar.value.toVector(scalar.type, w));
      }
    }
    JsonRenderer renderer = JsonRenderer.start(w, scalars.length);
    int next = 0;
    for (VariantScalar scalar : scalars) {
      if (scalar != null) {
        scalar.shredding.writeOrNull(renderer, values.child(next++), 0);
      }
      renderer.endRow();
    }
    return renderer.finish(declared, null, w.scratch());
  }
}
