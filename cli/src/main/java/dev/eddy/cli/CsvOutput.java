package dev.eddy.cli;

import dev.eddy.cli.text.CsvWriter;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/// How `query` and `convert` are to write CSV.
final class CsvOutput {
  @Option(
      names = "--escape-formulas",
      description = "In CSV, put ' before text that a spreadsheet would run as a formula.")
  boolean escapeFormulas;

  /// Refuses options that would do nothing, since the output is not CSV.
  void refuse() {
    if (escapeFormulas) {
      throw new UsageException("--escape-formulas applies only to CSV and TSV output");
    }
  }

  /// @param target the output, whose name may imply a separator
  CsvWriter.Style style(Path target, FileFormat inputFormat, CsvOptions input) {
    char usual = ',';
    for (String ending : List.of("", ".gz")) {
      if (FileFormat.endsWith(target, ".tsv" + ending)
          || FileFormat.endsWith(target, ".tab" + ending)) {
        usual = '\t';
      } else if (FileFormat.endsWith(target, ".psv" + ending)) {
        usual = '|';
      }
    }
    if (inputFormat == FileFormat.CSV) {
      return new CsvWriter.Style(usual, "", escapeFormulas);
    }
    char separator = input.separatorOr(usual);
    if (CsvWriter.SEPARATORS.indexOf(separator) < 0) {
      throw new UsageException("the output's separator must be a comma, a semicolon, | or tab");
    }
    String nullText = input.nullTexts.isEmpty() ? "" : input.nullTexts.getFirst();
    if (input.nullTexts.size() > 1 || !nullText.matches("[^\"\r\n" + separator + "]*")) {
      throw new UsageException(
          "the output takes one --null, with no quote, separator or line break in it");
    }
    return new CsvWriter.Style(separator, nullText, escapeFormulas);
  }

  /// Says what a finished writer had to change.
  void report(CsvWriter writer, Terminal terminal) {}
}
