package dev.eddy.plan.syntax;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Identifiers;
import java.util.List;

/// Splits SQL into tokens, one at a time.
final class Lexer {
  enum Kind {
    WORD,
    QUOTED_NAME,
    NUMBER,
    TEXT,
    PARAMETER,
    SYMBOL,
    END
  }

  /// @param text without quotes or digit separators
  /// @param key what the grammar matches: a symbol, or an ASCII word in upper case; else empty
  record Token(Kind kind, String text, String key, Place place) {
    boolean isName() {
      return kind == Kind.QUOTED_NAME || (kind == Kind.WORD && !Identifiers.isReserved(key));
    }
  }

  /// Longer symbols come before their prefixes.
  private static final List<String> SYMBOLS =
      List.of(
          "->>", "->", "<->", "<=>", "<=", ">=", "<>", "!=", "!~", "==", "::", "//", "||", "<<",
          ">>", "**", "(", ")", "[", "]", ",", ".", ":", ";", "=", "<", ">", "+", "-", "*", "/",
          "%", "&", "|", "^", "~");

  private final String text;
  private int at;

  Lexer(String text) {
    this.text = text;
  }

  Token next() {
    skipBlanks();
    Place place = new Place(text, at);
    if (at == text.length()) {
      return new Token(Kind.END, "", "", place);
    }
    char first = text.charAt(at);
    if (first == '\'' || first == '"') {
      return new Token(
          first == '"' ? Kind.QUOTED_NAME : Kind.TEXT, quoted(first, place), "", place);
    }
    if (isDigit(at) || (first == '.' && isDigit(at + 1))) {
      return new Token(Kind.NUMBER, number(), "", place);
    }
    if (Identifiers.startsWord(first)) {
      while (Identifiers.continuesWord(charAt(at))) {
        at++;
      }
      String word = text.substring(place.offset(), at);
      return new Token(Kind.WORD, word, Identifiers.key(word), place);
    }
    if (first == '?' || (first == '$' && isDigit(at + 1))) {
      do {
        at++;
      } while (isDigit(at));
      return new Token(Kind.PARAMETER, text.substring(place.offset(), at), "", place);
    }
    for (String symbol : text.startsWith("&&", at) ? List.<String>of() : SYMBOLS) {
      if (text.startsWith(symbol, at)) {
        at += symbol.length();
        return new Token(Kind.SYMBOL, symbol, symbol, place);
      }
    }
    throw error(place, "unexpected character" + hint(first));
  }

  static BadQueryException error(Place place, String problem) {
    return place.error("syntax error: " + problem);
  }

  private static String hint(char unexpected) {
    return switch (unexpected) {
      case '&', '!' -> ". The logical operators are AND, OR and NOT";
      case '`' -> ". Names go in \"double quotes\"";
      case '{' -> ". Eddy does not support struct or map literals";
      case '$' -> ". A parameter is written ?";
      default -> "";
    };
  }

  private void skipBlanks() {
    while (true) {
      if (Identifiers.isBlank(charAt(at))) {
        at++;
      } else if (text.startsWith("--", at)) {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      } else if (text.startsWith("/*", at)) {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) {
          throw error(new Place(text, at), "this comment is never closed");
        }
        at = end + 2;
      } else {
        return;
      }
    }
  }

  private String quoted(char quote, Place place) {
    StringBuilder content = new StringBuilder();
    while (true) {
      int close = text.indexOf(quote, at + 1);
      if (close < 0) {
        throw error(place, "this quote is never closed");
      }
      content.append(text, at + 1, close);
      at = close + 1;
      if (charAt(at) != quote) {
        return content.toString();
      }
      content.append(quote);
    }
  }

  private String number() {
    int start = at;
    skipDigits();
    if (charAt(at) == '.') {
      at++;
      skipDigits();
    }
    int exponent = at + (charAt(at + 1) == '+' || charAt(at + 1) == '-' ? 2 : 1);
    if ((charAt(at) == 'e' || charAt(at) == 'E') && isDigit(exponent)) {
      at = exponent;
      skipDigits();
    }
    if (Identifiers.continuesWord(charAt(at))) {
      throw error(
          new Place(text, start),
          "this is not a number. A name that starts with a digit goes in \"double quotes\"");
    }
    return text.substring(start, at).replace("_", "");
  }

  private void skipDigits() {
    while (isDigit(at) || (charAt(at) == '_' && isDigit(at - 1) && isDigit(at + 1))) {
      at++;
    }
  }

  private char charAt(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private boolean isDigit(int index) {
    return charAt(index) >= '0' && charAt(index) <= '9';
  }
}
