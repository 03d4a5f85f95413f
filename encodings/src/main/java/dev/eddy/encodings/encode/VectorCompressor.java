package dev.eddy.encodings.encode;

import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// How an encoder has children of any type compressed, without knowing the other encodings. Each
/// instance serves one column. One thread at a time.
public interface VectorCompressor {
  Scratch scratch();

  /// The compressor of a struct's field, or of a list's elements.
  VectorCompressor child(int index);

  /// The first level of a choice for numbers.
  Cascade cascade();

  /// Encodes a flat vector whose lists lie end to end, and may change it. The result borrows the
  /// vector and scratch memory.
  Encoded compress(Vector values);

  /// Adds the nulls of `valid` to an array that has none.
  Encoded withNulls(Encoded array, @Nullable Mask valid);
}
