package dev.eddy.encodings.sparse;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.scalar.Scalars;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Concatenation;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import java.util.function.Consumer;

/// `vortex.sparse`: one value for most rows, and patches for the rest.
public final class SparseArray extends EncodedArray {
  private final Scalars fill;
  private final Patches patches;

  public SparseArray(ArrayNode node) {
    super(node);
    node.expect(1, 2);
    Proto metadata = node.metadata().message(1);
    if (metadata == null) {
      throw node.corrupt("has no patches");
    }
    fill = node.scalar(0);
    patches = new Patches(node, metadata, 0, type);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    int first = patches.countBefore(w, begin);
    Rows places = patches.positions(w, first, begin, count);
    Rows picks = w.scratch().rows(count);
    picks.distances().fill(0, 4L * count, 0);
    for (int i = 0; i < places.count(); i++) {
      picks.set(places.get(i), i + 1);
    }
    return pick(w, patches.values().decode(w, first, places.count()), picks);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Rows numbers = patches.find(w, rows);
    Rows picks = w.scratch().rows(rows.count());
    int hits = 0;
    for (int i = 0; i < rows.count(); i++) {
      int number = numbers.get(i);
      if (number >= 0) {
        numbers.set(hits++, number);
      }
      picks.set(i, number >= 0 ? hits : 0);
    }
    numbers.truncate(hits);
    return pick(w, patches.values().gather(w, numbers), picks);
  }

  /// Index 0 stands for the fill value, and index `i` for patch `i - 1`.
  private Vector pick(Workspace w, Vector patchValues, Rows picks) {
    Vector one = fill.toVector(type, w);
    if (patchValues.length() == 0) {
      return Vectors.repeat(one, picks.count(), w);
    }
    Vector parts = Concatenation.parts(type, w.scratch()).addChild(one).addChild(patchValues);
    return Vectors.take(Concatenation.join(parts, w.scratch()), picks, w);
  }

  @Override
  public void prefetch(Workspace w, int row) {
    Patches.prefetch(patches, w, row);
  }

  @Override
  public void forEachPatches(Consumer<Patches> action) {
    action.accept(patches);
  }

  @Override
  public boolean readsRowsAlone() {
    return patches.values().readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    int patch = type.isNullable() ? patches.find(w, row) : -1;
    return patch < 0 ? fill.isAllNull() : patches.values().isNullAt(w, patch);
  }

  @Override
  public long longAt(Workspace w, int row) {
    return Patches.longAt(patches, w, row, fill.firstLong());
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    Mask candidates = w.scratch().copy(mask);
    if (!predicate.passes(fill.toVector(type, w), w)) {
      mask.fill(false);
    }
    patches.rematch(w, predicate, begin, candidates, mask);
    return true;
  }
}
