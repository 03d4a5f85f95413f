package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.text.AsciiText;
import dev.eddy.memory.text.ValueText;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.term.Term;
import java.util.HexFormat;

/// Casts among text, binary and UUIDs. In text, a byte that is not plain ASCII is written `\xHH`.
final class CastToBytes extends CastNode {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final AsciiText text = new AsciiText();
  private Span bytes = new Span();
  private long end;

  CastToBytes(Term.Cast cast, ExprNode operand) {
    super(cast, operand);
  }

  @Override
  protected void compute(Vector values, Mask live, Vector result, Workspace w) {
    long room = 0;
    for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
      room += values.byteLength(row) * (to.kind() == Kind.UTF8 ? 4L : 1L);
    }
    bytes = w.scratch().allocate(Views.checkBufferSize(room));
    end = 0;
    result.addBuffer(bytes);
    super.compute(values, live, result, w);
  }

  @Override
  boolean convert(Vector values, int row, Vector result) {
    long start = end;
    boolean converted = true;
    if (from.kind() == Kind.UTF8 && to.kind() != Kind.UTF8) {
      converted =
          to.kind() == Kind.UUID
              ? putUuid(text.wrap(values, row))
              : putUnescaped(text.wrap(values, row));
    } else if (from.kind() == Kind.BINARY && to.kind() == Kind.UTF8) {
      putEscaped(text.wrap(values, row));
    } else {
      converted = to.kind() != Kind.UUID || values.byteLength(row) == 16;
      put(text.wrap(values, row));
    }
    Views.set(result.data(), row, bytes, 0, start, (int) (end - start));
    return converted;
  }

  private boolean putUuid(AsciiText source) {
    if (!ValueText.isUuid(source)) {
      return false;
    }
    for (int half = 0; half < 2; half++, end += 8) {
      bytes.setLong(end, Long.reverseBytes(ValueText.uuidHalf(source, half)));
    }
    return true;
  }

  private boolean putUnescaped(AsciiText source) {
    for (int i = 0; i < source.length(); i++) {
      char next = source.charAt(i);
      if (next == '\\'
          && source.peek(i + 1) == 'x'
          && HexFormat.isHexDigit(source.peek(i + 2))
          && HexFormat.isHexDigit(source.peek(i + 3))) {
        put(HexFormat.fromHexDigits(source, i + 2, i + 4));
        i += 3;
      } else if (next == '\\' || next > 0x7F) {
        return false;
      } else {
        put(next);
      }
    }
    return true;
  }

  private void putEscaped(AsciiText source) {
    for (int i = 0; i < source.length(); i++) {
      char next = source.charAt(i);
      if (next >= ' ' && next <= '~' && next != '\\' && next != '\'' && next != '"') {
        put(next);
      } else {
        put("\\x");
        put(HEX.toHighHexDigit(next));
        put(HEX.toLowHexDigit(next));
      }
    }
  }

  private void put(CharSequence characters) {
    for (int i = 0; i < characters.length(); i++) {
      put(characters.charAt(i));
    }
  }

  private void put(int unsignedByte) {
    bytes.setByte(end++, (byte) unsignedByte);
  }
}
