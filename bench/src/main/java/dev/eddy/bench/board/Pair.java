package dev.eddy.bench.board;

import dev.eddy.bench.Contender;
import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// Two engines that share nothing, and serve each request at once. Its time is for one of the two
/// answers, so it shows the most that a second thread can gain on this machine.
final class Pair implements Contender {
  private final Contender first;
  private final Contender second;
  private final Tally secondTally = new Tally();
  private final ExecutorService otherThread = Executors.newSingleThreadExecutor();

  Pair(Contender first, Contender second) {
    this.first = first;
    this.second = second;
  }

  @Override
  public void draw(long number) throws IOException {
    first.draw(number);
    second.draw(number);
  }

  @Override
  public void run(Tally tally) throws IOException, SQLException {
    Future<Long> other = otherThread.submit(() -> nanos(second, secondTally));
    long own = nanos(first, tally);
    try {
      // Their rates add up, as they would if the quicker took work from the slower.
      tally.setOwnNanos((long) (1 / (1.0 / own + 1.0 / other.get())));
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException("the second engine did not finish", e);
    }
  }

  private static long nanos(Contender contender, Tally tally) throws IOException, SQLException {
    tally.reset();
    long start = System.nanoTime();
    contender.run(tally);
    return tally.nanosOr(System.nanoTime() - start);
  }

  @Override
  public void close() throws IOException, SQLException {
    try (first;
        second) {
      otherThread.close();
    }
  }
}
