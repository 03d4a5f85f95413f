package dev.eddy.memory.kernel;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.AND;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorOperators.Conversion;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/// The Vector API twins, as a [Template]. `Number` stands for the lane's type.
///
/// A vector that crosses a call which C2 does not inline goes to the heap, so no helper here takes
/// or returns one. [WarmupCalls] must take every branch, since an untaken one deoptimises the
/// kernel.
///
/// Most training calls skip the loops, so C2 takes their bodies for cold and inlines little there.
/// Loops therefore use segments directly, whose accessors it must inline, and not those of [Span].
/// Those calls return before the loop's own test, or C2 would expect it to end at once, and would
/// neither unroll it nor drop its bounds checks. They also make an object that only C2 removes,
/// which tells a kernel that still waits for C2 from one that C2 cannot rid of garbage.
final class SimdLanes implements Lanes {
  private static final int WIDTH = Template.widthOf(MethodHandles.lookup());
  private static final int BITS = 8 * WIDTH;
  private static final int BYTES = Simd.VECTOR_BYTES;
  private static final int COUNT = BYTES / WIDTH;
  private static final VectorShape SHAPE = VectorShape.forBitSize(8 * BYTES);
  private static final VectorSpecies<Long> LONGS = VectorSpecies.of(long.class, SHAPE);
  private static final VectorSpecies<Integer> INTS = VectorSpecies.of(int.class, SHAPE);
  private static final VectorSpecies<Number> LANES = species(WIDTH);
  private static final VectorSpecies<Number> I8 = species(1);
  private static final VectorSpecies<Number> I16 = species(2);
  private static final VectorSpecies<Number> I32 = species(4);
  private static final Conversion<Number, Number> FROM_I8 =
      Conversion.ofCast(I8.elementType(), LANES.elementType());
  private static final Conversion<Number, Number> FROM_I16 =
      Conversion.ofCast(I16.elementType(), LANES.elementType());
  private static final Conversion<Number, Number> FROM_I32 =
      Conversion.ofCast(I32.elementType(), LANES.elementType());

  // SIMD runs only where the native order is little-endian.
  private static final ValueLayout.OfShort I16_AT = ValueLayout.JAVA_SHORT_UNALIGNED;
  private static final ValueLayout.OfInt I32_AT = ValueLayout.JAVA_INT_UNALIGNED;
  private static final ValueLayout.OfLong I64_AT = ValueLayout.JAVA_LONG_UNALIGNED;

  private static final long LANE = Mask.lowBits(BITS);
  private static final long EACH_LANE = Long.divideUnsigned(-1L, LANE);
  private static final long SIGN = 1L << (BITS - 1);
  private static final int UNIT_BYTES = Math.min(FastLanes.ROW_BYTES, 64 * WIDTH);

  /// In lanes of four bytes or more, the bit of a mask that belongs to each. Testing these stands
  /// in for `VectorMask.fromLong`, whose `pdep` is microcode on AMD's processors before Zen 3.
  private static final Vector<Number> LANE_BITS =
      LANES.broadcast(1).lanewise(LSHL, LANES.zero().addIndex(1));

  /// Adding an integer below 2^51 to this double's bits adds it to its value.
  private static final double MAGIC = 0x1.8p52;

  private static final long MAGIC_BITS = Double.doubleToRawLongBits(MAGIC);

  /// Integers of `width` bytes, as nearly [#COUNT] of them as a vector can hold.
  @SuppressWarnings("unchecked")
  private static VectorSpecies<Number> species(int width) {
    Class<?> type =
        width == 1 ? byte.class : width == 2 ? short.class : width == 4 ? int.class : long.class;
    return (VectorSpecies<Number>)
        VectorSpecies.of(
            type, VectorShape.forBitSize(8 * Math.clamp((long) COUNT * width, 8, BYTES)));
  }

  /// The low lane of `value`, in the range that a broadcast accepts.
  private static long lane(long value) {
    return value << (64 - BITS) >> (64 - BITS);
  }

  /// The kernel itself must make the object, since a helper could be compiled before it.
  @SuppressWarnings("UnusedVariable")
  private static void discard(Object probe) {}

