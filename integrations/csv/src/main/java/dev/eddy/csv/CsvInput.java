package dev.eddy.csv;

import static java.util.Objects.requireNonNull;

import dev.eddy.TableWriter;
import dev.eddy.csv.cell.DateFieldOrder;
import dev.eddy.csv.cell.GivenType;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.memory.type.Fields;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/// One table, read from CSV or TSV files. One thread at a time.
///
/// Opening reads every file through, to find its layout and the types of the columns, and [#copyTo]
/// reads it again. Neither holds more than a row. What a file leaves in doubt is never guessed:
/// opening throws [dev.eddy.error.BadQueryException], and names the option that settles it.
public final class CsvInput implements AutoCloseable {
  /// The options that a message may suggest. Later releases may add some.
  public enum Option {
    TYPE,
    NULL_TEXT,
    SEPARATOR,
    QUOTES,
    ENCODING,
    DECIMAL_MARK,
    DATE_ORDER,
    HEADER_LINE,
    SKIP_LINE,
    PAD_SHORT_ROWS,
    KEEP_EMPTY_ROWS,
    BACKSLASH_ESCAPES,
    ROW_NAMES
  }

  private final Schema schema;
  private final List<TypedFile> files;
  private final List<String> notes;
  private boolean closed;

  private CsvInput(Schema schema, List<TypedFile> files, List<String> notes) {
    this.schema = schema;
    this.files = files;
    this.notes = notes;
  }

  /// Opens one file with no options.
  public static CsvInput open(Path file) {
    return builder(List.of(file)).open();
  }

  /// Starts on files whose columns are matched by name. A column that a file lacks is null in its
  /// rows. Each file may be gzipped.
  public static Builder builder(List<Path> files) {
    if (files.isEmpty()) {
      throw new IllegalArgumentException("there must be at least one file");
    }
    return new Builder(List.copyOf(files));
  }

  /// The columns, all of which are nullable.
  public Schema schema() {
    return schema;
  }

  /// What was decided that the files' owner should know, a sentence each: lines that were left out,
  /// a stray cell that made a column text.
  public List<String> notes() {
    return notes;
  }

  /// One input for each file, in order. Each has only its file's columns, in this input's order and
  /// with this input's types, and no notes.
  public List<CsvInput> byFile() {
    return files.stream().map(f -> new CsvInput(f.schema(), List.of(f), List.of())).toList();
  }

  /// Appends every row to a writer of [#schema], and returns their number. Does not commit.
  ///
  /// @param progress is told, now and then, the share that is done: from 0 to 1
  public long copyTo(TableWriter writer, DoubleConsumer progress) {
    if (closed) {
      throw new IllegalStateException("the input is closed");
    }
    Fields.of(writer.schema()).requireRoomFor(Fields.of(schema()));
    Meter meter = new Meter(files.stream().mapToLong(TypedFile::size).sum(), progress);
    long rows = 0;
    for (TypedFile file : files) {
      rows += file.copyTo(writer, schema, meter);
      meter.endFile(file.size());
    }
    return rows;
  }

  @Override
  public void close() {
    closed = true;
  }

  /// Options, which apply to every file. Whatever is not given is found from the files.
  public static final class Builder {
    private final List<Path> files;
    private final Map<String, DataType> types = new LinkedHashMap<>();
    private final List<String> requiredColumns = new ArrayList<>();
    private final List<String> nullTexts = new ArrayList<>();
    private final Set<Long> skippedLines = new HashSet<>();
    private @Nullable Character separator;
    private @Nullable Boolean quotes;
    private @Nullable Boolean backslashEscapes;
    private Charset encoding = StandardCharsets.UTF_8;
    private @Nullable Character decimalMark;
    private @Nullable DateFieldOrder dateOrder;
    private @Nullable Long headerLine;
    private boolean rowNames;
    private boolean padShortRows;
    private boolean keepEmptyRows;
    private BiFunction<Option, String, String> spelling = Options::asMethodCall;
    private DoubleConsumer progress = _ -> {};

    private Builder(List<Path> files) {
      this.files = files;
    }

    /// Gives a column a type that is not nested. A cell that the type cannot hold is an error,
    /// except that a float is rounded. So is a column that no file has.
    public Builder type(String column, DataType type) {
      typeIfPresent(column, type);
      requiredColumns.add(column);
      return this;
    }

