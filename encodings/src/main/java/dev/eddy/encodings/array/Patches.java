package dev.eddy.encodings.array;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.PatchIndex;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Exceptions that replace some rows of an array: ascending positions, and a value for each.
public final class Patches {
  /// With more rows than this for each patch, the positions stay in the processor's cache anyway.
  private static final int MOST_ROWS_PER_INDEXED_PATCH = 2048;

  private final EncodedArray positions;
  private final SortedArray search;
  private final EncodedArray values;
  private final long offset;
  private final int rowCount;

  /// Reads the two children from `firstChild`. The index over them, if any, is not needed.
  public Patches(ArrayNode node, Proto metadata, int firstChild, Type valueType) {
    int count = metadata.count(1);
    offset = metadata.number(2);
    node.check(
        count <= node.length() && offset >= 0 && offset < 1L << 62, "has more patches than rows");
    positions = node.searchedChild(firstChild, metadata.integerType(3), count);
    rowCount = node.length();
    search = new SortedArray(positions, offset, node.length());
    values = node.child(firstChild + 1, valueType, count);
  }

  /// The number of children that patches with this metadata take, where an index is allowed.
  public static int childCount(@Nullable Proto metadata) {
    return metadata == null ? 0 : metadata.find(5) ? 3 : 2;
  }

  public EncodedArray values() {
    return values;
  }

  /// See [EncodedArray#locate]. Patches are few, so it asks for them all.
  public static boolean locate(@Nullable Patches patches, Footprint bytes) {
    return patches == null
        || (patches.positions.locateAll(bytes) & patches.values.locateAll(bytes));
  }

  /// The number of patches on rows before `row`.
  public int countBefore(Workspace w, int row) {
    return search.countAtMost(w, row - 1);
  }

  /// Where the patches from number `first` fall among the `count` rows from `begin`.
  public Rows positions(Workspace w, int first, int begin, int count) {
    // Positions are distinct, so there are no more patches than rows.
    int limit = (int) Math.min((long) first + count, positions.length());
    int end = search.countAtMost(w, first, limit, begin + count - 1, count);
    Rows rows = w.scratch().rows(end - first);
    if (end > first) {
      Vector stored = positions.decode(w, first, end - first);
      for (int i = 0; i < rows.count(); i++) {
        long row = stored.longAt(i) - offset - begin;
        Corrupt.unless(row >= 0 && row < count, "patch positions are out of order");
        rows.set(i, (int) row);
      }
    }
    return rows;
  }

  /// The bytes that [#index] needs, or 0 if one would not repay them.
  public long indexBytes() {
    return positions.length() > rowCount / MOST_ROWS_PER_INDEXED_PATCH
        ? PatchIndex.byteSize(rowCount)
        : 0;
  }

  /// Makes an index in `words`, which it borrows.
  public PatchIndex index(Workspace w, Span words, @Nullable PatchIndex next) {
    PatchIndex index = new PatchIndex(this, words, next);
    words.fill(0, words.length(), 0);
    int previous = -1;
    for (int begin = 0, count; begin < rowCount; begin += count) {
      count = Math.min(EncodedArray.STEP, rowCount - begin);
      int mark = w.scratch().mark();
      int first = countBefore(w, begin);
      Rows rows = positions(w, first, begin, count);
      for (int i = 0; i < rows.count(); i++) {
        Corrupt.unless(begin + rows.get(i) > previous, "patch positions are out of order");
        previous = begin + rows.get(i);
        index.add(previous, first + i);
      }
      w.scratch().rewind(mark);
    }
    return index;
  }

  /// See [EncodedArray#prefetch].
  public static void prefetch(@Nullable Patches patches, Workspace w, int row) {
    if (patches == null) {
      return;
    }
    PatchIndex index = w.indexOf(patches);
    if (index != null) {
      w.prefetcher().add(index.words(), PatchIndex.placeOf(row));
    } else if (patches.positions.length() > 0) {
      patches.positions.prefetch(w, patches.search.guess(row));
    }
  }

  /// The [EncodedArray#longAt] of the patch on `row`, or `otherwise` if it has none.
  public static long longAt(@Nullable Patches patches, Workspace w, int row, long otherwise) {
    int patch = patches == null ? -1 : patches.find(w, row);
    return patch < 0 ? otherwise : requireNonNull(patches).values.longAt(w, patch);
  }

