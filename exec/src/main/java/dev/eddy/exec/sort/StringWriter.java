package dev.eddy.exec.sort;

import static dev.eddy.memory.Span.I32;
import static dev.eddy.memory.Span.I64;
import static dev.eddy.memory.vector.Views.INLINE_BYTES;
import static java.lang.invoke.MethodHandles.lookup;
import static java.util.Objects.requireNonNull;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.vector.Vector;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Copies one column's strings to blocks: the two words of each view to the planes of *heads* and
/// *tails*, and long strings to an arena. A long string's tail is its address. One thread at a
/// time.
final class StringWriter {
  private static final int MAX_DICTIONARY_VALUES = Pages.PAGE_BYTES / 8;
  private static final long UNKNOWN = -1;

  private static final Loop SPLIT = new Loop(lookup(), "split");
  private static final Loop COPY_STRETCHES = new Loop(lookup(), "copyStretches");
  private static final Loop COPY_NEW_VALUES = new Loop(lookup(), "copyNewValues");

  private final StringArena arena;

  /// The address of each value of [#dictionary] that has been copied.
  private final GrowableBuffer addresses;

  private @Nullable Object dictionary;

  // The loops' input. Row `i` of the vector goes to row `i + shift` of the planes.
  private Vector flat = new Vector();
  private @Nullable Rows codes;
  private Span heads = new Span();
  private Span tails = heads;
  private int shift;
  private StringArena target;

  StringWriter(StringArena arena, MemoryAccount memory) {
    this.arena = arena;
    target = arena;
    addresses = new GrowableBuffer(memory);
  }

  /// Copies rows `[from, to)` to the last rows of a block. A null becomes an empty string.
  ///
  /// @param source the column as it came, which may be a dictionary
  /// @param flat the same values
  void write(Vector source, Vector flat, int from, int to, Block block, int firstPlane) {
    this.flat = flat;
    heads = block.plane(firstPlane);
    tails = block.plane(firstPlane + 1);
    shift = block.size() - to;
    int longest = SPLIT.run(this, from, to);
    Mask valid = flat.validity();
    if (valid != null) {
      emptyNulls(valid, from, to);
    }
    if (longest <= INLINE_BYTES) {
      return;
    }
    codes = source.codes();
    if (codes == null || source.child(0).length() > MAX_DICTIONARY_VALUES) {
      target = longest <= StringMover.MAX_BYTES ? block.stagedStrings() : arena;
      COPY_STRETCHES.run(this, from, to);
      return;
    }
    if (source.dictionary() != dictionary) {
      long bytes = 8L * source.child(0).length();
      addresses.release();
      addresses.reserve(bytes).fill(0, bytes, UNKNOWN);
      dictionary = source.dictionary();
    }
    COPY_NEW_VALUES.run(this, from, to);
  }

  /// Returns the greatest length.
  int split(int from, int to) {
    MemorySegment views = flat.data().segment();
    MemorySegment headPlane = heads.segment();
    MemorySegment tailPlane = tails.segment();
    long viewsAt = flat.data().offset() + 16L * from;
    long headsAt = heads.offset() + 8L * (from + shift);
    long tailsAt = tails.offset() + 8L * (from + shift);
    int longest = 0;
    for (int i = 0, count = to - from; i < count; i++) {
      long head = views.get(I64, viewsAt + 16L * i);
      headPlane.set(I64, headsAt + 8L * i, head);
      tailPlane.set(I64, tailsAt + 8L * i, views.get(I64, viewsAt + 8 + 16L * i));
      longest = Math.max(longest, (int) head);
    }
    return longest;
  }

  private void emptyNulls(Mask valid, int from, int to) {
    for (int first = from; first < to; first += 64) {
      long nulls = ~Mask.bitsAt(valid.words(), first) & Mask.lowBits(Math.min(64, to - first));
      for (; nulls != 0; nulls &= nulls - 1) {
        long at = 8L * (first + shift + Long.numberOfTrailingZeros(nulls));
        heads.setLong(at, 0);
        tails.setLong(at, 0);
      }
    }
  }

  /// Decoded strings mostly lie end to end, and are then copied together.
  void copyStretches(int from, int to) {
    MemorySegment headPlane = heads.segment();
    MemorySegment tailPlane = tails.segment();
    long headsAt = heads.offset() + 8L * shift;
    long tailsAt = tails.offset() + 8L * shift;
    for (int row = from; row < to; ) {
      int first = headPlane.get(I32, headsAt + 8L * row);
      if (first <= INLINE_BYTES) {
        row++;
        continue;
      }
      long source = tailPlane.get(I64, tailsAt + 8L * row);
      long address = target.allocate(first);
      long most = first + target.roomAfter(address);
      long bytes = 0;
      for (; row < to; row++) {
        int length = headPlane.get(I32, headsAt + 8L * row);
        if (length > INLINE_BYTES) {
          if (tailPlane.get(I64, tailsAt + 8L * row) != source + (bytes << 32)
              || bytes + length > most) {
            break;
          }
          tailPlane.set(I64, tailsAt + 8L * row, address + (bytes << 32));
          bytes += length;
        }
      }
      target.extend(bytes - first);
      target.write(address, flat.buffer((int) source), source >>> 32, bytes);
    }
  }

  /// Copies each value of a dictionary once. Its rows then have equal views, which compare at once.
  void copyNewValues(int from, int to) {
    Rows picks = requireNonNull(codes);
    Span known = addresses.span();
    for (int row = from; row < to; row++) {
      long at = 8L * (row + shift);
      int length = heads.getInt(at);
      if (length > INLINE_BYTES) {
        long address = known.getLong(8L * picks.get(row));
        if (address == UNKNOWN) {
          address = arena.allocate(length);
          arena.write(address, flat.byteSpan(row), flat.byteOffset(row), length);
          known.setLong(8L * picks.get(row), address);
        }
        tails.setLong(at, address);
      }
    }
  }

  /// Forgets what it has copied.
  void release() {
    addresses.release();
    dictionary = null;
  }
}
