package dev.eddy.encodings.alp;

import dev.eddy.encodings.bitpacked.BitPackedEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.PatchCollector;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/// Writes what [AlpRdArray] reads, for floats of 4 or 8 bytes.
public final class AlpRdEncoder {
  private static final int MAX_HIGH_BITS = 16;

  /// Where to cut, the commonest high parts, and about the size that they give.
  private record Cut(int lowBits, int[] dictionary, long bytes) {}

  private AlpRdEncoder() {}

  public static Candidate propose(Numbers numbers, Sample sample, Cascade cascade) {
    Cut cut =
        IntStream.rangeClosed(1, MAX_HIGH_BITS)
            .mapToObj(highBits -> cut(numbers, sample, highBits))
            .min(Comparator.comparingLong(Cut::bytes))
            .orElseThrow();
    return new Candidate(Scheme.ALP_RD, cut.bytes(), () -> encode(numbers, cut, cascade));
  }

  private static Cut cut(Numbers numbers, Sample sample, int highBits) {
    int lowBits = 8 * numbers.width() - highBits;
    // Each entry has a count in its high bits and a high part in its low ones. They are kept
    // ascending, and each new entry replaces slot 0.
    long[] commonest = new long[AlpRdArray.MAX_ENTRIES + 1];
    for (int i = 0, end; i < sample.size(); i = end) {
      end = sample.endOfRun(i, lowBits);
      if (end - i > commonest[1] >>> 32) {
        commonest[0] = (long) (end - i) << 32 | (sample.get(i) >> lowBits & Mask.lowBits(highBits));
        Arrays.sort(commonest);
      }
    }
    int[] dictionary = new int[AlpRdArray.MAX_ENTRIES];
    int size = 0;
    long missed = sample.size();
    for (int i = commonest.length - 1; i > 0 && commonest[i] != 0; i--) {
      dictionary[size++] = (int) commonest[i];
      missed -= commonest[i] >>> 32;
    }
    long bytes =
        Encoded.NODE_BYTES
            + BitPackedEncoder.byteSize(numbers.count(), lowBits)
            + BitPackedEncoder.byteSize(numbers.count(), Math.max(1, Numbers.bits(size - 1)))
            + PatchCollector.byteSize(sample.scale(missed), 2);
    return new Cut(lowBits, Arrays.copyOf(dictionary, size), bytes);
  }

  private static Encoded encode(Numbers numbers, Cut cut, Cascade cascade) {
    Scratch scratch = cascade.scratch();
    int count = numbers.count();
    int lowBits = cut.lowBits();
    long highMask = Mask.lowBits(8 * numbers.width() - lowBits);
    Span codeOfHigh = scratch.allocate(highMask + 1);
    codeOfHigh.fill(0, highMask + 1, -1);
    ProtoBuilder entries = new ProtoBuilder();
    for (int code = 0; code < cut.dictionary().length; code++) {
      codeOfHigh.setByte(cut.dictionary()[code], (byte) code);
      entries.varint(cut.dictionary()[code]);
    }
    Span codes = scratch.allocate(8L * count);
    Span lows = scratch.allocate(8L * count);
    PatchCollector exceptions = new PatchCollector(scratch);
    for (int row = 0; row < count; row++) {
      long high = numbers.get(row) >> lowBits & highMask;
      int code = codeOfHigh.getByte(high);
      if (code < 0) {
        exceptions.add(row, high);
      }
      codes.setLong(8L * row, Math.max(code, 0));
      lows.setLong(8L * row, numbers.get(row) & Mask.lowBits(lowBits));
    }
    Cascade below = cascade.direct();
    Encoded array =
        new Encoded("vortex.alprd")
            .child(below.compress(Numbers.of(Type.U16, codes, count)))
            .child(below.compress(Numbers.of(Type.integer(numbers.width(), false), lows, count)));
    ProtoBuilder metadata =
        new ProtoBuilder()
            .number(1, lowBits)
            .number(2, cut.dictionary().length)
            .message(3, entries)
            .type(4, Type.U16);
    return exceptions.attach(array, metadata, 5, Type.U16, below);
  }
}