  // Shifts work on longs whatever the lane, since x86 has none for bytes; masks then mend the
  // lanes.
  @Override
  public void unpack(Span packed, int bitWidth, int blocks, long reference, Span out) {
    if (blocks == 0) {
      discard(new Object());
      return;
    }
    long addend = lane(reference);
    MemorySegment source = packed.segment();
    MemorySegment target = out.segment();
    long valueBits = Mask.lowBits(bitWidth) * EACH_LANE;
    for (int row = 0; row < blocks * BITS; row++) {
      int firstBit = row * bitWidth;
      int shift = firstBit & BITS - 1;
      long firstWord =
          packed.offset()
              + (long) (firstBit >>> Integer.numberOfTrailingZeros(BITS)) * FastLanes.ROW_BYTES;
      long lastWord =
          packed.offset()
              + (long) ((firstBit + bitWidth - 1) >>> Integer.numberOfTrailingZeros(BITS))
                  * FastLanes.ROW_BYTES;
      long fromFirst = (LANE >>> shift) * EACH_LANE;
      long to =
          out.offset()
              + (long) (row & -BITS) * FastLanes.ROW_BYTES
              + FastLanes.rowStart(row & BITS - 1) * WIDTH;
      for (int at = 0; at < FastLanes.ROW_BYTES; at += BYTES) {
        LongVector first =
            LongVector.fromMemorySegment(LONGS, source, firstWord + at, LITTLE_ENDIAN);
        LongVector last = LongVector.fromMemorySegment(LONGS, source, lastWord + at, LITTLE_ENDIAN);
        last.lanewise(LSHL, BITS - shift)
            .bitwiseBlend(first.lanewise(LSHR, shift), fromFirst)
            .and(valueBits)
            .reinterpretShape(LANES, 0)
            .add(LANES.broadcast(addend))
            .intoMemorySegment(target, to + at, LITTLE_ENDIAN);
      }
    }
  }

  // Each value is moved to the top of its lane, where subtraction wraps as it should and the bits
  // below cannot change the outcome.
  @Override
  public void unpackMatch(Span packed, int bitWidth, int blocks, long low, long span, Span bits) {
    if (blocks == 0) {
      discard(new Object());
      return;
    }
    MemorySegment target = bits.segment();
    MemorySegment source = packed.segment();
    int spare = BITS - bitWidth;
    long bias = lane(low << spare ^ SIGN);
    long limit = lane(((span + 1) << spare) - 1 ^ SIGN);
    for (int row = 0; row < blocks * BITS; row++) {
      int firstBit = row * bitWidth;
      int lastBit = firstBit + bitWidth - 1;
      int up = ~lastBit & BITS - 1;
      long firstWord =
          packed.offset()
              + (long) (firstBit >>> Integer.numberOfTrailingZeros(BITS)) * FastLanes.ROW_BYTES;
      long lastWord =
          packed.offset()
              + (long) (lastBit >>> Integer.numberOfTrailingZeros(BITS)) * FastLanes.ROW_BYTES;
      long fromFirst = ((1L << up) - 1) * EACH_LANE;
      int position =
          (row & -BITS) * FastLanes.ROW_BYTES + FastLanes.rowStart(row & BITS - 1) * WIDTH;
      for (int unit = 0; unit < FastLanes.ROW_BYTES; unit += UNIT_BYTES) {
        long found = 0;
        for (int at = 0; at < UNIT_BYTES; at += BYTES) {
          LongVector first =
              LongVector.fromMemorySegment(LONGS, source, firstWord + unit + at, LITTLE_ENDIAN);
          LongVector last =
              LongVector.fromMemorySegment(LONGS, source, lastWord + unit + at, LITTLE_ENDIAN);
          found |=
              last.lanewise(LSHL, up)
                      .bitwiseBlend(first.lanewise(LSHR, BITS - up), fromFirst)
                      .reinterpretShape(LANES, 0)
                      .sub(LANES.broadcast(bias))
                      .compare(LE, LANES.broadcast(limit))
                      .toLong()
                  << (at / WIDTH);
        }
        long to = bits.offset() + ((position + unit) >>> Integer.numberOfTrailingZeros(BITS));
        if (WIDTH == 8) {
          target.set(I16_AT, to, (short) found);
        } else if (WIDTH == 4) {
          target.set(I32_AT, to, (int) found);
        } else {
          target.set(I64_AT, to, found);
        }
      }
    }
  }

