package dev.eddy.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// What `query` and `sql` are to print.
final class OutputOptions {
  enum Format {
    TABLE,
    CSV,
    JSONL
  }

  @Option(
      names = "--format",
      paramLabel = "table|csv|jsonl",
      description = "The default is table on a terminal, and csv in a pipe.")
  @Nullable Format format;

  @Mixin CsvOutput csv = new CsvOutput();

  @Option(
      names = "--explain",
      description =
          "Print the plan in place of the rows. With --stats, run it, and show each operator's rows"
              + " and time.")
  boolean explain;

  @Option(names = "--stats", description = "Report zones pruned, reads, bytes and time.")
  boolean stats;

  /// The most rows that are printed. The others are only counted.
  long maxRows = Long.MAX_VALUE;

  /// The format that was asked for, or else the one that suits the terminal.
  Format format(Terminal terminal) {
    return format != null ? format : terminal.outColumns() > 0 ? Format.TABLE : Format.CSV;
  }

  /// Refuses options that the format has no use for.
  void check() {
    if (format != null && format != Format.CSV) {
      csv.refuse();
    }
  }

  Explain explain() {
    return !explain ? Explain.NO : stats ? Explain.ANALYZE : Explain.PLAN;
  }
}
