package dev.eddy.encodings.array;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Expansions;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// An array whose offsets refer to other bytes than its parent's: an expansion, or the segment.
final class RedirectedArray extends EncodedArray {
  private final EncodedArray array;
  private final Expansions.@Nullable Source buffers;

  /// @param buffers has the array's bytes as part 0; null if they are the segment's
  RedirectedArray(EncodedArray array, Expansions.@Nullable Source buffers) {
    super(array.type(), array.length());
    this.array = array;
    this.buffers = buffers;
  }

  private Span enter(Workspace w) {
    return w.redirect(buffers == null ? null : w.expanded(buffers, 0));
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Span outer = enter(w);
    try {
      return array.decode(w, begin, count);
    } finally {
      w.redirect(outer);
    }
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Span outer = enter(w);
    try {
      return array.gather(w, rows);
    } finally {
      w.redirect(outer);
    }
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    Span outer = enter(w);
    try {
      array.match(w, predicate, begin, mask);
      return true;
    } finally {
      w.redirect(outer);
    }
  }
}
