package dev.eddy.encodings.bitpacked;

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
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.kernel.Packing;
import dev.eddy.memory.vector.Scratch;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Writes what [BitPackedArray] reads.
public final class BitPackedEncoder {
  private static final int BLOCK = FastLanes.BLOCK;

  /// A patch costs a scan far more than a packed value does, so its size counts this many times.
  private static final int PATCH_WEIGHT = 2;

  /// A number of bits, and about the bytes that packing to it takes.
  public record Width(int bits, long bytes) {}

  private BitPackedEncoder() {}

  /// The size of `count` values of `bits` bits; the last block is padded.
  public static long byteSize(long count, int bits) {
    return Encoded.NODE_BYTES + Math.ceilDiv(count, BLOCK) * FastLanes.ROW_BYTES * bits;
  }

  /// The size of `count` values below `bound`, packed or not.
  public static long byteSizeBelow(long count, long bound) {
    int bits = Numbers.bits(bound - 1);
    return Math.min(
        byteSize(count, bits), Encoded.NODE_BYTES + count * (bits <= 8 ? 1 : bits <= 16 ? 2 : 4));
  }

  public static @Nullable Candidate propose(Numbers numbers, Sample sample, Cascade cascade) {
    if (numbers.hasNegatives()) {
      return null;
    }
    Width width =
        chooseWidth(
            numbers, numbers.max(), cascade.allowsPatches() ? sample : null, value -> value);
    return width == null
        ? null
        : new Candidate(
            Scheme.BIT_PACKED, width.bytes(), () -> encode(numbers, 0, width.bits(), cascade));
  }

  /// The best bit width for the values after `transform`, which are then at most `greatest`.
  /// Returns null if they need all their bits. Without a sample, it picks a width that needs no
  /// patches.
  public static @Nullable Width chooseWidth(
      Numbers numbers, long greatest, @Nullable Sample sample, LongUnaryOperator transform) {
    int full = Math.max(Numbers.bits(greatest), 1);
    Width best =
        full < 8 * numbers.width() ? new Width(full, byteSize(numbers.count(), full)) : null;
    if (sample == null) {
      return best;
    }
    int[] histogram = new int[Long.SIZE + 1];
    for (int i = 0; i < sample.size(); i++) {
      histogram[Numbers.bits(transform.applyAsLong(sample.get(i)))]++;
    }
    int wider = 0;
    for (int bits = full - 1; bits >= 1; bits--) {
      wider += histogram[bits + 1];
      // The greatest value does not fit, so there is at least one patch even if the sample has
      // none.
      long patches = Math.max(1, sample.scale(2L * wider + 1) / 2);
      long bytes =
          byteSize(numbers.count(), bits)
              + PATCH_WEIGHT * PatchCollector.byteSize(patches, numbers.width());
      best = best == null || bytes < best.bytes() ? new Width(bits, bytes) : best;
    }
    return best;
  }

  /// Packs each value less `reference`, which is at most the least, to `bits` bits.
  public static Encoded encode(Numbers numbers, long reference, int bits, Cascade cascade) {
    Scratch scratch = cascade.scratch();
    int width = numbers.width();
    int count = numbers.count();
    Packing packing = Packing.of(width);
    long blockBytes = (long) FastLanes.ROW_BYTES * bits;
    Span packed = scratch.allocate(Math.ceilDiv(count, BLOCK) * blockBytes);
    Span block = scratch.allocate((long) BLOCK * width);
    for (int from = 0; from < count; from += BLOCK) {
      int filled = Math.min(BLOCK, count - from);
      packing.narrow(numbers.values(), from, filled, reference, Mask.lowBits(bits), block);
      block.fill((long) filled * width, (long) (BLOCK - filled) * width, 0);
      packing.pack(block, bits, packed, from / BLOCK * blockBytes);
    }
    PatchCollector exceptions = new PatchCollector(scratch);
    if ((numbers.max() - reference) >>> bits != 0) {
      collectWider(numbers, reference, bits, exceptions);
    }
    Encoded array = new Encoded("fastlanes.bitpacked").buffer(packed, packed.length(), width);
    exceptions.attach(
        array, new ProtoBuilder().number(1, bits), 3, numbers.type(), cascade.direct());
    // The format allows no patch on a null row.
    return exceptions.count() == 0 ? array.takingValidity() : array;
  }

  private static void collectWider(
      Numbers numbers, long reference, int bits, PatchCollector exceptions) {
    for (int row = 0, count = numbers.count(); row < count; row++) {
      if ((numbers.get(row) - reference) >>> bits != 0) {
        exceptions.add(row, numbers.get(row) - reference);
      }
    }
  }
}
