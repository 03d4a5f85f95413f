package dev.eddy.encodings.bitpacked;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// `fastlanes.bitpacked`: integers cut to their low bits, in [FastLanes] blocks, with patches for
/// the few that need more.
public final class BitPackedArray extends EncodedArray {
  private static final int BLOCK = FastLanes.BLOCK;
  private static final int BLOCKS_PER_CALL = 8;

  /// Below this many rows, picking them out one by one beats unpacking their block.
  private static final int FEW_ROWS = 32;

  private final Validity validity;
  private final @Nullable Patches patches;
  private final int bitWidth;
  private final int offset;
  private final int at;

  public BitPackedArray(ArrayNode node) {
    super(node);
    node.checkType(type.isInteger());
    Proto metadata = node.metadata();
    bitWidth = metadata.count(1);
    offset = metadata.count(2);
    if (bitWidth > 8 * type.width()) {
      throw node.corrupt("has a bit width of " + bitWidth);
    }
    node.check(offset < BLOCK, "starts beyond its first block");
    Proto patchMetadata = metadata.message(3);
    validity = node.expectWithValidity(1, Patches.childCount(patchMetadata));
    patches = patchMetadata == null ? null : new Patches(node, patchMetadata, 0, type);
    at =
        node.bufferOfSize(
            0, Math.ceilDiv((long) offset + length, BLOCK) * FastLanes.ROW_BYTES * bitWidth);
    searchWhereAscending();
  }

  private Span blocks(Workspace w, long first, int count) {
    long blockBytes = (long) FastLanes.ROW_BYTES * bitWidth;
    return w.slice(at + first * blockBytes, count * blockBytes);
  }

  private long packedAt(Span segment, int row) {
    return bitWidth == 0
        ? 0
        : FastLanes.valueAt(segment, at, type.width(), bitWidth, (long) offset + row);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return decodePlus(w, begin, count, 0);
  }

  /// Decodes at least one row, adding `reference` to each in the same pass.
  public Vector decodePlus(Workspace w, int begin, int count, long reference) {
    Scratch scratch = w.scratch();
    int width = type.width();
    Span out;
    if (count <= FEW_ROWS || bitWidth == 0) {
      out = scratch.allocate((long) count * width);
      for (int i = 0; i < count; i++) {
        out.setAt(width, i, packedAt(w.bytes(), begin + i) + reference);
      }
    } else {
      long position = (long) offset + begin;
      int skipped = (int) (position % BLOCK);
      int blocks = (int) Math.ceilDiv((long) skipped + count, BLOCK);
      long blockBytes = (long) BLOCK * width;
      Span whole = scratch.allocate(blocks * blockBytes);
      for (int done = 0; done < blocks; done += Kernels.MAX_BLOCKS) {
        int now = Math.min(Kernels.MAX_BLOCKS, blocks - done);
        w.kernels()
            .unpack(
                width,
                blocks(w, position / BLOCK + done, now),
                bitWidth,
                now,
                reference,
                scratch.part(whole, done * blockBytes, now * blockBytes));
      }
      out = scratch.part(whole, (long) skipped * width, (long) count * width);
    }
    Vector values =
        scratch.vector(type, count).setData(out).setValidity(validity.decode(w, begin, count));
    if (patches != null) {
      patches.apply(w, values, begin, reference);
    }
    return values;
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    boolean there = validity.locate(bytes) & Patches.locate(patches, bytes);
    long blockBytes = (long) FastLanes.ROW_BYTES * bitWidth;
    long previous = -1;
    for (int i = 0; i < rows.count(); i++) {
      long block = ((long) offset + rows.get(i)) / BLOCK;
      there &= block == previous || bytes.need(at + block * blockBytes, blockBytes);
      previous = block;
    }
    return there;
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return gatherPlus(w, rows, 0);
  }

  /// Gathers at least one row, adding `reference` to each in the same pass.
  public Vector gatherPlus(Workspace w, Rows rows, long reference) {
    Vector values = w.scratch().fixed(type, rows.count()).setValidity(validity.gather(w, rows));
    if (bitWidth == 0) {
      values.data().setAt(type.width(), 0, reference);
      values.data().repeat(0, type.width(), values.data().length());
    } else {
      w.kernels()
          .gatherPacked(
              type.width(),
              blocks(w, 0, (int) Math.ceilDiv((long) offset + length, BLOCK)),
              bitWidth,
              offset,
              rows,
              reference,
              values.data());
    }
    if (patches != null) {
      patches.apply(w, values, rows, reference);
    }
    return values;
  }

  @Override
  public void prefetch(Workspace w, int row) {
    validity.prefetch(w, row);
    Patches.prefetch(patches, w, row);
    if (bitWidth > 0) {
      FastLanes.prefetch(
          w.bytes(), at, type.width(), bitWidth, (long) offset + row, w.prefetcher());
    }
  }

  @Override
  public void forEachPatches(Consumer<Patches> action) {
    if (patches != null) {
      action.accept(patches);
    }
  }

  @Override
  public boolean readsRowsAlone() {
    return validity.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return validity.isNull(w, row);
  }

  @Override
  public long longAt(Workspace w, int row) {
    long packed = packedAt(w.bytes(), Objects.checkIndex(row, length));
    return Patches.longAt(
        patches, w, row, bitWidth == 8 * type.width() ? Keys.wrap(type, packed) : packed);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    if (passesEveryValue(predicate)) {
      return true;
    }
    if (!(predicate instanceof Range range) || bitWidth == 8 * type.width()) {
      return false;
    }
    Mask candidates = patches == null ? mask : w.scratch().copy(mask);
    Range packed = range.within(0, Math.max(bitWidth, 1));
    if (bitWidth == 0 ? !packed.contains(0) : packed.isEmpty()) {
      mask.fill(false);
    } else if (bitWidth > 0 && !packed.isAll()) {
      matchPacked(
          w, packed.first(), packed.last() - packed.first() & Mask.lowBits(bitWidth), begin, mask);
    }
    if (patches != null) {
      patches.rematch(w, predicate, begin, candidates, mask);
    }
    return true;
  }

  private void matchPacked(Workspace w, long low, long span, int begin, Mask mask) {
    Mask found = w.scratch().mask(BLOCKS_PER_CALL * BLOCK);
    for (int row = mask.nextSet(0); row < mask.length(); ) {
      long position = (long) offset + begin + row;
      // A range that starts on a word boundary of the mask keeps the AND below on its fast path.
      int skipped = (int) (position % BLOCK);
      int back = Math.min(skipped, row & 63);
      int count = Math.min(BLOCKS_PER_CALL * BLOCK - skipped, mask.length() - row);
      int blocks = Math.ceilDiv(skipped + count, BLOCK);
      int mark = w.scratch().mark();
      w.kernels()
          .unpackMatch(
              type.width(),
              blocks(w, position / BLOCK, blocks),
              bitWidth,
              blocks,
              low,
              span,
              found.words());
      w.scratch().rewind(mark);
      mask.and(row - back, found, skipped - back, count + back);
      row = mask.nextSet(row + count);
    }
  }
}
