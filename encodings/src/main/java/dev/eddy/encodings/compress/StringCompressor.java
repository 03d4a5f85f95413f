package dev.eddy.encodings.compress;

import dev.eddy.encodings.constant.ConstantEncoder;
import dev.eddy.encodings.dict.DictEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.fsst.FsstEncoder;
import dev.eddy.encodings.plain.PlainEncoder;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.zstd.ZstdEncoder;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.ArrayList;
import java.util.List;

/// Picks among the schemes for the UTF-8 or binary chunks of one column.
final class StringCompressor {
  /// Below this many bytes, no table of symbols repays itself.
  private static final int MIN_FSST_BYTES = 256;

  private static final int NEIGHBOURS_SAMPLED = 128;

  private final CompressionContext tools;
  private final FsstEncoder fsst = new FsstEncoder();

  StringCompressor(CompressionContext tools) {
    this.tools = tools;
  }

  /// At least one row is not null, and those that are null are empty. Nulls are left to the caller.
  Encoded compress(Vector strings) {
    if (tools.forced == null || tools.forced == Scheme.CONSTANT) {
      Encoded constant = ConstantEncoder.strings(strings, tools.scratch());
      if (constant != null) {
        return constant;
      }
    }
    boolean forced = tools.forced == Scheme.DICTIONARY;
    if (forced || (tools.forced == null && repeatsOften(strings))) {
      int most = forced ? strings.length() : strings.length() / 2;
      Encoded dictionary =
          DictEncoder.strings(strings, most, NumberCascade.root(tools), this::compressDistinct);
      if (dictionary != null) {
        return dictionary;
      }
    }
    return compressDistinct(strings);
  }

  /// Whether there seem to be at most half as many distinct values as values.
  private boolean repeatsOften(Vector strings) {
    int count = strings.length();
    int parts = Math.min(count - 1, NEIGHBOURS_SAMPLED);
    int repeats = 0;
    for (int part = 0; part < parts; part++) {
      int row = Sample.row(part, parts, count - 1);
      repeats += Keys.compare(strings, row, strings, row + 1) == 0 ? 1 : 0;
    }
    if (2 * repeats > parts) {
      return true;
    }
    tools
        .tables()
        .sample
        .fill(
            count,
            row ->
                Hash.ofBytes(
                    strings.byteSpan(row), strings.byteOffset(row), strings.byteLength(row), 0));
    return tools.tables().sample.distinct() <= count / 2;
  }

  private Encoded compressDistinct(Vector strings) {
    long bytes = Views.bytesAbove(strings.data(), 0, strings.length(), 0);
    long outOfLine = Views.bytesAbove(strings.data(), 0, strings.length(), Views.INLINE_BYTES);
    List<Candidate> candidates = new ArrayList<>();
    candidates.add(
        new Candidate(
            Scheme.PLAIN,
            Encoded.NODE_BYTES + 16L * strings.length() + outOfLine,
            () -> PlainEncoder.views(strings, tools.scratch())));
    if (bytes + 4L * strings.length() >= MIN_FSST_BYTES || tools.forced == Scheme.FSST) {
      candidates.add(
          fsst.propose(strings, bytes, tools.tables().trainer(), NumberCascade.root(tools)));
    }
    if (tools.compact) {
      Encoded frames = ZstdEncoder.strings(strings, tools.workspace());
      candidates.add(new Candidate(Scheme.ZSTD, frames.byteSize(), () -> frames));
    }
    return CompressionContext.choose(candidates, tools.forced);
  }
}
