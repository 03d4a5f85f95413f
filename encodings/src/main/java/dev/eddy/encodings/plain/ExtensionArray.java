package dev.eddy.encodings.plain;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import java.util.function.Consumer;

/// `vortex.ext`: an extension type's values, held as its storage type.
public final class ExtensionArray extends EncodedArray {
  private final EncodedArray storage;

  public ExtensionArray(ArrayNode node) {
    super(node);
    node.checkType(type.storage() != null);
    node.expect(0, 1);
    storage = node.child(0, requireNonNull(type.storage()), length);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return Vectors.fromStorage(type, storage.decode(w, begin, count), w.scratch());
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return storage.locate(w, rows, bytes);
  }

  @Override
  protected Vector unexpandedRange(Workspace w, int begin, int count) {
    Vector stored = storage.decodeUnexpanded(w, begin, count);
    return stored.isFlat()
        ? Vectors.fromStorage(type, stored, w.scratch())
        : stored.replaceValues(Vectors.fromStorage(type, stored.child(0), w.scratch()));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return Vectors.fromStorage(type, storage.gather(w, rows), w.scratch());
  }

  @Override
  public void prefetch(Workspace w, int row) {
    storage.prefetch(w, row);
  }

  @Override
  public void forEachPatches(Consumer<Patches> action) {
    storage.forEachPatches(action);
  }

  @Override
  public boolean readsRowsAlone() {
    return storage.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return storage.isNullAt(w, row);
  }

  @Override
  public long longAt(Workspace w, int row) {
    return storage.longAt(w, row);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (type.shape() != storage.type().shape() && !passesEveryValue(predicate)) {
      return false;
    }
    storage.match(w, predicate, begin, mask);
    return true;
  }
}
