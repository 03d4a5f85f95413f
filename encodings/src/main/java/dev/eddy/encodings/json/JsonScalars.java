package dev.eddy.encodings.json;

import dev.eddy.memory.Span;
import dev.eddy.memory.text.BinaryFormatter;
import dev.eddy.memory.text.NumberFormatter;
import dev.eddy.memory.text.TemporalFormatter;
import dev.eddy.memory.text.TextBuffer;
import java.util.concurrent.TimeUnit;

/// Prints numbers, dates and times as JSON values, without garbage. One thread at a time.
///
/// Each result lasts until the next call.
final class JsonScalars {
  private final TextBuffer text = new TextBuffer();
  private final NumberFormatter numbers = new NumberFormatter();
  private final StringBuilder digits = new StringBuilder(32);

  TextBuffer bool(boolean value) {
    return text.clear().addAscii(value ? "true" : "false");
  }

  TextBuffer integer(long value, boolean unsigned) {
    return unsigned ? text.clear().addUnsigned(value, 1) : text.clear().addSigned(value, 1);
  }

  /// As the JDK prints it. JSON has no NaN or infinity, so they become strings.
  TextBuffer floating(double value, boolean single) {
    digits.setLength(0);
    CharSequence printed = single ? digits.append((float) value) : digits.append(value);
    int quotes = Double.isFinite(value) ? 0 : 1;
    return text.clear()
        .repeat('"', quotes)
        .addAscii(printed, 0, printed.length())
        .repeat('"', quotes);
  }

  /// The unscaled value is the `width` bytes at `at`.
  TextBuffer decimal(Span bytes, long at, int width, int scale) {
    numbers.decimal(bytes, at, width, scale, text.clear());
    return text;
  }

  TextBuffer date(long days) {
    TemporalFormatter.date(days, openString());
    return text.add('"');
  }

  /// A count outside the day wraps around midnight.
  TextBuffer time(long ticks, TimeUnit unit) {
    long ofDay = Math.floorMod(ticks, unit.convert(1, TimeUnit.DAYS));
    TemporalFormatter.time(ofDay, unit.convert(1, TimeUnit.SECONDS), openString());
    return text.add('"');
  }

  TextBuffer timestamp(long ticks, TimeUnit unit, boolean zoned) {
    TemporalFormatter.timestamp(ticks, unit.convert(1, TimeUnit.SECONDS), openString());
    return text.addAscii(zoned ? "Z\"" : "\"");
  }

  TextBuffer uuid(Span bytes, long at) {
    openString();
    for (int i = 0; i < 16; i++) {
      BinaryFormatter.uuidByte(i, bytes.getByte(at + i), text);
    }
    return text.add('"');
  }

  private TextBuffer openString() {
    return text.clear().add('"');
  }
}
