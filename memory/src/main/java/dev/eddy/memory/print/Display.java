package dev.eddy.memory.print;

import dev.eddy.memory.text.TextBuffer;
import java.util.Arrays;

/// Makes text from files safe to show on a terminal, and measures it in terminal columns.
public final class Display {
  private static final TextBuffer ELLIPSIS = TextBuffer.of("…");
  private static final int ZERO_WIDTH_NON_JOINER = 0x200C;
  private static final int ZERO_WIDTH_JOINER = 0x200D;

  /// Where East Asian scripts' double-width ranges start and end, in turn. Ends are excluded.
  private static final int[] WIDE = {
    0x1100, 0x1160, 0x2329, 0x232B, 0x2E80, 0x303F, 0x3041, 0x3248, 0x3250, 0xA4D0, 0xA960, 0xA980,
    0xAC00, 0xD7A4, 0xF900, 0xFB00, 0xFE10, 0xFE1A, 0xFE30, 0xFE70, 0xFF01, 0xFF61, 0xFFE0, 0xFFE7,
    0x16FE0, 0x1B300, 0x1F200, 0x1F266, 0x20000, 0x3FFFE
  };

  private Display() {}

  /// One line, in which control characters are spelled out.
  public static String line(String text) {
    return line(text, Integer.MAX_VALUE);
  }

  /// As [#line(String)], shortened to `limit` columns.
  public static String line(String text, int limit) {
    TextBuffer source = TextBuffer.of(text);
    TextBuffer out = new TextBuffer();
    show(source, 0, source.length(), limit, out);
    return out.toString();
  }

  /// As [#line(String)], but keeps line breaks.
  public static String lines(String text) {
    String[] lines = text.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      lines[i] = line(lines[i]);
    }
    return String.join("\n", lines);
  }

  public static int width(String text) {
    TextBuffer source = TextBuffer.of(text);
    return show(source, 0, source.length(), Integer.MAX_VALUE, new TextBuffer());
  }

  /// Appends a range of `text` in at most `limit` columns, ending in `…` if it does not fit, and
  /// returns the columns taken. Control characters and bytes that are not UTF-8 are spelled out.
  static int show(TextBuffer text, int from, int to, int limit, TextBuffer out) {
    int width = 0;
    int cutLength = out.length();
    int cutWidth = 0;
    for (int at = from, next; at < to; at = next) {
      int codePoint = text.codePointAt(at);
      next = at + TextBuffer.sizeOf(codePoint);
      if (codePoint >= ' ' && codePoint <= '~') {
        out.add(codePoint);
        width++;
      } else if (codePoint < 0 || isInvisible(codePoint)) {
        int before = out.length();
        spellOut(codePoint, text.at(at), out);
        width += out.length() - before;
      } else {
        out.add(text, at, next);
        width += columns(codePoint);
      }
      if (width > limit) {
        out.truncate(cutLength).add(ELLIPSIS);
        return cutWidth + 1;
      }
      if (width < limit) {
        cutLength = out.length();
        cutWidth = width;
      }
    }
    return width;
  }

  /// Formatting characters count, since some reverse the text around them. Joiners are spelling.
  private static boolean isInvisible(int codePoint) {
    int type = Character.getType(codePoint);
    return type == Character.CONTROL
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR
        || (type == Character.FORMAT
            && codePoint != ZERO_WIDTH_JOINER
            && codePoint != ZERO_WIDTH_NON_JOINER);
  }

  private static void spellOut(int codePoint, int firstByte, TextBuffer out) {
    out.add('\\');
    switch (codePoint) {
      case '\n' -> out.add('n');
      case '\r' -> out.add('r');
      case '\t' -> out.add('t');
      default -> {
        if (codePoint < 0x80) {
          out.add('x').addHex(firstByte, 2);
        } else if (Character.isBmpCodePoint(codePoint)) {
          out.add('u').addHex(codePoint, 4);
        } else {
          out.add('U').addHex(codePoint, 8);
        }
      }
    }
  }

  private static int columns(int codePoint) {
    int type = Character.getType(codePoint);
    boolean trailingJamo = codePoint >= 0x1160 && codePoint < 0x1200;
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT
        || trailingJamo) {
      return 0;
    }
    int found = Arrays.binarySearch(WIDE, codePoint);
    boolean eastAsian = (found >= 0 ? found : -found - 2) % 2 == 0;
    boolean halfOfFlag = codePoint >= 0x1F1E6 && codePoint <= 0x1F1FF;
    return eastAsian || (Character.isEmojiPresentation(codePoint) && !halfOfFlag) ? 2 : 1;
  }
}
