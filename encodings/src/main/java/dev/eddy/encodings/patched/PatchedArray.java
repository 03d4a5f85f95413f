package dev.eddy.encodings.patched;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// `vortex.patched`: an array, and exceptions that replace some of its values. They are grouped by
/// block of 1,024 rows and then by lane, and so are not in row order.
public final class PatchedArray extends EncodedArray {
  private static final int BLOCK = FastLanes.BLOCK;

  private final EncodedArray inner;
  private final EncodedArray laneStarts;
  private final EncodedArray indices;
  private final EncodedArray values;
  private final int lanes;
  private final int offset;

  public PatchedArray(ArrayNode node) {
    super(node);
    node.checkType(type.isInteger() || type.isFloat());
    node.expect(0, 4);
    Proto metadata = node.metadata();
    lanes = metadata.count(2);
    offset = metadata.count(3);
    node.check(lanes >= 1 && lanes <= BLOCK && offset < BLOCK, "has impossible lanes or offset");
    inner = node.child(0, type, length);
    laneStarts = node.child(1, Type.U32, Math.ceilDiv((long) offset + length, BLOCK) * lanes + 1);
    indices = node.child(2, Type.U16, metadata.count(1));
    values = node.child(3, type, indices.length());
  }

  /// The number of the first patch of a lane, counting lanes through all blocks.
  private int firstPatch(Workspace w, long lane) {
    long first = laneStarts.longAt(w, (int) lane);
    Corrupt.unless(first <= indices.length(), "a lane's patches lie outside their array");
    return (int) first;
  }

  private Vector indicesBetween(Workspace w, int from, long endLane) {
    int count = firstPatch(w, endLane) - from;
    Corrupt.unless(count >= 0, "the lanes of patches are out of order");
    return indices.decode(w, from, count);
  }

  /// Lists the patches on the rows from `begin`: the place of each among those rows, and its
  /// number. Both lists start with room for one on every row.
  private void find(Workspace w, int begin, Rows places, Rows numbers) {
    long origin = (long) offset + begin;
    int count = places.count();
    int found = 0;
    for (long block = origin / BLOCK; block * BLOCK < origin + count; block++) {
      int mark = w.scratch().mark();
      int first = firstPatch(w, block * lanes);
      Vector inBlock = indicesBetween(w, first, (block + 1) * lanes);
      for (int i = 0; i < inBlock.length(); i++) {
        long place = block * BLOCK + inBlock.longAt(i) - origin;
        if (place >= 0 && place < count) {
          Corrupt.unless(found < count, "there are more patches than rows");
          places.set(found, (int) place);
          numbers.set(found++, first + i);
        }
      }
      w.scratch().rewind(mark);
    }
    places.truncate(found);
    numbers.truncate(found);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Rows places = w.scratch().rows(count);
    Rows numbers = w.scratch().rows(count);
    find(w, begin, places, numbers);
    return patch(w, inner.decode(w, begin, count), places, numbers);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Rows places = w.scratch().rows(rows.count());
    Rows numbers = w.scratch().rows(rows.count());
    int found = 0;
    for (int i = 0; i < rows.count(); i++) {
      int number = patchOn(w, (long) offset + rows.get(i));
      if (number >= 0) {
        places.set(found, i);
        numbers.set(found++, number);
      }
    }
    places.truncate(found);
    numbers.truncate(found);
    return patch(w, inner.gather(w, rows), places, numbers);
  }

  /// The number of the patch at a position, or -1.
  private int patchOn(Workspace w, long position) {
    long lane = position / BLOCK * lanes + position % BLOCK % lanes;
    int mark = w.scratch().mark();
    int first = firstPatch(w, lane);
    Vector inLane = indicesBetween(w, first, lane + 1);
    int number = -1;
    for (int i = 0; i < inLane.length(); i++) {
      number = inLane.longAt(i) == position % BLOCK ? first + i : number;
    }
    w.scratch().rewind(mark);
    return number;
  }

  private Vector patch(Workspace w, Vector target, Rows places, Rows numbers) {
    if (places.count() > 0) {
      Patches.overwrite(w, target, places, values.gather(w, numbers), 0);
    }
    return target;
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    Scratch scratch = w.scratch();
    inner.match(w, predicate.childRange().setAll(), begin, mask);
    Rows places = scratch.rows(mask.length());
    Rows numbers = scratch.rows(mask.length());
    find(w, begin, places, numbers);
    Mask passed = Vectors.takeBits(mask.words(), 0, places, scratch);
    predicate.test(values.gather(w, numbers).setValidity(null), passed, w);
    inner.match(w, predicate, begin, mask);
    for (int i = 0; i < places.count(); i++) {
      mask.put(places.get(i), passed.get(i));
    }
    return true;
  }
}