    /// The same, by a name that `DataType.toString` prints or that `CAST` accepts.
    public Builder type(String column, String typeName) {
      return type(column, GivenType.parse(typeName));
    }

    /// As [#type(String, DataType)], but does nothing if no file has the column.
    public Builder typeIfPresent(String column, DataType type) {
      types.put(requireNonNull(column), GivenType.checked(type).nullable());
      return this;
    }

    /// Adds a text that means null in every column. In quotes it is text, unless the file quotes
    /// its nulls as it does all else.
    public Builder nullText(String text) {
      nullTexts.add(requireNonNull(text));
      return this;
    }

    public Builder separator(char separator) {
      require(
          "\"\r\n".indexOf(separator) < 0 && !Character.isSurrogate(separator),
          "a separator is one character, and no quote or line end");
      this.separator = separator;
      return this;
    }

    /// Whether a cell may be enclosed in double quotes. If not, a quote is text like any other.
    public Builder quotes(boolean quotes) {
      this.quotes = quotes;
      return this;
    }

    /// Whether a backslash escapes the next character, and `\N` is null, as MySQL writes them.
    public Builder backslashEscapes(boolean escapes) {
      backslashEscapes = escapes;
      return this;
    }

    /// The character set of files that have no byte-order mark. The default is UTF-8.
    public Builder encoding(Charset encoding) {
      this.encoding = requireNonNull(encoding);
      return this;
    }

    /// A point or a comma. The other may then separate thousands.
    public Builder decimalMark(char mark) {
      require(mark == '.' || mark == ',', "a decimal mark is a point or a comma");
      decimalMark = mark;
      return this;
    }

    public Builder dateOrder(DateOrder order) {
      dateOrder =
          switch (order) {
            case DMY -> DateFieldOrder.DMY;
            case MDY -> DateFieldOrder.MDY;
            case YMD -> DateFieldOrder.YMD;
          };
      return this;
    }

    /// The line, counted from 1, that names the columns; those above it are left out. With 0 no
    /// line does, and the columns are `column1`, `column2` and so on.
    public Builder headerLine(long line) {
      require(line >= 0 && line <= Integer.MAX_VALUE, "a header's line is 0, or counted from 1");
      headerLine = line;
      return this;
    }

    /// Says that each row starts with its name, which has no cell above it in the header. That
    /// column is `column1`.
    public Builder rowNames(boolean rowNames) {
      this.rowNames = rowNames;
      return this;
    }

    /// Leaves out the row that starts on this line, counted from 1. May be given many times.
    public Builder skipLine(long line) {
      require(line >= 1, "lines are counted from 1");
      skippedLines.add(line);
      return this;
    }

    /// Whether a row with too few cells ends in nulls. Otherwise it is an error.
    public Builder padShortRows(boolean pad) {
      padShortRows = pad;
      return this;
    }

    /// Whether a row of empty cells is a row of nulls. Otherwise it is left out.
    public Builder keepEmptyRows(boolean keep) {
      keepEmptyRows = keep;
      return this;
    }

    /// How messages and notes write an option with a value, for a program that has its own flags.
    /// The value is as one would type it: `dmy`, `zip=utf8`, `true`, `;`.
    public Builder optionSpelling(BiFunction<Option, String, String> spelling) {
      this.spelling = requireNonNull(spelling);
      return this;
    }

    /// Is told, now and then, the share of [#open] that is done: from 0 to 1.
    public Builder progress(DoubleConsumer progress) {
      this.progress = requireNonNull(progress);
      return this;
    }

    public CsvInput open() {
      Options options =
          new Options(
              new LinkedHashMap<>(types),
              List.copyOf(requiredColumns),
              nullTexts.toArray(String[]::new),
              skippedLines.stream().mapToLong(Long::longValue).sorted().toArray(),
              separator,
              quotes,
              backslashEscapes,
              encoding,
              decimalMark,
              dateOrder,
              headerLine,
              rowNames,
              padShortRows,
              keepEmptyRows,
              spelling);
      Survey survey = new Survey(files, options, progress);
      return new CsvInput(survey.schema(), survey.files(), survey.notes());
    }

    private static void require(boolean holds, String rule) {
      if (!holds) {
        throw new IllegalArgumentException(rule);
      }
    }
  }
}
