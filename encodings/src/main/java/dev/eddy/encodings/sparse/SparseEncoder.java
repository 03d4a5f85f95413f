package dev.eddy.encodings.sparse;

import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.PatchCollector;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.encode.VectorCompressor;
import dev.eddy.encodings.scalar.ScalarValues;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Writes what [SparseArray] reads.
public final class SparseEncoder {
  private SparseEncoder() {}

  /// Fills with the commonest value of the sample.
  public static @Nullable Candidate propose(Numbers numbers, Sample sample, Cascade cascade) {
    if (numbers.runs() == 1) {
      return null;
    }
    int top = 0;
    int most = 0;
    for (int i = 0, end; i < sample.size(); i = end) {
      end = sample.endOfRun(i, 0);
      top = end - i > most ? i : top;
      most = Math.max(most, end - i);
    }
    long fill = sample.get(top);
    // A sample estimates rare values badly. The number of runs helps: each isolated exception adds
    // two.
    long sampled = sample.scale(sample.size() - most);
    long others = sampled <= numbers.runs() ? numbers.runs() / 2 : sampled;
    return new Candidate(
        Scheme.SPARSE,
        Encoded.NODE_BYTES + PatchCollector.byteSize(others, numbers.width()),
        () -> encode(numbers, fill, cascade));
  }

  private static Encoded encode(Numbers numbers, long fill, Cascade cascade) {
    PatchCollector others = new PatchCollector(cascade.scratch());
    for (int row = 0; row < numbers.count(); row++) {
      if (numbers.get(row) != fill) {
        others.add(row, numbers.get(row));
      }
    }
    return others.attach(
        filled(ScalarValues.ofNumber(numbers.type(), fill), cascade.scratch()),
        new ProtoBuilder(),
        1,
        numbers.type(),
        cascade.without(Scheme.SPARSE));
  }

  private static Encoded filled(ProtoBuilder fill, Scratch scratch) {
    return new Encoded("vortex.sparse").buffer(fill, scratch);
  }

  /// Fills with null, and stores the rows of `valid`, of which there is at least one.
  public static Encoded withoutNulls(Vector values, Mask valid, VectorCompressor compressor) {
    Cascade cascade = compressor.cascade();
    Scratch scratch = compressor.scratch();
    Rows rows = scratch.rows(valid);
    Span longs = scratch.allocate(8L * rows.count());
    for (int i = 0; i < rows.count(); i++) {
      longs.setLong(8L * i, rows.get(i));
    }
    Numbers positions = Numbers.unsigned(longs, rows.count());
    return filled(ScalarValues.ofNull(), scratch)
        .metadata(new ProtoBuilder().message(1, PatchCollector.describe(positions)))
        .child(cascade.direct().compress(positions))
        .child(
            compressor.compress(Vectors.take(values, rows, cascade.workspace()).setValidity(null)));
  }
}
