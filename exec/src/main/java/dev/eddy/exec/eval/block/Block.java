package dev.eddy.exec.eval.block;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Up to [#LENGTH] consecutive rows of a batch, and the heap arrays that they are computed in. Each
/// worker has one. The arrays' content lasts for one call of [Blockwise#computeBlock].
///
/// A row is *live* if it is reached and no operand is null. The others may hold anything, so a
/// block that fails is tried again with harmless values in their place.
public final class Block {
  public static final int LENGTH = Blocks.LENGTH;

  /// With fewer live rows than one in this many, they are computed one by one.
  private static final int ROWS_PER_LIVE = 128;

  private static final ValueLayout.OfFloat F32 =
      ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout.OfDouble F64 =
      ValueLayout.JAVA_DOUBLE_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  public final long[] x = new long[LENGTH];
  public final long[] y = new long[LENGTH];
  public final long[] z = new long[LENGTH];
  public final double[] u = new double[LENGTH];
  public final double[] v = new double[LENGTH];

  /// Loading or storing narrow values as longs or doubles overwrites these.
  public final int[] ints = new int[LENGTH];

  public final int[] moreInts = new int[LENGTH];

  /// For values of two words or more, such as string views.
  public final long[] words = new long[2 * LENGTH];

  private final byte[] bytes = new byte[LENGTH];
  private final short[] shorts = new short[LENGTH];
  private final float[] floats = new float[LENGTH];

  private Mask live = new Mask();
  private int from;
  private int count;
  private boolean hidesDeadRows;

  private Block() {}

  public static Block of(Workspace w) {
    return w.decoder(Block.class, Block::new);
  }

  /// Fills in a `result` of bits or fixed-width values. Either operand may be compact.
  public void run(Blockwise operation, Vector a, Vector b, Mask live, Vector result) {
    this.live = live;
    for (from = 0; from < live.length(); from += LENGTH) {
      count = Math.min(LENGTH, live.length() - from);
      int alive = live.count(from, from + count);
      hidesDeadRows = false;
      if (ROWS_PER_LIVE * alive < count) {
        runRows(operation, a, b, result);
      } else if (!operation.computeBlock(a, b, result, this)) {
        hidesDeadRows = alive < count;
        if (!hidesDeadRows || !operation.computeBlock(a, b, result, this)) {
          runRows(operation, a, b, result);
        }
      }
    }
  }

  private void runRows(Blockwise operation, Vector a, Vector b, Vector result) {
    int end = from + count;
    if (result.type().shape() == Shape.BITS) {
      result.bits().fill(from, end, false);
    } else {
      long width = result.type().width();
      result.data().fill(from * width, count * width, 0);
    }
    for (int row = live.nextSet(from, end); row < end; row = live.nextSet(row + 1, end)) {
      operation.computeRow(a, b, row, result, live);
    }
  }

  /// Its first row in the batch, a multiple of 64.
  public int from() {
    return from;
  }

  public int count() {
    return count;
  }

  /// The live rows of the whole batch.
  public Mask live() {
    return live;
  }

  /// Whether `values` has one row that stands for all.
  public boolean isCompact(Vector values) {
    return values.length() < live.length();
  }

  /// Reads the stored integers of an exact vector times a positive `factor`, and says whether longs
  /// hold them all.
  ///
  /// @param harmless stands in for a row that is not live, in a second try
  public boolean load(Vector values, long factor, long[] into, long harmless) {
    if (isCompact(values)) {
      boolean fits = read(values, 0, 1, into) && LongLoops.scale(into, 1, factor);
      Arrays.fill(into, 1, count, into[0]);
      return fits;
    }
    if (!read(values, from, count, into) && !(hidesDeadRows && liveRowsFit(values))) {
      return false;
    }
    if (hidesDeadRows) {
      live.fillWhereClear(from, count, into, harmless);
    }
    return LongLoops.scale(into, count, factor);
  }

  /// Whether longs hold the live rows of a u64 or a wide decimal.
  private boolean liveRowsFit(Vector values) {
    int width = values.type().width();
    int end = from + count;
    long lost = 0;
    for (int row = live.nextSet(from, end); row < end; row = live.nextSet(row + 1, end)) {
      long sign = values.data().getLong((long) row * width) >> 63;
      lost |= width == 8 ? sign : 0;
      for (int at = 8; at < width; at += 8) {
        lost |= values.data().getLong((long) row * width + at) ^ sign;
      }
    }
    return lost == 0;
  }

  /// Reads `rows` stored integers from `first`, and says whether longs hold them all.
  public boolean read(Vector values, int first, int rows, long[] into) {
    Type type = values.type();
    int width = type.width();
    if (type.shape() == Shape.BITS) {
      for (int done = 0; done < rows; done += 64) {
        long word = values.bits().word((first + done) >>> 6);
        for (int i = done, end = Math.min(rows, done + 64); i < end; i++) {
          into[i] = word >>> i & 1;
        }
      }
    } else if (width == 8) {
      values.data().copyTo(8L * first, into, rows);
      return !type.isUnsigned() || LongLoops.within(into, rows, 0, Long.MAX_VALUE);
    } else if (width > 8) {
      return readWide(values.data(), width, first, rows, into);
    } else {
      readInts(values, first, rows, ints);
      LongLoops.widen(ints, rows, type.isUnsigned() ? 0xFFFF_FFFFL : -1L, into);
    }
    return true;
  }

  /// Reads integers of up to four bytes, as they are even where a row is not live. A u32 gives its
  /// bits.
  public void loadInts(Vector values, int[] into) {
    if (isCompact(values)) {
      Arrays.fill(into, 0, count, (int) values.longAt(0));
    } else {
      readInts(values, from, count, into);
    }
  }

  private void readInts(Vector values, int first, int rows, int[] into) {
    Span data = values.data();
    int width = values.type().width();
    int keep = values.type().isUnsigned() ? (int) Mask.lowBits(8 * width) : -1;
    if (width == 4) {
      data.copyTo(4L * first, into, rows);
    } else if (width == 2) {
      MemorySegment.copy(data.segment(), Span.I16, data.offset() + 2L * first, shorts, 0, rows);
      IntLoops.widen(shorts, rows, keep, into);
    } else {
      data.copyTo(first, bytes, 0, rows);
      IntLoops.widen(bytes, rows, keep, into);
    }
  }

  private boolean readWide(Span data, int width, int first, int rows, long[] into) {
    int stride = width / 8;
    long lost = 0;
    for (int done = 0, step; done < rows; done += step) {
      step = Math.min(rows - done, words.length / stride);
      data.copyTo((long) (first + done) * width, words, step * stride);
      for (int word = 1; word < stride; word++) {
        for (int i = 0; i < step; i++) {
          long low = words[i * stride];
          lost |= words[i * stride + word] ^ (low >> 63);
          into[done + i] = low;
        }
      }
    }
    return lost == 0;
  }

  /// Reads floats of any width, or integers other than u64, as doubles. It may overwrite [#z].
  public void load(Vector values, double[] into, double harmless) {
    Type type = values.type();
    Span data = values.data();
    if (isCompact(values)) {
      Arrays.fill(into, 0, count, type.isFloat() ? values.doubleAt(0) : (double) values.longAt(0));
      return;
    }
    if (!type.isFloat()) {
      if (IntLoops.holds(type)) {
        readInts(values, from, count, ints);
        DoubleLoops.convert(ints, count, into);
      } else {
        read(values, from, count, z);
        DoubleLoops.convert(z, count, into);
      }
    } else if (type.width() == 8) {
      MemorySegment.copy(data.segment(), F64, data.offset() + 8L * from, into, 0, count);
    } else if (type.width() == 4) {
      MemorySegment.copy(data.segment(), F32, data.offset() + 4L * from, floats, 0, count);
      DoubleLoops.convert(floats, count, into);
    } else {
      MemorySegment.copy(data.segment(), Span.I16, data.offset() + 2L * from, shorts, 0, count);
      DoubleLoops.convertHalves(shorts, count, into);
    }
    for (int first = 0; hidesDeadRows && first < count; first += 64) {
      for (long dead = live.clearBits(from + first, from + count); dead != 0; dead &= dead - 1) {
        into[first + Long.numberOfTrailingZeros(dead)] = harmless;
      }
    }
  }

  /// Stores longs if `allowed` has them all, and says whether it does.
  public boolean store(long[] values, FixedPoint allowed, Vector result) {
    boolean fits = LongLoops.within(values, count, allowed.minLong, allowed.maxLong);
    if (fits) {
      store(values, result);
    }
    return fits;
  }

  /// Stores longs at the width of `result`, whether or not they fit.
  public void store(long[] values, Vector result) {
    int width = result.type().width();
    if (width == 8) {
      result.data().copyFrom(8L * from, values, count);
    } else if (width < 8) {
      LongLoops.narrow(values, count, ints);
      store(ints, result);
    } else {
      storeWide(values, width, result.data());
    }
  }

  /// Stores ints at the width of `result`, which is at most four bytes.
  public void store(int[] values, Vector result) {
    Span data = result.data();
    int width = result.type().width();
    if (width == 4) {
      data.copyFrom(4L * from, values, count);
    } else if (width == 2) {
      IntLoops.narrow(values, count, shorts);
      MemorySegment.copy(shorts, 0, data.segment(), Span.I16, data.offset() + 2L * from, count);
    } else {
      IntLoops.narrow(values, count, bytes);
      data.copyFrom(from, bytes, 0, count);
    }
  }

  private void storeWide(long[] values, int width, Span data) {
    int stride = width / 8;
    for (int done = 0, step; done < count; done += step) {
      step = Math.min(count - done, words.length / stride);
      for (int word = 1; word < stride; word++) {
        for (int i = 0; i < step; i++) {
          words[i * stride] = values[done + i];
          words[i * stride + word] = values[done + i] >> 63;
        }
      }
      data.copyFrom((long) (from + done) * width, words, step * stride);
    }
  }

  /// Rounds doubles to the width of `result`. One that is too large becomes an infinity.
  public void store(double[] values, Vector result) {
    Span data = result.data();
    int width = result.type().width();
    if (width == 8) {
      MemorySegment.copy(values, 0, data.segment(), F64, data.offset() + 8L * from, count);
    } else if (width == 4) {
      DoubleLoops.narrow(values, count, floats);
      MemorySegment.copy(floats, 0, data.segment(), F32, data.offset() + 4L * from, count);
    } else {
      DoubleLoops.narrowToHalves(values, count, shorts);
      MemorySegment.copy(shorts, 0, data.segment(), Span.I16, data.offset() + 2L * from, count);
    }
  }

  /// Sets the bit of each row whose value is negative, or if `inverts` of each other row.
  public void storeSigns(long[] values, boolean inverts, Mask bits) {
    LongLoops.signBytes(values, count, bytes);
    storeFlags(inverts, bits);
  }

  /// As [#storeSigns(long[], boolean, Mask)].
  public void storeSigns(int[] values, boolean inverts, Mask bits) {
    IntLoops.signBytes(values, count, bytes);
    storeFlags(inverts, bits);
  }

  private void storeFlags(boolean inverts, Mask bits) {
    int packed = Mask.wordCount(count);
    LongLoops.packFlags(bytes, packed, inverts ? -1L : 0, words);
    words[packed - 1] &= Mask.lowBits(count - 64 * (packed - 1));
    bits.words().copyFrom(from >>> 3, words, packed);
  }

  /// Makes null each row of `result` whose value is negative.
  public void dropNegative(long[] values, Vector result) {
    int packed = Mask.wordCount(count);
    LongLoops.signBytes(values, count, bytes);
    LongLoops.packFlags(bytes, packed, -1L, words);
    for (int i = 0, first = from >>> 6; i < packed; i++) {
      live.setWord(first + i, live.word(first + i) & words[i]);
    }
    result.setValidity(live);
  }
}
