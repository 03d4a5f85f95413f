package dev.eddy.memory;

/// What one engine refuses in a file or a query, besides what its memory limit rules out.
///
/// @param metadataBytes a file's type, layouts and footer together
/// @param columns a file's columns and the fields within them
/// @param typeDepth the levels of lists and structs in a file's type
/// @param expandedBytes one compressed frame or page, once expanded
/// @param expressionDepth the levels of one expression
public record Limits(
    int metadataBytes, int columns, int typeDepth, int expandedBytes, int expressionDepth) {
  /// The most that the code can take: its offsets are ints, and its walks use the stack.
  public static final Limits HIGHEST =
      new Limits(1 << 30, Integer.MAX_VALUE, 64, Integer.MAX_VALUE, 500);

  public static final Limits DEFAULT =
      new Limits(
          HIGHEST.metadataBytes, 200_000, HIGHEST.typeDepth, 1 << 30, HIGHEST.expressionDepth);
}
