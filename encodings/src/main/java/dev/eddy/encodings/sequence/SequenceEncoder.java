package dev.eddy.encodings.sequence;

import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.scalar.ScalarValues;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import org.jspecify.annotations.Nullable;

/// Writes what [SequenceArray] reads.
public final class SequenceEncoder {
  private SequenceEncoder() {}

  public static @Nullable Candidate propose(Numbers numbers) {
    Type type = numbers.type();
    int count = numbers.count();
    if (!type.isInteger() || count < 2 || numbers.runs() < count) {
      return null;
    }
    // The reference wants the number of steps, and the distance that they cover, to fit the type.
    long greatest = Mask.lowBits(Math.min(63, 8 * type.width() - (type.isUnsigned() ? 0 : 1)));
    long distance = numbers.max() - numbers.min();
    long base = numbers.get(0);
    long step = numbers.get(1) - base;
    if (count - 1 > greatest
        || distance < 0
        || distance > greatest
        || (type.isUnsigned() && step < 0)) {
      return null;
    }
    for (int i = 2; i < count; i++) {
      if (numbers.get(i) != base + i * step) {
        return null;
      }
    }
    Encoded array =
        new Encoded("vortex.sequence")
            .metadata(
                new ProtoBuilder()
                    .message(1, ScalarValues.ofNumber(type, base))
                    .message(2, ScalarValues.ofNumber(type, step)));
    return new Candidate(Scheme.SEQUENCE, array.byteSize(), () -> array);
  }
}
