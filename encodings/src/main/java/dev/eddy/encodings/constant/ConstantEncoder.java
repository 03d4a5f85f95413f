package dev.eddy.encodings.constant;

import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.scalar.ScalarValues;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Writes what [ConstantArray] reads.
public final class ConstantEncoder {
  /// A constant is copied through the heap, so a string longer than this goes in a dictionary
  /// instead.
  private static final int MAX_STRING_BYTES = 1024;

  private ConstantEncoder() {}

  public static Encoded of(ProtoBuilder scalar, Scratch scratch) {
    return new Encoded("vortex.constant").buffer(scalar, scratch);
  }

  public static @Nullable Candidate propose(Numbers numbers, Scratch scratch) {
    return numbers.runs() > 1
        ? null
        : new Candidate(
            Scheme.CONSTANT,
            Encoded.NODE_BYTES + 2,
            () -> of(ScalarValues.ofNumber(numbers.type(), numbers.min()), scratch));
  }

  /// The one value of the rows that are not null; null if they have several.
  public static @Nullable Encoded strings(Vector strings, Scratch scratch) {
    Mask valid = strings.validity();
    int first = valid == null ? 0 : valid.nextSet(0);
    if (strings.byteLength(first) > MAX_STRING_BYTES) {
      return null;
    }
    for (int row = first + 1; row < strings.length(); row++) {
      if (!strings.isNull(row) && Keys.compare(strings, first, strings, row) != 0) {
        return null;
      }
    }
    return of(ScalarValues.of(strings, first), scratch);
  }
}
