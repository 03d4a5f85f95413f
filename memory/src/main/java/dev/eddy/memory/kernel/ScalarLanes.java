package dev.eddy.memory.kernel;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/// The scalar twins, as a [Template]. They never slice a segment, since that allocates under C1.
///
/// Packed rows are handled a long at a time, as several lanes side by side.
final class ScalarLanes implements Lanes {
  private static final int WIDTH = Template.widthOf(MethodHandles.lookup());
  private static final int BITS = 8 * WIDTH;
  private static final int LANES_PER_LONG = 8 / WIDTH;
  private static final long LANE = Mask.lowBits(BITS);

  /// Multiplying by this copies a value to every lane of a long.
  private static final long EACH_LANE = Long.divideUnsigned(-1L, LANE);

  private static final long TOP_BITS = EACH_LANE << (BITS - 1);

  /// Multiplying [#TOP_BITS] by this lines them up at the top of the long.
  private static final long COLLECT = collector();

  /// The bytes of one row whose result bits fit a long.
  private static final int UNIT_BYTES = Math.min(FastLanes.ROW_BYTES, 64 * WIDTH);

  private static final int GROUP = ListPairs.GROUP_BYTES / WIDTH;

  /// So many byte codes repay making a table of their set.
  private static final int BYTES_PER_TABLE = 256;

  /// The row that holds each 16 values of a block.
  private static final byte[] ROWS = rows();

  private static byte[] rows() {
    byte[] rows = new byte[FastLanes.BLOCK / 16];
    for (int row = 0; row < BITS; row++) {
      int first = FastLanes.rowStart(row) / 16;
      Arrays.fill(rows, first, first + LANES_PER_LONG, (byte) row);
    }
    return rows;
  }

  private static long collector() {
    long multiplier = 0;
    for (int lane = 0; lane < LANES_PER_LONG; lane++) {
      multiplier |= 1L << (lane * (BITS - 1));
    }
    return multiplier;
  }

  @Override
  public void unpack(Span packed, int bitWidth, int blocks, long reference, Span out) {
    long references = (reference & LANE) * EACH_LANE;
    for (int row = 0; row < blocks * BITS; row++) {
      int firstBit = row * bitWidth;
      int shift = firstBit & BITS - 1;
      long firstWord = (long) (firstBit / BITS) * FastLanes.ROW_BYTES;
      long lastWord = (long) ((firstBit + bitWidth - 1) / BITS) * FastLanes.ROW_BYTES;
      long fromFirst = Mask.lowBits(Math.min(bitWidth, BITS - shift)) * EACH_LANE;
      long fromLast = Mask.lowBits(bitWidth) * EACH_LANE ^ fromFirst;
      long target =
          ((long) (row / BITS) * FastLanes.BLOCK + FastLanes.rowStart(row & BITS - 1)) * WIDTH;
      for (int at = 0; at < FastLanes.ROW_BYTES; at += 8) {
        long values =
            (packed.getLong(firstWord + at) >>> shift & fromFirst)
                | (packed.getLong(lastWord + at) << (BITS - shift) & fromLast);
        out.setLong(target + at, addLanes(values, references));
      }
    }
  }

  private static long load(Span values, long index) {
    return WIDTH == 2 ? values.getShort(2 * index) : values.signedAt(WIDTH, index);
  }

  private static long addLanes(long a, long b) {
    return WIDTH == 8 ? a + b : (a & ~TOP_BITS) + (b & ~TOP_BITS) ^ ((a ^ b) & TOP_BITS);
  }

