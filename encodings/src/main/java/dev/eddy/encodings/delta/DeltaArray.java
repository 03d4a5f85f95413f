package dev.eddy.encodings.delta;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.vector.Vector;
import java.util.Objects;

/// `fastlanes.delta`: integers as running sums. Each lane of a [FastLanes] block has a base, and
/// sums to a run of consecutive rows, as many as the type has bits.
public final class DeltaArray extends EncodedArray {
  private static final int BLOCK = FastLanes.BLOCK;

  /// Summing one row's lane costs about as much as decoding this many rows.
  private static final int ROWS_PER_LOOKUP = 32;

  private final Validity validity;
  private final EncodedArray bases;
  private final EncodedArray deltas;
  private final int offset;
  private final int laneRows;
  private final int lanes;

  public DeltaArray(ArrayNode node) {
    super(node);
    node.checkType(type.isInteger());
    validity = node.expectWithValidity(0, 2);
    Proto metadata = node.metadata();
    int stored = metadata.count(1);
    offset = metadata.count(2);
    node.check(
        offset < BLOCK && stored % BLOCK == 0 && (long) offset + length <= stored,
        "has too few deltas");
    laneRows = 8 * type.width();
    lanes = BLOCK / laneRows;
    bases = node.child(0, type, stored / laneRows);
    deltas = node.child(1, type, stored);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    int skipped = (offset + begin) % BLOCK;
    int first = offset + begin - skipped;
    int covered = Math.ceilDiv(skipped + count, BLOCK) * BLOCK;
    Vector steps = deltas.decode(w, first, covered);
    Span starts = bases.decode(w, first / laneRows, covered / laneRows).data();
    int width = type.width();
    Span out = w.scratch().allocate((long) covered * width);
    for (int block = 0; block < covered; block += BLOCK) {
      for (int lane = 0; lane < lanes; lane++) {
        long sum = starts.signedAt(width, block / laneRows + lane);
        int target = block + FastLanes.transposed(lane);
        for (int row = 0; row < laneRows; row++) {
          sum += steps.data().signedAt(width, block + FastLanes.rowStart(row) + lane);
          out.setAt(width, target + row, sum);
        }
      }
    }
    Vector values =
        w.scratch()
            .vector(type, count)
            .setData(w.scratch().part(out, (long) skipped * width, (long) count * width));
    Mask valid = steps.validity();
    if (valid != null) {
      Rows places = w.scratch().rows(count);
      for (int i = 0; i < count; i++) {
        places.set(i, validityPosition(skipped + i));
      }
      values.setValidity(Vectors.takeBits(valid.words(), 0, places, w.scratch()));
    }
    return values.addNulls(validity.decode(w, begin, count), w.scratch());
  }

  /// Older writers keep the nulls in the deltas, and there under the opposite permutation.
  private static int validityPosition(int position) {
    return (position & -BLOCK) + FastLanes.transposed(position % BLOCK);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    int first = rows.min();
    int span = rows.max() - first + 1;
    if (span + (long) BLOCK <= (long) ROWS_PER_LOOKUP * rows.count()) {
      return Vectors.take(decodeRange(w, first, span), w.scratch().shift(rows, -first), w);
    }
    Vector values = w.scratch().fixed(type, rows.count());
    Rows places = w.scratch().rows(rows.count());
    for (int i = 0; i < rows.count(); i++) {
      values.data().setAt(type.width(), i, sumTo(w, offset + rows.get(i)));
      places.set(i, validityPosition(offset + rows.get(i)));
    }
    return values
        .setValidity(type.isNullable() ? deltas.gather(w, places).validity() : null)
        .addNulls(validity.gather(w, rows), w.scratch());
  }

  @Override
  public long longAt(Workspace w, int row) {
    return Keys.wrap(type, sumTo(w, offset + Objects.checkIndex(row, length)));
  }

  private long sumTo(Workspace w, int position) {
    int block = position & -BLOCK;
    int lane = FastLanes.untransposed((position % BLOCK) & -laneRows);
    int mark = w.scratch().mark();
    Rows steps = w.scratch().rows(position % laneRows + 1);
    for (int row = 0; row < steps.count(); row++) {
      steps.set(row, block + FastLanes.rowStart(row) + lane);
    }
    Vector values = deltas.gather(w, steps);
    long sum = bases.longAt(w, block / laneRows + lane);
    for (int row = 0; row < values.length(); row++) {
      sum += values.longAt(row);
    }
    w.scratch().rewind(mark);
    return sum;
  }
}
