package dev.eddy.memory.kernel;

import dev.eddy.memory.Mask;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;

/// One thread's entry point to the kernels of [Lanes]. Each kernel has a scalar and a SIMD version,
/// called *twins*. This picks one for each call, and gives the scalar twin the values that do not
/// fill a whole vector. One thread at a time.
///
/// `width` is always the size in bytes of a value: 1, 2, 4 or 8.
public final class Kernels {
  private static final OwnCompilation LIFTED_BITS =
      new OwnCompilation(MethodHandles.lookup(), "liftedBits", Span.class, int.class, long.class);

  /// When C2 inlines this loop, it may leave calls in it, which makes it ten times slower.
  private static final OwnCompilation LOOKUP =
      new OwnCompilation(
          MethodHandles.lookup().in(Lanes.class),
          "lookup",
          Span.class,
          int.class,
          Rows.class,
          int.class,
          int.class,
          Span.class);

  /// The spare bytes that some kernels need after their output.
  public static final int SLACK = 64;

  /// The most blocks that one call may unpack.
  public static final int MAX_BLOCKS = 1 << 16;

  /// More than a batch of plain values has, as the elements of lists do.
  private static final int MANY_BLOCKS = 16;

  private static final int LINE_BYTES = 64;
  private static final int BYTE_VALUES = 256;

  /// Which twins run.
  public enum Mode {
    SCALAR,
    /// Each kernel's SIMD twin once it is ready.
    ADAPTIVE,
    /// The SIMD twins even while they are cold, for tests.
    SIMD
  }

  private final Mode mode;
  private final SimdGate gate = new SimdGate();
  private long simdCalls;

  /// The sum of the bytes that [#prefetch] has read, without which C2 would drop those reads.
  @SuppressWarnings("unused")
  private int prefetched;

  public Kernels(Mode mode) {
    if (mode == Mode.SIMD && !Simd.isAvailable()) {
      throw new IllegalStateException(
          "SIMD kernels were demanded, but they are " + Simd.describe());
    }
    this.mode = Simd.isAvailable() ? mode : Mode.SCALAR;
  }

  /// Marks the start of a scan, whose size decides whether it trains kernels as it goes.
  public void startScan() {
    gate.startScan();
  }

  /// The number of calls that have gone to a SIMD twin.
  public long simdCalls() {
    return simdCalls;
  }

  /// Whether SIMD twins may run at all. If not, a caller may have a quicker way than a scalar twin.
  public boolean allowsSimd() {
    return mode != Mode.SCALAR;
  }

  private boolean useSimd(KernelKind family, int width, int values) {
    if (mode == Mode.SCALAR || values < 64 || !family.hasSimd(width)) {
      return false;
    }
    if (mode == Mode.SIMD || gate.admits(family, width, values)) {
      simdCalls++;
      return true;
    }
    return false;
  }

  private Lanes twin(KernelKind family, int width, int values) {
    return useSimd(family, width, values) ? Simd.vector(family, width) : Simd.scalar(width);
  }

  /// How many leading values go to the SIMD twin.
  private int simdShare(KernelKind family, int width, int values) {
    return useSimd(family, width, values) ? values & -64 : 0;
  }

  /// See [Lanes#unpack]. At most [#MAX_BLOCKS] blocks.
  public void unpack(int width, Span packed, int bitWidth, int blocks, long reference, Span out) {
    if (blocks >= MANY_BLOCKS) {
      prefetched += prefetch(packed, (long) FastLanes.ROW_BYTES * bitWidth * blocks);
    }
    twin(KernelKind.UNPACK, width, blocks * FastLanes.BLOCK)
        .unpack(packed, bitWidth, blocks, reference, out);
  }

  /// Reads a byte of each cache line in order, and returns their sum. Unpacking jumps about within
  /// a block, so by itself it waits for each line that is in main memory.
  private static int prefetch(Span packed, long bytes) {
    MemorySegment source = packed.segment();
    int sum = 0;
    for (long at = packed.offset(), end = at + bytes; at < end; at += LINE_BYTES) {
      sum += source.get(ValueLayout.JAVA_BYTE, at);
    }
    return sum;
  }

