package dev.eddy.encodings.zigzag;

import dev.eddy.encodings.bitpacked.BitPackedEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import org.jspecify.annotations.Nullable;

/// Writes what [ZigZagArray] reads. It pays where small values of both signs have outliers.
public final class ZigZagEncoder {
  private ZigZagEncoder() {}

  public static @Nullable Candidate propose(Numbers numbers, Sample sample, Cascade cascade) {
    if (!numbers.type().isInteger() || numbers.type().isUnsigned()) {
      return null;
    }
    BitPackedEncoder.Width width =
        BitPackedEncoder.chooseWidth(
            numbers,
            ZigZagArray.fold(numbers.min()) | ZigZagArray.fold(numbers.max()),
            sample,
            ZigZagArray::fold);
    return width == null
        ? null
        : new Candidate(
            Scheme.ZIGZAG,
            Encoded.NODE_BYTES + width.bytes(),
            () -> encode(numbers, width.bits(), cascade));
  }

  private static Encoded encode(Numbers numbers, int bits, Cascade cascade) {
    Span folded = cascade.scratch().allocate(8L * numbers.count());
    for (int i = 0; i < numbers.count(); i++) {
      folded.setLong(8L * i, ZigZagArray.fold(numbers.get(i)));
    }
    Numbers child = Numbers.of(Type.integer(numbers.width(), false), folded, numbers.count());
    return new Encoded("vortex.zigzag")
        .child(BitPackedEncoder.encode(child, 0, bits, cascade))
        .passingValidity();
  }
}