  @Override
  public void unpackMatch(Span packed, int bitWidth, int blocks, long low, long span, Span bits) {
    long valueBits = Mask.lowBits(bitWidth) * EACH_LANE;
    long negatedLow = (-low & Mask.lowBits(bitWidth)) * EACH_LANE;
    // A lane's top bit is spare, and survives subtracting from this only if the value is in range.
    long limit = span * EACH_LANE | TOP_BITS;
    for (int row = 0; row < blocks * BITS; row++) {
      int firstBit = row * bitWidth;
      int shift = firstBit & BITS - 1;
      long firstWord = (long) (firstBit / BITS) * FastLanes.ROW_BYTES;
      long lastWord = (long) ((firstBit + bitWidth - 1) / BITS) * FastLanes.ROW_BYTES;
      long fromFirst = Mask.lowBits(Math.min(bitWidth, BITS - shift)) * EACH_LANE;
      long fromLast = valueBits ^ fromFirst;
      long position = (long) (row / BITS) * FastLanes.BLOCK + FastLanes.rowStart(row & BITS - 1);
      for (int unit = 0; unit < FastLanes.ROW_BYTES; unit += UNIT_BYTES) {
        long found = 0;
        for (int at = 0; at < UNIT_BYTES; at += 8) {
          long values =
              (packed.getLong(firstWord + unit + at) >>> shift & fromFirst)
                  | (packed.getLong(lastWord + unit + at) << (BITS - shift) & fromLast);
          long inRange = limit - (values + negatedLow & valueBits) & TOP_BITS;
          found |= (inRange * COLLECT) >>> (64 - LANES_PER_LONG) << (at / WIDTH);
        }
        bits.setAt(UNIT_BYTES / BITS, (position * WIDTH + unit) / UNIT_BYTES, found);
      }
    }
  }

  @Override
  public void gatherPacked(
      Span packed, int bitWidth, int offset, Rows rows, long reference, Span out) {
    MemorySegment source = packed.segment();
    MemorySegment distances = rows.distances().segment();
    MemorySegment target = out.segment();
    long sourceAt = packed.offset();
    long distancesAt = rows.distances().offset();
    long targetAt = out.offset();
    long base = (long) offset + rows.base();
    long blockBytes = (long) FastLanes.ROW_BYTES * bitWidth;
    long valueBits = Mask.lowBits(bitWidth);
    for (int i = 0, count = rows.count(); i < count; i++) {
      long position = base + distances.get(Span.I32, distancesAt + 4L * i);
      int firstBit = ROWS[(int) position >>> 4 & 63] * bitWidth;
      long lane =
          sourceAt + (position >>> 10) * blockBytes + (position * WIDTH & FastLanes.ROW_BYTES - 1);
      long first = laneAt(source, lane + wordStart(firstBit));
      long last = laneAt(source, lane + wordStart(firstBit + bitWidth - 1));
      long bits =
          WIDTH == 8
              ? first >>> firstBit | last << -firstBit
              : (first | last << BITS) >>> (firstBit & BITS - 1);
      setLane(target, targetAt + (long) WIDTH * i, (bits & valueBits) + reference);
    }
  }

  @Override
  public void unpackStretches(
      Span packed,
      int bitWidth,
      int offset,
      Rows rows,
      Rows ends,
      int from,
      int to,
      long reference,
      Span out) {
    long references = (reference & LANE) * EACH_LANE;
    for (int stretch = from, i = from == 0 ? 0 : ends.get(from - 1); stretch < to; stretch++) {
      long position = (long) offset + rows.get(i);
      for (int end = ends.get(stretch), count; i < end; i += count, position += count) {
        int inRow = (int) position * WIDTH & FastLanes.ROW_BYTES - 1;
        count = Math.min(end - i, (FastLanes.ROW_BYTES - inRow) / WIDTH);
        long lane = (position >>> 10) * FastLanes.ROW_BYTES * bitWidth + inRow;
        int firstBit = ROWS[(int) position >>> 4 & 63] * bitWidth;
        unpackLanes(packed, lane, firstBit, bitWidth, references, out, i, count);
      }
    }
  }

