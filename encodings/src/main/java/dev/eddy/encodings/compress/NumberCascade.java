package dev.eddy.encodings.compress;

import dev.eddy.encodings.alp.AlpEncoder;
import dev.eddy.encodings.alp.AlpRdEncoder;
import dev.eddy.encodings.bitpacked.BitPackedEncoder;
import dev.eddy.encodings.constant.ConstantEncoder;
import dev.eddy.encodings.dict.DictEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.frame.FrameOfReferenceEncoder;
import dev.eddy.encodings.plain.PlainEncoder;
import dev.eddy.encodings.runend.RunEndEncoder;
import dev.eddy.encodings.sequence.SequenceEncoder;
import dev.eddy.encodings.sparse.SparseEncoder;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.encodings.zigzag.ZigZagEncoder;
import dev.eddy.encodings.zstd.ZstdEncoder;
import dev.eddy.memory.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// One level of the choice among schemes for numbers. No scheme appears below itself.
final class NumberCascade implements Cascade {
  /// Arrays that readers search keep to these, in which any one value is a few instructions away.
  private static final Set<Scheme> DIRECT =
      EnumSet.of(Scheme.PLAIN, Scheme.SEQUENCE, Scheme.BIT_PACKED, Scheme.FRAME_OF_REFERENCE);

  private final CompressionContext tools;
  private final Set<Scheme> allowed;
  private final @Nullable Scheme forced;

  private NumberCascade(CompressionContext tools, Set<Scheme> allowed, @Nullable Scheme forced) {
    this.tools = tools;
    this.allowed = allowed;
    this.forced = forced;
  }

  static Cascade root(CompressionContext tools) {
    Set<Scheme> allowed = EnumSet.allOf(Scheme.class);
    if (!tools.compact) {
      allowed.remove(Scheme.ZSTD);
    }
    return new NumberCascade(tools, allowed, tools.forced);
  }

  @Override
  public Workspace workspace() {
    return tools.workspace();
  }

  @Override
  public Scratch scratch() {
    return tools.scratch();
  }

  @Override
  public Cascade without(Scheme... schemes) {
    Set<Scheme> rest = EnumSet.copyOf(allowed);
    rest.removeAll(Arrays.asList(schemes));
    return new NumberCascade(tools, rest, null);
  }

  @Override
  public Cascade direct() {
    return new NumberCascade(tools, DIRECT, null);
  }

  @Override
  public boolean allowsPatches() {
    return allowed != DIRECT;
  }

  @Override
  public Encoded compress(Numbers numbers) {
    List<Candidate> candidates = new ArrayList<>();
    offer(candidates, PlainEncoder.propose(numbers, scratch()));
    offer(candidates, ConstantEncoder.propose(numbers, scratch()));
    offer(candidates, SequenceEncoder.propose(numbers));
    if (candidates.size() > 1 && forced == null) {
      return CompressionContext.choose(candidates, null);
    }
    Sample sample = tools.tables().sample;
    if (allowsPatches()) {
      sample.fill(numbers.count(), numbers::get);
    }
    if (numbers.type().isInteger()) {
      offer(candidates, BitPackedEncoder.propose(numbers, sample, this));
      offer(candidates, FrameOfReferenceEncoder.propose(numbers, sample, this));
    } else if (numbers.width() >= 4 && allowsPatches()) {
      offer(candidates, AlpEncoder.propose(numbers, sample, this));
      offer(candidates, tools.quick ? null : AlpRdEncoder.propose(numbers, sample, this));
    }
    if (allowsPatches()) {
      offerIndirect(candidates, numbers, sample);
    }
    return CompressionContext.choose(candidates, forced);
  }

  /// The schemes that keep some of the values, at about the cost of the best scheme so far.
  private void offerIndirect(List<Candidate> candidates, Numbers numbers, Sample sample) {
    offer(candidates, ZigZagEncoder.propose(numbers, sample, this));
    double valueBytes = numbers.width();
    for (Candidate candidate : candidates) {
      valueBytes = Math.min(valueBytes, (double) candidate.bytes() / numbers.count());
    }
    offer(candidates, RunEndEncoder.propose(numbers, valueBytes, this));
    offer(candidates, tools.quick ? null : DictEncoder.propose(numbers, sample, valueBytes, this));
    offer(candidates, SparseEncoder.propose(numbers, sample, this));
    if (allowed.contains(Scheme.ZSTD)) {
      offer(candidates, ZstdEncoder.propose(numbers, tools.workspace()));
    }
  }

  private void offer(List<Candidate> candidates, @Nullable Candidate candidate) {
    if (candidate != null && allowed.contains(candidate.scheme())) {
      candidates.add(candidate);
    }
  }
}
