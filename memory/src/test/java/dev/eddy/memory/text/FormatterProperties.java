package dev.eddy.memory.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/// The formatters against the JDK's.
class FormatterProperties {
  private final NumberFormatter numbers = new NumberFormatter();

  private static String text(Consumer<TextBuffer> writer) {
    TextBuffer out = new TextBuffer();
    writer.accept(out);
    return out.toString();
  }

  @Property
  void integers(@ForAll long value) {
    assertThat(text(out -> out.addSigned(value, 1))).isEqualTo(Long.toString(value));
    assertThat(text(out -> out.addUnsigned(value, 1))).isEqualTo(Long.toUnsignedString(value));
  }

  @Property
  void decimals(@ForAll long unscaled, @ForAll @IntRange(min = -5, max = 30) int scale) {
    assertThat(text(out -> NumberFormatter.decimal(unscaled, scale, out)))
        .isEqualTo(BigDecimal.valueOf(unscaled, scale).toPlainString());
  }

  @Property
  void floatsReadBack(@ForAll long bits, @ForAll @IntRange(min = -25, max = 20) int exponent) {
    for (double value :
        new double[] {Double.longBitsToDouble(bits), Double.parseDouble(bits + "e" + exponent)}) {
      assertThat(Double.valueOf(text(out -> numbers.f64(value, out))))
          .isEqualTo(Double.valueOf(value));
      assertThat(Float.valueOf(text(out -> numbers.f32((float) value, out))))
          .isEqualTo(Float.valueOf((float) value));
    }
  }

  @Example
  void floatsUseAnExponentOnlyAtTheExtremes() {
    double[] values = {1e7, -1.25e8, 12345678.5, 1e15, 1e16, -2.5e-4, 1e-4, 1.5e-5, 1e300};
    assertThat(
            text(out -> {
              for (double value : values) {
                numbers.f64(value, out.add(' '));
              }
            }))
        .isEqualTo(
            " 10000000.0 -125000000.0 12345678.5 1000000000000000.0 1e+16 -0.00025 0.0001 1.5e-05 1e+300");
  }

  @Example
  void everyHalfFloatReadsBack() {
    for (int bits = 0; bits < 1 << 16; bits++) {
      float value = Float.float16ToFloat((short) bits);
      short read = Float.floatToFloat16(Float.parseFloat(text(out -> numbers.f16(value, out))));
      assertThat(Float.valueOf(Float.float16ToFloat(read))).isEqualTo(Float.valueOf(value));
    }
    float tenth = Float.float16ToFloat(Float.floatToFloat16(0.1f));
    assertThat(text(out -> numbers.f16(tenth, out))).isEqualTo("0.1");
  }

  @Property
  void datesAndTimestamps(@ForAll int day, @ForAll long micros) {
    assertThat(text(out -> TemporalFormatter.date(day, out)))
        .isEqualTo(LocalDate.ofEpochDay(day).toString());
    LocalDateTime expected =
        LocalDateTime.ofEpochSecond(
            Math.floorDiv(micros, 1_000_000),
            Math.floorMod(micros, 1_000_000) * 1000,
            ZoneOffset.UTC);
    assertThat(text(out -> TemporalFormatter.timestamp(micros, 1_000_000, out)))
        .isEqualTo(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(expected));
  }

  @Example
  void timesBeyondTheCalendarStillPrint() {
    assertThat(text(out -> TemporalFormatter.timestamp(Long.MAX_VALUE, 1, out)))
        .isEqualTo("+292277026596-12-04T15:30:07");
    assertThat(text(out -> TemporalFormatter.time(-1500, 1000, out))).isEqualTo("-00:00:01.5");
    assertThat(text(out -> TemporalFormatter.time(90_000, 1, out))).isEqualTo("25:00:00");
    assertThat(
            text(out ->
                TemporalFormatter.sql(Type.time(TimeUnit.MILLISECONDS), -2, 500_000_000, out)))
        .isEqualTo("-00:00:01.5");
  }

  @Property
  void decimalsOfEveryWidth(
      @ForAll @Size(32) byte[] bytes, @ForAll @IntRange(min = -5, max = 80) int scale) {
    try (BufferPool pool = new BufferPool(16 << 20)) {
      GrowableBuffer buffer =
          new GrowableBuffer(pool.account(MemoryAccount.Purpose.CURSORS, "test"));
      Span stored = buffer.reserve(33);
      for (int width = 1; width <= 32; width *= 2) {
        for (int i = 0; i < width; i++) {
          stored.setByte(width - i, bytes[i]);
        }
        TextBuffer out = new TextBuffer();
        numbers.decimal(stored, 1, width, scale, out);
        assertThat(out)
            .hasToString(new BigDecimal(new BigInteger(bytes, 0, width), scale).toPlainString());
      }
      buffer.release();
    }
  }
}