  /// Unpacks `count` neighbours within one row of a block, to `out` from value `first`.
  private static void unpackLanes(
      Span packed,
      long lane,
      int firstBit,
      int bitWidth,
      long references,
      Span out,
      int first,
      int count) {
    int shift = firstBit & BITS - 1;
    MemorySegment source = packed.segment();
    MemorySegment target = out.segment();
    long firstWord = packed.offset() + lane + wordStart(firstBit);
    long lastWord = packed.offset() + lane + wordStart(firstBit + bitWidth - 1);
    long fromFirst = Mask.lowBits(Math.min(bitWidth, BITS - shift)) * EACH_LANE;
    long fromLast = Mask.lowBits(bitWidth) * EACH_LANE ^ fromFirst;
    long targetAt = out.offset() + (long) first * WIDTH;
    int at = 0;
    for (; at <= count * WIDTH - 8; at += 8) {
      long low = source.get(Span.I64, firstWord + at) >>> shift & fromFirst;
      long high = source.get(Span.I64, lastWord + at) << (BITS - shift) & fromLast;
      target.set(Span.I64, targetAt + at, addLanes(low | high, references));
    }
    for (; at < count * WIDTH; at += WIDTH) {
      long low = laneAt(source, firstWord + at) >>> shift & fromFirst;
      long high = laneAt(source, lastWord + at) << (BITS - shift) & fromLast;
      setLane(target, targetAt + at, (low | high) + references);
    }
  }

  /// Where the row of packed words that holds this bit of each lane starts in its block.
  private static int wordStart(int bit) {
    return (bit & -BITS) * (FastLanes.ROW_BYTES / BITS);
  }

  private static long laneAt(MemorySegment bytes, long at) {
    return LANE
        & (WIDTH == 8
            ? bytes.get(Span.I64, at)
            : WIDTH == 4
                ? bytes.get(Span.I32, at)
                : WIDTH == 2 ? bytes.get(Span.I16, at) : bytes.get(ValueLayout.JAVA_BYTE, at));
  }

  private static void setLane(MemorySegment bytes, long at, long value) {
    if (WIDTH == 8) {
      bytes.set(Span.I64, at, value);
    } else if (WIDTH == 4) {
      bytes.set(Span.I32, at, (int) value);
    } else if (WIDTH == 2) {
      bytes.set(Span.I16, at, (short) value);
    } else {
      bytes.set(ValueLayout.JAVA_BYTE, at, (byte) value);
    }
  }

  @Override
  public void match(Span values, int from, int to, long flip, long low, long span, Mask mask) {
    for (int start = from; start < to; start += 64) {
      long word = mask.word(start >>> 6);
      if (word != 0) {
        long found = 0;
        for (int i = 0, count = Math.min(64, to - start); i < count; i++) {
          long value = load(values, (long) start + i);
          long distance = (value ^ (value >> 63 & flip)) - low & LANE;
          // The borrow of `span - distance`, as a branch here mispredicts at middling selectivity.
          long beyond = ((~span & distance) | (~(span ^ distance) & span - distance)) >>> 63;
          found |= (beyond ^ 1) << i;
        }
        mask.setWord(start >>> 6, word & found);
      }
    }
  }

  @Override
  public void matchSet(
      Span codes, int from, int to, Span members, int size, Mask mask, int[] spare) {
    MemorySegment source = codes.segment();
    MemorySegment set = members.segment();
    long sourceAt = codes.offset();
    long setAt = members.offset();
    int words = WIDTH == 1 && to - from >= BYTES_PER_TABLE ? (to - from) >>> 6 : 0;
    if (words > 0) {
      matchBytes(codes, from, words, members, mask, spare);
    }
    for (int start = from + 64 * words; start < to; start += 64) {
      long word = mask.word(start >>> 6);
      if (word != 0) {
        long found = 0;
        for (int i = 0, count = Math.min(64, to - start); i < count; i++) {
          long code = laneAt(source, sourceAt + WIDTH * ((long) start + i));
          if (code >= 0 && code < size) {
            found |= (set.get(Span.I64, setAt + (code >>> 6 << 3)) >>> code & 1) << i;
          }
        }
        mask.setWord(start >>> 6, word & found);
      }
    }
  }

