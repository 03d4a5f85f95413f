package dev.eddy.bench.board;

import static dev.eddy.bench.CommonOptions.format;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.DoubleStream;

/// Spells numbers and the rows of Markdown tables.
final class Figures {
  private Figures() {}

  /// To three digits, which is more than these measurements can tell apart.
  static String number(double value) {
    if (Double.isNaN(value)) {
      return "";
    }
    return value >= 100
        ? format("%,.0f", value)
        : new BigDecimal(value).round(new MathContext(3)).toPlainString();
  }

  static String millis(long nanos) {
    return number((double) nanos / 1e6);
  }

  static String speed(double ratio) {
    return format(ratio >= 20 ? "%,.0f×" : ratio >= 2.5 ? "%.1f×" : "%.2f×", ratio);
  }

  /// With no more digits than it has.
  static String target(double ratio) {
    return BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString() + "×";
  }

  static double geometricMean(DoubleStream ratios) {
    return Math.exp(ratios.map(Math::log).average().orElse(Double.NaN));
  }

  static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  /// All columns but the first hold numbers.
  static String heading(List<String> titles) {
    return row(titles) + "|---|" + "--:|".repeat(titles.size() - 1) + "\n";
  }
}
