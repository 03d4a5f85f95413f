package dev.eddy.csv;

/// What a pass over a file saw that may show its quotes or backslashes to be misread.
final class Signs {
  boolean quotedCell;

  /// A quote in an unquoted cell, which a program that quotes would not leave.
  boolean strayQuote;

  /// A quote that is not closed, or that has text after it.
  boolean brokenQuote;

  /// An unquoted `\N`, which databases write for null.
  boolean escapedNull;

  /// Any other backslash.
  boolean backslash;

  boolean unquotedBackslash;

  /// A backslash before a quote, in an unquoted cell.
  boolean escapedQuote;

  /// The first line with a quoted cell that holds a line end and a separator, beside an unquoted
  /// value; or 0. Two quotes that are mere text may enclose whole rows in this way.
  long rowsInQuotes;
}