  /// See [Lanes#unpackMatch]. At most [#MAX_BLOCKS] blocks.
  public void unpackMatch(
      int width, Span packed, int bitWidth, int blocks, long low, long span, Span bits) {
    twin(KernelKind.UNPACK_MATCH, width, blocks * FastLanes.BLOCK)
        .unpackMatch(packed, bitWidth, blocks, low, span, bits);
  }

  /// See [Lanes#gatherPacked].
  public void gatherPacked(
      int width, Span packed, int bitWidth, int offset, Rows rows, long reference, Span out) {
    Rows ends = rows.stretchEnds();
    if (ends == null) {
      Simd.scalar(width).gatherPacked(packed, bitWidth, offset, rows, reference, out);
      return;
    }
    int done = 0;
    if (useSimd(KernelKind.UNPACK_STRETCHES, width, rows.count())) {
      // The SIMD twin reads and writes past a stretch, so it stops short of the end of either span.
      long lastBlock = packed.length() / ((long) FastLanes.ROW_BYTES * bitWidth) - 1;
      while (done < ends.count()
          && (long) width * ends.get(done) + SLACK <= out.length()
          && (long) offset + rows.get(ends.get(done) - 1) < lastBlock * FastLanes.BLOCK) {
        done++;
      }
    }
    if (done > 0) {
      Simd.vector(KernelKind.UNPACK_STRETCHES, width)
          .unpackStretches(packed, bitWidth, offset, rows, ends, 0, done, reference, out);
    }
    Simd.scalar(width)
        .unpackStretches(packed, bitWidth, offset, rows, ends, done, ends.count(), reference, out);
  }

  /// See [Lanes#match]. `span` has no bit set above the width.
  public void match(int width, Span values, boolean floats, long low, long span, Mask mask) {
    long flip = floats ? Mask.lowBits(8 * width - 1) : 0;
    int done = simdShare(KernelKind.MATCH, width, mask.length());
    if (done > 0) {
      Simd.vector(KernelKind.MATCH, width).match(values, 0, done, flip, low, span, mask);
    }
    Simd.scalar(width).match(values, done, mask.length(), flip, low, span, mask);
  }

  /// See [Lanes#matchSet]. There is at least one possible member.
  public void matchSet(int width, Span codes, Mask members, Mask mask, Scratch scratch) {
    int size = members.length();
    int count = mask.length();
    int[] spare = scratch.heapBlocks().ints;
    Span bytes = width == 1 ? codes : null;
    if (width > 1 && size <= BYTE_VALUES && allowsSimd()) {
      bytes = scratch.allocate(count);
      bytes = narrow(width, codes, count, 0, BYTE_VALUES - 1, 1, bytes, scratch) ? bytes : null;
    }
    if (bytes == null) {
      Simd.scalar(width).matchSet(codes, 0, count, members.words(), size, mask, spare);
      return;
    }
    Span table =
        padded(
            members.words(), Mask.byteSize(Math.min(size, BYTE_VALUES)), BYTE_VALUES / 8, scratch);
    int done = simdShare(KernelKind.MATCH_SET, 1, count);
    if (done > 0) {
      Simd.vector(KernelKind.MATCH_SET, 1)
          .matchSet(bytes, 0, done, table, BYTE_VALUES, mask, spare);
    }
    Simd.scalar(1).matchSet(bytes, done, count, table, BYTE_VALUES, mask, spare);
  }

  private static Span padded(Span source, long bytes, int size, Scratch scratch) {
    Span copy = scratch.allocate(size);
    copy.fill(0, size, 0);
    copy.copyFrom(0, source, 0, bytes);
    return copy;
  }

  /// See [Lanes#add]. `in` may be `out`.
  public void add(int width, Span in, int count, long reference, Span out) {
    int done = simdShare(KernelKind.ADD, width, count);
    if (done > 0) {
      Simd.vector(KernelKind.ADD, width).add(in, 0, done, reference, out);
    }
    Simd.scalar(width).add(in, done, count, reference, out);
  }

