package dev.eddy.encodings.frame;

import dev.eddy.encodings.bitpacked.BitPackedEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.scalar.ScalarValues;
import org.jspecify.annotations.Nullable;

/// Writes what [FrameOfReferenceArray] reads: always over bit-packing, which readers fuse with it.
public final class FrameOfReferenceEncoder {
  private FrameOfReferenceEncoder() {}

  public static @Nullable Candidate propose(Numbers numbers, Sample sample, Cascade cascade) {
    long reference = numbers.min();
    long range = numbers.max() - reference;
    if (!numbers.type().isUnsigned() && Numbers.bits(range) == 8 * numbers.width()) {
      // The distances from the minimum would overflow the signed type.
      return null;
    }
    BitPackedEncoder.Width width =
        BitPackedEncoder.chooseWidth(
            numbers, range, cascade.allowsPatches() ? sample : null, value -> value - reference);
    if (width == null) {
      return null;
    }
    return new Candidate(
        Scheme.FRAME_OF_REFERENCE,
        Encoded.NODE_BYTES + width.bytes(),
        () ->
            new Encoded("fastlanes.for")
                .metadata(ScalarValues.ofNumber(numbers.type(), reference))
                .child(BitPackedEncoder.encode(numbers, reference, width.bits(), cascade))
                .passingValidity());
  }
}
