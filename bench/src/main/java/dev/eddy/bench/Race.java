package dev.eddy.bench;

import com.sun.management.ThreadMXBean;
import dev.eddy.Eddy;
import dev.eddy.Switches;
import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Times engines in turn, so that whatever slows the machine slows them all.
///
/// Each round has a new list of requests. Every engine starts at its top and serves as many as fit
/// in a turn, at least one, and each answer must equal that of any engine that got as far.
public final class Race {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int MOST_REQUESTS_IN_A_TURN = 1 << 16;

  /// Eddy's pool makes descriptors in a query's first few executions, however long each takes.
  private static final int SETTLING_TURNS = 5;

  /// @param scale those of one scale read the same rows, and are checked against each other
  public record Entrant(String name, Contender contender, double scale) {}

  /// @param warmUp the period of [Warming]
  public record Pace(Duration warmUp, Duration turn, int rounds) {}

  /// What one request cost. Reads, their bytes and allocations from the pool are Eddy's alone.
  ///
  /// @param roundNanos the median time in each round
  /// @param heapBytes over all threads: the median over the rounds of the mean, rounded up
  public record Result(
      long[] roundNanos,
      long heapBytes,
      double rows,
      double allocations,
      double reads,
      double bytesRead) {
    public long nanos() {
      return median(roundNanos);
    }

    /// How many times as fast as `other` this was.
    public double speed(Result other) {
      return (double) other.nanos() / (double) nanos();
    }

    /// The same for each round, in ascending order.
    public double[] roundSpeeds(Result other) {
      return IntStream.range(0, roundNanos.length)
          .mapToDouble(round -> (double) other.roundNanos[round] / (double) roundNanos[round])
          .sorted()
          .toArray();
    }
  }

  private final Pace pace;
  private final Tally tally = new Tally();
  private long firstRequest;

  private Race(Pace pace) {
    this.pace = pace;
  }

  /// Returns a result for each entrant.
  ///
  /// @throws Disagreement if two answer a request differently
  public static List<Result> run(List<Entrant> entrants, Pace pace)
      throws IOException, SQLException {
    return new Race(pace).run(entrants);
  }

  private List<Result> run(List<Entrant> entrants) throws IOException, SQLException {
    List<Turn> turns = entrants.stream().map(Turn::new).toList();
    for (Turn turn : turns) {
      warm(turn);
    }
    for (int round = 0; round < pace.rounds; round++) {
      for (int i = 0; i < turns.size(); i++) {
        turns.get(i).take(round);
        for (Turn earlier : turns.subList(0, i)) {
          turns.get(i).checkAgainst(earlier);
        }
      }
      firstRequest += MOST_REQUESTS_IN_A_TURN;
    }
    return turns.stream().map(Turn::result).toList();
  }

  private void warm(Turn turn) throws IOException, SQLException {
    Warming.Work work =
        () -> {
          turn.take(0);
          firstRequest += MOST_REQUESTS_IN_A_TURN;
        };
    Warming.run(pace.warmUp, work);
    boolean settles = !pace.warmUp.isZero() && turn.entrant.contender.eddy() != null;
    for (int i = 0; settles && i < SETTLING_TURNS && turn.roundHeapBytes[0] > 0; i++) {
      work.run();
    }
  }

  public static long median(long[] samples) {
    long[] sorted = samples.clone();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private final class Turn {
    private final Entrant entrant;
    private final long[] nanos = new long[MOST_REQUESTS_IN_A_TURN];
    private final long[] rows = new long[MOST_REQUESTS_IN_A_TURN];
    private final long[] checksums = new long[MOST_REQUESTS_IN_A_TURN];
    private final long[] roundNanos = new long[pace.rounds];
    private final long[] roundHeapBytes = new long[pace.rounds];
    private double[] counts = {};
    private int served;

    Turn(Entrant entrant) {
      this.entrant = entrant;
    }

    void take(int round) throws IOException, SQLException {
      served = 0;
      double[] before = counts();
      long end = System.nanoTime() + pace.turn.toNanos();
      long allocated = THREADS.getTotalThreadAllocatedBytes();
      while (serveNext() - end < 0 && served < MOST_REQUESTS_IN_A_TURN) {
        // The condition does the work.
      }
      roundHeapBytes[round] =
          Math.ceilDiv(THREADS.getTotalThreadAllocatedBytes() - allocated, served);
      roundNanos[round] = median(Arrays.copyOf(nanos, served));
      double[] after = counts();
      counts =
          IntStream.range(0, after.length)
              .mapToDouble(i -> (after[i] - before[i]) / served)
              .toArray();
    }

    private double[] counts() {
      Eddy eddy = entrant.contender.eddy();
      return eddy == null
          ? new double[] {Double.NaN, Double.NaN, Double.NaN}
          : new double[] {
            (double) Switches.allocations(eddy),
            (double) eddy.stats().reads(),
            (double) eddy.stats().bytesRead()
          };
    }

    /// Returns the time at which it finished.
    private long serveNext() throws IOException, SQLException {
      entrant.contender.draw(firstRequest + served);
      tally.reset();
      long start = System.nanoTime();
      entrant.contender.run(tally);
      long end = System.nanoTime();
      nanos[served] = tally.nanosOr(end - start);
      rows[served] = tally.rows();
      checksums[served++] = tally.checksum();
      return end;
    }

    void checkAgainst(Turn other) {
      for (int i = 0;
          entrant.scale == other.entrant.scale && i < Math.min(served, other.served);
          i++) {
        if (rows[i] != other.rows[i] || checksums[i] != other.checksums[i]) {
          throw new Disagreement(
              "request %d: %s, but %s".formatted(firstRequest + i, other.answer(i), answer(i)));
        }
      }
    }

    private String answer(int index) {
      return "%s gave %d rows with checksum %d"
          .formatted(entrant.name, rows[index], checksums[index]);
    }

    Result result() {
      double meanRows = Arrays.stream(rows, 0, served).average().orElseThrow();
      return new Result(
          roundNanos, median(roundHeapBytes), meanRows, counts[0], counts[1], counts[2]);
    }
  }
}
