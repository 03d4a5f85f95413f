package dev.eddy.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.Dialect.Escapes;
import dev.eddy.error.CorruptFileException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// One pass over the rows of a file, as FastCSV cuts them. Owns the open file.
final class Rows implements AutoCloseable {
  /// FastCSV must be given some quote. No text starts with the second half of a surrogate pair.
  private static final char NO_QUOTE = '\udc00';

  /// More than the room that FastCSV needs beyond a cell.
  private static final int READ_AHEAD = 1 << 16;

  private final TextFile file;
  private final Dialect dialect;
  private final Options options;
  private final Signs signs;
  private final Row row;
  private final CsvReader<Row> reader;
  private final Iterator<Row> records;
  private int preamble;

  /// @param bytesRead is told how far into the file the pass has come
  Rows(TextFile file, Dialect dialect, Options options, Signs signs, LongConsumer bytesRead) {
    this.file = file;
    this.dialect = dialect;
    this.options = options;
    this.signs = signs;
    preamble = dialect.preamble();
    row = new Row(file.path(), dialect, options, signs);
    CsvReader.CsvReaderBuilder builder =
        CsvReader.builder()
            .detectBomHeader(true)
            .fieldSeparator(dialect.separator())
            .quoteCharacter(dialect.quotes() ? '"' : NO_QUOTE)
            .trimWhitespacesAroundQuotes(dialect.padded())
            .allowUnclosedQuote(false)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            // The buffer doubles as it grows, which could take it far beyond the file's size.
            .maxBufferSize((int) Math.min(Row.MAX_CHARS, file.mostChars() + READ_AHEAD));
    try {
      InputStream bytes = file.bytes(bytesRead);
      reader =
          dialect.escapes() == Escapes.NONE
              ? builder.build(row, bytes, options.encoding())
              : builder.build(row, new EscapeReader(bytes, options.encoding(), dialect));
    } catch (IOException e) {
      throw file.failure(e);
    }
    records = reader.iterator();
  }

  void keepLongCells() {
    row.keepLongCells();
  }

  /// The next row that the options do not leave out, or null at the end.
  @Nullable Row next() {
    Row next = nextUnchecked();
    if (next != null && next.hasReplacement()) {
      if (next.line() == 1
          && dialect.escapes() != Escapes.NONE
          && options.backslashEscapes() == null) {
        // Escapes were only being tried, and their reader does not know the marks of UTF-16.
        throw new CorruptFileException(file.path() + " does not decode");
      }
      file.requireDecoded(next.line());
    }
    return next;
  }

  /// The same, even if some of its bytes do not decode.
  @Nullable Row nextUnchecked() {
    try {
      if (preamble > 0) {
        reader.skipLines(preamble);
        preamble = 0;
      }
      while (records.hasNext()) {
        if (!options.skips(records.next().line())) {
          return row;
        }
      }
      return null;
    } catch (UncheckedIOException e) {
      throw file.failure(requireNonNull(e.getCause()));
    } catch (CsvParseException e) {
      if (preamble > 0) {
        return null;
      }
      throw explain(e);
    }
  }

  private RuntimeException explain(CsvParseException failure) {
    // FastCSV wraps whatever its callbacks throw.
    if (failure.getCause() instanceof RuntimeException cause) {
      return cause;
    }
    if (failure.getCause() instanceof Error error) {
      throw error;
    }
    String message = String.valueOf(failure.getMessage());
    signs.brokenQuote = dialect.quotes();
    if (message.contains("buffer size")) {
      return row.tooLong();
    }
    String fault =
        message.startsWith("Unclosed")
            ? "a quote opens and never closes; the file may be cut short"
            : "text follows a closing quote; a quote within quotes must be doubled";
    return new CorruptFileException(
        "%s: %s. If this file's quotes are plain text, use %s%s."
            .formatted(
                Sighting.place(file.path(), row.line()),
                fault,
                options.spell(Option.QUOTES, false),
                dialect.escapes() != Escapes.NONE
                    ? ""
                    : "; if backslashes escape them, use "
                        + options.spell(Option.BACKSLASH_ESCAPES, true)),
        failure);
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw file.failure(e);
    }
  }
}
