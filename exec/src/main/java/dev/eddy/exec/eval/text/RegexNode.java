package dev.eddy.exec.eval.text;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.memory.text.RegexSyntax;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.RegexFunction;
import dev.eddy.plan.term.Term;
import java.util.regex.Matcher;

/// The functions of regular expressions. The matcher backtracks, so each batch gets a number of
/// steps that follows the size of its text. A pattern that needs more is an error.
public final class RegexNode extends RowNode {
  private static final long STEPS_PER_BATCH = 50_000_000;
  private static final long STEPS_PER_BYTE = 256;

  private final RegexFunction function;
  private final Text text = new Text();
  private final Text replacement = new Text();
  private final DecodedText decoded = new DecodedText();
  private final TextOutput out = new TextOutput();
  private final Setting<Matcher> pattern = new Setting<>(this::compile);
  private final Setting<String> optionsOperand = new Setting<>(letters -> letters);
  private String options = "";

  public RegexNode(Term.Call call, ExprNode[] operands) {
    super(call, operands);
    function = (RegexFunction) call.function();
  }

  private Matcher compile(String source) {
    return RegexSyntax.compile(source, options, function == RegexFunction.REGEXP_REPLACE)
        .matcher(decoded)
        .useTransparentBounds(true);
  }

  @Override
  protected void start(Vector result, Workspace w) {
    pattern.start();
    optionsOperand.start();
    decoded.allow(STEPS_PER_BATCH);
    if (function == RegexFunction.REGEXP_EXTRACT) {
      result.addBuffers(arguments[0]);
    } else if (function == RegexFunction.REGEXP_REPLACE) {
      out.start(result, w.scratch());
    }
  }

  @Override
  protected void computeRow(int row, Vector result) {
    String letters = optionsOperand.get(arguments[arguments.length - 1], row);
    if (!letters.equals(options)) {
      options = letters;
      pattern.forget();
    }
    decoded
        .decode(text.wrap(arguments[0], row))
        .allowMore(STEPS_PER_BYTE * (text.byteLength() + 1L));
    Matcher matcher = pattern.get(arguments[1], row).reset();
    try {
      switch (function) {
        case REGEXP_MATCHES -> result.bits().put(row, matcher.find());
        case REGEXP_FULL_MATCH -> result.bits().put(row, matcher.matches());
        case REGEXP_EXTRACT -> extract(matcher, integer(2, row), result, row);
        case REGEXP_REPLACE -> replace(matcher, row);
      }
    } catch (DecodedText.OutOfSteps e) {
      throw tooHard("backtracks too much", "Avoid a repeat within a repeat, and .* at its start");
    } catch (StackOverflowError e) {
      // Java's matcher recurses for each repeat of a group. It holds no lock, and is reset before
      // use.
      throw tooHard("repeats a group too often", "Repeat a class instead, as in [ab]*");
    }
  }

  private LimitReachedException tooHard(String problem, String remedy) {
    return new LimitReachedException(
        "the pattern of "
            + Sql.brief(call)
            + " "
            + problem
            + " on a text of "
            + text.byteLength()
            + " bytes. "
            + remedy);
  }

  /// The result stays empty if there is no such group, or it matched nothing.
  private void extract(Matcher matcher, long group, Vector result, int row) {
    if (group < 0 || group > 9) {
      throw RowErrors.invalid(call, "the group must be from 0 to 9");
    }
    if (group <= matcher.groupCount() && matcher.find() && matcher.start((int) group) >= 0) {
      text.lend(
          decoded.position(matcher.start((int) group)),
          decoded.position(matcher.end((int) group)),
          result,
          row);
    }
  }

  private void replace(Matcher matcher, int row) {
    checkReplacement(replacement.wrap(arguments[2], row), matcher.groupCount());
    boolean global = options.indexOf('g') >= 0;
    long copied = text.start();
    long lastEnd = -1;
    while ((global || lastEnd < 0) && matcher.find()) {
      long from = decoded.position(matcher.start());
      long to = decoded.position(matcher.end());
      // RE2 skips an empty match right after another match.
      if (to != lastEnd) {
        out.add(text, copied, from);
        addReplacement(matcher);
        copied = to;
        lastEnd = to;
      }
    }
    out.add(text, copied, text.end());
    out.endRow(row);
  }

  private void checkReplacement(Text written, int groups) {
    for (long at = escapeFrom(written.start()); at < written.end(); at = escapeFrom(at + 2)) {
      int escaped = at + 1 < written.end() ? written.bytes().getByte(at + 1) : 0;
      if (escaped != '\\' && (escaped < '0' || escaped > '0' + Math.min(groups, 9))) {
        throw RowErrors.invalid(
            call, "a \\ in the replacement must come before another, or before a group's number");
      }
    }
  }

  private void addReplacement(Matcher matcher) {
    long from = replacement.start();
    for (long at = escapeFrom(from); at < replacement.end(); at = escapeFrom(from)) {
      int escaped = replacement.bytes().getByte(at + 1);
      out.add(replacement, from, escaped == '\\' ? at + 1 : at);
      if (escaped != '\\' && matcher.start(escaped - '0') >= 0) {
        out.add(
            text,
            decoded.position(matcher.start(escaped - '0')),
            decoded.position(matcher.end(escaped - '0')));
      }
      from = at + 2;
    }
    out.add(replacement, from, replacement.end());
  }

  /// Where the replacement's next backslash is, or its end.
  private long escapeFrom(long from) {
    long at = from;
    while (at < replacement.end() && replacement.bytes().getByte(at) != '\\') {
      at++;
    }
    return at;
  }
}
