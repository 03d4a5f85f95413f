package dev.eddy.encodings.dict;

import dev.eddy.encodings.bitpacked.BitPackedEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Writes what [DictArray] reads.
public final class DictEncoder {
  public static final String ID = "vortex.dict";

  private DictEncoder() {}

  /// @param valueBytes about what one value costs in the best scheme that stores them all
  public static Candidate propose(
      Numbers numbers, Sample sample, double valueBytes, Cascade cascade) {
    long size = sample.distinct();
    long values =
        Math.min(size * numbers.width(), (long) (Math.max(size, FastLanes.BLOCK) * valueBytes));
    return new Candidate(
        Scheme.DICTIONARY,
        2 * Encoded.NODE_BYTES + BitPackedEncoder.byteSizeBelow(numbers.count(), size) + values,
        () -> numbers(numbers, cascade));
  }

  /// The values in order of first appearance; null if there are more than `most`.
  private static @Nullable Vector distinct(Vector values, Span codes, int most, Workspace w) {
    Dictionary dictionary = new Dictionary(w.scratch().memory());
    try {
      return dictionary.encode(
              values, codes, Math.min(most, Dictionary.MAX_SIZE), Long.MAX_VALUE, w)
          ? dictionary.values(values.type(), w.scratch())
          : null;
    } finally {
      dictionary.release();
    }
  }

  // The values are sorted, so that a range of them is a range of codes.
  private static @Nullable Encoded numbers(Numbers numbers, Cascade cascade) {
    Scratch scratch = cascade.scratch();
    int count = numbers.count();
    Span codes = scratch.allocate(8L * count);
    Vector distinct =
        distinct(
            scratch.vector(Type.I64, count).setData(numbers.values()),
            codes,
            count,
            cascade.workspace());
    if (distinct == null) {
      return null;
    }
    int size = distinct.length();
    Span sorted = scratch.allocate(8L * size);
    for (int code = 0; code < size; code++) {
      sorted.setLong(8L * code, key(numbers.type(), distinct.longAt(code)));
    }
    LongSort.sort(sorted, size);
    Span ranks = distinct.data();
    for (int code = 0; code < size; code++) {
      ranks.setLong(
          8L * code,
          LongSort.firstAtLeast(sorted, size, key(numbers.type(), distinct.longAt(code))));
    }
    renumber(codes, count, ranks);
    for (int code = 0; code < size; code++) {
      sorted.setLong(8L * code, key(numbers.type(), sorted.getLong(8L * code)));
    }
    Encoded values =
        cascade
            .without(Scheme.DICTIONARY, Scheme.RUN_END, Scheme.SPARSE)
            .compress(Numbers.of(numbers.type(), sorted, size));
    return of(Numbers.unsigned(codes, count), values, size, cascade);
  }

  private static void renumber(Span codes, int count, Span ranks) {
    for (int row = 0; row < count; row++) {
      codes.setLong(8L * row, ranks.getLong(8 * codes.getLong(8L * row)));
    }
  }

  /// Orders as a signed integer, and is its own inverse.
  private static long key(Type type, long value) {
    return type.isFloat()
        ? Keys.ofFloatBits(type.width(), value)
        : type.isUnsigned() ? value ^ Long.MIN_VALUE : value;
  }

  /// Null if there are more than `most` distinct values. Nulls are left to the caller.
  public static @Nullable Encoded strings(
      Vector strings, int most, Cascade cascade, Function<Vector, Encoded> compressor) {
    Span codes = cascade.scratch().allocate(8L * strings.length());
    Vector distinct = distinct(strings, codes, most, cascade.workspace());
    return distinct == null
        ? null
        : of(
            Numbers.unsigned(codes, strings.length()),
            compressor.apply(distinct),
            distinct.length(),
            cascade);
  }

  /// The next level for the codes of a dictionary.
  public static Cascade forCodes(Cascade cascade) {
    return cascade.without(Scheme.DICTIONARY);
  }

  private static Encoded of(Numbers codes, Encoded values, int size, Cascade cascade) {
    return new Encoded(ID)
        .metadata(new ProtoBuilder().number(1, size).type(2, codes.type()).present(3, 0))
        .child(forCodes(cascade).compress(codes))
        .child(values);
  }
}
