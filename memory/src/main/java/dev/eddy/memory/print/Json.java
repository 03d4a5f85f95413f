package dev.eddy.memory.print;

import dev.eddy.memory.text.TextBuffer;

/// JSON's strings.
final class Json {
  private static final String NAMED_ESCAPES = "\"\\\b\f\n\r\t";
  private static final String ESCAPE_NAMES = "\"\\bfnrt";

  private Json() {}

  /// A name as it starts an object's member, such as `"price":`.
  static TextBuffer key(String name) {
    TextBuffer key = new TextBuffer().add('"').add(name);
    escape(key, 1, new TextBuffer());
    return key.addAscii("\":");
  }

  /// Escapes the bytes of `out` from `start` on. A byte that is not UTF-8 becomes U+FFFD.
  static void escape(TextBuffer out, int start, TextBuffer scratch) {
    int clean = start;
    while (clean < out.length()) {
      int codePoint = out.codePointAt(clean);
      if (!standsAsItIs(codePoint)) {
        rewrite(out.moveTail(clean, scratch), out);
        return;
      }
      clean += TextBuffer.sizeOf(codePoint);
    }
  }

  private static boolean standsAsItIs(int codePoint) {
    return codePoint >= ' ' && codePoint != '"' && codePoint != '\\';
  }

  private static void rewrite(TextBuffer text, TextBuffer out) {
    for (int at = 0, next; at < text.length(); at = next) {
      int codePoint = text.codePointAt(at);
      next = at + TextBuffer.sizeOf(codePoint);
      if (standsAsItIs(codePoint)) {
        out.add(text, at, next);
      } else if (codePoint >= 0 && NAMED_ESCAPES.indexOf(codePoint) >= 0) {
        out.add('\\').add(ESCAPE_NAMES.charAt(NAMED_ESCAPES.indexOf(codePoint)));
      } else {
        out.add('\\').add('u').addHex(codePoint < 0 ? 0xFFFD : codePoint, 4);
      }
    }
  }
}
