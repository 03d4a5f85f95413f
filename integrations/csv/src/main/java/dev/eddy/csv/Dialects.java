package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.Dialect.Escapes;
import dev.eddy.csv.cell.Look;
import dev.eddy.error.BadQueryException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Finds a file's separator, by trying each usual one on its first rows.
final class Dialects {
  private static final String SEPARATORS = "\t,;|";
  private static final int START_CHARS = 1 << 14;
  private static final Pattern HINT =
      Pattern.compile("(?i)(?:sep=([^\"\n])|\"sep=([,;|\t])\")[,;\t]*\n");

  private final TextFile file;
  private final Options options;

  /// The first lines, whatever their separator.
  private final String start;

  private Dialects(TextFile file, Options options) {
    this.file = file;
    this.options = options;
    StringBuilder lines = new StringBuilder();
    try (Rows rows = new Rows(file, Dialect.LINES, options, new Signs(), _ -> {})) {
      for (Row row; lines.length() < START_CHARS && (row = rows.nextUnchecked()) != null; ) {
        lines.append(row.cell(0)).append('\n');
      }
    }
    start = lines.toString();
  }

  /// The file's dialect, with quotes and backslashes as RFC 4180 or the options have them.
  static Dialect find(TextFile file, Options options) {
    Dialects dialects = new Dialects(file, options);
    dialects.refuseWideText();
    return dialects.find();
  }

  /// UTF-16 is often valid as UTF-8, with a NUL beside each separator and line end.
  private void refuseWideText() {
    int nul = start.indexOf(0);
    if (nul < 0) {
      return;
    }
    for (int i = 0; i < SEPARATORS.length(); i++) {
      Sample sample = sampleWith(SEPARATORS.charAt(i), false);
      if (sample.failure() == null
          && sample.lines().stream()
              .limit(2)
              .flatMap(line -> line.fields().stream())
              .noneMatch(field -> !field.quoted() && field.text().indexOf(0) >= 0)) {
        return;
      }
    }
    if (start.chars().filter(c -> c == 0).count() >= start.lines().count() / 2) {
      long line = start.substring(0, nul + 1).lines().count();
      throw file.notDecoded(line, nul % 2 == 0 ? "utf-16be" : "utf-16le");
    }
  }

  private Dialect find() {
    Matcher hint = HINT.matcher(start);
    if (hint.lookingAt() && !Objects.equals(options.headerLine(), 1L)) {
      char hinted = Objects.requireNonNullElse(hint.group(1), hint.group(2)).charAt(0);
      char separator = Objects.requireNonNullElse(options.separator(), hinted);
      // In quotes, and above a single column, it is that column's name.
      if (hint.group(1) != null || sampleWith(separator, true).width() > 1) {
        return usual(separator, true);
      }
    }
    Character given = options.separator();
    return usual(given != null ? given : choose().dialect().separator(), false);
  }

  private int preamble(boolean hinted) {
    long headerLine = Objects.requireNonNullElse(options.headerLine(), 0L);
    return headerLine > 0 ? (int) headerLine - 1 : hinted ? 1 : 0;
  }

  private Sample choose() {
    List<Sample> samples = SEPARATORS.chars().mapToObj(c -> sampleWith((char) c, false)).toList();
    Comparator<Sample> merit =
        Comparator.comparingDouble(Sample::regularity)
            .thenComparing(Sample::isTidy)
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
            || (sample.width() > 1 && new TableStart(sample, options).firstRow() >= 0)
            || (sample.lines().getFirst().startsWithHash() && sample.width() > 1));
  }

  /// One column, or several between spaces.
  private Sample unseparated(List<Sample> samples) {
    Sample tabs = samples.get(SEPARATORS.indexOf('\t'));
    Sample commas = samples.get(SEPARATORS.indexOf(','));
    Sample semicolons = samples.get(SEPARATORS.indexOf(';'));
    Sample spaced = sampleWith(' ', false);
    // "2024-01-31 10:00" is one value.
    if (commas.valueShare() == 0 && showsASpacedTable(spaced)) {
      return spaced;
    }
    if (tabs.width() > 1 || file.path().toString().matches("(?is).*\\.(tsv|tab)(\\.gz)?")) {
      return tabs;
    }
    // A spreadsheet that separates with semicolons leaves decimal commas unquoted.
    return semicolons.valueShare() > 0
            && semicolons.lines().stream().skip(1).allMatch(line -> line.look(0) != Look.TEXT)
            && commas.lines().stream().anyMatch(line -> line.width() > 1)
        ? semicolons
        : commas;
  }

  /// Text has spaces of its own, as in "Room 12". So they separate only cells that are quoted or
  /// mostly values, or rows that are numbered as R numbers them.
  private boolean showsASpacedTable(Sample sample) {
    List<Line> lines = sample.lines();
    if (sample.width() == 1 || sample.failure() != null) {
      return false;
    }
    boolean rowNames = options.rowNames() || new TableStart(sample, options).omitsRowNames(0);
    if (rowNames
        && IntStream.range(1, lines.size()).allMatch(i -> lines.get(i).field(0).isBare("" + i))) {
      return true;
    }
    if (!rowNames
        && sample.regularity() == 1
        && lines.size() > 1
        && lines.getFirst().values() == 0
        && lines.stream()
            .skip(1)
            .allMatch(row -> row.values() > 1 && row.values() * 2 > row.width())) {
      return true;
    }
    int named = rowNames ? 1 : 0;
    return lines.getFirst().quoted() > 1
        || ((rowNames || sample.regularity() == 1)
            && lines.size() > 1
            && lines.stream().skip(1).anyMatch(line -> line.values() + line.quoted() > 0)
            && lines.stream()
                .skip(1)
                .flatMap(line -> line.fields().stream().skip(line.width() > 2 ? named : 0))
                .allMatch(f -> f.quoted() || f.look().isValue() || f.isBare("NA")));
  }

  private Dialect usual(char separator, boolean hinted) {
    return new Dialect(
        separator,
        Objects.requireNonNullElse(options.quotes(), true),
        Boolean.TRUE.equals(options.backslashEscapes()) ? Escapes.ALL : Escapes.NONE,
        separator > ' ' && isPadded(separator),
        preamble(hinted));
  }

  /// The first rows, with whichever use of quotes and backslashes gets through them.
  private Sample sampleWith(char separator, boolean hinted) {
    Signs signs = new Signs();
    Sample sample = new Sample(file, usual(separator, hinted), options, signs);
    if (sample.failure() != null || (signs.backslash && sample.regularity() < 1)) {
      for (Dialect dialect : sample.dialect().alternatives(signs, options)) {
        Sample other = new Sample(file, dialect, options, new Signs());
        if (other.failure() == null
            && other.width() > 1
            && other.regularity() > sample.regularity()) {
          return other;
        }
      }
    }
    return sample;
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
