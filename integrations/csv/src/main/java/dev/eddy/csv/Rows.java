package dev.eddy.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.eddy.csv.CsvInput.Option;
import dev.eddy.error.CorruptFileException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// One pass over the rows of a file, as FastCSV cuts them. Owns the open file.
final class Rows implements AutoCloseable {
  /// A noncharacter, since FastCSV must be given some quote.
  private static final char NO_QUOTE = '\uffff';

  private final TextFile file;
  private final Options options;
  private final Row row;
  private final CsvReader<Row> reader;
  private final Iterator<Row> records;
  private int preamble;

  /// @param bytesRead is told how far into the file the pass has come
  Rows(TextFile file, Dialect dialect, Options options, LongConsumer bytesRead) {
    this.file = file;
    this.options = options;
    preamble = dialect.preamble();
    row = new Row(file.path(), dialect.padded());
    reader =
        CsvReader.builder()
            .fieldSeparator(dialect.separator())
            .quoteCharacter(dialect.quotes() ? '"' : NO_QUOTE)
            .trimWhitespacesAroundQuotes(dialect.padded())
            .allowUnclosedQuote(false)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(Row.MAX_CHARS)
            .build(row, file.reader(bytesRead));
    records = reader.iterator();
  }

  /// The next row that the options do not leave out, or null at the end.
  @Nullable Row next() {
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
    if (message.contains("buffer size")) {
      return row.tooLong();
    }
    String fault =
        message.startsWith("Unclosed")
            ? "a quote opens and never closes; the file may be cut short"
            : "text follows a closing quote; a quote within quotes must be doubled";
    return new CorruptFileException(
        "%s: %s. If this file's quotes are plain text, use %s."
            .formatted(
                Sighting.place(file.path(), row.line()),
                fault,
                options.spell(Option.QUOTES, false)),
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
