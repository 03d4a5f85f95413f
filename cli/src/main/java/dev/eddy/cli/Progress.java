package dev.eddy.cli;

import dev.eddy.cli.text.Units;
import dev.eddy.memory.print.Display;
import java.util.function.DoubleConsumer;

/// A bar on standard error, if that is a terminal. Closing it wipes it. One thread at a time.
final class Progress implements DoubleConsumer, AutoCloseable {
  private static final long REDRAW_NANOS = 100_000_000;
  private static final int BAR_WIDTH = 30;

  private final Terminal terminal;
  private final String label;
  private final long start = System.nanoTime();
  private long lastDrawn = start - REDRAW_NANOS;
  private int widest;

  Progress(Terminal terminal, String label) {
    this.terminal = terminal;
    this.label = label;
  }

  /// Long work calls this often, so it is also where such work learns that it is cancelled.
  ///
  /// @param share how much is done, from 0 to 1
  @Override
  public void accept(double share) {
    terminal.cancellation().check();
    long now = System.nanoTime();
    if (terminal.errColumns() < 2 || now - lastDrawn < REDRAW_NANOS) {
      return;
    }
    lastDrawn = now;
    String bar = Units.bar(share, BAR_WIDTH);
    String line =
        label
            + " "
            + (int) (100 * share)
            + "% │"
            + bar
            + " ".repeat(BAR_WIDTH - bar.length())
            + "│";
    if (share > 0.02 && now - start > 10 * REDRAW_NANOS) {
      line += " " + (long) Math.ceil((now - start) / 1e9 * (1 - share) / share) + " s left";
    }
    // A line that wrapped could not be drawn over.
    draw(Display.line(line, terminal.errColumns() - 1));
  }

  /// What one of several equal parts of a job should tell its own share to.
  static DoubleConsumer ofPart(DoubleConsumer whole, int part, int parts) {
    return share -> whole.accept((part + share) / parts);
  }

  private void draw(String line) {
    widest = Math.max(widest, line.length());
    terminal.err().print("\r" + line + " ".repeat(widest - line.length()));
  }

  @Override
  public void close() {
    if (widest > 0) {
      draw("");
      terminal.err().print('\r');
    }
  }
}