  /// Extends integers of `inWidth` bytes to the greater `width`.
  public void widen(int width, Span in, int inWidth, boolean signed, int count, Span out) {
    long keep = signed ? -1L : Mask.lowBits(8 * inWidth);
    boolean overReads = Simd.VECTOR_BYTES / width * inWidth < 8;
    int done = simdShare(KernelKind.WIDEN, width, overReads ? count - 8 : count);
    if (done > 0) {
      Simd.vector(KernelKind.WIDEN, width).widen(in, inWidth, 0, done, keep, out);
    }
    Simd.scalar(width).widen(in, inWidth, done, count, keep, out);
  }

  /// Cuts signed integers to the smaller `outWidth`, if all lie from `min` to `max`, and says
  /// whether they do. Those bounds fit that width, signed or not.
  public boolean narrow(
      int width, Span in, int count, long min, long max, int outWidth, Span out, Scratch scratch) {
    int half = width / 2;
    Span halves = half == outWidth ? out : scratch.allocate((long) half * count);
    int done = simdShare(KernelKind.NARROW, width, count);
    return (done == 0
            || Simd.vector(KernelKind.NARROW, width).narrow(in, 0, done, min, max, halves))
        && Simd.scalar(width).narrow(in, done, count, min, max, halves)
        && (half == outWidth || narrow(half, halves, count, min, max, outWidth, out, scratch));
  }

  /// See [Lanes#alp]. `in` may be `out`.
  public void alp(int width, Span in, int count, double first, double second, Span out) {
    int done = simdShare(KernelKind.ALP, width, count);
    if (done > 0) {
      Simd.vector(KernelKind.ALP, width).alp(in, 0, done, first, second, out);
    }
    Simd.scalar(width).alp(in, done, count, first, second, out);
  }

  /// See [Lanes#highParts]. `codes` may be `out`.
  public void highParts(Span codes, Span table, int count, Span out) {
    int done = simdShare(KernelKind.HIGH_PARTS, 2, count);
    if (done > 0) {
      Simd.vector(KernelKind.HIGH_PARTS, 2).highParts(codes, table, 0, done, out);
    }
    Simd.scalar(2).highParts(codes, table, done, count, out);
  }

  /// See [Lanes#joinParts]. `low` may be `out`.
  public void joinParts(int width, Span high, int lowBits, Span low, int count, Span out) {
    boolean overReads = Simd.VECTOR_BYTES / width * 2 < 8;
    int done = simdShare(KernelKind.JOIN_PARTS, width, overReads ? count - 2 : count);
    if (done > 0) {
      Simd.vector(KernelKind.JOIN_PARTS, width).joinParts(high, lowBits, low, 0, done, out);
    }
    Simd.scalar(width).joinParts(high, lowBits, low, done, count, out);
  }

  /// The bits of the float that [#alp] makes of one integer. Every step rounds in the float's
  /// width.
  public static long alpBits(int width, long encoded, double first, double second) {
    return width == 4
        ? Float.floatToRawIntBits((float) encoded * (float) first * (float) second)
        : Double.doubleToRawLongBits((double) encoded * first * second);
  }

