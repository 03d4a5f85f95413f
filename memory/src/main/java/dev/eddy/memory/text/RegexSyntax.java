package dev.eddy.memory.text;

import dev.eddy.error.BadQueryException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/// Compiles a regular expression in DuckDB's dialect, which is RE2's, for `java.util.regex`. What
/// only Java's dialect has is refused, or is escaped where RE2 takes it literally.
///
/// Java's matcher backtracks, so its caller must bound its work. It can, by counting the calls on
/// the text: given transparent bounds, these patterns make one even where they read no character.
public final class RegexSyntax {
  /// An empty lookahead. It always matches, and it asks the text for its length.
  private static final String TICK = "(?=)";

  private static final int MAX_REPEAT = 1000;
  private static final Pattern REPEAT =
      Pattern.compile("(?:[*+?]|\\{(\\d{1,9})(?:,(\\d{1,9})?)?})\\??");
  private static final Pattern GROUP_NAME = Pattern.compile("\\?P?<\\w+>");
  private static final Pattern FLAGS = Pattern.compile("\\?([ims]*)(?:-([ims]+))?([:)])");
  private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?)([a-z]+):]");
  private static final Pattern UNICODE_CLASS =
      Pattern.compile("\\\\([pP])(?:([A-Z])|\\{(\\^?)(\\w+)})");
  private static final Pattern PERL_CLASS = Pattern.compile("\\\\[dDwWsS]");
  private static final Pattern HEX =
      Pattern.compile("x(?:(\\p{XDigit}{2})|\\{(\\p{XDigit}{1,6})})");
  private static final Pattern OCTAL = Pattern.compile("0[0-7]{0,2}|[1-7][0-7]{1,2}");
  private static final Map<String, String> POSIX_CLASSES =
      Map.ofEntries(
          Map.entry("alnum", "0-9A-Za-z"),
          Map.entry("alpha", "A-Za-z"),
          Map.entry("ascii", "\\x00-\\x7F"),
          Map.entry("blank", "\\t "),
          Map.entry("cntrl", "\\x00-\\x1F\\x7F"),
          Map.entry("digit", "0-9"),
          Map.entry("graph", "!-~"),
          Map.entry("lower", "a-z"),
          Map.entry("print", " -~"),
          Map.entry("punct", "\\p{Punct}"),
          Map.entry("space", "\\t-\\r "),
          Map.entry("upper", "A-Z"),
          Map.entry("word", "\\w"),
          Map.entry("xdigit", "0-9A-Fa-f"));

  private final String source;
  private final Matcher token;
  private final StringBuilder out = new StringBuilder();
  private int at;

  /// Whether `^` and `$` match at each line, and whether they did outside each open group.
  private boolean multiline;

  private final Deque<Boolean> outerMultiline = new ArrayDeque<>();

  private RegexSyntax(String source) {
    this.source = source;
    token = REPEAT.matcher(source);
  }

  /// @param options DuckDB's letters
  /// @param mayBeGlobal whether they may include `g`, which does not change the pattern
  /// @throws BadQueryException if the pattern or an option is not valid
  public static Pattern compile(String pattern, String options, boolean mayBeGlobal) {
    int flags = Pattern.UNIX_LINES | Pattern.UNICODE_CASE;
    for (int i = 0; i < options.length(); i++) {
      char option = options.charAt(i);
      switch (option) {
        case 'i' -> flags |= Pattern.CASE_INSENSITIVE;
        case 'c' -> flags &= ~Pattern.CASE_INSENSITIVE;
        case 's' -> flags |= Pattern.DOTALL;
        case 'm', 'n', 'p' -> flags &= ~Pattern.DOTALL;
        case 'l' -> flags |= Pattern.LITERAL;
        default -> {
          if (!Character.isWhitespace(option) && !(option == 'g' && mayBeGlobal)) {
            throw new BadQueryException(
                option == 'g'
                    ? "only regexp_replace takes the option g"
                    : "a regular expression has no option "
                        + option
                        + ". The options are c, i, l, s and g");
          }
        }
      }
    }
    RegexSyntax syntax = new RegexSyntax(pattern);
    try {
      return Pattern.compile((flags & Pattern.LITERAL) != 0 ? pattern : syntax.translate(), flags);
    } catch (PatternSyntaxException e) {
      throw syntax.invalid(e.getDescription());
    }
  }

  private BadQueryException invalid(String problem) {
    return new BadQueryException(
        Sql.brief(Sql.text(source)) + " is not a valid regular expression: " + problem);
  }

  private String translate() {
    boolean mayRepeat = false;
    while (at < source.length()) {
      if (accept(REPEAT)) {
        repeat(mayRepeat);
        mayRepeat = false;
      } else if (accept("(")) {
        openGroup();
        mayRepeat = false;
      } else if (accept("|")) {
        out.append('|');
        mayRepeat = false;
      } else {
        atom();
        mayRepeat = true;
      }
    }
    return out.toString();
  }

  private void repeat(boolean allowed) {
    if (!allowed) {
      throw invalid(token.group() + " has nothing to repeat");
    }
    for (int bound = 1; bound <= 2; bound++) {
      if (token.group(bound) != null && Integer.parseInt(token.group(bound)) > MAX_REPEAT) {
        throw invalid("a count may be at most " + MAX_REPEAT);
      }
    }
    out.append(token.group());
  }

  private void openGroup() {
    if (accept(FLAGS)) {
      boolean opens = token.group(3).equals(":");
      if (opens) {
        outerMultiline.push(multiline);
      }
      boolean cleared = token.group(2) != null && token.group(2).contains("m");
      multiline = !cleared && (multiline || token.group(1).contains("m"));
      out.append('(').append(token.group()).append(opens ? TICK : "");
    } else if (accept(GROUP_NAME) || !accept("?")) {
      outerMultiline.push(multiline);
      out.append('(').append(TICK);
    } else {
      throw invalid("there is no lookahead or lookbehind, and the flags are i, m and s");
    }
  }

  private void atom() {
    if (accept(")")) {
      if (outerMultiline.isEmpty()) {
        throw invalid("a ) closes no group");
      }
      multiline = outerMultiline.pop();
      out.append(')');
    } else if (accept("^")) {
      anchor(multiline ? "(?<![^\\n])" : "\\A");
    } else if (accept("$")) {
      anchor(multiline ? "(?![^\\n])" : "\\z");
    } else if (accept("\\A") || accept("\\z")) {
      anchor(source.substring(at - 2, at));
    } else if (accept("\\b")) {
      anchor("(?-i:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))");
    } else if (accept("\\B")) {
      anchor("(?-i:(?<=\\w)(?=\\w)|(?<!\\w)(?!\\w))");
    } else if (accept(".")) {
      out.append('.');
    } else if (accept("[")) {
      characterClass();
    } else if (accept("\\Q")) {
      while (at < source.length() && !accept("\\E")) {
        literal(next());
      }
    } else if (!namedClass()) {
      literal(character());
    }
  }

  /// One that starts the pattern is tried just once for each position, and Java's matcher skips the
  /// other positions only if it stands bare.
  private void anchor(String java) {
    out.append(out.isEmpty() ? java : "(?:" + TICK + java + ")");
  }

  private void characterClass() {
    out.append(accept("^") ? "[^" : "[");
    do {
      if (accept(POSIX_CLASS)) {
        String members = POSIX_CLASSES.get(token.group(2));
        if (members == null) {
          throw invalid("there is no class " + token.group());
        }
        out.append('[').append(token.group(1)).append(members).append(']');
      } else if (!namedClass()) {
        literal(character());
        if (!source.startsWith("-]", at) && accept("-")) {
          out.append('-');
          literal(character());
        }
      }
    } while (!accept("]"));
    out.append(']');
  }

  private boolean namedClass() {
    if (accept(PERL_CLASS)) {
      // RE2's white space lacks the vertical tab.
      out.append(
          switch (token.group()) {
            case "\\s" -> "[\\t\\n\\f\\r ]";
            case "\\S" -> "[^\\t\\n\\f\\r ]";
            default -> token.group();
          });
      return true;
    }
    if (!accept(UNICODE_CLASS)) {
      return false;
    }
    boolean negated = token.group(1).equals("P") != "^".equals(token.group(3));
    String name = token.group(token.group(2) != null ? 2 : 4);
    out.append(negated ? "\\P{" : "\\p{")
        .append(name.equals("Any") ? "all" : "Is" + name)
        .append('}');
    return true;
  }

  /// Reads one code point, which may be escaped.
  private int character() {
    if (!accept("\\")) {
      return next();
    }
    if (accept(HEX)) {
      return Integer.parseInt(token.group(token.group(1) != null ? 1 : 2), 16);
    }
    if (accept(OCTAL)) {
      return Integer.parseInt(token.group(), 8);
    }
    int escaped = next();
    int control = "afnrtv".indexOf(escaped);
    if (control >= 0) {
      return "\007\f\n\r\t\013".charAt(control);
    }
    if (escaped >= 0x80 || Character.isLetterOrDigit(escaped)) {
      throw invalid("there is no escape \\" + Character.toString(escaped));
    }
    return escaped;
  }

  private int next() {
    if (at == source.length()) {
      throw invalid("it ends too soon");
    }
    int codePoint = source.codePointAt(at);
    at += Character.charCount(codePoint);
    return codePoint;
  }

  private void literal(int codePoint) {
    out.append("\\x{").append(Integer.toHexString(codePoint)).append('}');
  }

  private boolean accept(String expected) {
    boolean found = source.startsWith(expected, at);
    at += found ? expected.length() : 0;
    return found;
  }

  private boolean accept(Pattern expected) {
    boolean found = token.usePattern(expected).region(at, source.length()).lookingAt();
    at = found ? token.end() : at;
    return found;
  }
}
