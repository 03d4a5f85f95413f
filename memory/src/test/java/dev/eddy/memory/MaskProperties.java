package dev.eddy.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/// Every operation must agree with [BitSet], and leave the bits past the length clear.
class MaskProperties {
  private static final int[] LENGTHS = {0, 1, 7, 8, 63, 64, 65, 127, 128, 129, 200, 256, 515};

  private Random random;
  private int length;
  private BitSet model;
  private Mask mask;
  private int from;
  private int to;

  private void start(long seed) {
    random = new Random(seed);
    length = LENGTHS[random.nextInt(LENGTHS.length)];
    model = bits(length);
    mask = mask(model, length);
    from = position(length);
    to = from + position(length - from);
  }

  /// Favours the multiples of 8 and 64, which have paths of their own.
  private int position(int most) {
    return random.nextInt(5) == 0
        ? most
        : random.nextInt(most + 1) & (-1 << (3 * random.nextInt(3)));
  }

  private BitSet bits(int count) {
    double density = new double[] {0, 0.02, 0.5, 0.98, 1}[random.nextInt(5)];
    BitSet bits = new BitSet();
    IntStream.range(0, count).filter(_ -> random.nextDouble() < density).forEach(bits::set);
    return bits;
  }

  private static Mask mask(BitSet bits, int count) {
    return new Mask()
        .wrap(Spans.of(Arrays.copyOf(bits.toByteArray(), (int) Mask.byteSize(count))), count);
  }

  private void assertSame() {
    assertThat(BitSet.valueOf(mask.words().toArray(0, 8 * mask.wordCount()))).isEqualTo(model);
  }

  @Property(tries = 400)
  void countsAndSearches(@ForAll long seed) {
    start(seed);
    int next = model.nextSetBit(from);
    assertThat(mask.count()).isEqualTo(model.cardinality());
    assertThat(mask.isEmpty()).isEqualTo(model.isEmpty());
    assertThat(mask.count(from, to)).isEqualTo(model.get(from, to).cardinality());
    assertThat(mask.nextSet(from)).isEqualTo(next < 0 ? length : next);
    assertThat(mask.nextSet(from, to)).isEqualTo(next < 0 ? to : Math.min(next, to));
    assertThat(IntStream.range(0, length).filter(mask::get).toArray())
        .isEqualTo(model.stream().toArray());
  }

  @Property(tries = 400)
  void fillsAndSingleBits(@ForAll long seed) {
    start(seed);
    boolean value = random.nextBoolean();
    mask.fill(from, to, value);
    model.set(from, to, value);
    assertSame();
    if (from < length) {
      mask.set(from);
      assertThat(mask.get(from)).isTrue();
      mask.clear(from);
      assertThat(mask.get(from)).isFalse();
      mask.put(from, value);
      model.set(from, value);
      assertSame();
    }
    mask.invert();
    model.flip(0, length);
    assertSame();
    mask.fill(value);
    model.set(0, length, value);
    assertSame();
  }

  @Property(tries = 200)
  void wholeMaskLogic(@ForAll long seed) {
    start(seed);
    BitSet other = bits(length);
    mask.or(mask(other, length));
    model.or(other);
    assertSame();
    other = bits(length);
    mask.and(mask(other, length));
    model.and(other);
    assertSame();
    other = bits(length);
    mask.andNot(mask(other, length));
    model.andNot(other);
    assertSame();
  }

  @Property(tries = 600)
  void rangesAtAnyAlignment(@ForAll long seed, @ForAll boolean copy) {
    start(seed);
    int start = position(200);
    int sourceLength = start + to - from + position(70);
    BitSet source = bits(sourceLength);
    if (copy) {
      // A bitmap in a file ends at a byte, not a word.
      byte[] bitmap = Arrays.copyOf(source.toByteArray(), Math.ceilDiv(sourceLength, 8));
      mask.copy(from, Spans.of(bitmap), start, to - from);
    } else {
      mask.and(from, mask(source, sourceLength), start, to - from);
    }
    for (int bit = from; bit < to; bit++) {
      model.set(bit, source.get(start + bit - from) && (copy || model.get(bit)));
    }
    assertSame();
  }

  @Property(tries = 600)
  void listsAndKeepsRows(@ForAll long seed) {
    start(seed);
    int room = random.nextBoolean() ? to - from : random.nextInt(to - from + 1);
    Rows rows = new Rows().wrap(Spans.zeros(4L * room), room, 0);
    mask.list(from, to, rows);
    int[] expected = model.get(from, to).stream().limit(room).toArray();
    assertThat(IntStream.range(0, rows.count()).map(rows::get).toArray()).isEqualTo(expected);

    Rows shifted = new Rows().wrap(rows.distances(), rows.count(), from);
    if (expected.length > 0) {
      assertThat(shifted.min()).isEqualTo(from + expected[0]);
      assertThat(shifted.max()).isEqualTo(from + expected[expected.length - 1]);
    }
    BitSet keep = bits(expected.length);
    mask.keepListed(shifted, mask(keep, expected.length));
    for (int i = 0; i < expected.length; i++) {
      model.set(from + expected[i], keep.get(i));
    }
    assertSame();
  }
}
