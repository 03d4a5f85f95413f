package dev.eddy.bench.board;

import static dev.eddy.bench.CommonOptions.format;

import dev.eddy.bench.board.Standing.Score;
import java.util.List;

/// Draws a scoreboard as SVG: a bar for each target, on a logarithmic scale from the peer's speed.
final class Chart {
  private static final int LEFT = 190;
  private static final int SPAN = 420;
  private static final int WIDTH = 780;
  private static final int TOP = 56;
  private static final int ROW = 18;

  private final StringBuilder svg = new StringBuilder();
  private final double least;
  private final double most;

  private Chart(List<Score> scores) {
    least = Math.min(1, 0.9 * scores.stream().mapToDouble(Score::speed).min().orElse(1));
    most =
        scores.stream()
            .mapToDouble(score -> Math.max(score.speed(), score.target()))
            .max()
            .orElse(2);
  }

  static String of(String title, List<Standing> standings) {
    List<Score> scores =
        standings.stream().flatMap(standing -> standing.scores().stream()).toList();
    return new Chart(scores).draw(title, standings, TOP + ROW * scores.size());
  }

  private double x(double speed) {
    return LEFT + SPAN * Math.log(speed / least) / Math.log(most / least);
  }

  private String draw(String title, List<Standing> standings, int bottom) {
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
    int y = TOP;
    for (Standing standing : standings) {
      for (Score score : standing.scores()) {
        bar(standing.entry().workload().toString(), score, y);
        y += ROW;
      }
    }
    add("</svg>");
    return svg.toString();
  }

  private void bar(String workload, Score score, int y) {
    double end = x(score.speed());
    double target = x(score.target());
    add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, y + 11, workload);
    add(
        "<rect x='%.1f' y='%d' width='%.1f' height='13' fill='%s'/>",
        Math.min(x(1), end), y, Math.abs(end - x(1)), score.isMet() ? "#3b7dc4" : "#e08a2e");
    add("<path d='M%.1f %dv17' stroke='black' stroke-width='2'/>", target, y - 2);
    add(
        "<text x='%.1f' y='%d'>%s %s</text>",
        Math.max(end, target) + 6, y + 11, Figures.speed(score.speed()), score.peer());
  }

  private void add(String element, Object... arguments) {
    svg.append(format(element, arguments)).append('\n');
  }
}
