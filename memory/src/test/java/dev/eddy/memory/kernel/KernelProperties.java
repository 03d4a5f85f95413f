package dev.eddy.memory.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.ElementRows;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.testkit.kernels.KernelHarness;
import dev.eddy.testkit.kernels.Packing;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;

/// Each kernel's SIMD twin, its scalar twin and a plain formula must agree. Inputs and outputs have
/// exactly the size that the kernel may touch.
@PropertyDefaults(tries = 80, shrinking = ShrinkingMode.OFF)
class KernelProperties {
  private static final List<Integer> LENGTHS =
      List.of(0, 1, 7, 63, 64, 65, 71, 72, 127, 128, 129, 200, 321);

  private final KernelHarness harness = new KernelHarness(Kernels.Mode.SIMD);
  private final Scratch scratch = harness.scratch;
  private final Kernels simd = harness.kernels;
  private final List<Kernels> twins = List.of(new Kernels(Kernels.Mode.SCALAR), simd);

  private Random random;
  private int width;
  private int count;
  private long lane;

  /// Runs every property, and prints the SIMD state, for [VectorSizesTest].
  public static void main(String[] args) throws ReflectiveOperationException {
    for (Method method : KernelProperties.class.getDeclaredMethods()) {
      if (method.isAnnotationPresent(Property.class)) {
        KernelProperties properties = new KernelProperties();
        for (long seed = 0; seed < 300; seed++) {
          method.invoke(properties, seed);
        }
        properties.simdRanAndNothingLeaks();
      }
    }
    System.out.println(Simd.describe());
  }

  @AfterProperty
  void simdRanAndNothingLeaks() {
    harness.close();
    assertThat(simd.simdCalls()).isPositive();
  }

  private void start(long seed, int narrowest) {
    scratch.reset();
    random = new Random(new SplittableRandom(seed).nextLong());
    width =
        KernelHarness.pick(
            Stream.of(1, 2, 4, 8).filter(bytes -> bytes >= narrowest).toList(), random);
    count = KernelHarness.pick(LENGTHS, random);
    lane = -1L >>> (64 - 8 * width);
  }

  /// Often an extreme of the lane, signed or not, or close to one.
  private long value() {
    return random.nextBoolean()
        ? random.nextLong() >>> random.nextInt(random.nextBoolean() ? 1 : 64) & lane
        : (random.nextBoolean() ? 0 : lane >>> 1) + random.nextInt(-2, 3) & lane;
  }

  private long[] values(int length) {
    return LongStream.generate(this::value).limit(length).toArray();
  }

  private long signed(long value, int bytes) {
    return extend(bytes, true, value);
  }

  /// The low `bytes` bytes of `value`, as a signed or an unsigned number.
  private static long extend(int bytes, boolean signed, long value) {
    int spare = 64 - 8 * bytes;
    return signed ? value << spare >> spare : value << spare >>> spare;
  }

  private void assertWrites(LongStream expected, int slack, BiConsumer<Kernels, Span> kernel) {
    long[] wanted = expected.map(value -> value & lane).toArray();
    for (Kernels twin : twins) {
      byte[] dirt = new byte[wanted.length * width + slack];
      random.nextBytes(dirt);
      Span out = harness.span(dirt);
      kernel.accept(twin, out);
      assertThat(
              IntStream.range(0, wanted.length)
                  .mapToLong(i -> out.signedAt(width, i) & lane)
                  .toArray())
          .as("%s twin of width %d", twin == simd ? "SIMD" : "scalar", width)
          .isEqualTo(wanted);
    }
  }

  private void assertKeeps(IntPredicate passes, BiConsumer<Kernels, Mask> kernel) {
    BitSet start = KernelHarness.randomBits(count, random);
    for (Kernels twin : twins) {
      Mask mask = harness.mask(start, count);
      kernel.accept(twin, mask);
      assertThat(KernelHarness.bits(mask))
          .as("%s twin of width %d", twin == simd ? "SIMD" : "scalar", width)
          .isEqualTo(KernelHarness.where(count, row -> start.get(row) && passes.test(row)));
    }
  }

  private int bitWidth(int most) {
    return random.nextInt(4) == 0 ? most : random.nextInt(1, most + 1);
  }

  private long[] blocksOf(int bitWidth) {
    return LongStream.of(values(1024 * random.nextInt(1, 3)))
        .map(value -> value & (-1L >>> (64 - bitWidth)))
        .toArray();
  }

