package dev.eddy.cli;

import dev.eddy.cli.text.CsvWriter;
import dev.eddy.cli.text.Formulas;
import dev.eddy.cli.text.Units;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/// How `sql`, `query` and `convert` are to write CSV.
final class CsvOutput {
  @Option(
      names = "--escape-formulas",
      description =
          "In CSV, put ' before all text that starts with = + - @, a tab or a carriage return. By"
              + " default, only text that a spreadsheet would run gets one.")
  boolean escapeFormulas;

  @Option(names = "--no-escape-formulas", description = "In CSV, write all text exactly as it is.")
  boolean exactText;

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
    String nullText = input.nullTexts.isEmpty() ? "" : input.nullTexts.getFirst();
    if (inputFormat == FileFormat.CSV) {
      // The input may have several texts for null, and some that need quotes.
      nullText = input.nullTexts.stream().filter(CsvOutput::needsNoQuotes).findFirst().orElse("");
      return new CsvWriter.Style(usual, nullText, formulas());
    }
    char separator = input.separatorOr(usual);
    if (CsvWriter.SEPARATORS.indexOf(separator) < 0) {
      throw new UsageException("the output's separator must be a comma, a semicolon, | or tab");
    }
    if (input.nullTexts.size() > 1 || !needsNoQuotes(nullText)) {
      throw new UsageException(
          "the output takes one --null, with no quote, separator or line break in it, and no space"
              + " at either end");
    }
    return new CsvWriter.Style(separator, nullText, formulas());
  }

  private static boolean needsNoQuotes(String text) {
    return text.matches("(?!\\h)[^\"\\p{Cntrl}" + CsvWriter.SEPARATORS + "]*(?<!\\h)");
  }

  private Formulas formulas() {
    if (escapeFormulas && exactText) {
      throw new UsageException("give --escape-formulas or --no-escape-formulas, and not both");
    }
    return exactText ? Formulas.EXACT : escapeFormulas ? Formulas.ALL : Formulas.THAT_RUN;
  }

  /// Says what a finished writer had to change.
  void report(CsvWriter writer, Terminal terminal) {
    if (writer.escapedCount() > 0) {
      terminal.say(
          "note: "
              + Units.count(writer.escapedCount(), "cell")
              + " got a leading ' so that a spreadsheet runs no formula. For exact text, use"
              + " --no-escape-formulas.");
    }
  }
}
