package dev.eddy.encodings.variant;

import dev.eddy.encodings.Vectors;
import dev.eddy.encodings.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Scratch;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// Collects the JSON of a run of variants into a vector. Each [Workspace] has one.
///
/// Decode every input before [#start], since an input that holds variants needs it too.
final class Renderer {
  private static final int USUAL_BYTES = 32;

  final JsonNumbers numbers = new JsonNumbers();
  final BinaryVariant binary = new BinaryVariant(numbers);
  final JsonText out = new JsonText();

  /// The unshredded rest of the current row's objects, on its way to be merged.
  final JsonText rests = new JsonText();

  private Rows lengths = new Rows();
  private int row;
  private long rowStart;

  private Renderer() {}

  static Renderer start(Workspace w, int count) {
    Renderer renderer = w.decoder(Renderer.class, Renderer::new);
    renderer.lengths = w.scratch().rows(count);
    renderer.out.start((long) USUAL_BYTES * count, w.scratch());
    renderer.rests.start(USUAL_BYTES, w.scratch());
    renderer.row = 0;
    renderer.rowStart = 0;
    return renderer;
  }

  /// Ends a row, which for a null has no text.
  void endRow() {
    lengths.set(row++, (int) (out.size() - rowStart));
    rowStart = Views.checkBufferSize(out.size());
    rests.clear();
  }

  Vector finish(Type type, @Nullable Mask valid, Scratch scratch) {
    return Vectors.strings(type, out.bytes(), lengths, scratch).setValidity(valid);
  }
}
