package dev.eddy.csv;

/// How a file's text is cut into cells.
///
/// @param quotes whether a cell may be enclosed in quotes
/// @param padded whether spaces follow the separators, as layout
/// @param preamble how many lines at the top are passed over unparsed
record Dialect(char separator, boolean quotes, boolean padded, int preamble) {}