  /// The number of the patch on `row`, or -1.
  public int find(Workspace w, int row) {
    PatchIndex index = w.indexOf(this);
    if (index != null) {
      return index.find(row);
    }
    int last = search.countAtMost(w, row) - 1;
    return last >= 0 && search.rowAt(w, last) == row ? last : -1;
  }

  /// The number of the patch on each of `rows`, or -1.
  public Rows find(Workspace w, Rows rows) {
    PatchIndex index = w.indexOf(this);
    if (index != null) {
      Rows numbers = w.scratch().rows(rows.count());
      for (int i = 0; i < rows.count(); i++) {
        numbers.set(i, index.find(rows.get(i)));
      }
      return numbers;
    }
    Rows found = search.countAtMost(w, rows);
    int checked = 0;
    long position = -1;
    for (int i = 0; i < rows.count(); i++) {
      int count = found.get(i);
      if (count != checked) {
        position = count == 0 ? -1 : search.rowAt(w, count - 1);
        checked = count;
      }
      found.set(i, position == rows.get(i) ? count - 1 : -1);
    }
    return found;
  }

  /// Patches `target`, a fixed-width vector of the rows from `begin`, adding `addend` to each
  /// patch.
  public void apply(Workspace w, Vector target, int begin, long addend) {
    int first = countBefore(w, begin);
    Rows rows = positions(w, first, begin, target.length());
    if (rows.count() > 0) {
      overwrite(w, target, rows, values.decode(w, first, rows.count()), addend);
    }
  }

  /// As above, where `target` holds the listed rows.
  public void apply(Workspace w, Vector target, Rows rows, long addend) {
    Rows places = w.scratch().rows(rows.count());
    Rows numbers;
    int hits;
    Rows ends = rows.stretchEnds();
    if (ends != null) {
      numbers = w.scratch().rows(rows.count());
      hits = listInStretches(w, rows, ends, numbers, places);
    } else {
      numbers = find(w, rows);
      hits = keepFound(numbers, places);
    }
    if (hits > 0) {
      numbers.truncate(hits);
      places.truncate(hits);
      overwrite(w, target, places, values.gather(w, numbers), addend);
    }
  }

  private static int keepFound(Rows numbers, Rows places) {
    int hits = 0;
    for (int i = 0; i < numbers.count(); i++) {
      if (numbers.get(i) >= 0) {
        numbers.set(hits, numbers.get(i));
        places.set(hits++, i);
      }
    }
    return hits;
  }

  /// Lists the patches on `rows`, and their places there, by searching for the ends of stretches.
  private int listInStretches(Workspace w, Rows rows, Rows ends, Rows numbers, Rows places) {
    Rows bounds = w.scratch().rows(2 * ends.count());
    for (int stretch = 0, from = 0; stretch < ends.count(); from = ends.get(stretch++)) {
      bounds.set(2 * stretch, rows.get(from) - 1);
      bounds.set(2 * stretch + 1, rows.get(from) - 1 + ends.get(stretch) - from);
    }
    Rows counts = search.countAtMost(w, bounds);
    int hits = 0;
    for (int stretch = 0, from = 0; stretch < ends.count(); from = ends.get(stretch++)) {
      long previous = -1;
      for (int number = counts.get(2 * stretch); number < counts.get(2 * stretch + 1); number++) {
        long distance = search.rowAt(w, number) - bounds.get(2 * stretch) - 1;
        Corrupt.unless(
            distance > previous && distance < ends.get(stretch) - from,
            "patch positions are out of order");
        previous = distance;
        numbers.set(hits, number);
        places.set(hits++, from + (int) distance);
      }
    }
    return hits;
  }

  /// Sets each of `places` in `target` to the next of `patches`, plus `addend`.
  public static void overwrite(
      Workspace w, Vector target, Rows places, Vector patches, long addend) {
    Span data = Vectors.ownData(target, w.scratch());
    int width = target.type().width();
    for (int i = 0; i < places.count(); i++) {
      data.setAt(width, places.get(i), patches.data().signedAt(width, i) + addend);
    }
  }

  /// Mends `mask`, a match that ignored the patches: a patched row keeps its bit of `candidates` if
  /// its patch passes.
  public void rematch(Workspace w, Predicate predicate, int begin, Mask candidates, Mask mask) {
    int first = countBefore(w, begin);
    Rows rows = positions(w, first, begin, mask.length());
    Mask passed = Vectors.takeBits(candidates.words(), 0, rows, w.scratch());
    values.match(w, predicate, first, passed);
    for (int i = 0; i < rows.count(); i++) {
      mask.put(rows.get(i), passed.get(i));
    }
  }
}
