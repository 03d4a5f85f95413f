package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.Sample.Line;
import dev.eddy.error.BadQueryException;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Finds a file's dialect, by trying each usual separator on its first rows.
final class Dialects {
  private static final String SEPARATORS = "\t,;|";
  private static final Pattern HINT =
      Pattern.compile("(?i)\"?sep=([^\"\r\n])\"?[,;\t]*(?:[\r\n]|$)");

  private final TextFile file;
  private final Options options;
  private final String start;
  private final @Nullable Character given;
  private final int preamble;

  private Dialects(TextFile file, Options options) {
    this.file = file;
    this.options = options;
    CharBuffer chars = CharBuffer.allocate(1 << 14);
    try (Reader text = file.reader(_ -> {})) {
      while (text.read(chars) > 0) {}
    } catch (IOException e) {
      throw file.failure(e);
    }
    start = chars.flip().toString();
    Matcher hint = HINT.matcher(start);
    boolean hinted = hint.lookingAt();
    given =
        options.separator() == null && hinted
            ? Character.valueOf(hint.group(1).charAt(0))
            : options.separator();
    long headerLine = Objects.requireNonNullElse(options.headerLine(), 0L);
    preamble = headerLine > 0 ? (int) headerLine - 1 : hinted ? 1 : 0;
  }

  /// The file's first rows, in its dialect.
  static Sample sample(TextFile file, Options options) {
    return new Dialects(file, options).choose();
  }

  private Sample choose() {
    if (given != null) {
      return sampleWith(given);
    }
    List<Sample> samples = SEPARATORS.chars().mapToObj(c -> sampleWith((char) c)).toList();
    Comparator<Sample> merit =
        Comparator.comparingDouble(Sample::regularity)
            .thenComparing(sample -> sample.dialect().separator() == '\t')
            .thenComparingDouble(Sample::valueShare)
            .thenComparingInt(Sample::width);
    List<Sample> ranked =
        samples.stream().filter(this::showsATable).sorted(merit.reversed()).toList();
    if (ranked.isEmpty()) {
      return unseparated(samples);
    }
    if (ranked.size() > 1 && merit.compare(ranked.get(0), ranked.get(1)) == 0) {
      throw new BadQueryException(
          "%s: either of two separators fits every row. Choose with %s or %s."
              .formatted(
                  Sighting.place(file.path(), ranked.getFirst().lines().getFirst().number()),
                  options.spell(Option.SEPARATOR, ranked.get(0).dialect().separator()),
                  options.spell(Option.SEPARATOR, ranked.get(1).dialect().separator())));
    }
    return ranked.getFirst();
  }

  /// A separator that the first row lacks may be part of the values of a single column, unless a
  /// header shows further down.
  private boolean showsATable(Sample sample) {
    return !sample.lines().isEmpty()
        && (sample.lines().getFirst().width() > 1
            || (sample.width() > 1 && new Headers(sample).firstRow() >= 0)
            || (sample.lines().getFirst().startsWithHash() && sample.width() > 1));
  }

  /// One column, or several between spaces.
  private Sample unseparated(List<Sample> samples) {

    Sample tabs = samples.get(SEPARATORS.indexOf('\t'));
    Sample commas = samples.get(SEPARATORS.indexOf(','));
    Sample semicolons = samples.get(SEPARATORS.indexOf(';'));
    Sample spaced = sampleWith(' ');
    // "Room 12" and "2024-01-31 10:00" are each one value.
    if (commas.valueShare() == 0
        && spaced.width() > 1
        && spaced.regularity() == 1
        && spaced.lines().size() > 1
        && spaced.lines().stream().skip(1).allMatch(line -> line.values() == line.width())) {
      return spaced;
    }
    if (tabs.width() > 1 || file.path().toString().matches("(?is).*\\.(tsv|tab)(\\.gz)?")) {
      return tabs;
    }
    // A spreadsheet that separates with semicolons leaves decimal commas unquoted.
    return semicolons.valueShare() > 0
            && semicolons.lines().stream()
                .skip(1)
                .allMatch(line -> line.look(0) != Sample.Look.TEXT)
            && commas.lines().stream().anyMatch(line -> line.width() > 1)
        ? semicolons
        : commas;
  }

  private Sample sampleWith(char separator) {
    boolean padded = separator > ' ' && isPadded(separator);
    boolean quotes = Objects.requireNonNullElse(options.quotes(), true);
    Sample sample = new Sample(file, new Dialect(separator, quotes, padded, preamble), options);
    // Many programs write TSV with no quoting at all.
    boolean unquoted =
        separator == '\t'
            && options.quotes() == null
            && sample.failure() != null
            && !sample.lines().isEmpty()
            && sample.width() > 1
            && sample.lines().stream().mapToInt(Line::quoted).sum() == 0;
    return unquoted
        ? new Sample(file, new Dialect(separator, false, false, preamble), options)
        : sample;
  }

  /// Whether nearly every separator outside quotes has a space after it.
  private boolean isPadded(char separator) {
    int spaced = 0;
    int tight = 0;
    boolean inQuotes = false;
    boolean inFirstLine = true;
    for (int i = 0; i + 1 < start.length(); i++) {
      char c = start.charAt(i);
      char next = start.charAt(i + 1);
      inQuotes ^= c == '"';
      inFirstLine &= c != '\n' && c != '\r';
      if (c == separator && !inQuotes && next != separator && next >= ' ') {
        spaced += next == ' ' ? 1 : 0;
        tight += next == ' ' || inFirstLine ? 0 : 1;
      }
    }
    return spaced > 10 * tight;
  }
}
