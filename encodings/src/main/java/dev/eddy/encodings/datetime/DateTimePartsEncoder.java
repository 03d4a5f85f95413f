package dev.eddy.encodings.datetime;

import dev.eddy.encodings.bitpacked.BitPackedEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.encode.VectorCompressor;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import java.util.concurrent.TimeUnit;

/// Writes what [DateTimePartsArray] reads. It pays where timestamps are coarser than their unit.
public final class DateTimePartsEncoder {
  private static final int PARTS = 3;
  private static final int ROWS_SAMPLED = 128;

  /// A part with up to this many bits of distinct values is likely to get a dictionary.
  private static final int DICTIONARY_BITS = 11;

  private DateTimePartsEncoder() {}

  /// For at least one timestamp, with its nulls.
  public static Candidate propose(Vector timestamps, VectorCompressor compressor) {
    long ticksPerSecond = timestamps.type().unit().convert(1, TimeUnit.SECONDS);
    int count = timestamps.length();
    int sampled = Math.min(count, ROWS_SAMPLED);
    long bytes = Encoded.NODE_BYTES;
    for (int part = 0; part < PARTS; part++) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      long divisor = 0;
      for (int i = 0; i < sampled; i++) {
        long value = part(timestamps.longAt(Sample.row(i, sampled, count)), part, ticksPerSecond);
        min = Math.min(min, value);
        max = Math.max(max, value);
        divisor = greatestCommonDivisor(divisor, Math.abs(value));
      }
      int distinctBits = Numbers.bits((max - min) / Math.max(divisor, 1));
      bytes +=
          BitPackedEncoder.byteSize(
              count, distinctBits <= DICTIONARY_BITS ? distinctBits : Numbers.bits(max - min));
    }
    return new Candidate(
        Scheme.DATE_TIME_PARTS, bytes, () -> encode(timestamps, ticksPerSecond, compressor));
  }

  private static long greatestCommonDivisor(long a, long b) {
    return b == 0 ? a : greatestCommonDivisor(b, a % b);
  }

  private static long part(long ticks, int part, long ticksPerSecond) {
    return switch (part) {
      case 0 -> ticks / ticksPerSecond / DateTimePartsArray.SECONDS_PER_DAY;
      case 1 -> ticks / ticksPerSecond % DateTimePartsArray.SECONDS_PER_DAY;
      default -> ticks % ticksPerSecond;
    };
  }

  private static Encoded encode(
      Vector timestamps, long ticksPerSecond, VectorCompressor compressor) {
    int count = timestamps.length();
    Encoded array = new Encoded("vortex.datetimeparts");
    ProtoBuilder metadata = new ProtoBuilder();
    for (int part = 0; part < PARTS; part++) {
      Span values = compressor.scratch().allocate(8L * count);
      for (int row = 0; row < count; row++) {
        values.setLong(8L * row, part(timestamps.data().getLong(8L * row), part, ticksPerSecond));
      }
      // Signed, since the reference compares an unsigned part wrongly with a time before 1970.
      Numbers numbers = Numbers.signed(values, count);
      metadata.type(part + 1, numbers.type());
      array.child(compressor.cascade().without().compress(numbers));
    }
    // Nulls go in a mask. If they were in the days child, DuckDB's extension would let them pass
    // `<>`.
    return compressor.withNulls(array.metadata(metadata), timestamps.validity());
  }
}