  @Override
  public void match(Span values, int from, int to, long flip, long low, long span, Mask mask) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment words = mask.words().segment();
    long flipped = lane(flip);
    long bias = lane(low ^ SIGN);
    long limit = lane(span ^ SIGN);
    MemorySegment source = values.segment();
    for (int start = from; start < to; start += 64) {
      long at = values.offset() + (long) start * WIDTH;
      long found = 0;
      for (int i = 0; i < 64; i += COUNT) {
        Vector<Number> value = LANES.fromMemorySegment(source, at + i * WIDTH, LITTLE_ENDIAN);
        found |=
            value
                    .lanewise(
                        XOR,
                        value
                            .lanewise(ASHR, LANES.broadcast(BITS - 1))
                            .lanewise(AND, LANES.broadcast(flipped)))
                    .sub(LANES.broadcast(bias))
                    .compare(LE, LANES.broadcast(limit))
                    .toLong()
                << i;
      }
      long word = mask.words().offset() + (start >>> 3);
      words.set(I64_AT, word, words.get(I64_AT, word) & found);
    }
  }

  /// `members` is exactly one vector, with no bit set from `size` on.
  @Override
  public void matchSet(Span codes, int from, int to, Span members, int size, Mask mask) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment words = mask.words().segment();
    MemorySegment memberBits = members.segment();
    long sign = lane(SIGN);
    MemorySegment source = codes.segment();
    long limit = lane(Math.min(size - 1, LANE & Long.MAX_VALUE) ^ SIGN);
    for (int start = from; start < to; start += 64) {
      Vector<Number> table = LANES.fromMemorySegment(memberBits, members.offset(), LITTLE_ENDIAN);
      long at = codes.offset() + (long) start * WIDTH;
      long found = 0;
      for (int i = 0; i < 64; i += COUNT) {
        Vector<Number> code = LANES.fromMemorySegment(source, at + i * WIDTH, LITTLE_ENDIAN);
        long member =
            code.lanewise(LSHR, LANES.broadcast(Integer.numberOfTrailingZeros(BITS)))
                .selectFrom(table)
                .lanewise(LSHR, code)
                .lanewise(AND, LANES.broadcast(1))
                .compare(NE, LANES.zero())
                .toLong();
        long known =
            code.lanewise(XOR, LANES.broadcast(sign)).compare(LE, LANES.broadcast(limit)).toLong();
        found |= (member & known) << i;
      }
      long word = mask.words().offset() + (start >>> 3);
      words.set(I64_AT, word, words.get(I64_AT, word) & found);
    }
  }

  @Override
  public void add(Span in, int from, int to, long reference, Span out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment source = in.segment();
    MemorySegment target = out.segment();
    long addend = lane(reference);
    for (int i = from; i < to; i += COUNT) {
      LANES
          .fromMemorySegment(source, in.offset() + (long) i * WIDTH, LITTLE_ENDIAN)
          .add(LANES.broadcast(addend))
          .intoMemorySegment(target, out.offset() + (long) i * WIDTH, LITTLE_ENDIAN);
    }
  }

  @Override
  public void widen(Span in, int inWidth, int from, int to, long keep, Span out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    long kept = lane(keep);
    MemorySegment source = in.segment();
    MemorySegment target = out.segment();
    long sourceAt = in.offset();
    long targetAt = out.offset();
    // The species must be a constant where it is used, so the three cases cannot share a loop.
    if (inWidth == 1) {
      for (long i = from; i < to; i += COUNT) {
        I8.fromMemorySegment(source, sourceAt + i, LITTLE_ENDIAN)
            .convertShape(FROM_I8, LANES, 0)
            .lanewise(AND, LANES.broadcast(kept))
            .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
      }
    } else if (inWidth == 2) {
      for (long i = from; i < to; i += COUNT) {
        I16.fromMemorySegment(source, sourceAt + 2 * i, LITTLE_ENDIAN)
            .convertShape(FROM_I16, LANES, 0)
            .lanewise(AND, LANES.broadcast(kept))
            .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
      }
    } else {
      for (long i = from; i < to; i += COUNT) {
        I32.fromMemorySegment(source, sourceAt + 4 * i, LITTLE_ENDIAN)
            .convertShape(FROM_I32, LANES, 0)
            .lanewise(AND, LANES.broadcast(kept))
            .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
      }
    }
  }

  @Override
  public void alp(Span in, int from, int to, double first, double second, Span out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment source = in.segment();
    MemorySegment target = out.segment();
    for (int i = from; i < to; i += COUNT) {
      long at = in.offset() + (long) i * WIDTH;
      long into = out.offset() + (long) i * WIDTH;
      if (WIDTH == 4) {
        IntVector value = IntVector.fromMemorySegment(INTS, source, at, LITTLE_ENDIAN);
        ((FloatVector) value.convert(VectorOperators.I2F, 0))
            .mul((float) first)
            .mul((float) second)
            .intoMemorySegment(target, into, LITTLE_ENDIAN);
      } else {
        // AVX2 cannot convert longs. Each half converts exactly, and their sum rounds once, as a
        // cast does.
        LongVector value = LongVector.fromMemorySegment(LONGS, source, at, LITTLE_ENDIAN);
        DoubleVector high =
            value.lanewise(ASHR, 32).add(MAGIC_BITS).reinterpretAsDoubles().sub(MAGIC);
        DoubleVector low =
            value.and(0xFFFF_FFFFL).add(MAGIC_BITS).reinterpretAsDoubles().sub(MAGIC);
        high.mul(0x1p32)
            .add(low)
            .mul(first)
            .mul(second)
            .intoMemorySegment(target, into, LITTLE_ENDIAN);
      }
    }
  }

  // The Vector API gathers only from heap arrays, so the table is held in registers and permuted.
  @Override
  public void lookup(Span table, int size, Rows rows, int from, int to, Span out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment source = rows.distances().segment();
    MemorySegment target = out.segment();
    long base = lane(rows.base());
    MemorySegment values = table.segment();
    long sourceAt = rows.distances().offset();
    long targetAt = out.offset();
    if (size <= COUNT) {
      Vector<Number> whole = LANES.fromMemorySegment(values, table.offset(), LITTLE_ENDIAN);
      for (long i = from; i < to; i += COUNT) {
        I32.fromMemorySegment(source, sourceAt + 4 * i, LITTLE_ENDIAN)
            .convertShape(FROM_I32, LANES, 0)
            .add(LANES.broadcast(base))
            .selectFrom(whole)
            .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
      }
      return;
    }
    for (long i = from; i < to; i += COUNT) {
      Vector<Number> row =
          I32.fromMemorySegment(source, sourceAt + 4 * i, LITTLE_ENDIAN)
              .convertShape(FROM_I32, LANES, 0)
              .add(LANES.broadcast(base));
      row.selectFrom(LANES.fromMemorySegment(values, table.offset(), LITTLE_ENDIAN))
          .blend(
              row.selectFrom(
                  LANES.fromMemorySegment(values, table.offset() + BYTES, LITTLE_ENDIAN)),
              row.compare(GE, LANES.broadcast(COUNT)))
          .blend(
              row.selectFrom(
                  LANES.fromMemorySegment(values, table.offset() + 2 * BYTES, LITTLE_ENDIAN)),
              row.compare(GE, LANES.broadcast(2 * COUNT)))
          .blend(
              row.selectFrom(
                  LANES.fromMemorySegment(values, table.offset() + 3 * BYTES, LITTLE_ENDIAN)),
              row.compare(GE, LANES.broadcast(3 * COUNT)))
          .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
    }
  }

  @Override
  public int compact(Span in, int from, int to, Mask mask, Span out, int kept) {
    if (from == to) {
      discard(new Object());
      return kept;
    }
    MemorySegment source = in.segment();
    MemorySegment target = out.segment();
    MemorySegment words = mask.words().segment();
    int next = kept;
    for (int i = from; i < to; i += COUNT) {
      long bits =
          words.get(I64_AT, mask.words().offset() + (i >>> 6 << 3)) >>> i & (-1L >>> -COUNT);
      LANES
          .fromMemorySegment(source, in.offset() + (long) i * WIDTH, LITTLE_ENDIAN)
          .compress(
              WIDTH < 4
                  ? VectorMask.fromLong(LANES, bits)
                  : LANES.broadcast(bits).lanewise(AND, LANE_BITS).compare(EQ, LANE_BITS))
          .intoMemorySegment(target, out.offset() + (long) next * WIDTH, LITTLE_ENDIAN);
      next += Long.bitCount(bits);
    }
    return next;
  }

  @Override
  public void blend(Span in, long moves, int from, int to, Mask mask, Span out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment source = in.segment();
    MemorySegment target = out.segment();
    MemorySegment words = mask.words().segment();
    long sourceAt = in.offset();
    long targetAt = out.offset();
    for (int start = from; start < to; start += 64) {
      long word = words.get(I64_AT, mask.words().offset() + (start >>> 3));
      long first = sourceAt + ((long) start * WIDTH & moves);
      long into = targetAt + (long) start * WIDTH;
      for (int i = 0; i < 64; i += COUNT) {
        long bits = word >>> i & (-1L >>> -COUNT);
        LANES
            .fromMemorySegment(target, into + i * WIDTH, LITTLE_ENDIAN)
            .blend(
                LANES.fromMemorySegment(source, first + (i * WIDTH & moves), LITTLE_ENDIAN),
                LANES.broadcast(bits).lanewise(AND, LANE_BITS).compare(EQ, LANE_BITS))
            .intoMemorySegment(target, into + i * WIDTH, LITTLE_ENDIAN);
      }
    }
  }

  @Override
  public void expandRuns(Span values, Rows ends, int runs, Span out) {
    if (runs == 0) {
      discard(new Object());
      return;
    }
    MemorySegment source = values.segment();
    MemorySegment distances = ends.distances().segment();
    MemorySegment target = out.segment();
    long start = out.offset();
    for (int run = 0; run < runs; run++) {
      long from = values.offset() + (long) run * WIDTH;
      long value =
          WIDTH == 8
              ? source.get(I64_AT, from)
              : WIDTH == 4
                  ? source.get(I32_AT, from)
                  : WIDTH == 2 ? source.get(I16_AT, from) : source.get(ValueLayout.JAVA_BYTE, from);
      long end =
          out.offset()
              + (long) (ends.base() + distances.get(I32_AT, ends.distances().offset() + 4L * run))
                  * WIDTH;
      do {
        for (int at = 0; at < Kernels.SLACK; at += BYTES) {
          LANES.broadcast(value).intoMemorySegment(target, start + at, LITTLE_ENDIAN);
        }
        start += Kernels.SLACK;
      } while (start < end);
      start = end;
    }
  }

  @Override
  public int combine(Operation operation, Span x, Span y, int from, int to, Span out) {
    if (from == to) {
      discard(new Object());
      return 0;
    }
    MemorySegment left = x.segment();
    MemorySegment right = y.segment();
    MemorySegment target = out.segment();
    long leftAt = x.offset();
    long rightAt = y.offset();
    long targetAt = out.offset();
    boolean multiplies = operation == Operation.MULTIPLY;
    long flip = operation == Operation.SUBTRACT ? -1L : 0;
    LongVector xBits = LongVector.zero(LONGS);
    LongVector yBits = LongVector.zero(LONGS);
    for (long i = from; i < to; i += COUNT) {
      LongVector a = LongVector.fromMemorySegment(LONGS, left, leftAt + WIDTH * i, LITTLE_ENDIAN);
      LongVector b = LongVector.fromMemorySegment(LONGS, right, rightAt + WIDTH * i, LITTLE_ENDIAN);
      xBits = xBits.or(a.add(a).lanewise(XOR, a));
      yBits = yBits.or(b.add(b).lanewise(XOR, b));
      if (WIDTH == 8) {
        (multiplies ? a.mul(b) : a.add(b.lanewise(XOR, flip).sub(flip)))
            .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
      } else {
        IntVector c = a.reinterpretAsInts();
        IntVector d = b.reinterpretAsInts();
        (multiplies ? c.mul(d) : c.add(d.lanewise(XOR, (int) flip).sub((int) flip)))
            .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
      }
    }
    return 64 * magnitude(xBits.reduceLanes(VectorOperators.OR))
        + magnitude(yBits.reduceLanes(VectorOperators.OR));
  }

  /// [Kernels#magnitude] of the lanes in a long. Doubling two ints as one long disturbs only a
  /// lowest bit, which does not count.
  private static int magnitude(long bits) {
    return Kernels.magnitude((bits | bits >>> BITS) & LANE);
  }

  @Override
  public int combineConstant(
      boolean multiplies, Span x, long flip, long constant, int from, int to, Span out) {
    if (from == to) {
      discard(new Object());
      return 0;
    }
    MemorySegment source = x.segment();
    MemorySegment target = out.segment();
    long sourceAt = x.offset();
    long targetAt = out.offset();
    LongVector bits = LongVector.zero(LONGS);
    for (long i = from; i < to; i += COUNT) {
      LongVector a =
          LongVector.fromMemorySegment(LONGS, source, sourceAt + WIDTH * i, LITTLE_ENDIAN);
      bits = bits.or(a.add(a).lanewise(XOR, a));
      if (WIDTH == 8) {
        (multiplies ? a.mul(constant) : a.lanewise(XOR, flip).add(constant))
            .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
      } else {
        IntVector b = a.reinterpretAsInts();
        (multiplies ? b.mul((int) constant) : b.lanewise(XOR, (int) flip).add((int) constant))
            .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
      }
    }
    return magnitude(bits.reduceLanes(VectorOperators.OR));
  }

  @Override
  public void compare(boolean differs, Span x, Span y, int from, int to, Mask out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment left = x.segment();
    MemorySegment right = y.segment();
    MemorySegment words = out.words().segment();
    for (int start = from; start < to; start += 64) {
      long leftAt = x.offset() + (long) start * WIDTH;
      long rightAt = y.offset() + (long) start * WIDTH;
      long found = 0;
      for (int i = 0; i < 64; i += COUNT) {
        Vector<Number> a = LANES.fromMemorySegment(left, leftAt + i * WIDTH, LITTLE_ENDIAN);
        Vector<Number> b = LANES.fromMemorySegment(right, rightAt + i * WIDTH, LITTLE_ENDIAN);
        found |= (differs ? a.compare(NE, b).toLong() : a.compare(LT, b).toLong()) << i;
      }
      words.set(I64_AT, out.words().offset() + (start >>> 3), found);
    }
  }

  @Override
  public int sumByGroup(
      Span values, Span groups, int from, int to, int groupCount, GroupSums sums) {
    if (from == to) {
      discard(new Object());
      return 0;
    }
    MemorySegment source = values.segment();
    MemorySegment numbers = groups.segment();
    long sourceAt = values.offset();
    long numbersAt = groups.offset();
    LongVector zero = LongVector.zero(LONGS);
    long seen = 0;
    for (int first = 0; first < groupCount; first += 4) {
      LongVector bits = zero;
      LongVector a = zero;
      LongVector b = zero;
      LongVector c = zero;
      LongVector d = zero;
      for (long i = from; i < to; i += COUNT) {
        LongVector value =
            LongVector.fromMemorySegment(LONGS, source, sourceAt + 8L * i, LITTLE_ENDIAN);
        LongVector group =
            I32.fromMemorySegment(numbers, numbersAt + 4L * i, LITTLE_ENDIAN)
                .convertShape(FROM_I32, LANES, 0)
                .reinterpretAsLongs();
        bits = bits.or(value.add(value).lanewise(XOR, value));
        a = a.add(zero.blend(value, group.eq(first)));
        b = b.add(zero.blend(value, group.eq(first + 1L)));
        c = c.add(zero.blend(value, group.eq(first + 2L)));
        d = d.add(zero.blend(value, group.eq(first + 3L)));
      }
      seen = bits.reduceLanes(VectorOperators.OR);
      sums.copies[GroupSums.COPIES * first] += a.reduceLanes(VectorOperators.ADD);
      sums.copies[GroupSums.COPIES * (first + 1)] += b.reduceLanes(VectorOperators.ADD);
      sums.copies[GroupSums.COPIES * (first + 2)] += c.reduceLanes(VectorOperators.ADD);
      sums.copies[GroupSums.COPIES * (first + 3)] += d.reduceLanes(VectorOperators.ADD);
    }
    return Kernels.magnitude(seen);
  }

  @Override
  public void countByGroup(Span groups, int from, int to, int groupCount, GroupSums counts) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment numbers = groups.segment();
    long numbersAt = groups.offset();
    for (int group = 0; group < groupCount; group++) {
      IntVector wanted = IntVector.broadcast(INTS, group);
      IntVector count = IntVector.zero(INTS);
      for (long i = from; i < to; i += COUNT) {
        IntVector found =
            IntVector.fromMemorySegment(INTS, numbers, numbersAt + 4 * i, LITTLE_ENDIAN);
        count = count.sub(found.eq(wanted).toVector());
      }
      counts.copies[GroupSums.COPIES * group] += count.reduceLanes(VectorOperators.ADD);
    }
  }
}
