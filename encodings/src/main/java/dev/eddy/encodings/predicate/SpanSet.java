package dev.eddy.encodings.predicate;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.Arrays;

/// Passes the long values in a set, or those outside it.
///
/// Start from [#setEmpty], [#add] each member, and [#finish]. Rows probe a hash table, and zones
/// search the members in order.
public abstract class SpanSet extends RowPredicate {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long VACANT = -1;
  private static final int HEAD_BITS = 10;

  private final SpanOrder order;
  private final GrowableBuffer bytes;

  /// An entry for each member: its offset in `bytes` in the high half, and its length in the low.
  private final GrowableBuffer sorted;

  /// Pairs of a hash and an entry, with open addressing.
  private final GrowableBuffer table;

  /// A bit for the first eight bytes that a vector would hold of each member: a string's length and
  /// prefix, or a decimal's low word. Most other values miss it, and are never hashed in full.
  private final long[] heads = new long[1 << (HEAD_BITS - 6)];

  private long byteCount;
  private int count;
  private int slotBits;

  SpanSet(MemoryAccount memory, SpanOrder order) {
    this.order = order;
    bytes = new GrowableBuffer(memory);
    sorted = new GrowableBuffer(memory);
    table = new GrowableBuffer(memory);
  }

  @Override
  public final void setEmpty() {
    byteCount = 0;
    count = 0;
    negated = false;
    Arrays.fill(heads, 0);
  }

  /// Copies all the bytes of `member`. Repeats are harmless.
  public final void add(Span member) {
    long length = member.length();
    bytes.reserve(Views.checkBufferSize(byteCount + length)).copyFrom(byteCount, member, 0, length);
    sorted.reserve(8L * (count + 1)).setLong(8L * count++, byteCount << 32 | length);
    byteCount += length;
    long start = member.getLongPadded(0);
    int bit = headBit(order == SpanOrder.BYTES ? length | (start << 32) : start);
    heads[bit >>> 6] |= 1L << bit;
  }

  private static int headBit(long head) {
    return (int) ((head * GOLDEN) >>> -HEAD_BITS);
  }

  /// Readies the members for testing.
  public final void finish() {
    sort();
    slotBits = 65 - Long.numberOfLeadingZeros(count + 1L);
    Span slots = table.reserve(16L << slotBits);
    slots.fill(0, 16L << slotBits, VACANT);
    for (int i = 0; i < count; i++) {
      long entry = entry(i);
      long hash = hash(bytes.span(), entry >>> 32, (int) entry);
      long slot = find(hash, bytes.span(), entry >>> 32, (int) entry);
      slots.setLong(slot, hash);
      slots.setLong(slot + 8, entry);
    }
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
    return table.span().getLong(find(hash(span, at, length), span, at, length) + 8) != VACANT;
  }

  /// The position of the slot that holds a value, or else of the vacant one where it belongs.
  private long find(long hash, Span span, long at, int length) {
    Span slots = table.span();
    for (long slot = hash >>> -slotBits; ; slot = (slot + 1) & Mask.lowBits(slotBits)) {
      long entry = slots.getLong(16 * slot + 8);
      if (entry == VACANT
          || (slots.getLong(16 * slot) == hash
              && Span.compare(span, at, length, bytes.span(), entry >>> 32, (int) entry) == 0)) {
        return 16 * slot;
      }
    }
  }

  private static long hash(Span span, long at, int length) {
    long hash = length;
    for (int done = 0; done < length; done += 8) {
      long word = span.getLongPadded(at + done) & Mask.lowBits(8 * Math.min(8, length - done));
      hash = ((hash ^ hash >>> 32) + word) * GOLDEN;
    }
    return (hash ^ hash >>> 32) * GOLDEN;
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
    return order.compare(values, row, bytes.span(), entry(member) >>> 32, (int) entry(member));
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
    return order.compare(bytes.span(), a >>> 32, (int) a, bytes.span(), b >>> 32, (int) b) < 0;
  }

  @Override
  public final void release() {
    setEmpty();
    bytes.release();
    sorted.release();
    table.release();
  }
}
