package dev.eddy.bench.lookup;

import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/// Puts one new request after another to a server, on the calling thread.
final class Client {
  private final Server server;
  private final Request request;
  private final Tally tally = new Tally();
  private long number;

  Client(Server server, Request request, long firstNumber) {
    this.server = server;
    this.request = request;
    number = firstNumber;
  }

  static Histogram newHistogram() {
    return new Histogram(TimeUnit.HOURS.toNanos(1), 3);
  }

  /// An open loop: a request falls due every `gapNanos`, however the server is doing, and its
  /// latency counts from then. So a stall is charged to every request that it holds up.
  void serveAtRate(long gapNanos, long forNanos, Histogram latencies)
      throws IOException, SQLException {
    long start = System.nanoTime();
    for (long due = gapNanos; due <= forNanos; due += gapNanos) {
      serveAt(start + due, latencies);
    }
  }

  private void serveAt(long due, Histogram latencies) throws IOException, SQLException {
    request.draw(number++);
    while (System.nanoTime() - due < 0) {
      // Spins without a hint: a hypervisor takes a run of pauses as a cue to run something else.
    }
    server.answer(request, tally);
    latencies.recordValue(System.nanoTime() - due);
  }

  /// Returns how many it served.
  long serveFlatOut(long forNanos) throws IOException, SQLException {
    long first = number;
    for (long end = System.nanoTime() + forNanos; System.nanoTime() - end < 0; ) {
      request.draw(number++);
      server.answer(request, tally);
    }
    return number - first;
  }
}
