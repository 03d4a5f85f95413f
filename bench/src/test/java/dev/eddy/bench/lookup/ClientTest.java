package dev.eddy.bench.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class ClientTest {
  private final Request request = new Request(Lookup.POINT, 1, 0);

  @Test
  void aStallIsChargedToEveryRequestThatFellDueInIt() throws Exception {
    long milli = 1_000_000;
    Server stallsOnce =
        (_, tally) -> {
          for (long end = System.nanoTime() + 100 * milli;
              tally.rows() == 0 && System.nanoTime() - end < 0; ) {
            Thread.yield();
          }
          tally.addRows(1);
        };
    Histogram latencies = Client.newHistogram();
    new Client(stallsOnce, request, 0).serveAtRate(milli, 100 * milli, latencies);
    assertThat(latencies.getTotalCount()).isEqualTo(100);
    assertThat(latencies.getValueAtPercentile(50)).isGreaterThan(45 * milli);
  }
}
