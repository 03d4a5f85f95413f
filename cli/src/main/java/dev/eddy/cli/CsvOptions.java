package dev.eddy.cli;

import dev.eddy.csv.CsvInput;
import dev.eddy.csv.DateOrder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// How `query` and `convert` are to read CSV. What is not given is found from the files.
final class CsvOptions {
  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "CSV: a text that stands for null, in the input and the output.")
  List<String> nullTexts = new ArrayList<>();

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      description = "CSV: the character between cells, or the word tab.")
  @Nullable String separator;

  @Option(
      names = "--quotes",
      arity = "1",
      paramLabel = "true|false",
      description = "CSV: whether double quotes enclose cells.")
  @Nullable Boolean quotes;

  @Option(
      names = "--backslash-escapes",
      arity = "1",
      paramLabel = "true|false",
      description = "CSV: whether a backslash escapes the next character, as in MySQL.")
  @Nullable Boolean backslashEscapes;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "CSV: the character set, such as windows-1252. The default is utf-8.")
  @Nullable String encoding;

  @Option(names = "--decimal-mark", paramLabel = ".|,", description = "CSV: as in 1.5, or 1,5.")
  @Nullable String decimalMark;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy|ymd",
      description = "CSV: how to read a date such as 01/02/03.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "CSV: the line that names the columns, from 1; or 0 if none does.")
  @Nullable Long headerLine;

  @Option(names = "--row-names", description = "CSV: the header has no cell for the first column.")
  boolean rowNames;

  @Option(names = "--skip-line", paramLabel = "N", description = "CSV: leave out this line's row.")
  List<Long> skippedLines = new ArrayList<>();

  @Option(names = "--pad-short-rows", description = "CSV: fill rows that lack cells with nulls.")
  boolean padShortRows;

  @Option(names = "--keep-empty-rows", description = "CSV: read empty rows as rows of nulls.")
  boolean keepEmptyRows;

  char separatorOr(char usual) {
    if (separator == null) {
      return usual;
    }
    return separator.equalsIgnoreCase("tab") || separator.equals("\\t")
        ? '\t'
        : oneCharacter(separator, "--separator");
  }

  private static char oneCharacter(String text, String flag) {
    if (text.length() != 1) {
      throw new UsageException(flag + " takes one character, and not '" + text + "'");
    }
    return text.charAt(0);
  }

  /// Refuses options that would do nothing. `--null` and `--separator` may describe CSV output.
  void refuseFor(FileFormat input, boolean writesCsv) {
    if (quotes != null
        || backslashEscapes != null
        || encoding != null
        || decimalMark != null
        || dateOrder != null
        || headerLine != null
        || !skippedLines.isEmpty()
        || rowNames
        || padShortRows
        || keepEmptyRows
        || (!writesCsv && (separator != null || !nullTexts.isEmpty()))) {
      throw new UsageException(
          "an option for reading CSV was given, but the input is " + input.title);
    }
  }

  CsvInput.Builder builder(List<Path> files) {
    CsvInput.Builder csv =
        CsvInput.builder(files)
            .optionSpelling(CsvOptions::asFlag)
            .rowNames(rowNames)
            .padShortRows(padShortRows)
            .keepEmptyRows(keepEmptyRows);
    try {
      nullTexts.forEach(csv::nullText);
      skippedLines.forEach(csv::skipLine);
      if (separator != null) {
        csv.separator(separatorOr(','));
      }
      if (quotes != null) {
        csv.quotes(quotes);
      }
      if (backslashEscapes != null) {
        csv.backslashEscapes(backslashEscapes);
      }
      if (encoding != null) {
        csv.encoding(charset(encoding));
      }
      if (decimalMark != null) {
        csv.decimalMark(oneCharacter(decimalMark, "--decimal-mark"));
      }
      if (dateOrder != null) {
        csv.dateOrder(dateOrder);
      }
      if (headerLine != null) {
        csv.headerLine(headerLine);
      }
      return csv;
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "unknown encoding '" + name + "'. Try utf-8, utf-16le or windows-1252");
    }
  }

  /// An option as it would be typed into a shell.
  private static String asFlag(CsvInput.Option option, String value) {
    String flag = "--" + option.name().toLowerCase(Locale.ROOT).replace('_', '-');
    return switch (option) {
      case ROW_NAMES, PAD_SHORT_ROWS, KEEP_EMPTY_ROWS -> flag;
      case NULL_TEXT -> "--null " + shellWord(value);
      case SEPARATOR -> flag + " " + (value.equals("\t") ? "tab" : shellWord(value));
      default -> flag + " " + shellWord(value);
    };
  }

  private static String shellWord(String text) {
    return text.matches("[\\w=./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