  /// As [#matchSet] for whole words of byte codes, through a table on the heap, where C2 needs the
  /// fewest checks.
  private static void matchBytes(
      Span codes, int from, int words, Span members, Mask mask, int[] flags) {
    for (int code = 0; code < 256; code++) {
      flags[code] = members.getByte(code >>> 3) >>> (code & 7) & 1;
    }
    MemorySegment source = codes.segment();
    MemorySegment target = mask.words().segment();
    long sourceAt = codes.offset() + from;
    long targetAt = mask.words().offset() + (from >>> 3);
    for (int i = 0, count = 8 * words; i < count; i++) {
      long eight = source.get(Span.I64, sourceAt + 8L * i);
      int found = 0;
      for (int shift = 56; shift >= 0; shift -= 8) {
        found = 2 * found + flags[(int) (eight >>> shift) & 0xFF];
      }
      byte before = target.get(ValueLayout.JAVA_BYTE, targetAt + i);
      target.set(ValueLayout.JAVA_BYTE, targetAt + i, (byte) (before & found));
    }
  }

  @Override
  public void add(Span in, int from, int to, long reference, Span out) {
    for (int i = from; i < to; i++) {
      out.setAt(WIDTH, i, load(in, i) + reference);
    }
  }

  @Override
  public void widen(Span in, int inWidth, int from, int to, long keep, Span out) {
    MemorySegment source = in.segment();
    MemorySegment target = out.segment();
    long sourceAt = in.offset() + (long) inWidth * from;
    long targetAt = out.offset() + (long) WIDTH * from;
    // C2 takes most of a second over one loop that chooses among the widths.
    switch (inWidth) {
      case 1 -> widenBytes(source, sourceAt, to - from, keep, target, targetAt);
      case 2 -> widenShorts(source, sourceAt, to - from, keep, target, targetAt);
      case 4 -> widenInts(source, sourceAt, to - from, keep, target, targetAt);
      default -> MemorySegment.copy(source, sourceAt, target, targetAt, 8L * (to - from));
    }
  }

  private static void widenBytes(
      MemorySegment in, long inAt, int count, long keep, MemorySegment out, long outAt) {
    for (int i = 0; i < count; i++) {
      setLane(out, outAt + (long) WIDTH * i, in.get(ValueLayout.JAVA_BYTE, inAt + i) & keep);
    }
  }

  private static void widenShorts(
      MemorySegment in, long inAt, int count, long keep, MemorySegment out, long outAt) {
    for (int i = 0; i < count; i++) {
      setLane(out, outAt + (long) WIDTH * i, in.get(Span.I16, inAt + 2L * i) & keep);
    }
  }

  private static void widenInts(
      MemorySegment in, long inAt, int count, long keep, MemorySegment out, long outAt) {
    for (int i = 0; i < count; i++) {
      setLane(out, outAt + (long) WIDTH * i, in.get(Span.I32, inAt + 4L * i) & keep);
    }
  }

  @Override
  public boolean narrow(Span in, int from, int to, long min, long max, Span out) {
    long outside = 0;
    for (int i = from; i < to; i++) {
      long value = load(in, i);
      outside |= (value - min) | (max - value);
      out.setAt(WIDTH / 2, i, value);
    }
    return outside >= 0;
  }

  @Override
  public void alp(Span in, int from, int to, double first, double second, Span out) {
    for (int i = from; i < to; i++) {
      out.setAt(WIDTH, i, Kernels.alpBits(WIDTH, load(in, i), first, second));
    }
  }

  @Override
  public void lookup(Span table, int size, Rows rows, int from, int to, Span out) {
    // C2 would read the spans' fields again after each store, which for all it knows may hit them.
    MemorySegment values = table.segment();
    MemorySegment distances = rows.distances().segment();
    MemorySegment target = out.segment();
    long valuesAt = table.offset() + (long) WIDTH * rows.base();
    long distancesAt = rows.distances().offset() + 4L * from;
    long targetAt = out.offset() + (long) WIDTH * from;
    for (int i = 0, count = to - from; i < count; i++) {
      long at = valuesAt + (long) WIDTH * distances.get(Span.I32, distancesAt + 4L * i);
      setLane(target, targetAt + (long) WIDTH * i, laneAt(values, at));
    }
  }

