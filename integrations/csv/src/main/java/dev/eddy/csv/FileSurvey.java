package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.Dialect.Escapes;
import dev.eddy.csv.cell.DateText;
import dev.eddy.csv.cell.NumberText;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.EddyException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// The first pass over one file.
///
/// How a file uses quotes and backslashes may show only on its last line. So it is read as RFC 4180
/// has it, and read again in another way if that fails or leaves signs of one.
final class FileSurvey {
  /// What one way of reading the whole file found.
  record Result(CsvFile file, List<ColumnEvidence> columns, List<String> notes, Signs signs) {}

  private final TextFile text;
  private final Options options;
  private final LongConsumer bytesRead;

  private FileSurvey(TextFile text, Options options, LongConsumer bytesRead) {
    this.text = text;
    this.options = options;
    this.bytesRead = bytesRead;
  }

  static Result of(Path path, Options options, LongConsumer bytesRead) {
    TextFile text = new TextFile(path, options);
    return new FileSurvey(text, options, bytesRead).choose(Dialects.find(text, options));
  }

  private Result choose(Dialect usual) {
    Signs signs = new Signs();
    Result result;
    try {
      result = read(usual, signs);
    } catch (EddyException failure) {
      // A doubt about the header stands, unless escapes may have cut the rows wrongly.
      boolean stands =
          text.isUnreadable() || (failure instanceof BadQueryException && !signs.unquotedBackslash);
      result = stands ? null : firstThatReads(usual.alternatives(signs, options));
      if (result == null) {
        throw failure;
      }
    }
    return withEscapes(withoutQuotes(result));
  }

  /// Many programs write TSV with no quoting at all, and yet a cell may start and end with a quote.
  private Result withoutQuotes(Result quoted) {
    Dialect dialect = quoted.file.dialect();
    Signs signs = quoted.signs;
    if (!dialect.mayLackQuotes(options)
        || !signs.quotedCell
        || (!signs.strayQuote && signs.rowsInQuotes == 0)) {
      return quoted;
    }
    Result plain = firstThatReads(List.of(dialect.with(false, dialect.escapes())));
    if (plain != null && !signs.strayQuote) {
      throw new BadQueryException(
          "%s: quotes enclose what could be several rows. If they are plain text, use %s; if this is one cell, use %s."
              .formatted(
                  Sighting.place(text.path(), signs.rowsInQuotes),
                  options.spell(Option.QUOTES, false),
                  options.spell(Option.QUOTES, true)));
    }
    return plain != null ? plain : quoted;
  }

  /// Backslashes are text, unless the file has `\N` for null or a backslash before every quote.
  private Result withEscapes(Result literal) {
    Dialect dialect = literal.file.dialect();
    Signs signs = literal.signs;
    if (options.backslashEscapes() != null || dialect.escapes() != Escapes.NONE) {
      return literal;
    }
    // A file with a header, that quotes just the cells that have a backslash, is not a dump.
    boolean dumped =
        signs.escapedNull
            && signs.backslash
            && (signs.unquotedBackslash || literal.file.quotesText() || !literal.file.hasHeader());
    Result escaped =
        dumped || signs.escapedQuote ? firstThatReads(dialect.escaped(signs, options)) : null;
    return escaped != null && (dumped || !escaped.signs.strayQuote) ? escaped : literal;
  }

  private @Nullable Result firstThatReads(List<Dialect> dialects) {
    for (Dialect dialect : dialects) {
      try {
        Result result = read(dialect, new Signs());
        if (dialect.quotes() || options.quotes() != null || !result.file.startsWithQuotes()) {
          return result;
        }
      } catch (EddyException e) {
        if (text.isUnreadable()) {
          throw e;
        }
      }
    }
    return null;
  }

  private Result read(Dialect dialect, Signs signs) {
    List<String> notes = new ArrayList<>();
    CsvFile file = new CsvFile(text, new Sample(text, dialect, options, signs), options, notes);
    ColumnEvidence[] columns = new ColumnEvidence[file.names().size()];
    Arrays.setAll(columns, i -> new ColumnEvidence(file.names().get(i), i, file.nulls(), options));
    NumberText number = new NumberText();
    DateText date = new DateText();
    file.survey(
        signs,
        bytesRead,
        notes,
        row -> {
          for (ColumnEvidence column : columns) {
            column.add(row, number, date);
          }
        });
    return new Result(file, List.of(columns), notes, signs);
  }
}
