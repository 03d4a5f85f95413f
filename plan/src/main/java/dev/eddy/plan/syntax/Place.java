package dev.eddy.plan.syntax;

import dev.eddy.error.BadQueryException;

/// A position in some SQL, for errors to point at.
public record Place(String text, int offset) {
  private static final int CONTEXT = 50;

  /// An error that shows the text around this place, with a caret under it.
  public BadQueryException error(String message) {
    int from = Math.max(text.lastIndexOf('\n', offset - 1) + 1, offset - CONTEXT);
    int lineEnd = text.indexOf('\n', offset) < 0 ? text.length() : text.indexOf('\n', offset);
    int to = Math.min(lineEnd, offset + CONTEXT);
    from += from < offset && Character.isLowSurrogate(text.charAt(from)) ? 1 : 0;
    to += to < lineEnd && Character.isLowSurrogate(text.charAt(to)) ? 1 : 0;
    String before =
        (from > 0 && text.charAt(from - 1) != '\n' ? "..." : "") + text.substring(from, offset);
    String line = before + text.substring(offset, to) + (to < lineEnd ? "..." : "");
    int indent = before.codePoints().map(Place::columns).sum();
    return new BadQueryException(
        message
            + lineNumber()
            + "\n  "
            + line.replaceAll("\\p{Cc}", " ")
            + "\n  "
            + " ".repeat(indent)
            + "^");
  }

  private String lineNumber() {
    return text.strip().indexOf('\n') < 0
        ? ""
        : " (line " + (text.substring(0, offset).chars().filter(c -> c == '\n').count() + 1) + ")";
  }

  /// How wide a terminal draws a character, near enough to keep the caret in its place.
  private static int columns(int codePoint) {
    if (Character.getType(codePoint) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean kanaOrHangul =
        (codePoint >= 0x3000 && codePoint <= 0x30FF)
            || (codePoint >= 0xAC00 && codePoint <= 0xD7A3);
    return kanaOrHangul
            || Character.isIdeographic(codePoint)
            || Character.isEmojiPresentation(codePoint)
        ? 2
        : 1;
  }
}
