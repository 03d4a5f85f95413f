package dev.eddy.exec.eval.text;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TextFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The functions that make new text.
public final class TextBuilder extends RowNode {
  private static final Pattern GRAPHEME = Pattern.compile("\\X");

  private final TextFunction function;
  private final TextOutput out = new TextOutput();
  private final Text text = new Text();
  private final Text second = new Text();
  private final Text third = new Text();
  private final DecodedText decoded = new DecodedText();
  private final Matcher graphemes = GRAPHEME.matcher(decoded);

  public TextBuilder(Term.Call call, ExprNode[] operands) {
    super(call, operands);
    function = (TextFunction) call.function();
  }

  @Override
  protected boolean isStrictIn(int operand) {
    return super.isStrictIn(operand) || (function == TextFunction.CONCAT_WS && operand == 0);
  }

  @Override
  protected void start(Vector result, Workspace w) {
    out.start(result, w.scratch());
  }

  @Override
  protected void computeRow(int row, Vector result) {
    switch (function) {
      case JOIN, CONCAT, CONCAT_WS -> concatenate(row);
      case REPLACE -> replace(row);
      case LPAD, RPAD -> pad(row);
      case REPEAT -> out.repeat(text.wrap(arguments[0], row), integer(1, row));
      case REVERSE -> reverse(row);
      case CHR -> character(integer(0, row));
      default -> throw new AssertionError(function);
    }
    out.endRow(row);
  }

  private void concatenate(int row) {
    boolean separated = function == TextFunction.CONCAT_WS;
    boolean any = false;
    for (int i = separated ? 1 : 0; i < arguments.length; i++) {
      if (!isNull(i, row)) {
        if (separated && any) {
          out.add(text.wrap(arguments[0], row));
        }
        out.add(text.wrap(arguments[i], row));
        any = true;
      }
    }
  }

  private void replace(int row) {
    Text old = second.wrap(arguments[1], row);
    Text replacement = third.wrap(arguments[2], row);
    long from = text.wrap(arguments[0], row).start();
    for (long at = old.isEmpty() ? -1 : text.indexOf(old, from);
        at >= 0;
        at = text.indexOf(old, from)) {
      out.add(text, from, at);
      out.add(replacement);
      from = at + old.byteLength();
    }
    out.add(text, from, text.end());
  }

  private void pad(int row) {
    long length = Math.max(integer(1, row), 0);
    long kept = text.wrap(arguments[0], row).skip(text.start(), length);
    long missing = length - text.lengthBefore(kept);
    if (function == TextFunction.RPAD) {
      out.add(text, text.start(), kept);
    }
    if (missing > 0) {
      Text padding = second.wrap(arguments[2], row);
      int each = padding.length();
      if (each == 0) {
        throw RowErrors.invalid(call, "the padding is empty");
      }
      out.repeat(padding, missing / each);
      out.add(padding, padding.start(), padding.skip(padding.start(), missing % each));
    }
    if (function == TextFunction.LPAD) {
      out.add(text, text.start(), kept);
    }
  }

  /// A letter keeps its accents, since text that is not ASCII is reversed by grapheme cluster.
  private void reverse(int row) {
    int length = text.wrap(arguments[0], row).byteLength();
    Span reversed = out.extend(length);
    if (text.length() == length) {
      for (int i = 0; i < length; i++) {
        reversed.setByte(i, text.bytes().getByte(text.end() - 1 - i));
      }
      return;
    }
    graphemes.reset(decoded.decode(text));
    while (graphemes.find()) {
      long from = decoded.position(graphemes.start());
      long to = decoded.position(graphemes.end());
      reversed.copyFrom(text.end() - to, text.bytes(), from, to - from);
    }
  }

  private void character(long code) {
    if (code < 0
        || code > Character.MAX_CODE_POINT
        || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
      throw RowErrors.invalid(call, code + " is not a code point");
    }
    out.addCodePoint((int) code);
  }
}