  @Property
  void unpackAndGatherPacked(@ForAll long seed) {
    start(seed, 1);
    int bitWidth = bitWidth(8 * width);
    long[] values = blocksOf(bitWidth);
    Span packed = harness.span(Packing.pack(values, width, bitWidth));
    long reference = signed(value(), width);
    assertWrites(
        LongStream.of(values).map(value -> value + reference),
        0,
        (twin, out) -> twin.unpack(width, packed, bitWidth, values.length / 1024, reference, out));
    int offset = random.nextInt(1024);
    int[] rows = random.ints(count, 0, values.length - offset).toArray();
    assertWrites(
        IntStream.of(rows).mapToLong(row -> values[offset + row] + reference),
        0,
        (twin, out) ->
            twin.gatherPacked(
                width, packed, bitWidth, offset, harness.rows(rows, 3), reference, out));
  }

  @Property
  void unpackMatch(@ForAll long seed) {
    start(seed, 1);
    int bitWidth = bitWidth(8 * width - 1);
    long bits = -1L >>> (64 - bitWidth);
    long[] values = blocksOf(bitWidth);
    Span packed = harness.span(Packing.pack(values, width, bitWidth));
    long low = values[0];
    long span = random.nextBoolean() ? value() & bits : (bits >>> 1) + random.nextInt(-1, 2) & bits;
    count = values.length;
    assertKeeps(
        row -> (values[row] - low & bits) <= span,
        (twin, mask) -> {
          Mask found = scratch.mask(count).fill(random.nextBoolean());
          twin.unpackMatch(width, packed, bitWidth, count / 1024, low, span, found.words());
          mask.and(found);
        });
  }

  @Property
  void match(@ForAll long seed) {
    start(seed, 1);
    boolean floats = width > 1 && random.nextBoolean();
    long[] values = values(count);
    long low = signed(value(), width);
    long span = value();
    assertKeeps(
        row -> {
          long key =
              floats && signed(values[row], width) < 0 ? values[row] ^ (lane >>> 1) : values[row];
          return Long.compareUnsigned(key - low & lane, span) <= 0;
        },
        (twin, mask) -> twin.match(width, harness.span(width, values), floats, low, span, mask));
  }

  @Property
  void matchSet(@ForAll long seed) {
    start(seed, 1);
    int size =
        KernelHarness.pick(List.of(1, 2, 9, 64, 100, 128, 129, 255, 256, 257, 512, 513), random);
    BitSet members = KernelHarness.where(size, _ -> random.nextBoolean());
    boolean strays = random.nextBoolean();
    long[] codes =
        LongStream.generate(
                () -> strays && random.nextInt(4) == 0 ? value() : random.nextInt(size + 1) & lane)
            .limit(count)
            .toArray();
    assertKeeps(
        row -> codes[row] >= 0 && codes[row] < size && members.get((int) codes[row]),
        (twin, mask) ->
            twin.matchSet(
                width, harness.span(width, codes), harness.mask(members, size), mask, scratch));
  }

  @Property
  void add(@ForAll long seed) {
    start(seed, 1);
    long[] values = values(count);
    long reference = random.nextBoolean() ? value() : signed(value(), width);
    assertWrites(
        LongStream.of(values).map(value -> value + reference),
        0,
        (twin, out) -> twin.add(width, input(values, out), count, reference, out));
  }

  /// The values, half the time in the output itself.
  private Span input(long[] values, Span out) {
    Span in = harness.span(width, values);
    if (random.nextBoolean()) {
      return in;
    }
    out.copyFrom(0, in, 0, in.length());
    return out;
  }

  @Property
  void widen(@ForAll long seed) {
    start(seed, 2);
    int inWidth = 1 << random.nextInt(Integer.numberOfTrailingZeros(width));
    boolean signed = random.nextBoolean();
    long[] values = values(count);
    assertWrites(
        LongStream.of(values).map(value -> extend(inWidth, signed, value)),
        0,
        (twin, out) ->
            twin.widen(width, harness.span(inWidth, values), inWidth, signed, count, out));
  }

  @Property
  void narrow(@ForAll long seed) {
    start(seed, 2);
    int inWidth = width;
    width = 1 << random.nextInt(Integer.numberOfTrailingZeros(inWidth));
    long size = 1L << (8 * width);
    long min = random.nextBoolean() ? 0 : -size / 2;
    long max = min + size - 1;
    long[] values = random.longs(count, min, max + 1).toArray();
    if (count > 0) {
      values[random.nextInt(count)] =
          KernelHarness.pick(List.of(min - 1, min, max, max + 1, signed(value(), inWidth)), random);
    }
    lane = size - 1;
    Span in = harness.span(inWidth, values);
    if (LongStream.of(values).allMatch(value -> value >= min && value <= max)) {
      assertWrites(
          LongStream.of(values),
          0,
          (twin, out) ->
              assertThat(twin.narrow(inWidth, in, count, min, max, width, out, scratch)).isTrue());
      return;
    }
    for (Kernels twin : twins) {
      Span out = harness.span(new byte[width * count]);
      assertThat(twin.narrow(inWidth, in, count, min, max, width, out, scratch)).isFalse();
    }
  }

