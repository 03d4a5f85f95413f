package dev.eddy.memory.text;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.time.TemporalText;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.HexFormat;

/// Writes a bool, number, temporal value or UUID as DuckDB's CAST to text does.
public final class ValueWriter {
  private static final HexFormat HEX = HexFormat.of();

  private final StringBuilder out = new StringBuilder(256);
  private final StringBuilder digits = new StringBuilder(256);
  private final MutableInteger number = new MutableInteger();

  /// The most characters that a value of a type can take.
  public static int maxLength(Type type) {
    return type.kind() == Kind.DECIMAL ? 80 + Math.abs(type.scale()) : 48;
  }

  /// The text of a row, which lasts until the next call.
  public StringBuilder write(Vector values, int row) {
    Type type = values.type();
    out.setLength(0);
    digits.setLength(0);
    if (type.kind() == Kind.BOOL) {
      out.append(values.bits().get(row));
    } else if (type.kind() == Kind.UUID) {
      writeUuid(values.byteSpan(row), values.byteOffset(row), values.byteLength(row));
    } else if (type.isFloat()) {
      writeFloat(values.doubleAt(row), type.width());
    } else if (type.isTemporal()) {
      long perSecond = Powers.asLong(FixedPoint.scaleOf(type));
      long stored = values.longAt(row) * FixedPoint.stepOf(type);
      int nanos = (int) (Math.floorMod(stored, perSecond) * (1_000_000_000 / perSecond));
      TemporalText.write(out, type, Math.floorDiv(stored, perSecond), nanos);
    } else {
      writeExact(number.load(values, row), type);
    }
    return out;
  }

  private void writeUuid(Span bytes, long at, int length) {
    for (int i = 0; i < Math.min(length, 16); i++) {
      byte value = bytes.getByte(at + i);
      out.append(i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "")
          .append(HEX.toHighHexDigit(value))
          .append(HEX.toLowHexDigit(value));
    }
  }

  private void writeExact(MutableInteger value, Type type) {
    int scale = FixedPoint.scaleOf(type);
    out.append(value.signum() < 0 ? "-" : "");
    value.shiftDigits(Math.max(-scale, 0));
    // A decimal that is all fraction has no digit before its point.
    value.consumeAsReversedDigits(
        digits, scale > 0 && scale == type.precision() ? scale : Math.max(scale, 0) + 1);
    for (int i = digits.length() - 1; i >= 0; i--) {
      out.append(i + 1 == scale ? "." : "").append(digits.charAt(i));
    }
  }

  /// Takes the shortest digits from the JDK, and lays them out afresh.
  private void writeFloat(double value, int width) {
    if (Double.isNaN(value)) {
      out.append("nan");
      return;
    }
    out.append(Math.copySign(1, value) < 0 ? "-" : "");
    if (Double.isInfinite(value) || value == 0) {
      out.append(value == 0 ? "0.0" : "inf");
      return;
    }
    if (width == 8) {
      digits.append(Math.abs(value));
    } else {
      digits.append((float) Math.abs(value));
    }
    int marker = digits.indexOf("E");
    int point = digits.indexOf(".");
    int exponent =
        point - 1 + (marker < 0 ? 0 : Integer.parseInt(digits, marker + 1, digits.length(), 10));
    digits.setLength(marker < 0 ? digits.length() : marker);
    digits.deleteCharAt(point);
    for (; digits.charAt(0) == '0'; exponent--) {
      digits.deleteCharAt(0);
    }
    while (digits.charAt(digits.length() - 1) == '0') {
      digits.setLength(digits.length() - 1);
    }
    layOut(exponent);
  }

  /// Writes the digits, of which the first is worth `10^exponent`.
  private void layOut(int exponent) {
    int count = digits.length();
    if (exponent < -4 || exponent >= 16) {
      out.append(digits.charAt(0))
          .append(count > 1 ? "." : "")
          .append(digits, 1, count)
          .append(exponent < 0 ? "e-" : "e+");
      TemporalText.pad(out, Math.abs(exponent), 2);
      return;
    }
    for (int place = Math.max(exponent, 0); place >= Math.min(exponent - count + 1, -1); place--) {
      int index = exponent - place;
      out.append(place == -1 ? "." : "")
          .append(index >= 0 && index < count ? digits.charAt(index) : '0');
    }
  }
}
