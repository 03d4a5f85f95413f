package dev.eddy.cli;

/// Rows from `begin` up to but excluding `end`.
record RowRange(long begin, long end) {
  /// Reads `BEGIN:END`, where either may be left out.
  static RowRange parse(String text) {
    int colon = text.indexOf(':');
    long begin = colon < 0 ? -1 : number(text.substring(0, colon), 0);
    long end = number(text.substring(colon + 1), Long.MAX_VALUE);
    if (begin < 0 || end < 0) {
      throw new UsageException(
          "--rows takes BEGIN:END, such as 0:100, 5000: or :10, and not '" + text + "'");
    }
    if (end < begin) {
      throw new UsageException("--rows " + text + " ends before it begins");
    }
    return new RowRange(begin, end);
  }

  private static long number(String text, long ifEmpty) {
    try {
      return text.isBlank() ? ifEmpty : Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