  @Override
  public void lookupPairs(Span table, Rows rows, Span out) {
    MemorySegment values = table.segment();
    MemorySegment distances = rows.distances().segment();
    MemorySegment target = out.segment();
    long valuesAt = table.offset() + 16L * rows.base();
    long distancesAt = rows.distances().offset();
    long targetAt = out.offset();
    for (int i = 0, count = rows.count(); i < count; i++) {
      long at = valuesAt + 16L * distances.get(Span.I32, distancesAt + 4L * i);
      long first = values.get(Span.I64, at);
      long second = values.get(Span.I64, at + 8);
      target.set(Span.I64, targetAt + 16L * i, first);
      target.set(Span.I64, targetAt + 16L * i + 8, second);
    }
  }

  @Override
  public int compact(Span in, int from, int to, Mask mask, Span out, int kept) {
    int next = kept;
    for (int start = from; start < to; start += 64) {
      for (long word = mask.word(start >>> 6); word != 0; word &= word - 1) {
        out.setAt(WIDTH, next++, load(in, start + Long.numberOfTrailingZeros(word)));
      }
    }
    return next;
  }

  @Override
  public void blend(Span in, long moves, int from, int to, Mask mask, Span out) {
    MemorySegment source = in.segment();
    MemorySegment target = out.segment();
    long sourceAt = in.offset();
    long targetAt = out.offset();
    for (int start = from; start < to; start += 64) {
      for (long word = mask.word(start >>> 6); word != 0; word &= word - 1) {
        long at = (long) WIDTH * (start + Long.numberOfTrailingZeros(word));
        setLane(target, targetAt + at, laneAt(source, sourceAt + (at & moves)));
      }
    }
  }

  @Override
  public void expandRuns(Span values, Rows ends, int runs, Span out) {
    long start = 0;
    for (int run = 0; run < runs; run++) {
      long repeated = (load(values, run) & LANE) * EACH_LANE;
      long end = (long) ends.get(run) * WIDTH;
      // Overshooting is cheaper than finding the end of a short run; the next run overwrites it.
      do {
        for (int at = 0; at < Kernels.SLACK; at += 8) {
          out.setLong(start + at, repeated);
        }
        start += Kernels.SLACK;
      } while (start < end);
      start = end;
    }
  }

  @Override
  public int combine(Operation operation, Span x, Span y, int from, int to, Span out) {
    long xBits = 0;
    long yBits = 0;
    for (int i = from; i < to; i++) {
      long a = load(x, i);
      long b = load(y, i);
      xBits |= a ^ a << 1;
      yBits |= b ^ b << 1;
      out.setAt(
          WIDTH,
          i,
          operation == Operation.MULTIPLY ? a * b : operation == Operation.ADD ? a + b : a - b);
    }
    return 64 * Kernels.magnitude(xBits) + Kernels.magnitude(yBits);
  }

  @Override
  public int combineConstant(
      boolean multiplies, Span x, long flip, long constant, int from, int to, Span out) {
    long bits = 0;
    for (int i = from; i < to; i++) {
      long a = load(x, i);
      bits |= a ^ a << 1;
      out.setAt(WIDTH, i, multiplies ? a * constant : (a ^ flip) + constant);
    }
    return Kernels.magnitude(bits);
  }

  @Override
  public void compare(boolean differs, Span x, Span y, int from, int to, Mask out) {
    for (int start = from; start < to; start += 64) {
      long found = 0;
      for (int i = 0, count = Math.min(64, to - start); i < count; i++) {
        long a = load(x, (long) start + i);
        long b = load(y, (long) start + i);
        long difference = a - b;
        long sign = differs ? difference | -difference : difference ^ ((a ^ b) & (a ^ difference));
        found |= (sign >>> 63) << i;
      }
      out.setWord(start >>> 6, found);
    }
  }

  @Override
  public int sumByGroup(
      Span values, Span groups, int from, int to, int groupCount, GroupSums sums) {
    long[] copies = sums.copies;
    long bits = 0;
    for (int i = from; i < to; i++) {
      long value = values.getLong(8L * i);
      bits |= value ^ value << 1;
      copies[GroupSums.place(groups.getInt(4L * i), i)] += value;
    }
    return Kernels.magnitude(bits);
  }

