package dev.eddy.encodings.nested;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.ElementRows;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// `vortex.list` and `vortex.listview`: ranges of a child of elements.
///
/// A list's rows follow one another, each ending at the next offset. A list view stores sizes, and
/// its rows may overlap, leave gaps or go backwards.
public final class ListArray extends EncodedArray {
  private final Validity validity;
  private final EncodedArray elements;
  private final EncodedArray offsets;
  private final @Nullable EncodedArray sizes;

  private ListArray(ArrayNode node, boolean hasSizes) {
    super(node);
    node.checkType(type.shape() == Shape.LIST);
    validity = node.expectWithValidity(0, hasSizes ? 3 : 2);
    Proto metadata = node.metadata();
    elements = node.child(0, type.element(), metadata.count(1));
    offsets = node.child(1, metadata.integerType(2), hasSizes ? length : length + 1L);
    sizes = hasSizes ? node.child(2, metadata.integerType(3), length) : null;
  }

  public static ListArray contiguous(ArrayNode node) {
    return new ListArray(node, false);
  }

  public static ListArray views(ArrayNode node) {
    return new ListArray(node, true);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector extents =
        sizes == null ? offsets.decode(w, begin + 1, count) : sizes.decode(w, begin, count);
    return withElements(
        w, ranges(w, offsets.decode(w, begin, count), extents, validity.decode(w, begin, count)));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    boolean there =
        sizes == null
            ? offsets.locate(w, w.scratch().shift(rows, 1), bytes)
            : sizes.locate(w, rows, bytes);
    if (!(there & offsets.locate(w, rows, bytes) & validity.locate(bytes))) {
      return false;
    }
    Rows wanted = listElements(w, gatherRanges(w, rows));
    return wanted.count() == 0 || elements.locate(w, wanted, bytes);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return withElements(w, gatherRanges(w, rows));
  }

  private Vector gatherRanges(Workspace w, Rows rows) {
    Vector extents =
        sizes == null ? offsets.gather(w, w.scratch().shift(rows, 1)) : sizes.gather(w, rows);
    return ranges(w, offsets.gather(w, rows), extents, validity.gather(w, rows));
  }

  /// Lists that point into [#elements], and have no child yet. `extents` are sizes for a list view,
  /// and ends otherwise.
  private Vector ranges(Workspace w, Vector starts, Vector extents, @Nullable Mask valid) {
    Scratch scratch = w.scratch();
    int count = starts.length();
    Span outOffsets = scratch.allocate(4L * count);
    Span outSizes = scratch.allocate(4L * count);
    Vector lists =
        scratch.vector(type, count).setValidity(valid).setData(outOffsets).setSizes(outSizes);
    for (int row = 0; row < count; row++) {
      long start = starts.longAt(row);
      long size = extents.longAt(row) - (sizes == null ? start : 0);
      Corrupt.unless(
          start >= 0 && size >= 0 && size <= elements.length() - start,
          "a list lies outside its elements");
      outOffsets.setInt(4L * row, (int) start);
      outSizes.setInt(4L * row, lists.isNull(row) ? 0 : (int) size);
    }
    return lists;
  }

  private static long elementCount(Vector lists) {
    long total = 0;
    for (int row = 0; row < lists.length(); row++) {
      total += lists.listSize(row);
    }
    return total;
  }

  private Vector withElements(Workspace w, Vector lists) {
    int low = elements.length();
    int high = 0;
    for (int row = 0; row < lists.length(); row++) {
      if (lists.listSize(row) > 0) {
        low = Math.min(low, lists.listOffset(row));
        high = Math.max(high, lists.listOffset(row) + lists.listSize(row));
      }
    }
    low = Math.min(low, high);
    long used = elementCount(lists);
    // Long lists are gathered a stretch at a time, which pays at a smaller share of gaps.
    int worthDecoding = used >= (long) ElementRows.LONG_STRETCH * lists.length() ? 2 : 4;
    if (high - low > worthDecoding * used || w.isReadingPartially()) {
      return lists.addChild(elements.gather(w, listElements(w, lists)));
    }
    for (int row = 0; row < lists.length(); row++) {
      lists.data().setInt(4L * row, lists.listSize(row) == 0 ? 0 : lists.listOffset(row) - low);
    }
    return lists.addChild(elements.decode(w, low, high - low));
  }

  /// Lists the elements in use, and points the offsets of `lists` at their places in that list.
  private static Rows listElements(Workspace w, Vector lists) {
    Scratch scratch = w.scratch();
    Rows sizes = scratch.rows(lists.sizes(), lists.length());
    Rows wanted = ElementRows.of(scratch.rows(lists.data(), lists.length()), sizes, scratch);
    for (int row = 0, next = 0; row < lists.length(); next += sizes.get(row++)) {
      lists.data().setInt(4L * row, next);
    }
    return wanted;
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    return passesEveryValue(predicate);
  }
}
