package dev.eddy.encodings.json;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// Collects the JSON of a run of variants into a vector. Each [Workspace] has one.
///
/// Decode every input before [#start], since an input that holds variants needs it too.
public final class JsonRenderer {
  private static final int USUAL_BYTES = 32;

  final JsonScalars scalars = new JsonScalars();
  final BinaryVariant binary = new BinaryVariant(scalars);
  final JsonText out = new JsonText();

  /// The unshredded rest of the current row's objects, on its way to be merged.
  final JsonText rests = new JsonText();

  private Rows lengths = new Rows();
  private int row;
  private long rowStart;

  private JsonRenderer() {}

  public static JsonRenderer start(Workspace w, int count) {
    JsonRenderer renderer = w.decoder(JsonRenderer.class, JsonRenderer::new);
    renderer.lengths = w.scratch().rows(count);
    renderer.out.start((long) USUAL_BYTES * count, w.scratch());
    renderer.rests.start(USUAL_BYTES, w.scratch());
    renderer.row = 0;
    renderer.rowStart = 0;
    return renderer;
  }

  /// Sets the dictionary of keys for the current row's binary variants.
  public void useMetadata(Vector keys, int row) {
    binary.useMetadata(keys, row);
  }

  /// Appends text that is JSON already.
  public void append(Span json, long from, long to) {
    out.put(json, from, to);
  }

  /// Ends a row, which for a null has no text.
  public void endRow() {
    lengths.set(row++, (int) (out.size() - rowStart));
    rowStart = Views.checkBufferSize(out.size());
    rests.clear();
  }

  public Vector finish(Type type, @Nullable Mask valid, Scratch scratch) {
    return Vectors.strings(type, out.bytes(), lengths, scratch).setValidity(valid);
  }
}
