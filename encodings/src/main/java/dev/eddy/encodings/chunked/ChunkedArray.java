package dev.eddy.encodings.chunked;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Concatenation;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.Objects;

/// `vortex.chunked`: the rows of several arrays, one after another.
public final class ChunkedArray extends EncodedArray {
  private final EncodedArray[] chunks;

  /// The first row of each chunk, and then the length.
  private final long[] starts;

  public ChunkedArray(ArrayNode node) {
    super(node);
    chunks = new EncodedArray[Math.max(node.childCount() - 1, 0)];
    node.expect(0, chunks.length + 1);
    starts = node.childValues(0, Type.U64, chunks.length + 1);
    node.check(
        starts[0] == 0 && starts[chunks.length] == length, "has chunks that do not cover its rows");
    for (int i = 0; i < chunks.length; i++) {
      node.check(
          starts[i] <= starts[i + 1] && starts[i + 1] <= length,
          "has chunks that are out of order");
      chunks[i] = node.child(i + 1, type, starts[i + 1] - starts[i]);
    }
  }

  /// The chunk that holds `row`, which is never an empty one.
  private int chunkOf(long row) {
    int low = 0;
    for (int high = chunks.length - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (starts[middle + 1] <= row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector parts = Concatenation.parts(type, w.scratch());
    for (int row = begin, end; row < begin + count; row = end) {
      int chunk = chunkOf(row);
      end = (int) Math.min(starts[chunk + 1], begin + count);
      parts.addChild(chunks[chunk].decode(w, (int) (row - starts[chunk]), end - row));
    }
    return Concatenation.join(parts, w.scratch());
  }

  // Each chunk is asked once, and the answers are then put back in the order of the request.
  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Scratch scratch = w.scratch();
    int count = rows.count();
    Span requests = scratch.allocate(8L * count);
    for (int i = 0; i < count; i++) {
      requests.setLong(8L * i, ((long) rows.get(i) << 32) | i);
    }
    LongSort.sort(requests, count);
    Rows places = scratch.rows(count);
    Vector parts = Concatenation.parts(type, scratch);
    for (int from = 0, to; from < count; from = to) {
      int chunk = chunkOf(requests.getLong(8L * from) >>> 32);
      to = LongSort.firstAtLeast(requests, from, count, starts[chunk + 1] << 32);
      Rows inChunk = scratch.rows(to - from);
      for (int i = from; i < to; i++) {
        long request = requests.getLong(8L * i);
        inChunk.set(i - from, (int) ((request >>> 32) - starts[chunk]));
        places.set((int) request, i);
      }
      parts.addChild(chunks[chunk].gather(w, inChunk));
    }
    return Vectors.take(Concatenation.join(parts, scratch), places, w);
  }

  @Override
  public long longAt(Workspace w, int row) {
    int chunk = chunkOf(Objects.checkIndex(row, length));
    return chunks[chunk].longAt(w, (int) (row - starts[chunk]));
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    for (int at = mask.nextSet(0); at < mask.length(); ) {
      int chunk = chunkOf(begin + at);
      int count = (int) Math.min(starts[chunk + 1] - begin, mask.length()) - at;
      int mark = w.scratch().mark();
      Mask part = w.scratch().copy(mask, at, count);
      chunks[chunk].match(w, predicate, (int) (begin + at - starts[chunk]), part);
      mask.and(at, part, 0, count);
      w.scratch().rewind(mark);
      at = mask.nextSet(at + count);
    }
    return true;
  }
}
