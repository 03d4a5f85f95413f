package dev.eddy.encodings.fsst;

import dev.eddy.encodings.bitpacked.BitPackedEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// Writes what [FsstArray] reads, for the chunks of one column. It keeps its symbols from one chunk
/// to the next while they still fit. One thread at a time.
public final class FsstEncoder {
  /// Symbols are learnt again once they do this much worse than on the chunk that they came from.
  private static final double TOLERANCE = 1.05;

  /// And after this many chunks in any case, since others might now do better.
  private static final int MAX_CHUNKS = 16;

  private Symbols symbols = Symbols.NONE;
  private int chunksLeft;
  private double expectedCodesPerByte;

  /// For at least one string, of `bytes` bytes in all. Null rows are empty, and are left to the
  /// caller.
  public Candidate propose(Vector strings, long bytes, FsstTrainer trainer, Cascade cascade) {
    trainer.sample(strings, bytes, cascade.scratch());
    double codesPerByte = trainer.codesPerByte(symbols);
    boolean learns = --chunksLeft < 0 || codesPerByte > TOLERANCE * expectedCodesPerByte;
    if (learns) {
      symbols = trainer.train();
      chunksLeft = MAX_CHUNKS;
      codesPerByte = trainer.codesPerByte(symbols);
      expectedCodesPerByte = codesPerByte;
    }
    long codes = (long) (codesPerByte * bytes);
    long size =
        Encoded.NODE_BYTES
            + 9L * symbols.count()
            + codes
            + BitPackedEncoder.byteSizeBelow(strings.length(), codes + 1)
            + strings.length();
    return new Candidate(
        Scheme.FSST, size, () -> encode(strings, bytes, learns, trainer.matcher, cascade));
  }

  private Encoded encode(
      Vector strings, long bytes, boolean learnt, SymbolMatcher matcher, Cascade cascade) {
    Scratch scratch = cascade.scratch();
    int count = strings.length();
    Span codes = scratch.allocate(2 * bytes);
    Span lengths = scratch.allocate(8L * count);
    Span offsets = scratch.allocate(8L * count + 8);
    matcher.load(symbols);
    long end = encodeRows(strings, matcher, codes, lengths, offsets);
    if (learnt) {
      // Symbols do better on the sample that they were learnt from, so expect only what the whole
      // chunk achieved.
      expectedCodesPerByte = Math.max(expectedCodesPerByte, (double) end / Math.max(bytes, 1));
    }
    Span words = scratch.allocate(8L * symbols.count());
    Span symbolLengths = scratch.allocate(symbols.count());
    for (int code = 0; code < symbols.count(); code++) {
      words.setLong(8L * code, symbols.words()[code]);
    }
    symbolLengths.copyFrom(0, symbols.lengths(), 0, symbols.count());
    Numbers sizes = Numbers.unsigned(lengths, count);
    Numbers starts = Numbers.unsigned(offsets, count + 1);
    return new Encoded("vortex.fsst")
        .metadata(new ProtoBuilder().type(1, sizes.type()).type(2, starts.type()))
        .buffer(words, words.length(), 8)
        .buffer(symbolLengths, symbolLengths.length(), 1)
        .buffer(codes, end, 1)
        .child(cascade.without(Scheme.DICTIONARY, Scheme.ZSTD).compress(sizes))
        .child(cascade.direct().compress(starts))
        .takingValidity();
  }

  /// Returns the number of codes.
  private static long encodeRows(
      Vector strings, SymbolMatcher matcher, Span codes, Span lengths, Span offsets) {
    long end = 0;
    offsets.setLong(0, 0);
    for (int row = 0, count = strings.length(); row < count; row++) {
      int length = strings.byteLength(row);
      long from = strings.byteOffset(row);
      end = matcher.encode(strings.byteSpan(row), from, from + length, codes, end);
      lengths.setLong(8L * row, length);
      offsets.setLong(8L * row + 8, end);
    }
    return end;
  }
}
