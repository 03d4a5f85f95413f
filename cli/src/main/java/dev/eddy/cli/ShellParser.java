package dev.eddy.cli;

import dev.eddy.memory.text.Identifiers;
import java.util.List;
import java.util.regex.MatchResult;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/// Tells JLine whether a statement has more lines to come, and which word is being typed.
final class ShellParser implements Parser {
  /// The part of a word that lies before the cursor.
  ///
  /// @param typed as it stands in the line, with its opening quote if it has one
  record Word(String line, int cursor, String typed) implements CompletingParsedLine {
    boolean isQuoted() {
      return SqlText.isOpenQuote(typed);
    }

    @Override
    public String word() {
      return SqlText.unquote(typed);
    }

    @Override
    public int wordCursor() {
      return word().length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      if (!isQuoted()) {
        return candidate;
      }
      String quote = typed.substring(0, 1);
      boolean closes = complete && !line.startsWith(quote, cursor);
      return quote + candidate.toString().replace(quote, quote + quote) + (closes ? quote : "");
    }

    @Override
    public int rawWordCursor() {
      return typed.length();
    }

    @Override
    public int rawWordLength() {
      return typed.length();
    }
  }

  static boolean isCommand(String text) {
    return text.stripLeading().startsWith(".");
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isCommand(line) && !SqlText.isComplete(line)) {
      throw new EOFError(-1, -1, "the statement has no semicolon yet");
    }
    return new Word(line, cursor, lastWord(line.substring(0, Math.min(cursor, line.length()))));
  }

  private static String lastWord(String text) {
    if (text.matches("\\s*\\.\\w*")) {
      return text.strip();
    }
    List<MatchResult> tokens = SqlText.tokens(text);
    if (tokens.isEmpty() || tokens.getLast().end() < text.length()) {
      return "";
    }
    String last = tokens.getLast().group();
    return SqlText.isOpenQuote(last) || Identifiers.continuesWord(last.charAt(0)) ? last : "";
  }

  @Override
  public boolean isEscapeChar(char c) {
    return false;
  }
}
