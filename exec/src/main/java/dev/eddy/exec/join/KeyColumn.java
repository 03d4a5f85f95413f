package dev.eddy.exec.join;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// One key of a join's build rows. It gives each distinct value an id, and finds the ids of a probe
/// side's values. One thread fills it, and any may then search it.
final class KeyColumn {
  final Type type;
  final boolean nullsMatch;

  /// The id of each value that is not null. Those of text are its ids in [#texts].
  final WordIds words;

  private final Order order;

  /// Null unless it is text.
  final @Nullable NumberedTexts texts;

  /// Each row's value; for text, its id.
  private final PagedVector stored;

  private final Extent extent = new Extent();
  private boolean indexing;
  private int indexed;

  KeyColumn(Type type, boolean nullsMatch, MemoryAccount memory, long memoryLimit) {
    this.type = type;
    this.nullsMatch = nullsMatch;
    words = new WordIds(memory, memoryLimit);
    texts = type.shape() == Shape.VIEWS ? new NumberedTexts(type, memory) : null;
    order = Order.of(texts == null ? type : Type.I32);
    stored =
        texts == null ? new PagedVector(memory, type, Pages.largePageBytes(memory)) : texts.ids;
  }

  /// Copies a vector of any form.
  void append(Vector values, Workspace w) {
    int count = values.length();
    if (texts != null) {
      extent.noteNulls(texts.append(values, w), count);
      return;
    }
    Vector flat = Vectors.flatten(values, w);
    extent.add(order.keys(flat, w), flat.validity(), count, w.scratch().heapBlocks());
    stored.append(flat, 0, count);
  }

  /// The values of the listed rows, in scratch. Long strings are borrowed until [#release].
  Vector take(Rows rows, Workspace w) {
    return texts == null ? stored.take(rows, w) : texts.take(rows, w);
  }

  /// The bounds of the values' [Order] keys, unless they are text.
  Extent extent() {
    return extent;
  }

  boolean isText() {
    return texts != null;
  }

  /// Whether each row's id is sure to be the row's own number.
  boolean numbersRows() {
    return !extent.hasNulls()
        && (texts == null ? extent.ascends() : texts.count() == stored.length());
  }

  /// Whether some id belongs to no row.
  boolean hasUnusedId() {
    return texts != null && extent.hasNulls();
  }

  /// About the memory that [#index] will take.
  long expectedBytes() {
    return texts != null || extent.isEmpty()
        ? 0
        : words.expectedBytes(extent.min(), extent.max(), stored.length());
  }

  /// Does a bounded part of numbering the values, and returns whether that is done.
  boolean index(Workspace w) {
    int rows = stored.length();
    if (texts != null || extent.isEmpty()) {
      words.setRange(0, texts == null ? 0 : texts.count());
      return true;
    }
    if (numbersRows() && extent.max() - extent.min() == rows - 1) {
      words.setRange(extent.min(), rows);
      return true;
    }
    if (!indexing) {
      words.start(extent.min(), extent.max(), rows);
      indexing = true;
    }
    if (indexed < rows && words.prepare()) {
      int count = Math.min(JoinTable.STEP_ROWS, rows - indexed);
      addWords(stored.take(w.scratch().range(indexed, count), w.scratch()), w);
      indexed = words.startsOver(count, rows) ? 0 : indexed + count;
    }
    return indexed == rows && words.seal();
  }

  private void addWords(Vector values, Workspace w) {
    Span keys = order.keys(values, w);
    Mask valid = values.validity();
    Blocks block = w.scratch().heapBlocks();
    for (int from = 0; from < values.length(); from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, values.length() - from);
      keys.copyTo(8L * from, block.longs, size);
      if (valid != null) {
        valid.fillWhereClear(from, size, block.longs, extent.min());
      }
      words.add(size, block);
    }
  }

  /// The ids run from 0 up to this.
  int count() {
    return words.count() + (nullId() == WordIds.NONE ? 0 : 1);
  }

  private int nullId() {
    return nullsMatch && extent.hasNulls() ? words.count() : WordIds.NONE;
  }

  /// The ids of some of its own rows, in scratch.
  Rows idsOfRows(int from, int count, LongHashTable.Search search, Workspace w) {
    Vector values = stored.take(w.scratch().range(from, count), w.scratch());
    Rows ids =
        texts == null
            ? findWords(order.keys(values, w), count, search, w)
            : w.scratch().rows(values.data(), count);
    return withNulls(ids, values.validity());
  }

  /// The id of each of the first rows of a flat vector, or [WordIds#NONE]. They lie in scratch.
  ///
  /// @param theirs the order of the vector's type, which may be another integer
  Rows find(Vector values, int count, Order theirs, LongHashTable.Search search, Workspace w) {
    if (texts == null) {
      return withNulls(findWords(theirs.keys(values, w), count, search, w), values.validity());
    }
    Rows ids = w.scratch().rows(count);
    Blocks block = w.scratch().heapBlocks();
    for (int from = 0; from < count; from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, count - from);
      texts.find(values, from, size, block, search);
      WordIds.narrow(block.moreLongs, size, block.ints);
      ids.distances().copyFrom(4L * from, block.ints, size);
    }
    return withNulls(ids, values.validity());
  }

  private Rows findWords(Span keys, int count, LongHashTable.Search search, Workspace w) {
    Rows ids = w.scratch().rows(count);
    Blocks block = w.scratch().heapBlocks();
    for (int from = 0; from < count; from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, count - from);
      keys.copyTo(8L * from, block.longs, size);
      words.find(size, block, search);
      ids.distances().copyFrom(4L * from, block.ints, size);
    }
    return ids;
  }

  /// Gives each row whose bit is clear the id of null.
  Rows withNulls(Rows ids, @Nullable Mask valid) {
    return overwrite(ids, valid, nullId());
  }

  static Rows overwrite(Rows ids, @Nullable Mask valid, int id) {
    for (int start = 0; valid != null && start < ids.count(); start += 64) {
      for (long rest = valid.clearBits(start, ids.count()); rest != 0; rest &= rest - 1) {
        ids.set(start + Long.numberOfTrailingZeros(rest), id);
      }
    }
    return ids;
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  void release() {
    words.release();
    stored.release();
    if (texts != null) {
      texts.release();
    }
    extent.clear();
    indexing = false;
    indexed = 0;
  }
}
