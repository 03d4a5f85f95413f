package dev.eddy.memory.number;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/// Division by multiplication against the processor's own.
@PropertyDefaults(tries = 500, shrinking = ShrinkingMode.OFF)
class DivisorProperties {
  /// Near a power of two, or anywhere below one.
  private static long edgy(Random random, int bits) {
    long power = -1L >>> -(1 + random.nextInt(bits));
    return random.nextBoolean() ? power - random.nextInt(3) : random.nextLong() & power;
  }

  @Property
  void quotientsAreExact(@ForAll long seed, @ForAll boolean signed) {
    Random random = new Random(seed);
    long divisor = Math.max(1, edgy(random, 63) + random.nextInt(3));
    int bits = random.nextBoolean() ? 31 : 63;
    long greatest = -1L >>> -bits;
    long[] values = new long[64];
    for (int i = 0; i < values.length; i++) {
      long size = i < 8 ? greatest : edgy(random, bits);
      size = Math.max(0, i % 2 == 0 ? size : size / divisor * divisor - random.nextInt(2));
      values[i] = signed && random.nextBoolean() ? ~size : size;
    }
    long[] out = new long[values.length];
    Divisor fast = new Divisor(7).set(divisor);
    fast.floor(values, out, values.length);
    assertThat(out).isEqualTo(LongStream.of(values).map(v -> Math.floorDiv(v, divisor)).toArray());
    fast.truncate(values, out, values.length);
    assertThat(out).isEqualTo(LongStream.of(values).map(v -> v / divisor).toArray());
  }
}
