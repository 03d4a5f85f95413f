package dev.eddy.encodings.alp;

import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.PatchCollector;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.List;

/// Writes what [AlpArray] reads, for floats of 4 or 8 bytes.
public final class AlpEncoder {
  /// Every pair of exponents is tried on this many values, and only the likeliest on all the
  /// sample.
  private static final int FIRST_TRIAL_VALUES = 32;

  private final int width;
  private final int e;
  private final int f;
  private final double encodePower;
  private final double encodeInverse;
  private final double decodePower;
  private final double decodeInverse;

  private AlpEncoder(int width, int e, int f) {
    this.width = width;
    this.e = e;
    this.f = f;
    encodePower = AlpArray.power(width, e);
    encodeInverse = AlpArray.inverse(width, f);
    decodePower = AlpArray.power(width, f);
    decodeInverse = AlpArray.inverse(width, e);
  }

  /// Every pair of exponents, for 4 bytes and for 8.
  private static final List<List<AlpEncoder>> PAIRS = List.of(pairs(4, 10), pairs(8, 18));

  private static List<AlpEncoder> pairs(int width, int greatest) {
    List<AlpEncoder> pairs = new ArrayList<>();
    for (int e = 0; e <= greatest; e++) {
      for (int f = e; f >= 0; f--) {
        pairs.add(new AlpEncoder(width, e, f));
      }
    }
    return List.copyOf(pairs);
  }

  public static Candidate propose(Numbers numbers, Sample sample, Cascade cascade) {
    List<AlpEncoder> pairs = PAIRS.get(numbers.width() / 8);
    AlpEncoder likely = best(pairs, sample, Math.max(1, sample.size() / FIRST_TRIAL_VALUES));
    int digits = likely.e - likely.f;
    // Exponent pairs that keep the same number of digits differ only in which few values need
    // patches.
    AlpEncoder chosen =
        best(
            pairs.stream()
                .filter(pair -> pair.e - pair.f == digits || pair.e - pair.f == digits + 1)
                .toList(),
            sample,
            Math.max(1, sample.size() / 256));
    long bytes = 2 * Encoded.NODE_BYTES + sample.scale(chosen.bits(sample, 1)) / 8;
    return new Candidate(Scheme.ALP, bytes, () -> chosen.encode(numbers, cascade));
  }

  private static AlpEncoder best(List<AlpEncoder> pairs, Sample sample, int stride) {
    AlpEncoder best = pairs.getFirst();
    long least = Long.MAX_VALUE;
    for (AlpEncoder pair : pairs) {
      long bits = pair.bits(sample, stride);
      best = bits < least ? pair : best;
      least = Math.min(least, bits);
    }
    return best;
  }

  /// The size of every `stride`-th value of the sample.
  private long bits(Sample sample, int stride) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    long tried = 0;
    long failed = 0;
    for (int i = stride / 2; i < sample.size(); i += stride, tried++) {
      long integer = integer(sample.get(i));
      if (decodesTo(integer, sample.get(i))) {
        min = Math.min(min, integer);
        max = Math.max(max, integer);
      } else {
        failed++;
      }
    }
    return tried * (min > max ? 0 : Numbers.bits(max - min)) + failed * 8 * (width + 4);
  }

  // The reference filters by encoding its constant, so this must round exactly as the format says.
  private long integer(long bits) {
    if (width == 4) {
      return (int)
          (Float.intBitsToFloat((int) bits) * (float) encodePower * (float) encodeInverse
              + 0x1.8p23f
              - 0x1.8p23f);
    }
    return (long)
        (Double.longBitsToDouble(bits) * encodePower * encodeInverse + 0x1.8p52 - 0x1.8p52);
  }

  private boolean decodesTo(long integer, long bits) {
    return Kernels.alpBits(width, integer, decodePower, decodeInverse) == bits;
  }

  private long firstInteger(Numbers numbers) {
    for (int row = 0; row < numbers.count(); row++) {
      long integer = integer(numbers.get(row));
      if (decodesTo(integer, numbers.get(row))) {
        return integer;
      }
    }
    return 0;
  }

  private Encoded encode(Numbers numbers, Cascade cascade) {
    int count = numbers.count();
    Span integers = cascade.scratch().allocate(8L * count);
    PatchCollector exceptions = new PatchCollector(cascade.scratch());
    // A patched row repeats a neighbour, so that it widens no range.
    long last = firstInteger(numbers);
    for (int row = 0; row < count; row++) {
      long integer = integer(numbers.get(row));
      if (decodesTo(integer, numbers.get(row))) {
        last = integer;
      } else {
        exceptions.add(row, numbers.get(row));
      }
      integers.setLong(8L * row, last);
    }
    Encoded array =
        new Encoded("vortex.alp")
            .child(
                cascade.without().compress(Numbers.of(Type.integer(width, true), integers, count)));
    exceptions.attach(
        array, new ProtoBuilder().number(1, e).number(2, f), 3, numbers.type(), cascade.direct());
    // The format allows no patch on a null row.
    return exceptions.count() == 0 ? array.passingValidity() : array;
  }
}
