package dev.eddy.encodings.rle;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// `fastlanes.rle`: each block of 1,024 rows has its own run values, and each row an index into
/// them.
public final class RleArray extends EncodedArray {
  private static final int BLOCK = FastLanes.BLOCK;

  private final EncodedArray values;
  private final EncodedArray indices;
  private final EncodedArray blockStarts;
  private final int offset;

  public RleArray(ArrayNode node) {
    super(node);
    node.checkType(type.isInteger() || type.isFloat());
    node.expect(0, 3);
    Proto metadata = node.metadata();
    values = node.child(0, type.withNullability(false), metadata.count(1));
    indices = node.child(1, node.withOwnNullability(metadata.integerType(3)), metadata.count(2));
    blockStarts = node.child(2, metadata.integerType(5), metadata.count(4));
    offset = metadata.count(6);
    node.check(
        offset < BLOCK
            && (long) offset + length <= indices.length()
            && indices.length() == (long) BLOCK * blockStarts.length(),
        "has too few indices or blocks");
  }

  private int firstValueOf(Workspace w, int block) {
    if (block == blockStarts.length()) {
      return values.length();
    }
    long first = blockStarts.longAt(w, block) - blockStarts.longAt(w, 0);
    Corrupt.unless(
        first >= 0 && first < values.length(), "a block's run values lie outside their array");
    return (int) first;
  }

  /// Turns the indices of the listed rows, or else of those from `begin`, into rows of the values.
  private Rows valueRows(Workspace w, Vector inBlock, int begin, @Nullable Rows listed) {
    Rows rows = w.scratch().rows(inBlock.length());
    int block = -1;
    int first = 0;
    int count = 0;
    for (int i = 0; i < inBlock.length(); i++) {
      int position = offset + (listed == null ? begin + i : listed.get(i));
      if (position / BLOCK != block) {
        block = position / BLOCK;
        first = firstValueOf(w, block);
        count = firstValueOf(w, block + 1) - first;
      }
      // A block with one value may hold any indices.
      long index = count == 1 || inBlock.isNull(i) ? 0 : inBlock.longAt(i);
      Corrupt.unless(index >= 0 && index < count, "a run index lies outside its block's values");
      rows.set(i, first + (int) index);
    }
    return rows;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector inBlock = indices.decode(w, offset + begin, count);
    Rows rows = valueRows(w, inBlock, begin, null);
    int first = rows.min();
    Vector used = values.decode(w, first, rows.max() - first + 1);
    return Vectors.take(used, w.scratch().shift(rows, -first), w)
        .setType(type)
        .setValidity(inBlock.validity());
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Vector inBlock = indices.gather(w, w.scratch().shift(rows, offset));
    return values
        .gather(w, valueRows(w, inBlock, 0, rows))
        .setType(type)
        .setValidity(inBlock.validity());
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    Scratch scratch = w.scratch();
    for (int row = mask.nextSet(0); row < mask.length(); ) {
      int position = offset + begin + row;
      int count = Math.min(BLOCK - position % BLOCK, mask.length() - row);
      int first = firstValueOf(w, position / BLOCK);
      int runs = firstValueOf(w, position / BLOCK + 1) - first;
      Corrupt.unless(runs > 0, "a block has no run values");
      int mark = scratch.mark();
      Mask passing = scratch.mask(runs).fill(true);
      values.match(w, predicate, first, passing);
      Mask part = scratch.copy(mask, row, count);
      indices.match(w, predicate.forCodes(passing), position, part);
      mask.and(row, part, 0, count);
      scratch.rewind(mark);
      row = mask.nextSet(row + count);
    }
    return true;
  }
}
