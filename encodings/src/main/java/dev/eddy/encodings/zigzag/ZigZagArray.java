package dev.eddy.encodings.zigzag;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// `vortex.zigzag`: signed integers folded onto unsigned ones, so that small magnitudes stay small.
public final class ZigZagArray extends EncodedArray {
  private final EncodedArray folded;

  public ZigZagArray(ArrayNode node) {
    super(node);
    node.checkType(type.isInteger() && !type.isUnsigned());
    node.expect(0, 1);
    folded = node.child(0, node.withOwnNullability(Type.integer(type.width(), false)), length);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return unfold(w, folded.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return folded.locate(w, rows, bytes);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return unfold(w, folded.gather(w, rows));
  }

  private Vector unfold(Workspace w, Vector values) {
    Span out = Vectors.targetFor(values, w.scratch());
    int width = type.width();
    for (int i = 0; i < values.length(); i++) {
      long value = values.longAt(i);
      out.setAt(width, i, value >>> 1 ^ -(value & 1));
    }
    return values.setType(type).setData(out);
  }

  static long fold(long value) {
    return value << 1 ^ value >> 63;
  }

  // Zigzag encoding does not keep the order, so only `=` and `<>` can be tested on the child.
  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    Predicate rewritten = predicate;
    if (!passesEveryValue(predicate)) {
      if (!(predicate instanceof Range range)) {
        return false;
      }
      long first = range.first();
      long last = range.last();
      if (first == last) {
        rewritten = range.childRange().set(fold(first), fold(first));
      } else if (first - 1 == last + 1) {
        rewritten = range.childRange().set(fold(last + 1), fold(last + 1)).negate();
      } else {
        return false;
      }
    }
    folded.match(w, rewritten, begin, mask);
    return true;
  }
}