  @Property
  void alp(@ForAll long seed) {
    start(seed, 4);
    long[] values = values(count);
    String power = "1e" + random.nextInt(11);
    String inverse = "1e-" + random.nextInt(11);
    double first = width == 4 ? Float.parseFloat(power) : Double.parseDouble(power);
    double second = width == 4 ? Float.parseFloat(inverse) : Double.parseDouble(inverse);
    assertWrites(
        LongStream.of(values)
            .map(value ->
                width == 4
                    ? Float.floatToRawIntBits((float) (int) value * (float) first * (float) second)
                    : Double.doubleToRawLongBits((double) value * first * second)),
        0,
        (twin, out) -> twin.alp(width, input(values, out), count, first, second, out));
  }

  @Property
  void lookup(@ForAll long seed) {
    start(seed, 1);
    long[] table =
        values(KernelHarness.pick(List.of(1, 2, 3, 8, 9, 16, 17, 32, 33, 64, 65, 300), random));
    int[] rows = random.ints(count, 0, table.length).toArray();
    Rows listed = harness.rows(rows, random.nextInt(-40, 40));
    assertWrites(
        IntStream.of(rows).mapToLong(row -> table[row]),
        0,
        (twin, out) ->
            twin.lookup(width, harness.span(width, table), table.length, listed, out, scratch));
  }

  @Property
  void lookupPairs(@ForAll long seed) {
    start(seed, 8);
    int size = random.nextInt(1, 300);
    long[] table = values(2 * size);
    int[] rows = random.ints(count, 0, size).toArray();
    Rows listed = harness.rows(rows, random.nextInt(-40, 40));
    assertWrites(
        IntStream.of(rows).boxed().flatMapToLong(row -> Arrays.stream(table, 2 * row, 2 * row + 2)),
        0,
        (twin, out) -> twin.lookup(16, harness.span(8, table), size, listed, out, scratch));
  }

  @Property
  void compact(@ForAll long seed) {
    start(seed, 1);
    long[] values = values(count);
    BitSet kept = KernelHarness.randomBits(count, random);
    assertWrites(
        kept.stream().mapToLong(row -> values[row]),
        Kernels.SLACK,
        (twin, out) ->
            twin.compact(width, harness.span(width, values), harness.mask(kept, count), out));
  }

  @Property
  void blend(@ForAll long seed) {
    start(seed, 1);
    boolean constant = random.nextBoolean();
    long[] values = values(constant ? 1 : count);
    long[] before = values(count);
    BitSet taken = KernelHarness.randomBits(count, random);
    assertWrites(
        IntStream.range(0, count)
            .mapToLong(row -> taken.get(row) ? values[constant ? 0 : row] : before[row]),
        0,
        (twin, out) -> {
          out.copyFrom(0, harness.span(width, before), 0, (long) width * count);
          Span in = harness.span(width, values);
          twin.blend(width, in, constant, harness.mask(taken, count), out, scratch);
        });
  }

  @Property
  void list(@ForAll long seed) {
    start(seed, 1);
    width = 4;
    BitSet set = KernelHarness.randomBits(count, random);
    assertWrites(
        set.stream().asLongStream(),
        0,
        (twin, out) -> {
          Rows rows = twin.list(harness.mask(set, count), set.cardinality(), scratch);
          out.copyFrom(0, rows.distances(), 0, 4L * rows.count());
        });
  }

  @Property
  void expandRuns(@ForAll long seed) {
    start(seed, 1);
    long[] values = values(random.nextInt(1, 20));
    int[] lengths =
        IntStream.generate(
                () -> KernelHarness.pick(List.of(1, 1, 2, 7, 8, 9, 16, 63, 64, 65, 130), random))
            .limit(values.length)
            .toArray();
    int[] ends = lengths.clone();
    Arrays.parallelPrefix(ends, Integer::sum);
    assertWrites(
        IntStream.range(0, values.length)
            .boxed()
            .flatMapToLong(run -> LongStream.range(0, lengths[run]).map(_ -> values[run])),
        Kernels.SLACK,
        (twin, out) ->
            twin.expandRuns(width, harness.span(width, values), harness.rows(ends, 0), out));
  }