  @Override
  public void countByGroup(Span groups, int from, int to, int groupCount, GroupSums counts) {
    long[] copies = counts.copies;
    for (int i = from; i < to; i++) {
      copies[GroupSums.place(groups.getInt(4L * i), i)]++;
    }
  }

  @Override
  public void highParts(Span codes, Span table, int from, int to, Span out) {
    for (int i = from; i < to; i++) {
      out.setShort(2L * i, table.getShort(2L * (codes.getShort(2L * i) & 7)));
    }
  }

  @Override
  public void joinParts(Span high, int lowBits, Span low, int from, int to, Span out) {
    for (int i = from; i < to; i++) {
      out.setAt(WIDTH, i, (high.getShort(2L * i) & 0xFFFFL) << lowBits | load(low, i));
    }
  }

  @Override
  public void sumProducts(boolean differences, ListPairs pairs, int from, int to, Span out) {
    for (int pair = from; pair < to; pair++) {
      double sum = sumOfFour(differences, pairs, pair, 0);
      if (WIDTH == 4) {
        double even = round(sum + sumOfFour(differences, pairs, pair, 2));
        sum =
            even
                + round(
                    sumOfFour(differences, pairs, pair, 1)
                        + sumOfFour(differences, pairs, pair, 3));
      } else {
        sum += sumOfFour(differences, pairs, pair, 1);
      }
      setFloat(out, pair, sum);
    }
  }

  /// The total of the sums of four places in a group, which lie a quarter of it apart.
  private static double sumOfFour(boolean differences, ListPairs pairs, int pair, int place) {
    Span x = pairs.x;
    Span y = pairs.y;
    long xAt = (long) pairs.xStarts.getInt(4L * pair) + place;
    long yAt = (long) pairs.yStarts.getInt(4L * pair) + place;
    int quarter = GROUP / 4;
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    for (int left = pairs.sizes.getInt(4L * pair) / GROUP; left > 0; left--) {
      a = round(a + product(differences, x, xAt, y, yAt));
      b = round(b + product(differences, x, xAt + quarter, y, yAt + quarter));
      c = round(c + product(differences, x, xAt + 2 * quarter, y, yAt + 2 * quarter));
      d = round(d + product(differences, x, xAt + 3 * quarter, y, yAt + 3 * quarter));
      xAt += GROUP;
      yAt += GROUP;
    }
    return round(round(a + c) + round(b + d));
  }

  @Override
  public void addLastProducts(boolean differences, ListPairs pairs, int from, int to, Span sums) {
    for (int pair = from; pair < to; pair++) {
      long xAt = pairs.xStarts.getInt(4L * pair);
      long yAt = pairs.yStarts.getInt(4L * pair);
      int size = pairs.sizes.getInt(4L * pair);
      double sum = getFloat(sums, pair);
      for (int i = size & -GROUP; i < size; i++) {
        sum += product(differences, pairs.x, xAt + i, pairs.y, yAt + i);
      }
      setFloat(sums, pair, sum);
    }
  }

  private static double product(boolean differences, Span x, long xAt, Span y, long yAt) {
    if (WIDTH == 4) {
      float a = Float.intBitsToFloat(x.getInt(4 * xAt));
      float b = Float.intBitsToFloat(y.getInt(4 * yAt));
      return differences ? (a - b) * (a - b) : a * b;
    }
    double a = getFloat(x, xAt);
    double b = getFloat(y, yAt);
    return differences ? (a - b) * (a - b) : a * b;
  }

  /// Rounding the double sum of two floats gives just what adding them as floats does.
  private static double round(double value) {
    return WIDTH == 4 ? (float) value : value;
  }

  private static double getFloat(Span values, long index) {
    return WIDTH == 4
        ? Float.intBitsToFloat(values.getInt(4 * index))
        : Double.longBitsToDouble(values.getLong(8 * index));
  }

  private static void setFloat(Span values, long index, double value) {
    values.setAt(
        WIDTH,
        index,
        WIDTH == 4 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value));
  }
}
