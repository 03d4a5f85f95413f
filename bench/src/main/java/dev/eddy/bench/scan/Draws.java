package dev.eddy.bench.scan;

/// The request that each number stands for, for peers that are given a whole query each time.
public interface Draws {
  /// @param rows the only rows to read, in ascending order; none for all
  record Drawn(Scan scan, long[] rows) {}

  Drawn draw(long number);

  static Draws always(Scan scan) {
    Drawn drawn = new Drawn(scan, new long[0]);
    return _ -> drawn;
  }
}
