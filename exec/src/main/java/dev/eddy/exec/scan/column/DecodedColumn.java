package dev.eddy.exec.scan.column;

import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// The values that an expression last read from a segment, for the next expression of the same
/// batch. One thread at a time.
public final class DecodedColumn {
  private boolean open;
  private @Nullable Object layout;
  private @Nullable Vector values;

  /// Until [#close], all reads are of the same rows, and none's scratch memory is taken back.
  public void open() {
    open = true;
  }

  public void close() {
    open = false;
    layout = null;
    values = null;
  }

  /// The selected rows of a whole segment. They may not be overwritten.
  @SuppressWarnings("ReferenceEquality") // Each segment has one layout.
  <S> Vector read(ColumnNode<S> node, S from, long begin, Selection selection) {
    if (!open) {
      return node.read(from, begin, selection);
    }
    Vector read = from == layout && values != null ? values : node.read(from, begin, selection);
    Type type = read.type();
    if (!read.isFlat() || (type.shape() != Shape.FIXED && type.shape() != Shape.VIEWS)) {
      return read;
    }
    layout = from;
    values = read;
    Scratch scratch = node.context.scratch();
    return scratch
        .vector(type, read.length())
        .setData(scratch.slice(read.data(), 0, read.data().length()))
        .addBuffers(read)
        .setValidity(read.validity());
  }
}
