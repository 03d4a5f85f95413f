package dev.eddy.encodings.plain;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Vector;
import java.util.Objects;

/// `vortex.bool`: a bitmap. Its bits are copied, to align them to words.
public final class BoolArray extends EncodedArray {
  private final Validity validity;
  private final int offset;
  private final int at;
  private final int bytes;

  public BoolArray(ArrayNode node) {
    super(node);
    node.checkType(type.shape() == Shape.BITS);
    validity = node.expectWithValidity(1, 0);
    offset = node.metadata().count(1);
    at = node.bufferAt(0);
    bytes = node.bufferLength(0);
    node.check(offset < 8 && (long) offset + length <= 8L * bytes, "has too few bits");
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Mask bits = w.scratch().mask(count);
    bits.copy(0, w.slice(at, bytes), (long) offset + begin, count);
    return w.scratch()
        .vector(type, count)
        .setBits(bits)
        .setValidity(validity.decode(w, begin, count));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Mask bits = Vectors.takeBits(w.slice(at, bytes), offset, rows, w.scratch());
    return w.scratch()
        .vector(type, rows.count())
        .setBits(bits)
        .setValidity(validity.gather(w, rows));
  }

  @Override
  public void prefetch(Workspace w, int row) {
    w.prefetch(at + (((long) offset + row) >>> 3));
  }

  @Override
  public boolean readsRowsAlone() {
    return true;
  }

  @Override
  public long longAt(Workspace w, int row) {
    long bit = (long) offset + Objects.checkIndex(row, length);
    return w.bytes().getByte(at + (bit >>> 3)) >>> (bit & 7) & 1;
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    predicate.test(decodeRange(w, begin, mask.length()), mask, w);
    return true;
  }
}
