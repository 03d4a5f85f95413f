package dev.eddy.memory.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.time.TemporalParser;
import dev.eddy.memory.type.Type;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class TemporalTextProperties {
  private final TemporalParser reader = new TemporalParser();

  @Example
  void aWholeCycleOfTheCalendarAgreesWithTheJdk() {
    for (LocalDate day = LocalDate.of(1800, 1, 1); day.getYear() <= 2200; day = day.plusDays(1)) {
      String text = day.format(DateTimeFormatter.ISO_LOCAL_DATE);
      TextBuffer written = new TextBuffer();
      TemporalFormatter.sql(Type.DATE, day.toEpochDay() * 86_400, 0, written);
      if (!text.equals(written.toString())
          || !reader.read(text, Type.DATE)
          || reader.seconds() != day.toEpochDay() * 86_400) {
        throw new AssertionError(
            text + " was written as " + written + " and read as " + reader.seconds());
      }
    }
  }

  @Property
  void whatIsWrittenIsReadBack(
      @ForAll @LongRange(min = -10_000_000_000_000L, max = 10_000_000_000_000L) long seconds,
      @ForAll @IntRange(max = 999_999_999) int nanos) {
    Type type = Type.timestamp(TimeUnit.NANOSECONDS, "UTC");
    TextBuffer text = new TextBuffer();
    TemporalFormatter.sql(type, seconds, nanos, text);
    assertThat(reader.read(text.toString(), type)).as("%s", text).isTrue();
    assertThat(reader.seconds()).isEqualTo(seconds);
    assertThat(reader.nanos()).isEqualTo(nanos);
  }
}
