package dev.eddy.encodings.paged;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Expansions;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// An array that stores only its valid rows, in compressed pages with no random access. A request
/// expands the pages that hold its rows, and no others.
public final class PagedArray extends EncodedArray {
  /// Each part is a page. Expanded, it starts with its values: numbers, or string views that have
  /// the page itself as buffer 0.
  public interface Pages extends Expansions.Source {
    int count();

    int valueCount(int page);
  }

  private final Pages pages;
  private final Validity validity;
  private final @Nullable Ranks ranks;

  /// The number of each page's first value, and then the number of values.
  private final int[] starts;

  public PagedArray(ArrayNode node, Pages pages) {
    super(node);
    this.pages = pages;
    validity = node.expectWithValidity(node.bufferCount(), 0);
    starts = new int[pages.count() + 1];
    for (int page = 0; page < pages.count(); page++) {
      node.check(pages.valueCount(page) <= length - starts[page], "has more values than rows");
      node.checkExpansion(pages.expandedBytes(page));
      starts[page + 1] = starts[page] + pages.valueCount(page);
    }
    int stored = starts[pages.count()];
    if (validity == Validity.ALL_VALID) {
      node.check(stored == length, "has fewer values than rows");
      ranks = null;
    } else {
      ranks = new Ranks(validity, length, stored);
    }
  }

  private int pageOf(int value) {
    int found = Arrays.binarySearch(starts, value);
    int page = found >= 0 ? found : -found - 2;
    while (starts[page + 1] == value) {
      page++;
    }
    return page;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    if (ranks == null) {
      return stored(w, begin, count);
    }
    Span numbering = w.expanded(ranks, 0);
    int first = Ranks.before(numbering, begin);
    int validCount = Ranks.before(numbering, begin + count) - first;
    if (validCount == 0) {
      return Vectors.nulls(type, count, w.scratch());
    }
    Vector values = stored(w, first, validCount);
    if (validCount == count) {
      return values;
    }
    Mask valid = w.scratch().mask(count).fill(true);
    validity.dropNulls(w, begin, valid);
    // A null row repeats a neighbour's value, which saves a branch.
    Rows sources = w.scratch().rows(count);
    for (int row = 0, next = 0; row < count; row++) {
      sources.set(row, Math.min(next, validCount - 1));
      next += (int) (valid.word(row >>> 6) >>> row) & 1;
    }
    return Vectors.take(values, sources, w).setValidity(valid);
  }

  /// The `count` stored values from number `first`. Lends them if one page has them all.
  private Vector stored(Workspace w, int first, int count) {
    long width = type.width();
    boolean strings = type.shape() == Shape.VIEWS;
    Vector values = w.scratch().vector(type, count);
    for (int done = 0; done < count; ) {
      int page = pageOf(first + done);
      Span expanded = w.expanded(pages, page);
      long from = (first + done - starts[page]) * width;
      int taken = Math.min(count - done, starts[page + 1] - first - done);
      if (taken == count) {
        values.setData(w.scratch().slice(expanded, from, count * width));
      } else {
        if (done == 0) {
          values.setData(w.scratch().allocate(count * width));
        }
        values.data().copyFrom(done * width, expanded, from, taken * width);
      }
      if (strings) {
        for (int row = done; done > 0 && row < done + taken; row++) {
          setBuffer(values, row, values.bufferCount());
        }
        values.addBuffer(expanded);
      }
      done += taken;
    }
    return values;
  }

  private static void setBuffer(Vector strings, int row, int buffer) {
    if (strings.byteLength(row) > Views.INLINE_BYTES) {
      strings.data().setInt(16L * row + 8, buffer);
    }
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Scratch scratch = w.scratch();
    int width = type.width();
    boolean strings = type.shape() == Shape.VIEWS;
    Span numbering = ranks == null ? null : w.expanded(ranks, 0);
    Vector values = scratch.fixed(type, rows.count()).setValidity(validity.gather(w, rows));
    Span out = values.data();
    if (numbering != null) {
      out.fill(0, out.length(), 0);
    }
    // `met` has a buffer for each page that has been expanded so far, and `places` maps a page to
    // its buffer.
    Vector met = strings ? values : scratch.vector(type, 0);
    Span places = scratch.allocate(4L * pages.count());
    places.fill(0, places.length(), -1);
    for (int i = 0, page = 0; i < rows.count(); i++) {
      int value = rows.get(i);
      if (numbering != null) {
        if (!Ranks.isValid(numbering, value)) {
          continue;
        }
        value = Ranks.before(numbering, value);
      }
      if (value < starts[page] || value >= starts[page + 1]) {
        page = pageOf(value);
      }
      int place = places.getInt(4L * page);
      if (place < 0) {
        place = met.bufferCount();
        places.setInt(4L * page, place);
        met.addBuffer(w.expanded(pages, page));
      }
      Span expanded = met.buffer(place);
      long index = value - starts[page];
      if (strings) {
        out.setLong(16L * i, expanded.getLong(16 * index));
        out.setLong(16L * i + 8, expanded.getLong(16 * index + 8));
        setBuffer(values, i, place);
      } else {
        out.setAt(width, i, expanded.signedAt(width, index));
      }
    }
    return values;
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    return passesEveryValue(predicate);
  }
}
