package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.error.BadQueryException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// SQL before it is parsed. Unlike the parser, this accepts text that is wrong or half typed.
final class SqlText {
  /// A comment, a quoted text or name, a word, or any other character. The first three kinds may
  /// lack their end.
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*|/\\*.*?(?:\\*/|\\z)|(?:'[^']*+'?)++|(?:\"[^\"]*+\"?)++|\\w+|\\S",
          Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

  /// A statement without its `EXPLAIN [ANALYZE]`.
  record Explained(Explain explain, String sql) {}

  private SqlText() {}

  /// The text of a saved file, without a byte-order mark, and with `\n` between its lines.
  ///
  /// @param source what messages call the file
  static String decode(byte[] bytes, String source) {
    String text;
    try {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new BadQueryException(source + " is not UTF-8 text. Save it as UTF-8", e);
    }
    return text.substring(text.startsWith("\uFEFF") ? 1 : 0)
        .lines()
        .collect(Collectors.joining("\n"));
  }

  /// All but the finished comments. An unfinished one is a mistake, or has more lines to come.
  static List<MatchResult> tokens(String text) {
    return TOKEN.matcher(text).results().filter(token -> !isComment(token.group())).toList();
  }

  private static boolean isComment(String token) {
    return token.startsWith("--") || (token.startsWith("/*") && token.indexOf("*/", 2) >= 0);
  }

  /// Whether no statement has been begun and not ended.
  static boolean isComplete(String text) {
    List<MatchResult> tokens = tokens(text);
    return tokens.isEmpty() || tokens.getLast().group().equals(";");
  }

  /// The statements that end in a semicolon, but for empty ones.
  static List<String> split(String text) {
    List<String> statements = new ArrayList<>();
    int start = -1;
    for (MatchResult token : tokens(text)) {
      boolean ends = token.group().equals(";");
      if (!ends && start < 0) {
        start = token.start();
      } else if (ends && start >= 0) {
        statements.add(text.substring(start, token.end()));
        start = -1;
      }
    }
    return statements;
  }

  static Explained explained(String statement) {
    List<MatchResult> tokens = tokens(statement);
    if (tokens.isEmpty() || !tokens.getFirst().group().equalsIgnoreCase("EXPLAIN")) {
      return new Explained(Explain.NO, statement);
    }
    boolean analyze = tokens.size() > 1 && tokens.get(1).group().equalsIgnoreCase("ANALYZE");
    int end = tokens.get(analyze ? 1 : 0).end();
    // The line breaks stay, so that errors give the right line.
    return new Explained(
        analyze ? Explain.ANALYZE : Explain.PLAN,
        statement.substring(0, end).replaceAll("[^\\n]", "") + statement.substring(end));
  }

  /// What a token stands for, without its quotes if it has any.
  static String unquote(String token) {
    if (!token.startsWith("'") && !token.startsWith("\"")) {
      return token;
    }
    String quote = token.substring(0, 1);
    return token
        .substring(1, token.length() - (isOpenQuote(token) ? 0 : 1))
        .replace(quote + quote, quote);
  }

  /// Whether a token is a quoted text or name that lacks its closing quote.
  static boolean isOpenQuote(String token) {
    return (token.startsWith("'") || token.startsWith("\""))
        && token.chars().filter(c -> c == token.charAt(0)).count() % 2 == 1;
  }
}
