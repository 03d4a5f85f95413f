package dev.eddy.cli.text;

import java.util.List;

/// Counts, sizes and times for people, spelled alike in every locale.
public final class Units {
  private static final List<String> SIZES = List.of("kB", "MB", "GB", "TB", "PB", "EB");

  private Units() {}

  /// Such as `6,001,215`.
  public static String number(long value) {
    StringBuilder digits = new StringBuilder().append(value);
    for (int at = digits.length() - 3; at > (value < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /// Such as `1 row` or `2,000 rows`.
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /// Such as `178.5 MB`, in powers of 1,000.
  public static String bytes(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    int unit = 0;
    double size = bytes / 1000.0;
    for (; size >= 999.95; size /= 1000) {
      unit++;
    }
    return tenths(size) + " " + SIZES.get(unit);
  }

  /// Such as `754.0 MB → 178.5 MB (4.2x smaller)`.
  public static String change(long before, long after) {
    double ratio = (double) Math.max(before, after) / Math.max(1, Math.min(before, after));
    String direction = after <= before ? "x smaller)" : "x larger)";
    return bytes(before) + " → " + bytes(after) + " (" + tenths(ratio) + direction;
  }

  public static String duration(long nanos) {
    return nanos < 999_950
        ? tenths(nanos / 1e3) + " µs"
        : nanos < 999_950_000 ? tenths(nanos / 1e6) + " ms" : tenths(nanos / 1e9) + " s";
  }

  /// A number that is not negative, with one fraction digit.
  public static String tenths(double value) {
    long tenths = Math.round(value * 10);
    return number(tenths / 10) + "." + tenths % 10;
  }

  /// A bar of up to `width` columns, drawn in eighths, that is visible for any share above 0.
  public static String bar(double share, int width) {
    int eighths = (int) Math.ceil(Math.clamp(share, 0, 1) * width * 8);
    return "█".repeat(eighths / 8) + (eighths % 8 == 0 ? "" : "▏▎▍▌▋▊▉".charAt(eighths % 8 - 1));
  }
}
