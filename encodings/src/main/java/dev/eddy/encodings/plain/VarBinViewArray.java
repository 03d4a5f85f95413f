package dev.eddy.encodings.plain;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// `vortex.varbinview`: Arrow's string views. Decoding checks them, and lends the segment's bytes.
public final class VarBinViewArray extends EncodedArray {
  private final Validity validity;
  private final int viewsAt;

  /// The start and length of each data buffer.
  private final int[] buffers;

  public VarBinViewArray(ArrayNode node) {
    super(node);
    node.checkType(type.kind() == DataType.Kind.UTF8 || type.kind() == DataType.Kind.BINARY);
    int dataBuffers = Math.max(node.bufferCount() - 1, 0);
    validity = node.expectWithValidity(dataBuffers + 1, 0);
    viewsAt = node.bufferOfSize(dataBuffers, 16L * length);
    buffers = new int[2 * dataBuffers];
    for (int i = 0; i < dataBuffers; i++) {
      buffers[2 * i] = node.bufferAt(i);
      buffers[2 * i + 1] = node.bufferLength(i);
    }
    searchWhereAscending();
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return checked(
        w, w.slice(viewsAt + 16L * begin, 16L * count), count, validity.decode(w, begin, count));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Span views = Vectors.lookup(16, w.slice(viewsAt, 16L * length), length, rows, w);
    return checked(w, views, rows.count(), validity.gather(w, rows));
  }

  private Vector checked(Workspace w, Span views, int count, @Nullable Mask valid) {
    Vector strings = w.scratch().vector(type, count).setData(views).setValidity(valid);
    for (int i = 0; i < buffers.length; i += 2) {
      strings.addBuffer(w.slice(buffers[i], buffers[i + 1]));
    }
    boolean text = type.kind() == DataType.Kind.UTF8;
    for (int row = 0; row < count; row++) {
      boolean sound = isSound(strings, row);
      if (strings.isNull(row)) {
        if (!sound) {
          Views.setEmpty(Vectors.ownData(strings, w.scratch()), row);
        }
      } else {
        Corrupt.unless(sound, "a string view does not match its buffer");
        Corrupt.unless(
            !text
                || Utf8.isValid(
                    strings.byteSpan(row), strings.byteOffset(row), strings.byteLength(row)),
            "a string is not valid UTF-8");
      }
    }
    return strings;
  }

  private static boolean isSound(Vector strings, int row) {
    int length = strings.byteLength(row);
    if (length <= Views.INLINE_BYTES) {
      return length >= 0;
    }
    Span views = strings.data();
    int buffer = views.getInt(16L * row + 8);
    int offset = views.getInt(16L * row + 12);
    return buffer >= 0
        && buffer < strings.bufferCount()
        && offset >= 0
        && (long) offset + length <= strings.buffer(buffer).length()
        && strings.buffer(buffer).getInt(offset) == views.getInt(16L * row + 4);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    return passesEveryValue(predicate);
  }
}
