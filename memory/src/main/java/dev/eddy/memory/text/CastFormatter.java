package dev.eddy.memory.text;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Prints a bool, number, temporal value or UUID as DuckDB's CAST to text does, without garbage.
/// One thread at a time.
public final class CastFormatter {
  private final TextBuffer own = new TextBuffer();
  private final NumberFormatter numbers = new NumberFormatter();

  /// The most characters that a value of a type can take.
  public static int maxLength(Type type) {
    if (type.isInteger()) {
      return 20;
    }
    return type.kind() == Kind.DECIMAL ? 80 + Math.abs(type.scale()) : 48;
  }

  /// The text of a row, which lasts until the next call.
  public TextBuffer write(Vector values, int row) {
    return add(values, row, own.clear());
  }

  /// Appends the text of a row to `out`, and returns that.
  public TextBuffer add(Vector values, int row, TextBuffer out) {
    Type type = values.type();
    if (type.kind() == Kind.BOOL) {
      out.addAscii(values.bits().get(row) ? "true" : "false");
    } else if (type.kind() == Kind.UUID) {
      for (int i = 0; i < Math.min(values.byteLength(row), 16); i++) {
        BinaryFormatter.uuidByte(i, values.byteSpan(row).getByte(values.byteOffset(row) + i), out);
      }
    } else if (type.isFloat()) {
      writeFloat(values.doubleAt(row), type.width(), out);
    } else if (type.isTemporal()) {
      long perSecond = Powers.asLong(FixedPoint.scaleOf(type));
      long stored = values.longAt(row) * FixedPoint.stepOf(type);
      int nanos = (int) (Math.floorMod(stored, perSecond) * (1_000_000_000 / perSecond));
      TemporalFormatter.sql(type, Math.floorDiv(stored, perSecond), nanos, out);
    } else if (type.kind() == Kind.DECIMAL) {
      writeDecimal(values, row, type, out);
    } else if (type.isUnsigned()) {
      out.addUnsigned(values.longAt(row), 1);
    } else {
      out.addSigned(values.longAt(row), 1);
    }
    return out;
  }

  private void writeDecimal(Vector values, int row, Type type, TextBuffer out) {
    int start = out.length();
    numbers.decimal(values.data(), (long) row * type.width(), type.width(), type.scale(), out);
    // A decimal that is all fraction has no digit before its point.
    int first = out.at(start) == '-' ? start + 1 : start;
    if (type.scale() == type.precision() && out.at(first) == '0') {
      out.delete(first);
    }
  }

  private void writeFloat(double value, int width, TextBuffer out) {
    if (!Double.isFinite(value)) {
      out.addAscii(Double.isNaN(value) ? "nan" : value < 0 ? "-inf" : "inf");
    } else if (width == 8) {
      numbers.f64(value, out);
    } else {
      numbers.f32((float) value, out);
    }
  }
}
