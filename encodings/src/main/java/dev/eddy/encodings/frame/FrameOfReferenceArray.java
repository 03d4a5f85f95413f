package dev.eddy.encodings.frame;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.bitpacked.BitPackedArray;
import dev.eddy.encodings.plain.RelabelledArray;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.scalar.Scalars;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.CorruptFileException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.function.Consumer;

/// `fastlanes.for`: integers stored as their distance from one reference value.
public final class FrameOfReferenceArray extends EncodedArray {
  private final EncodedArray distances;
  private final long reference;

  public FrameOfReferenceArray(ArrayNode node) {
    super(node);
    node.checkType(type.isInteger());
    node.expect(0, 1);
    reference = Scalars.integer(type, node.metadata());
    distances = distances(node);
  }

  /// Before Vortex 0.45 the child was unsigned. The bytes are the same, so that shows only where it
  /// holds a scalar that the signed type cannot.
  private static EncodedArray distances(ArrayNode node) {
    Type type = node.type();
    try {
      return node.child(0, type, node.length());
    } catch (CorruptFileException e) {
      if (type.isUnsigned()) {
        throw e;
      }
      Type unsigned = node.withOwnNullability(Type.integer(type.width(), false));
      return new RelabelledArray(type, node.child(0, unsigned, node.length()));
    }
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return distances instanceof BitPackedArray packed
        ? packed.decodePlus(w, begin, count, reference)
        : add(w, distances.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return distances.locate(w, rows, bytes);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return distances instanceof BitPackedArray packed
        ? packed.gatherPlus(w, rows, reference)
        : add(w, distances.gather(w, rows));
  }

  private Vector add(Workspace w, Vector values) {
    Span out = Vectors.targetFor(values, w.scratch());
    w.kernels().add(type.width(), values.data(), values.length(), reference, out);
    return values.setData(out);
  }

  @Override
  public void prefetch(Workspace w, int row) {
    distances.prefetch(w, row);
  }

  @Override
  public void forEachPatches(Consumer<Patches> action) {
    distances.forEachPatches(action);
  }

  @Override
  public boolean readsRowsAlone() {
    return distances.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return distances.isNullAt(w, row);
  }

  @Override
  public long longAt(Workspace w, int row) {
    return Keys.wrap(type, distances.longAt(w, row) + reference);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (predicate instanceof Range range) {
      distances.match(w, range.before(reference, type), begin, mask);
    } else if (passesEveryValue(predicate)) {
      distances.match(w, predicate, begin, mask);
    } else {
      return false;
    }
    return true;
  }
}
