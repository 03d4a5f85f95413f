package dev.eddy.exec.sort;

import static dev.eddy.memory.vector.Views.INLINE_BYTES;
import static java.lang.invoke.MethodHandles.lookup;

import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;

/// Moves a sorted block's staged strings to a lasting arena, in the order of their rows. A merge
/// then reads them in sequence, where it would otherwise miss the cache for each. One thread at a
/// time.
final class StringMover {
  /// A longer string is not staged: moving it would cost more than a miss.
  static final int MAX_BYTES = 256;

  private static final int ROWS_PER_STEP = 4096;
  private static final Loop MOVE = new Loop(lookup(), "move");

  private final RowLayout layout;
  private final StringPages pages;
  private final StringArena target;

  // The first string that has not been moved.
  private int column;
  private int row;

  // The loop's input.
  private StringArena staged;
  private Span heads = new Span();
  private Span tails = heads;

  StringMover(SortContext context, StringArena target) {
    layout = context.layout;
    pages = context.strings;
    this.target = target;
    staged = target;
  }

  /// Does a bounded part of it, and returns whether the block has no staged string left.
  boolean advance(Block block) {
    while (column < layout.columnCount() && layout.type(column).shape() != Shape.VIEWS) {
      column++;
    }
    staged = block.stagedStrings();
    if (column == layout.columnCount() || staged.byteCount() == 0) {
      staged.release();
      reset();
      return true;
    }
    heads = block.plane(layout.firstPlane(column));
    tails = block.plane(layout.firstPlane(column) + 1);
    int end = Math.min(block.size(), row + ROWS_PER_STEP);
    MOVE.run(this, row, end);
    row = end % block.size();
    column += row == 0 ? 1 : 0;
    return false;
  }

  void move(int from, int to) {
    Span[] spans = pages.spans();
    for (int i = from; i < to; i++) {
      int length = heads.getInt(8L * i);
      long address = tails.getLong(8L * i);
      if (length > INLINE_BYTES && staged.owns(address)) {
        tails.setLong(8L * i, target.addCopy(spans[(int) address], address >>> 32, length));
      }
    }
  }

  /// Forgets a block that it had begun.
  void reset() {
    column = 0;
    row = 0;
  }
}
