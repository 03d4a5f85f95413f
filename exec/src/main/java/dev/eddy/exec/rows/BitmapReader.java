package dev.eddy.exec.rows;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.table.rows.RowSet;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ImmutableBitmapDataProvider;
import org.roaringbitmap.IntConsumer;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;
import org.roaringbitmap.longlong.ImmutableLongBitmapDataProvider;
import org.roaringbitmap.longlong.LongConsumer;

/// Copies Roaring bitmaps into [RowSet]s. One thread at a time.
public final class BitmapReader implements IntConsumer, LongConsumer {
  /// No table has so many rows, and sums of row numbers below it cannot overflow.
  private static final long MAX_ROW = 1L << 62;

  // From Roaring's published format.
  private static final int COOKIE_WITH_RUNS = 12347;
  private static final int FEWEST_WITH_OFFSETS = 4;
  private static final int MOST_IN_ARRAY = 4096;
  private static final int CONTAINER_WORDS = 1024;

  private final GrowableBuffer serialized;
  private ByteBuffer view = ByteBuffer.allocate(0);
  private @Nullable RowSet target;

  public BitmapReader(MemoryAccount memory) {
    serialized = new GrowableBuffer(memory);
  }

  /// Reads the values as unsigned.
  public void copy(ImmutableBitmapDataProvider bitmap, RowSet into) {
    target = into.clear();
    if (bitmap instanceof ImmutableRoaringBitmap && !(bitmap instanceof MutableRoaringBitmap)) {
      // Every other way through a bitmap that lies in a buffer makes objects for each container.
      parse(serialize(bitmap), into);
    } else {
      bitmap.forEach(this);
    }
    into.finish();
  }

  public void copy(ImmutableLongBitmapDataProvider bitmap, RowSet into) {
    target = into.clear();
    bitmap.forEach(this);
    into.finish();
  }

  @Override
  public void accept(int row) {
    accept(Integer.toUnsignedLong(row));
  }

  @Override
  public void accept(long row) {
    if (row >= 0 && row < MAX_ROW) {
      requireNonNull(target).add(row);
    }
  }

  private ByteBuffer serialize(ImmutableBitmapDataProvider bitmap) {
    int size = bitmap.serializedSizeInBytes();
    if (size > view.capacity()) {
      Span bytes = serialized.reserve(size);
      view =
          bytes
              .segment()
              .asSlice(bytes.offset(), Math.min(bytes.length(), Integer.MAX_VALUE - 8))
              .asByteBuffer()
              .order(ByteOrder.LITTLE_ENDIAN);
    }
    bitmap.serialize(view.clear());
    return view.flip();
  }

  private static void parse(ByteBuffer in, RowSet into) {
    int cookie = in.getInt();
    boolean hasRuns = (cookie & 0xFFFF) == COOKIE_WITH_RUNS;
    int containers = hasRuns ? (cookie >>> 16) + 1 : in.getInt();
    int runFlags = in.position();
    int headers = runFlags + (hasRuns ? (containers + 7) / 8 : 0);
    boolean hasOffsets = !hasRuns || containers >= FEWEST_WITH_OFFSETS;
    in.position(headers + (hasOffsets ? 8 : 4) * containers);
    for (int i = 0; i < containers; i++) {
      long base = (long) in.getChar(headers + 4 * i) << 16;
      int members = in.getChar(headers + 4 * i + 2) + 1;
      if (hasRuns && (in.get(runFlags + i / 8) >> (i % 8) & 1) != 0) {
        for (int runs = in.getChar(); runs > 0; runs--) {
          long first = base + in.getChar();
          addRange(first, first + in.getChar() + 1, into);
        }
      } else if (members > MOST_IN_ARRAY) {
        for (int word = 0; word < CONTAINER_WORDS; word++) {
          into.addWord((base >>> 6) + word, in.getLong());
        }
      } else {
        for (int member = 0; member < members; member++) {
          into.add(base + in.getChar());
        }
      }
    }
  }

  private static void addRange(long from, long to, RowSet into) {
    for (long row = from; row < to; row = (row | 63) + 1) {
      into.addWord(row >>> 6, Mask.lowBits((int) Math.min(to - row, 64)) << row);
    }
  }

  /// Gives its memory back. It can be used again.
  public void release() {
    view = ByteBuffer.allocate(0);
    serialized.release();
  }
}
