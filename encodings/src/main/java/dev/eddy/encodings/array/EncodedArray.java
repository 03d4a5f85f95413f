package dev.eddy.encodings.array;

import dev.eddy.encodings.predicate.BytesRange;
import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// An immutable, validated description of an array within a segment. Any threads may share it.
///
/// It holds only offsets: each call reads the bytes from [Workspace#bytes]. Results are flat
/// vectors that borrow those bytes and the workspace's scratch memory. What the description cannot
/// vouch for, such as codes and offsets, is checked as it is read.
public abstract class EncodedArray {
  /// Rows decoded at a time on the way to a test: few enough to stay in the processor's cache.
  protected static final int STEP = 4096;

  /// So few rows are read one by one, with no vector for each child.
  private static final int FEW_ROWS = 4;

  protected final Type type;
  protected final int length;
  private @Nullable AscendingRuns ascending;

  // Where its buffers and those of its children lie in the segment.
  private int extentStart;
  private int extentEnd = Integer.MAX_VALUE;

  protected EncodedArray(Type type, int length) {
    this.type = type;
    this.length = length;
  }

  protected EncodedArray(ArrayNode node) {
    this(node.type(), node.length());
  }

  /// For the constructor of an encoding that stores each row and reaches it cheaply: has tests
  /// search the rows that ascend. Encodings that hand a test to a child leave that to the child.
  protected final void searchWhereAscending() {
    if (length >= AscendingRuns.FEWEST_ROWS
        && (type.isIntegerBacked() || type.shape() == Shape.VIEWS)) {
      ascending = new AscendingRuns(this);
    }
  }

  public final Type type() {
    return type;
  }

  public final int length() {
    return length;
  }

  /// The `count` rows from `begin`.
  public final Vector decode(Workspace w, int begin, int count) {
    Objects.checkFromIndexSize(begin, count, length);
    return count == 0 ? Vectors.nulls(type, 0, w.scratch()) : decodeRange(w, begin, count);
  }

  /// As [#decode], for at least one row; but a dictionary or long runs may stay as they are.
  public final Vector decodeUnexpanded(Workspace w, int begin, int count) {
    Objects.checkFromIndexSize(begin, count, length);
    return type.shape() == Shape.BITS || type.width() > 0
        ? unexpandedRange(w, begin, count)
        : decodeRange(w, begin, count);
  }

  /// For text, the code points in each of `count` rows from `begin`, as i64 values; or null unless
  /// this encoding knows them without decoding. There is at least one row.
  public @Nullable Vector decodeLengths(Workspace w, int begin, int count) {
    return null;
  }

  /// The listed rows, which are within the array, at a cost that follows their number.
  public final Vector gather(Workspace w, Rows rows) {
    if (rows.count() == 0) {
      return Vectors.nulls(type, 0, w.scratch());
    }
    return rows.count() <= FEW_ROWS
            && type.shape() == Shape.FIXED
            && type.width() <= 8
            && readsRowsAlone()
        ? gatherEach(w, rows)
        : gatherRows(w, rows);
  }

  private Vector gatherEach(Workspace w, Rows rows) {
    Vector values = w.scratch().fixed(type, rows.count());
    for (int i = 0; i < rows.count(); i++) {
      // A parent such as a delta array needs the values under nulls too.
      values.data().setAt(type.width(), i, longAt(w, rows.get(i)));
      if (type.isNullable() && isNullAt(w, rows.get(i))) {
        values.setOwnNull(i, w.scratch());
      }
    }
    return values;
  }