  @Property
  void stretchesAreUnpackedAndCopied(@ForAll long seed) {
    start(seed, 1);
    int bitWidth = bitWidth(8 * width);
    long[] values =
        LongStream.of(values(3072)).map(value -> value & Mask.lowBits(bitWidth)).toArray();
    Span packed = harness.span(Packing.pack(values, width, bitWidth));
    long reference = signed(value(), width);
    int offset = random.nextInt(64);
    int size = KernelHarness.pick(List.of(12, 17, 64, 100, 333), random);
    int[] lists = random.ints(random.nextInt(1, 8), 0, (values.length - offset) / size).toArray();
    Rows rows = ElementRows.of(harness.rows(lists, 2), size, scratch);
    assertThat(rows.stretchEnds()).isNotNull();
    long[] wanted =
        IntStream.range(0, lists.length * size)
            .mapToLong(i -> values[offset + lists[i / size] * size + i % size])
            .toArray();
    assertWrites(
        LongStream.of(wanted).map(value -> value + reference),
        0,
        (twin, out) -> twin.gatherPacked(width, packed, bitWidth, offset, rows, reference, out));
    Span table = harness.span(width, values);
    assertWrites(
        LongStream.of(wanted),
        0,
        (twin, out) ->
            twin.lookup(width, table, values.length, scratch.shift(rows, offset), out, scratch));
  }

  @Property
  void highParts(@ForAll long seed) {
    start(seed, 2);
    width = 2;
    lane = 0xFFFF;
    long[] codes = values(count);
    long[] table = values(Kernels.SLACK / 2);
    assertWrites(
        LongStream.of(codes).map(code -> table[(int) code & 7]),
        0,
        (twin, out) -> twin.highParts(input(codes, out), harness.span(2, table), count, out));
  }

  @Property
  void joinParts(@ForAll long seed) {
    start(seed, 4);
    long[] high = random.longs(count, 0, 1 << 16).toArray();
    long[] low = values(count);
    int lowBits = random.nextInt(8 * width);
    assertWrites(
        IntStream.range(0, count).mapToLong(i -> high[i] << lowBits | low[i]),
        0,
        (twin, out) ->
            twin.joinParts(width, harness.span(2, high), lowBits, input(low, out), count, out));
  }

  @Property
  void sumProductsAddsInOneOrder(@ForAll long seed) {
    start(seed, 4);
    boolean differences = random.nextBoolean();
    double[] x = floats(count);
    double[] y = floats(count);
    long[] sizes = random.longs(random.nextInt(1, 6), 0, count + 1).toArray();
    long[] xStarts = LongStream.of(sizes).map(size -> random.nextLong(count - size + 1)).toArray();
    long[] yStarts = LongStream.of(sizes).map(size -> count - size).toArray();
    long[] sums = new long[sizes.length];
    for (int pair = 0; pair < sums.length; pair++) {
      double[] terms = new double[(int) sizes[pair]];
      for (int i = 0; i < terms.length; i++) {
        double a = x[(int) xStarts[pair] + i];
        double b = y[(int) yStarts[pair] + i];
        terms[i] = round(differences ? round(a - b) * round(a - b) : a * b);
      }
      sums[pair] = bits(sumInOrder(terms));
    }
    ListPairs pairs =
        new ListPairs()
            .wrap(
                harness.span(width, Arrays.stream(x).mapToLong(this::bits).toArray()),
                harness.span(4, xStarts),
                harness.span(width, Arrays.stream(y).mapToLong(this::bits).toArray()),
                harness.span(4, yStarts),
                harness.span(4, sizes));
    assertWrites(
        LongStream.of(sums),
        0,
        (twin, out) -> twin.sumProducts(width, differences, pairs, sums.length, out));
  }

  /// Of many magnitudes, so that another order of summation gives other bits.
  private double[] floats(int length) {
    return random
        .doubles(length)
        .map(value -> round(Math.scalb(value - 0.5, random.nextInt(12))))
        .toArray();
  }

  private double sumInOrder(double[] terms) {
    double[] sums = new double[64 / width];
    int whole = terms.length & -sums.length;
    for (int i = 0; i < whole; i++) {
      sums[i % sums.length] = round(sums[i % sums.length] + terms[i]);
    }
    for (int half = sums.length / 2; half > 0; half /= 2) {
      for (int i = 0; i < half; i++) {
        sums[i] = round(sums[i] + sums[i + half]);
      }
    }
    return Arrays.stream(terms, whole, terms.length).reduce(sums[0], Double::sum);
  }

  private double round(double value) {
    return width == 4 ? (float) value : value;
  }

  private long bits(double value) {
    return width == 4 ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
  }
}
