package dev.eddy.exec.sort;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.eddy.exec.StateFixture;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class OrderProperties extends StateFixture {
  private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
  private static final long[] EDGES = {0, 1, INFINITY - 1, INFINITY, INFINITY + 1, Long.MAX_VALUE};

  /// With few edges, many batches have no sign and no NaN, and others have just one.
  @Property(tries = 300)
  void theKeysOfManyDoublesAreThoseOfEach(@ForAll long seed) {
    Random random = new Random(seed);
    w.scratch().reset();
    Vector doubles = w.scratch().fixed(Type.F64, 1 + random.nextInt(1200));
    for (int row = 0; row < doubles.length(); row++) {
      doubles.data().setLong(8L * row, random.nextLong(INFINITY));
    }
    for (int edges = random.nextInt(4); edges > 0; edges--) {
      long sign = random.nextLong() & Long.MIN_VALUE;
      long bits = EDGES[random.nextInt(EDGES.length)] | sign;
      doubles.data().setLong(8L * random.nextInt(doubles.length()), bits);
    }
    Order order = Order.of(Type.F64);
    Span keys = order.keys(doubles, w);
    for (int row = 0; row < doubles.length(); row++) {
      assertEquals(order.key(doubles, row), keys.getLong(8L * row));
    }
  }
}