  /// Asks for every byte that [#gather] reads for these rows, of which there is at least one, or
  /// for any of them. Returns whether all are there. Where one byte says which others are needed,
  /// those are asked for by a later call, once it is there.
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return locateAll(bytes);
  }

  /// As [#locate], for any request at all.
  public final boolean locateAll(Footprint bytes) {
    return bytes.need(extentStart, (long) extentEnd - extentStart);
  }

  final void setExtent(int start, int end) {
    extentStart = Math.min(start, end);
    extentEnd = end;
  }

  /// Clears bit `i` of `mask` unless row `begin + i` passes. Uses the encoded form if it can.
  public final void match(Workspace w, Predicate predicate, int begin, Mask mask) {
    Objects.checkFromIndexSize(begin, mask.length(), length);
    if (predicate instanceof Range range && range.isEmpty()) {
      mask.fill(false);
    } else if ((type.isNullable() || !passesEveryValue(predicate)) && !mask.isEmpty()) {
      if (ascending != null
          && mask.length() >= AscendingRuns.FEWEST_ROWS
          && predicate.suitsSearch()) {
        ascending.match(w, predicate, begin, mask);
      } else {
        matchUnordered(w, predicate, begin, mask);
      }
    }
  }

  final void matchUnordered(Workspace w, Predicate predicate, int begin, Mask mask) {
    int mark = w.scratch().mark();
    if (!matchEncoded(w, predicate, begin, mask)) {
      matchDecoded(w, predicate, begin, mask);
    }
    w.scratch().rewind(mark);
  }

  /// The value of one row, which must not be null, for a binary search.
  final Vector probe(Workspace w, int row) {
    if (type.shape() == Shape.VIEWS) {
      return decodeRange(w, row, 1);
    }
    // Little-endian, so the low bytes are right for any width.
    Span value = w.scratch().allocate(8);
    value.setLong(0, longAt(w, row));
    return w.scratch().vector(type, 1).setData(value);
  }

  /// As [#match], by decoding and then testing: what every shortcut must agree with.
  public final void matchDecoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    Scratch scratch = w.scratch();
    for (int at = mask.nextSet(0); at < mask.length(); ) {
      int from = at & -FastLanes.BLOCK;
      int count = Math.min(STEP, mask.length() - from);
      int mark = scratch.mark();
      Mask part = scratch.copy(mask, from, count);
      if (part.count()
          < count / (type.shape() == Shape.FIXED || type.shape() == Shape.BITS ? 16 : 2)) {
        matchGathered(w, predicate, begin + from, part);
      } else {
        predicate.test(decode(w, begin + from, count), part, w);
      }
      mask.and(from, part, 0, count);
      scratch.rewind(mark);
      at = mask.nextSet(from + count);
    }
  }

  /// As [#match], looking only at the rows whose bit is set.
  public final void matchGathered(Workspace w, Predicate predicate, int begin, Mask mask) {
    Scratch scratch = w.scratch();
    for (int at = mask.nextSet(0); at < mask.length(); ) {
      int mark = scratch.mark();
      Rows listed = scratch.rows(Math.min(STEP, mask.length() - at));
      mask.list(at, mask.length(), listed);
      Mask passed = scratch.mask(listed.count()).fill(true);
      predicate.test(gather(w, scratch.shift(listed, begin + at)), passed, w);
      mask.keepListed(scratch.shift(listed, at), passed);
      at = mask.nextSet(at + listed.get(listed.count() - 1) + 1);
      scratch.rewind(mark);
    }
  }

  /// For an array of the lengths of strings: if `range` is an equality, clears the bit of each row
  /// from `begin` that has another length. Few strings are then left to be decoded.
  public final void matchLengths(Workspace w, BytesRange range, int begin, Mask mask) {
    int required = range.requiredLength();
    if (required >= 0) {
      match(w, range.childRange().set(required, required), begin, mask);
    }
  }

  /// Lists the first bytes that reading a row waits for with the workspace's prefetcher, and reads
  /// none itself.
  public void prefetch(Workspace w, int row) {}

  /// Gives the patches that reading any row looks at.
  public void forEachPatches(Consumer<Patches> action) {}

  /// Whether [#isNullAt] and [#longAt] reach a row with no decoding of others, so that scattered
  /// rows are best read by those.
  public boolean readsRowsAlone() {
    return false;
  }

  public boolean isNullAt(Workspace w, int row) {
    if (!type.isNullable()) {
      return false;
    }
    int mark = w.scratch().mark();
    boolean isNull = decode(w, row, 1).isNull(0);
    w.scratch().rewind(mark);
    return isNull;
  }

  /// The value of one row of an integer-backed array, whether or not it is null. A float gives its
  /// bits, in the low bytes, and a bool 0 or 1.
  public long longAt(Workspace w, int row) {
    int mark = w.scratch().mark();
    Vector one = decode(w, row, 1);
    long value = type.shape() != Shape.BITS ? one.longAt(0) : one.bits().get(0) ? 1 : 0;
    w.scratch().rewind(mark);
    return value;
  }

  /// As [#decode], for at least one row.
  protected abstract Vector decodeRange(Workspace w, int begin, int count);

  /// As [#decodeUnexpanded], for a type that is not nested.
  protected Vector unexpandedRange(Workspace w, int begin, int count) {
    return decodeRange(w, begin, count);
  }

  /// As [#gather], for at least one row.
  protected abstract Vector gatherRows(Workspace w, Rows rows);

  /// As [#match] without decoding; or returns false, having at most cleared bits of rows that fail.
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    return false;
  }

  /// Whether only nulls fail the test.
  protected static boolean passesEveryValue(Predicate predicate) {
    return predicate instanceof NotNull || (predicate instanceof Range range && range.isAll());
  }
}
