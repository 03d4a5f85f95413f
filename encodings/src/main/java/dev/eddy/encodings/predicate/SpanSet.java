package dev.eddy.encodings.predicate;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.BytesHashTable;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.Arrays;

/// Passes the long values in a set, or those outside it.
///
/// Start from [#setEmpty], [#add] each member, and [#finish]. Rows probe a hash table, and zones
/// search the members in order.
public abstract class SpanSet extends RowPredicate {
  private static final int HEAD_BITS = 10;

  private final SpanOrder order;
  private final BytesHashTable members;

  /// The table's entry for each member, in order once finished.
  private final GrowableBuffer sorted;

  /// A bit for the first eight bytes that a vector would hold of each member: a string's length and
  /// prefix, or a decimal's low word. Most other values miss it, and are never hashed in full.
  private final long[] heads = new long[1 << (HEAD_BITS - 6)];

  private int count;

  SpanSet(MemoryAccount memory, SpanOrder order) {
    this.order = order;
    members = new BytesHashTable(memory, new LongHashTable(memory));
    sorted = new GrowableBuffer(memory);
  }

  @Override
  public final void setEmpty() {
    members.clear();
    count = 0;
    negated = false;
    Arrays.fill(heads, 0);
  }

  /// Copies all the bytes of `member`. Repeats are harmless.
  public final void add(Span member) {
    int length = (int) Views.checkBufferSize(member.length());
    sorted.reserve(8L * (count + 1));
    if (members.putIfAbsent(member, 0, length, members.hash(member, 0, length), 0)
        != LongHashTable.ABSENT) {
      return;
    }
    sorted.span().setLong(8L * count++, members.lastEntry());
    long start = member.getLongPadded(0);
    int bit = headBit(order == SpanOrder.BYTES ? length | (start << 32) : start);
    heads[bit >>> 6] |= 1L << bit;
  }

  private static int headBit(long head) {
    return Hash.topBits(head, HEAD_BITS);
  }

  /// Readies the members for testing.
  public final void finish() {
    sort();
  }

  @Override
  final boolean matches(Vector values, int row) {
    int bit = headBit(values.data().getLong((long) row * values.type().width()));
    if ((heads[bit >>> 6] >>> bit & 1) == 0) {
      return false;
    }
    Span span = order.span(values, row);
    long at = order.offset(values, row);
    int length = order.length(values, row);
    return members.get(span, at, length, members.hash(span, at, length)) != LongHashTable.ABSENT;
  }

  @Override
  public final boolean suitsSearch() {
    return true;
  }

  @Override
  final Verdict proveMatch(Vector min, Vector max, int zone) {
    int first = 0;
    for (int end = count; first < end; ) {
      int middle = (first + end) >>> 1;
      if (compare(min, zone, middle) > 0) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    if (first == count || compare(max, zone, first) < 0) {
      return Verdict.NONE;
    }
    return compare(min, zone, first) == 0 && compare(max, zone, first) == 0
        ? Verdict.ALL
        : Verdict.SOME;
  }

  private int compare(Vector values, int row, int member) {
    long entry = entry(member);
    return order.compare(
        values,
        row,
        members.keySpan(entry),
        BytesHashTable.keyOffset(entry),
        members.keyLength(entry));
  }

  public final int count() {
    return count;
  }

  /// The span that holds a member's bytes, at [#memberOffset].
  public final Span memberSpan(int index) {
    return members.keySpan(entry(index));
  }

  public final long memberOffset(int index) {
    return BytesHashTable.keyOffset(entry(index));
  }

  public final int memberLength(int index) {
    return members.keyLength(entry(index));
  }

  private long entry(int index) {
    return sorted.span().getLong(8L * index);
  }

  /// Heapsort, which needs no memory and has no slow case.
  private void sort() {
    for (int root = count / 2 - 1; root >= 0; root--) {
      sink(entry(root), root, count);
    }
    for (int end = count - 1; end > 0; end--) {
      long last = entry(end);
      sorted.span().setLong(8L * end, entry(0));
      sink(last, 0, end);
    }
  }

  private void sink(long entry, int from, int end) {
    int hole = from;
    for (int child = 2 * hole + 1; child < end; child = 2 * hole + 1) {
      child += child + 1 < end && precedes(entry(child), entry(child + 1)) ? 1 : 0;
      if (!precedes(entry, entry(child))) {
        break;
      }
      sorted.span().setLong(8L * hole, entry(child));
      hole = child;
    }
    sorted.span().setLong(8L * hole, entry);
  }

  private boolean precedes(long a, long b) {
    return order.compare(
            members.keySpan(a),
            BytesHashTable.keyOffset(a),
            members.keyLength(a),
            members.keySpan(b),
            BytesHashTable.keyOffset(b),
            members.keyLength(b))
        < 0;
  }

  @Override
  public final void release() {
    setEmpty();
    members.release();
    sorted.release();
  }
}
