package dev.eddy.encodings.runend;

import dev.eddy.encodings.bitpacked.BitPackedEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.NullFill;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.plain.PlainEncoder;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.FastLanes;
import org.jspecify.annotations.Nullable;

/// Writes what [RunEndArray] reads.
public final class RunEndEncoder {
  /// A bitmap is so small and quick that runs of bools must be this long, on average, to beat it.
  private static final int MIN_BOOL_RUN = 2048;

  private RunEndEncoder() {}

  /// @param valueBytes about what one value costs in the best scheme that stores them all
  public static Candidate propose(Numbers numbers, double valueBytes, Cascade cascade) {
    int runs = numbers.runs();
    long values =
        Math.min(
            (long) runs * numbers.width(), (long) (Math.max(runs, FastLanes.BLOCK) * valueBytes));
    return new Candidate(
        Scheme.RUN_END,
        2 * Encoded.NODE_BYTES
            + BitPackedEncoder.byteSizeBelow(runs, numbers.count() + 1L)
            + values,
        () -> encode(numbers, cascade));
  }

  private static Encoded encode(Numbers numbers, Cascade cascade) {
    int runs = numbers.runs();
    Span ends = cascade.scratch().allocate(8L * runs);
    Span values = cascade.scratch().allocate(8L * runs);
    findRuns(numbers.values(), numbers.count(), ends, values);
    return of(
        Numbers.unsigned(ends, runs),
        cascade
            .without(Scheme.RUN_END, Scheme.SPARSE)
            .compress(Numbers.of(numbers.type(), values, runs)),
        cascade);
  }

  private static void findRuns(Span source, int count, Span ends, Span values) {
    long previous = source.getLong(0);
    long at = 0;
    // Always store, since a branch here mispredicts on short runs.
    for (int row = 0; row < count; row++) {
      long value = source.getLong(8L * row);
      long change = value ^ previous;
      at += (change | -change) >>> 63 << 3;
      values.setLong(at, value);
      ends.setLong(at, row + 1L);
      previous = value;
    }
  }

  private static Encoded of(Numbers ends, Encoded values, Cascade cascade) {
    return new Encoded("vortex.runend")
        .metadata(new ProtoBuilder().type(1, ends.type()).number(2, ends.count()))
        .child(cascade.direct().compress(ends))
        .child(values);
  }

  /// Null if the runs are too short, unless `always`.
  public static @Nullable Encoded bools(Mask bits, boolean always, Cascade cascade) {
    int most = always ? bits.length() : bits.length() / MIN_BOOL_RUN;
    Span ends = cascade.scratch().allocate(8L * most);
    int runs = 0;
    for (int row = 0; row < bits.length(); runs++) {
      if (runs == most) {
        return null;
      }
      row = bits.get(row) ? NullFill.nextClear(bits, row) : bits.nextSet(row);
      ends.setLong(8L * runs, row);
    }
    Mask values = cascade.scratch().mask(runs).fill(false);
    for (int run = bits.get(0) ? 0 : 1; run < runs; run += 2) {
      values.set(run);
    }
    return of(Numbers.unsigned(ends, runs), PlainEncoder.bools(values), cascade);
  }
}
