package dev.eddy.memory.kernel;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.AND;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorOperators.Conversion;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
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
  private static final VectorSpecies<Number> HALVES = species(Math.max(WIDTH / 2, 1));
  private static final Conversion<Number, Number> TO_HALVES =
      Conversion.ofCast(LANES.elementType(), HALVES.elementType());

  // SIMD runs only where the native order is little-endian.
  private static final ValueLayout.OfShort I16_AT = ValueLayout.JAVA_SHORT_UNALIGNED;
  private static final ValueLayout.OfInt I32_AT = ValueLayout.JAVA_INT_UNALIGNED;
  private static final ValueLayout.OfLong I64_AT = ValueLayout.JAVA_LONG_UNALIGNED;

  private static final long LANE = Mask.lowBits(BITS);
  private static final long EACH_LANE = Long.divideUnsigned(-1L, LANE);
  private static final long SIGN = 1L << (BITS - 1);
  private static final int UNIT_BYTES = Math.min(FastLanes.ROW_BYTES, 64 * WIDTH);

  /// Where each row starts in an unpacked block, in bytes.
  private static final int[] ROW_STARTS = rowStarts();

  /// The rows in the order that they lie there.
  private static final int[] ROWS = rows();

  /// With 128 bits, SSE cannot turn a comparison into bits and NEON takes many steps to. Signs are
  /// then shifted into each lane, and put in order once for several vectors.
  private static final boolean USES_MASKS = BYTES > 16;

  /// For a byte of such signs, the bits of the rows of a vector's first lane.
  private static final long[] SPREAD = spreads();

  /// A table of 16 bytes is looked up in one instruction; a longer one takes several.
  private static final VectorSpecies<Byte> BYTES_16 = ByteVector.SPECIES_128;

  private static final ByteVector BIT_OF_CODE =
      LongVector.broadcast(LongVector.SPECIES_128, 0x8040201008040201L).reinterpretAsBytes();

  /// In lanes of four bytes or more, the bit of a mask that belongs to each. Testing these stands
  /// in for `VectorMask.fromLong`, whose `pdep` is microcode on AMD's processors before Zen 3.
  private static final Vector<Number> LANE_BITS =
      LANES.broadcast(1).lanewise(LSHL, LANES.zero().addIndex(1));

  /// Only AVX-512 and SVE compress a vector in one step. With few lanes, a table of permutations
  /// does as well.
  private static final boolean PERMUTES = WIDTH >= 4 && COUNT <= 8;

  /// For each set of lanes, a vector of the indexes of their ints.
  private static final int[] KEPT_FIRST = PERMUTES ? permutations() : new int[0];

  /// Adding an integer below 2^51 to this double's bits adds it to its value.
  private static final double MAGIC = 0x1.8p52;

  private static final long MAGIC_BITS = Double.doubleToRawLongBits(MAGIC);

  private static final VectorSpecies<Short> SHORTS = VectorSpecies.of(short.class, SHAPE);
  private static final VectorSpecies<Number> FLOATS = floats();

  // Each swaps neighbouring pieces of so many bytes. They move ints, since x86 cannot shuffle a
  // vector of two doubles.
  private static final VectorShuffle<Integer> SWAP_32 = swap(32);
  private static final VectorShuffle<Integer> SWAP_16 = swap(16);
  private static final VectorShuffle<Integer> SWAP_8 = swap(8);
  private static final VectorShuffle<Integer> SWAP_4 = swap(4);

  @SuppressWarnings("unchecked")
  private static VectorSpecies<Number> floats() {
    Class<?> type = WIDTH == 4 ? float.class : double.class;
    return (VectorSpecies<Number>) VectorSpecies.of(type, SHAPE);
  }

  private static VectorShuffle<Integer> swap(int bytes) {
    int[] sources = new int[BYTES / 4];
    for (int i = 0; i < sources.length; i++) {
      sources[i] = (i ^ bytes / 4) % sources.length;
    }
    return VectorShuffle.fromArray(INTS, sources, 0);
  }

  /// Integers of `width` bytes, as nearly [#COUNT] of them as a vector can hold.
  @SuppressWarnings("unchecked")
  private static VectorSpecies<Number> species(int width) {
    Class<?> type =
        width == 1 ? byte.class : width == 2 ? short.class : width == 4 ? int.class : long.class;
    return (VectorSpecies<Number>)
        VectorSpecies.of(
            type, VectorShape.forBitSize(8 * Math.clamp((long) COUNT * width, 8, BYTES)));
  }

  private static int[] rowStarts() {
    int[] starts = new int[BITS];
    for (int row = 0; row < BITS; row++) {
      starts[row] = FastLanes.rowStart(row) * WIDTH;
    }
    return starts;
  }

  private static int[] rows() {
    int[] rows = new int[BITS];
    for (int row = 0; row < BITS; row++) {
      rows[ROW_STARTS[row] / FastLanes.ROW_BYTES] = row;
    }
    return rows;
  }

  private static int[] permutations() {
    int ints = BYTES / 4;
    int[] indexes = new int[ints << COUNT];
    for (int lanes = 0; lanes < 1 << COUNT; lanes++) {
      for (int index = 0, next = lanes * ints; index < ints; index++) {
        if ((lanes >>> (4 * index / WIDTH) & 1) != 0) {
          indexes[next++] = index;
        }
      }
    }
    return indexes;
  }

  private static long[] spreads() {
    long[] spreads = new long[256];
    int vectors = UNIT_BYTES / BYTES;
    for (int signs = 0; signs < spreads.length; signs++) {
      for (int vector = 0; vector < vectors; vector++) {
        spreads[signs] |= (signs >>> (8 - vectors + vector) & 1L) << (vector * COUNT);
      }
    }
    return spreads;
  }

  /// The low lane of `value`, in the range that a broadcast accepts.
  private static long lane(long value) {
    return value << (64 - BITS) >> (64 - BITS);
  }

  /// The low lane of `value` in every lane of a long. A broadcast of narrower lanes has a check,
  /// which can cost garbage if C2 has seen too few calls to know that it passes.
  private static long inEachLane(long value) {
    return (value & LANE) * EACH_LANE;
  }

  /// The kernel itself must make the object, since a helper could be compiled before it.
  @SuppressWarnings("UnusedVariable")
  private static void discard(Object probe) {}

  // Shifts work on longs whatever the lane, since x86 has none for bytes; masks then mend the
  // lanes. Most rows lie within one row of packed words, and read no second.
  @Override
  public void unpack(Span packed, int bitWidth, int blocks, long reference, Span out) {
    if (blocks == 0) {
      discard(new Object());
      return;
    }
    MemorySegment source = packed.segment();
    MemorySegment target = out.segment();
    Vector<Number> addend = LONGS.broadcast(inEachLane(reference)).reinterpretShape(LANES, 0);
    LongVector valueBits = LongVector.broadcast(LONGS, Mask.lowBits(bitWidth) * EACH_LANE);
    long sourceAt = packed.offset();
    long targetAt = out.offset();
    int spare = BITS - bitWidth;
    for (int place = 0; place < blocks * BITS; place++) {
      int firstBit = ((place & -BITS) + ROWS[place & BITS - 1]) * bitWidth;
      int shift = firstBit & BITS - 1;
      long words = sourceAt + (long) (firstBit & -BITS) * (FastLanes.ROW_BYTES / BITS);
      long to = targetAt + place * FastLanes.ROW_BYTES;
      for (int done = 0; done < FastLanes.ROW_BYTES; done += BYTES) {
        // Given offsets that rise steadily, C2 spends more on hoisting their checks than on them.
        int at = done ^ BYTES;
        LongVector values =
            LongVector.fromMemorySegment(LONGS, source, words + at, LITTLE_ENDIAN)
                .lanewise(LSHR, shift);
        if (shift > spare) {
          values =
              LongVector.fromMemorySegment(
                      LONGS, source, words + FastLanes.ROW_BYTES + at, LITTLE_ENDIAN)
                  .lanewise(LSHL, BITS - shift)
                  .bitwiseBlend(values, (LANE >>> shift) * EACH_LANE);
        }
        values
            .and(valueBits)
            .reinterpretShape(LANES, 0)
            .add(addend)
            .intoMemorySegment(target, to + at, LITTLE_ENDIAN);
      }
    }
  }

  // A vector may run past the end of its row of the block. The next one overwrites those lanes.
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
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment source = packed.segment();
    MemorySegment target = out.segment();
    MemorySegment distances = rows.distances().segment();
    MemorySegment limits = ends.distances().segment();
    long distancesAt = rows.distances().offset();
    long limitsAt = ends.distances().offset();
    long sourceAt = packed.offset();
    long targetAt = out.offset();
    long base = (long) offset + rows.base();
    Vector<Number> addend = LONGS.broadcast(inEachLane(reference)).reinterpretShape(LANES, 0);
    LongVector valueBits = LongVector.broadcast(LONGS, Mask.lowBits(bitWidth) * EACH_LANE);
    int i = limits.get(I32_AT, limitsAt + 4L * Math.max(from - 1, 0)) & -from >> 31;
    for (int stretch = from; stretch < to; stretch++) {
      int end = limits.get(I32_AT, limitsAt + 4L * stretch);
      long position = base + distances.get(I32_AT, distancesAt + 4L * i);
      while (i < end) {
        int inBlock = ((int) position & FastLanes.BLOCK - 1) * WIDTH;
        int inRow = inBlock & FastLanes.ROW_BYTES - 1;
        int firstBit = ROWS[inBlock / FastLanes.ROW_BYTES] * bitWidth;
        int shift = firstBit & BITS - 1;
        long lane = sourceAt + (position >>> 10) * FastLanes.ROW_BYTES * bitWidth + inRow;
        long first = lane + (firstBit & -BITS) * (FastLanes.ROW_BYTES / BITS);
        long last = lane + (firstBit + bitWidth - 1 & -BITS) * (FastLanes.ROW_BYTES / BITS);
        LongVector.fromMemorySegment(LONGS, source, last, LITTLE_ENDIAN)
            .lanewise(LSHL, BITS - shift)
            .bitwiseBlend(
                LongVector.fromMemorySegment(LONGS, source, first, LITTLE_ENDIAN)
                    .lanewise(LSHR, shift),
                (LANE >>> shift) * EACH_LANE)
            .and(valueBits)
            .reinterpretShape(LANES, 0)
            .add(addend)
            .intoMemorySegment(target, targetAt + (long) i * WIDTH, LITTLE_ENDIAN);
        int count = Math.min(Math.min(COUNT, end - i), (FastLanes.ROW_BYTES - inRow) / WIDTH);
        i += count;
        position += count;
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
    // A test by signs needs an arc of at most half the circle, so a longer one gives way to the
    // rest of the circle.
    long longer = USES_MASKS ? 0 : -(span >>> (bitWidth - 1));
    long offset = USES_MASKS ? SIGN : 0;
    long start = (low + (span + 1 & longer)) << spare ^ offset;
    long last = (((span + 1 ^ longer) - longer) << spare) - 1 ^ offset;
    Vector<Number> bias = LONGS.broadcast(inEachLane(start)).reinterpretShape(LANES, 0);
    Vector<Number> limit = LONGS.broadcast(inEachLane(last)).reinterpretShape(LANES, 0);
    long words = packed.offset();
    long targetAt = bits.offset();
    int up = spare;
    for (int row = 0; row < blocks * BITS; row++) {
      int position = (row & -BITS) * FastLanes.ROW_BYTES + ROW_STARTS[row & BITS - 1];
      for (int unit = 0; unit < FastLanes.ROW_BYTES; unit += UNIT_BYTES) {
        long outside = 0;
        LongVector signs = LongVector.zero(LONGS);
        for (int at = 0; at < UNIT_BYTES; at += BYTES) {
          LongVector values =
              LongVector.fromMemorySegment(LONGS, source, words + unit + at, LITTLE_ENDIAN)
                  .lanewise(LSHL, up);
          if (up > spare) {
            values =
                values.bitwiseBlend(
                    LongVector.fromMemorySegment(
                            LONGS, source, words - FastLanes.ROW_BYTES + unit + at, LITTLE_ENDIAN)
                        .lanewise(LSHR, BITS - up),
                    ((1L << up) - 1) * EACH_LANE);
          }
          Vector<Number> distance = values.reinterpretShape(LANES, 0).sub(bias);
          if (USES_MASKS) {
            outside |= distance.compare(GT, limit).toLong() << (at / WIDTH);
          } else {
            signs =
                limit
                    .sub(distance)
                    .lanewise(OR, distance)
                    .reinterpretAsLongs()
                    .and(SIGN * EACH_LANE)
                    .or(signs.lanewise(LSHR, 1));
          }
        }
        if (!USES_MASKS) {
          long first = signs.lane(0);
          long second = signs.lane(1);
          for (int lane = 0; lane < COUNT / 2; lane++) {
            int top = BITS * lane + BITS - 8;
            outside |= SPREAD[(int) (first >>> top) & 0xFF] << lane;
            outside |= SPREAD[(int) (second >>> top) & 0xFF] << (COUNT / 2 + lane);
          }
        }
        long found = ~outside ^ longer;
        long to = targetAt + ((position + unit) >>> Integer.numberOfTrailingZeros(BITS));
        if (WIDTH == 8) {
          target.set(I16_AT, to, (short) found);
        } else if (WIDTH == 4) {
          target.set(I32_AT, to, (int) found);
        } else {
          target.set(I64_AT, to, found);
        }
      }
      up -= bitWidth;
      words += up >> 31 & FastLanes.ROW_BYTES;
      up &= BITS - 1;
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

  /// The codes are bytes, and `members` has a bit for every byte.
  @Override
  public void matchSet(
      Span codes, int from, int to, Span members, int size, Mask mask, int[] spare) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment words = mask.words().segment();
    MemorySegment source = codes.segment();
    long wordsAt = mask.words().offset() + (from >>> 3);
    long sourceAt = codes.offset() + from;
    ByteVector lower =
        ByteVector.fromMemorySegment(BYTES_16, members.segment(), members.offset(), LITTLE_ENDIAN);
    ByteVector upper =
        ByteVector.fromMemorySegment(
            BYTES_16, members.segment(), members.offset() + 16, LITTLE_ENDIAN);
    for (int word = 0, count = (to - from) >>> 6; word < count; word++) {
      long missing = 0;
      for (int i = 0; i < 64; i += 16) {
        ByteVector code =
            ByteVector.fromMemorySegment(
                BYTES_16, source, sourceAt + 64L * word + i, LITTLE_ENDIAN);
        // A selection looks only at the low four bits of each byte.
        ByteVector index = code.reinterpretAsLongs().lanewise(LSHR, 3).reinterpretAsBytes();
        missing |=
            index
                    .selectFrom(lower)
                    .blend(index.selectFrom(upper), code.lt((byte) 0))
                    .and(code.selectFrom(BIT_OF_CODE))
                    .eq((byte) 0)
                    .toLong()
                << i;
      }
      words.set(I64_AT, wordsAt + 8L * word, words.get(I64_AT, wordsAt + 8L * word) & ~missing);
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
  public boolean narrow(Span in, int from, int to, long min, long max, Span out) {
    if (from == to) {
      discard(new Object());
      return true;
    }
    MemorySegment source = in.segment();
    MemorySegment target = out.segment();
    long sourceAt = in.offset() + (long) WIDTH * from;
    long targetAt = out.offset() + (long) (WIDTH / 2) * from;
    Vector<Number> least = LONGS.broadcast(inEachLane(min)).reinterpretShape(LANES, 0);
    Vector<Number> greatest = LONGS.broadcast(inEachLane(max)).reinterpretShape(LANES, 0);
    LongVector outside = LongVector.zero(LONGS);
    for (int i = 0, count = to - from; i < count; i += COUNT) {
      Vector<Number> value =
          LANES.fromMemorySegment(source, sourceAt + (long) WIDTH * i, LITTLE_ENDIAN);
      outside = outside.or(value.sub(least).lanewise(OR, greatest.sub(value)).reinterpretAsLongs());
      value
          .convertShape(TO_HALVES, HALVES, 0)
          .intoMemorySegment(target, targetAt + (long) (WIDTH / 2) * i, LITTLE_ENDIAN);
    }
    return (outside.reduceLanes(OR) & SIGN * EACH_LANE) == 0;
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

  @Override
  public void highParts(Span codes, Span table, int from, int to, Span out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment source = codes.segment();
    MemorySegment target = out.segment();
    long sourceAt = codes.offset();
    long targetAt = out.offset();
    ShortVector entries =
        ShortVector.fromMemorySegment(SHORTS, table.segment(), table.offset(), LITTLE_ENDIAN);
    for (long at = 2L * from; at < 2L * to; at += BYTES) {
      ShortVector.fromMemorySegment(SHORTS, source, sourceAt + at, LITTLE_ENDIAN)
          .and((short) 7)
          .selectFrom(entries)
          .intoMemorySegment(target, targetAt + at, LITTLE_ENDIAN);
    }
  }

  @Override
  public void joinParts(Span high, int lowBits, Span low, int from, int to, Span out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment highs = high.segment();
    MemorySegment lows = low.segment();
    MemorySegment target = out.segment();
    long highsAt = high.offset();
    long lowsAt = low.offset();
    long targetAt = out.offset();
    // Shifting whole longs is safe once the bits that would leave a lane are cleared.
    long kept = inEachLane(0xFFFF & LANE >>> lowBits);
    for (long i = from; i < to; i += COUNT) {
      I16.fromMemorySegment(highs, highsAt + 2 * i, LITTLE_ENDIAN)
          .convertShape(FROM_I16, LANES, 0)
          .reinterpretAsLongs()
          .and(kept)
          .lanewise(LSHL, lowBits)
          .or(LongVector.fromMemorySegment(LONGS, lows, lowsAt + WIDTH * i, LITTLE_ENDIAN))
          .intoMemorySegment(target, targetAt + WIDTH * i, LITTLE_ENDIAN);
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
  public void lookupPairs(Span table, Rows rows, Span out) {
    int count = rows.count();
    if (count == 0) {
      discard(new Object());
      return;
    }
    MemorySegment values = table.segment();
    MemorySegment distances = rows.distances().segment();
    MemorySegment target = out.segment();
    long valuesAt = table.offset() + 16L * rows.base();
    long distancesAt = rows.distances().offset();
    long targetAt = out.offset();
    for (int i = 0; i < count; i++) {
      long at = valuesAt + 16L * distances.get(I32_AT, distancesAt + 4L * i);
      ByteVector.fromMemorySegment(BYTES_16, values, at, LITTLE_ENDIAN)
          .intoMemorySegment(target, targetAt + 16L * i, LITTLE_ENDIAN);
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
    long next = out.offset() + (long) WIDTH * kept;
    for (int start = from; start < to; start += 64) {
      long word = words.get(I64_AT, mask.words().offset() + (start >>> 3));
      long first = in.offset() + (long) WIDTH * start;
      for (long at = first; at < first + 64 * WIDTH; at += BYTES) {
        long bits = word & (-1L >>> -COUNT);
        if (PERMUTES) {
          IntVector.fromArray(INTS, KEPT_FIRST, (int) bits * (BYTES / 4))
              .selectFrom(IntVector.fromMemorySegment(INTS, source, at, LITTLE_ENDIAN))
              .intoMemorySegment(target, next, LITTLE_ENDIAN);
        } else {
          LANES
              .fromMemorySegment(source, at, LITTLE_ENDIAN)
              .compress(VectorMask.fromLong(LANES, bits))
              .intoMemorySegment(target, next, LITTLE_ENDIAN);
        }
        next += (long) WIDTH * Long.bitCount(bits);
        word >>>= COUNT;
      }
    }
    return (int) ((next - out.offset()) / WIDTH);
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
    return 64 * magnitude(xBits.reduceLanes(OR)) + magnitude(yBits.reduceLanes(OR));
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
    return magnitude(bits.reduceLanes(OR));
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
      for (int done = 0; done < 64; done += COUNT) {
        int i = done ^ COUNT;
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
      seen = bits.reduceLanes(OR);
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

  @Override
  public void sumProducts(boolean differences, ListPairs pairs, int from, int to, Span out) {
    if (from == to) {
      discard(new Object());
      return;
    }
    MemorySegment x = pairs.x.segment();
    MemorySegment y = pairs.y.segment();
    MemorySegment xStarts = pairs.xStarts.segment();
    MemorySegment yStarts = pairs.yStarts.segment();
    MemorySegment sizes = pairs.sizes.segment();
    MemorySegment target = out.segment();
    long xStartsAt = pairs.xStarts.offset();
    long yStartsAt = pairs.yStarts.offset();
    long sizesAt = pairs.sizes.offset();
    long xBase = pairs.x.offset();
    long yBase = pairs.y.offset();
    long targetAt = out.offset();
    for (long pair = from; pair < to; pair++) {
      long xAt = xBase + (long) WIDTH * xStarts.get(I32_AT, xStartsAt + 4 * pair);
      long yAt = yBase + (long) WIDTH * yStarts.get(I32_AT, yStartsAt + 4 * pair);
      long bytes = (long) WIDTH * sizes.get(I32_AT, sizesAt + 4 * pair) & -ListPairs.GROUP_BYTES;
      // The sums of a group take one, two or four vectors, which take turns as `a`.
      Vector<Number> a = FLOATS.broadcast(0);
      Vector<Number> b = a;
      Vector<Number> c = a;
      Vector<Number> d = a;
      for (long at = 0; at < bytes; at += BYTES) {
        Vector<Number> left = FLOATS.fromMemorySegment(x, xAt + at, LITTLE_ENDIAN);
        Vector<Number> right = FLOATS.fromMemorySegment(y, yAt + at, LITTLE_ENDIAN);
        Vector<Number> difference = left.sub(right);
        Vector<Number> sum = (differences ? difference.mul(difference) : left.mul(right)).add(a);
        a = BYTES == 64 ? sum : b;
        b = BYTES == 32 ? sum : c;
        c = d;
        d = sum;
      }
      // C2 does not know the class of a vector that a loop carries, so none is the receiver of a
      // call.
      a = FLOATS.broadcast(0).add(a);
      if (BYTES == 32) {
        a = a.add(b);
      } else if (BYTES == 16) {
        a = a.add(c).add(FLOATS.broadcast(0).add(b).add(d));
      }
      if (BYTES > 32) {
        a = a.add(a.reinterpretAsInts().rearrange(SWAP_32).reinterpretShape(FLOATS, 0));
      }
      if (BYTES > 16) {
        a = a.add(a.reinterpretAsInts().rearrange(SWAP_16).reinterpretShape(FLOATS, 0));
      }
      a = a.add(a.reinterpretAsInts().rearrange(SWAP_8).reinterpretShape(FLOATS, 0));
      if (WIDTH == 4) {
        a = a.add(a.reinterpretAsInts().rearrange(SWAP_4).reinterpretShape(FLOATS, 0));
        target.set(I32_AT, targetAt + 4 * pair, a.reinterpretAsInts().lane(0));
      } else {
        target.set(I64_AT, targetAt + 8 * pair, a.reinterpretAsLongs().lane(0));
      }
    }
  }
}
