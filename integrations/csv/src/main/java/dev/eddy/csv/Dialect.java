package dev.eddy.csv;

import java.util.ArrayList;
import java.util.List;

/// How a file's text is cut into cells.
///
/// @param quotes whether a cell may be enclosed in quotes
/// @param padded whether spaces follow the separators, as layout
/// @param preamble how many lines at the top are passed over unparsed
record Dialect(char separator, boolean quotes, Escapes escapes, boolean padded, int preamble) {
  /// What a backslash escapes.
  enum Escapes {
    NONE,

    /// Only a quote, as R's `write.table` has it.
    QUOTES,

    /// Itself, quotes, separators and line ends, as MySQL and PostgreSQL have it.
    ALL
  }

  /// Gives each line as one cell. The separator is a noncharacter, since there must be one.
  static final Dialect LINES = new Dialect('\ufffe', false, Escapes.NONE, false, 0);

  Dialect with(boolean quotes, Escapes escapes) {
    return new Dialect(separator, quotes, escapes, padded, preamble);
  }

  boolean mayLackQuotes(Options options) {
    return quotes && separator == '\t' && options.quotes() == null;
  }

  /// The other ways to read a file that this one failed on, the likeliest first.
  List<Dialect> alternatives(Signs signs, Options options) {
    List<Dialect> others = new ArrayList<>();
    boolean backslashes =
        options.backslashEscapes() == null && (signs.backslash || signs.brokenQuote);
    boolean unquoted = mayLackQuotes(options) && (signs.quotedCell || signs.brokenQuote);
    // Only R separates with spaces, and it leaves backslashes as they are.
    if (backslashes && quotes && !signs.unquotedBackslash && separator != ' ') {
      others.add(with(true, Escapes.ALL));
    }
    if (backslashes && quotes) {
      others.add(with(true, Escapes.QUOTES));
    }
    if (unquoted) {
      others.add(with(false, escapes));
    }
    if (backslashes && separator != ' ') {
      others.addAll(escaped(signs, options));
    }
    return others.stream().distinct().toList();
  }

  /// The ways in which a database may have written the file. One that quotes does so for all text.
  List<Dialect> escaped(Signs signs, Options options) {
    boolean unquoted = options.quotes() == null && signs.unquotedBackslash;
    return quotes && unquoted && (separator == '\t' || !signs.quotedCell)
        ? List.of(with(false, Escapes.ALL), with(true, Escapes.ALL))
        : List.of(with(quotes, Escapes.ALL));
  }
}
