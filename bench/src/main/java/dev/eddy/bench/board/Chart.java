package dev.eddy.bench.board;

import static dev.eddy.bench.CommonOptions.format;

import java.util.List;

/// Draws a scoreboard as SVG: a bar for each target, on a logarithmic scale from the peer's speed.
public final class Chart {
  /// Eddy's speed, and its target, as multiples of a peer's.
  public record Bar(String workload, String peer, double speed, double target) {}

  private static final int LEFT = 190;
  private static final int SPAN = 420;
  private static final int WIDTH = 780;
  private static final int TOP = 56;
  private static final int ROW = 18;

  private final StringBuilder svg = new StringBuilder();
  private final double least;
  private final double most;

  private Chart(List<Bar> bars) {
    least =
        bars.stream()
            .mapToDouble(bar -> 0.9 * Math.min(bar.speed, bar.target))
            .reduce(1, Math::min);
    most = bars.stream().mapToDouble(bar -> Math.max(bar.speed, bar.target)).reduce(2, Math::max);
  }

  public static String of(String title, List<Bar> bars) {
    return new Chart(bars).draw(title, bars, TOP + ROW * bars.size());
  }

  private double x(double speed) {
    return LEFT + SPAN * Math.log(speed / least) / Math.log(most / least);
  }

  private String draw(String title, List<Bar> bars, int bottom) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>",
        WIDTH, bottom + 26);
    add("<rect width='100%%' height='100%%' fill='white'/>");
    add("<text x='10' y='22' font-size='15' font-weight='bold'>%s</text>", title);
    add(
        "<text x='10' y='41' fill='#555'>Eddy's speed as a multiple of the peer's, on a log scale. Black marks the target; orange misses it.</text>");
    for (long tick = 1; tick <= most; tick *= most > 40 ? 10 : 2) {
      add("<path d='M%.1f %dV%d' stroke='#ccc'/>", x((double) tick), TOP - 4, bottom + 2);
      add(
          "<text x='%.1f' y='%d' text-anchor='middle' fill='#555'>%,d×</text>",
          x((double) tick), bottom + 16, tick);
    }
    for (int i = 0; i < bars.size(); i++) {
      draw(bars.get(i), TOP + ROW * i);
    }
    add("</svg>");
    return svg.toString();
  }

  private void draw(Bar bar, int y) {
    double end = x(bar.speed);
    double target = x(bar.target);
    add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, y + 11, bar.workload);
    add(
        "<rect x='%.1f' y='%d' width='%.1f' height='13' fill='%s'/>",
        Math.min(x(1), end),
        y,
        Math.abs(end - x(1)),
        bar.speed >= bar.target ? "#3b7dc4" : "#e08a2e");
    add("<path d='M%.1f %dv17' stroke='black' stroke-width='2'/>", target, y - 2);
    add(
        "<text x='%.1f' y='%d'>%s %s</text>",
        Math.max(Math.max(end, target), x(1)) + 6, y + 11, Figures.speed(bar.speed), bar.peer);
  }

  private void add(String element, Object... arguments) {
    svg.append(format(element, arguments)).append('\n');
  }
}