  /// Writes the value of a table of `size` at each of `rows`. Here `width` may also be 16 or 32.
  public void lookup(int width, Span table, int size, Rows rows, Span out, Scratch scratch) {
    int count = rows.count();
    Rows ends = rows.stretchEnds();
    if (ends != null) {
      for (int stretch = 0, from = 0; stretch < ends.count(); from = ends.get(stretch++)) {
        long bytes = (long) width * (ends.get(stretch) - from);
        out.copyFrom((long) width * from, table, (long) width * rows.get(from), bytes);
      }
      return;
    }
    if (width == 16) {
      twin(KernelKind.LOOKUP_PAIRS, 8, count).lookupPairs(table, rows, out);
      return;
    }
    if (width > 16) {
      for (int i = 0; i < count; i++) {
        out.copyFrom((long) i * width, table, (long) rows.get(i) * width, width);
      }
      return;
    }
    long bytes = (long) size * width;
    int done = bytes <= 4L * Simd.VECTOR_BYTES ? simdShare(KernelKind.LOOKUP, width, count) : 0;
    if (done > 0) {
      Simd.vector(KernelKind.LOOKUP, width)
          .lookup(padded(table, bytes, 4 * Simd.VECTOR_BYTES, scratch), size, rows, 0, done, out);
    }
    try {
      LOOKUP.method().invokeExact(Simd.scalar(width), table, size, rows, done, count, out);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  /// Copies the values whose bit is set to `out`, which needs [#SLACK] spare bytes.
  public void compact(int width, Span in, Mask mask, Span out) {
    int done = simdShare(KernelKind.COMPACT, width, mask.length());
    int kept =
        done > 0 ? Simd.vector(KernelKind.COMPACT, width).compact(in, 0, done, mask, out, 0) : 0;
    Simd.scalar(width).compact(in, done, mask.length(), mask, out, kept);
  }

  /// The set bits of `mask`, ascending, of which there are many.
  public Rows list(Mask mask, int count, Scratch scratch) {
    if (mask.length() > Rows.Ascending.COUNT) {
      return scratch.rows(mask);
    }
    Span rows = scratch.allocate(4L * count + SLACK);
    compact(4, Rows.Ascending.INTS, mask, rows);
    return scratch.rows(rows, count);
  }

  /// Copies the values whose bit is set to the same places in `out`. `in` has a value for each bit,
  /// or else is `constant` and has just one.
  public void blend(int width, Span in, boolean constant, Mask mask, Span out, Scratch scratch) {
    Span values = in;
    if (constant) {
      values = scratch.allocate(SLACK);
      values.copyFrom(0, in, 0, width);
      values.repeat(0, width, SLACK);
    }
    long moves = constant ? 0 : -1L;
    // A pass over a vector costs about as much as copying one value by itself.
    boolean many = (long) mask.count() * (Simd.VECTOR_BYTES / width) > mask.length();
    int done = many ? simdShare(KernelKind.BLEND, width, mask.length()) : 0;
    if (done > 0) {
      Simd.vector(KernelKind.BLEND, width).blend(values, moves, 0, done, mask, out);
    }
    Simd.scalar(width).blend(values, moves, done, mask.length(), mask, out);
  }

  /// See [Lanes#expandRuns]. There is at least one run.
  public void expandRuns(int width, Span values, Rows ends, Span out) {
    twin(KernelKind.EXPAND_RUNS, width, ends.get(ends.count() - 1))
        .expandRuns(values, ends, ends.count(), out);
  }

  /// The least `k` for which some longs lie from `-2^k` up to `2^k`, given the OR of each XOR its
  /// double.
  public static int magnitude(long bits) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(bits | 1);
  }

  /// Combines `count` signed integers, wrapping, and returns a `k` for which no true result is
  /// beyond `2^k` or its negative. Each operand has that many values, or just one.
  public int combine(
      int width, Operation operation, Span x, int xCount, Span y, int yCount, int count, Span out) {
    int a;
    int b;
    if (xCount == 1 || yCount == 1) {
      long constant = (yCount == 1 ? y : x).signedAt(width, 0);
      a = magnitude(constant ^ constant << 1);
      b =
          combineConstant(
              width,
              operation,
              yCount == 1 ? x : y,
              constant,
              yCount != 1,
              Math.max(xCount, yCount),
              out);
      out.repeat(0, (long) width * Math.max(xCount, yCount), (long) width * count);
    } else {
      int done = simdShare(KernelKind.COMBINE, width, count);
      int head =
          done > 0
              ? Simd.vector(KernelKind.COMBINE, width).combine(operation, x, y, 0, done, out)
              : 0;
      int tail = Simd.scalar(width).combine(operation, x, y, done, count, out);
      a = Math.max(head / 64, tail / 64);
      b = Math.max(head % 64, tail % 64);
    }
    return operation == Operation.MULTIPLY ? a + b : Math.max(a, b) + 1;
  }

  private int combineConstant(
      int width,
      Operation operation,
      Span values,
      long constant,
      boolean constantFirst,
      int count,
      Span out) {
    boolean multiplies = operation == Operation.MULTIPLY;
    // The negative of a value is its complement, plus one.
    long flip = operation == Operation.SUBTRACT && constantFirst ? -1L : 0;
    long term =
        operation != Operation.SUBTRACT ? constant : constantFirst ? constant + 1 : -constant;
    int done = simdShare(KernelKind.COMBINE_CONSTANT, width, count);
    int head =
        done > 0
            ? Simd.vector(KernelKind.COMBINE_CONSTANT, width)
                .combineConstant(multiplies, values, flip, term, 0, done, out)
            : 0;
    return Math.max(
        head, Simd.scalar(width).combineConstant(multiplies, values, flip, term, done, count, out));
  }

  /// See [Lanes#compare].
  public void compare(int width, boolean differs, Span x, Span y, Mask out) {
    int done = simdShare(KernelKind.COMPARE, width, out.length());
    if (done > 0) {
      Simd.vector(KernelKind.COMPARE, width).compare(differs, x, y, 0, done, out);
    }
    Simd.scalar(width).compare(differs, x, y, done, out.length(), out);
  }

  /// Sets `sums` to those of the longs of each group, wrapping, and returns the [#magnitude] of all
  /// the longs. `groups` has a base of 0, and may hold [GroupSums#NO_GROUP].
  public int sumByGroup(Span values, Rows groups, int groupCount, GroupSums sums) {
    sums.clear(groupCount);
    Span numbers = groups.distances();
    int count = groups.count();
    // A pass over a vector costs about as much as adding two rows one by one.
    int done =
        groupCount <= Simd.VECTOR_BYTES / 4 ? simdShare(KernelKind.SUM_BY_GROUP, 8, count) : 0;
    int head =
        done > 0
            ? Simd.vector(KernelKind.SUM_BY_GROUP, 8)
                .sumByGroup(values, numbers, 0, done, groupCount, sums)
            : 0;
    return Math.max(
        head, Simd.scalar(8).sumByGroup(values, numbers, done, count, groupCount, sums));
  }

  /// As [#sumByGroup], for a 1 in each row.
  public void countByGroup(Rows groups, int groupCount, GroupSums counts) {
    counts.clear(groupCount);
    int count = groups.count();
    int done =
        groupCount <= Simd.VECTOR_BYTES / 4 ? simdShare(KernelKind.COUNT_BY_GROUP, 4, count) : 0;
    if (done > 0) {
      Simd.vector(KernelKind.COUNT_BY_GROUP, 4)
          .countByGroup(groups.distances(), 0, done, groupCount, counts);
    }
    Simd.scalar(4).countByGroup(groups.distances(), done, count, groupCount, counts);
  }

  /// As [Lanes#sumProducts], but of all the elements, for the first `count` pairs.
  public void sumProducts(int width, boolean differences, ListPairs pairs, int count, Span out) {
    long elements = 0;
    int sizeBits = 0;
    for (int pair = 0; pair < count; pair++) {
      int size = pairs.sizes.getInt(4L * pair);
      elements += size;
      sizeBits |= size;
    }
    twin(KernelKind.SUM_PRODUCTS, width, (int) Math.min(elements, Integer.MAX_VALUE))
        .sumProducts(differences, pairs, 0, count, out);
    if (sizeBits % (ListPairs.GROUP_BYTES / width) != 0) {
      Simd.scalar(width).addLastProducts(differences, pairs, 0, count, out);
    }
  }

  /// Whether each of `count` values of up to 4 bytes is below `bound`, and has its top bit clear.
  /// It tests a long of them at a time, which C2 vectorises by itself.
  public static boolean allBelow(int width, Span values, int count, long bound) {
    long top = 1L << (8 * width - 1);
    long eachLane = Long.divideUnsigned(-1L, Mask.lowBits(8 * width));
    // This lifts just the values from the bound on to the top bit.
    long lift = (top - Math.min(bound, top)) * eachLane;
    long bytes = (long) width * count;
    long bits;
    try {
      bits = (long) LIFTED_BITS.method().invokeExact(values, (int) (bytes >>> 3), lift);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
    if (bytes % 8 != 0) {
      long rest = values.getLongPadded(bytes & -8) & Mask.lowBits(8 * (int) (bytes % 8));
      bits |= rest | rest + lift;
    }
    return (bits & top * eachLane) == 0;
  }

  @SuppressWarnings("unused") // It is called through LIFTED_BITS.
  private static long liftedBits(Span values, int longs, long lift) {
    long bits = 0;
    for (int i = 0; i < longs; i++) {
      long word = values.getLong(8L * i);
      bits |= word | word + lift;
    }
    return bits;
  }
}
