package dev.eddy.encodings.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.CorruptFileException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.arrays.Harness;
import dev.eddy.testkit.arrays.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;

/// The JSON of a variant's leaves against the JDK's text, and the limits on its containers.
class JsonProperties {
  private final Harness harness = new Harness(Kernels.Mode.SCALAR);
  private final JsonScalars numbers = new JsonScalars();

  @AfterProperty
  void nothingLeaks() {
    harness.close();
  }

  @Example
  void everyDayOfTwoCenturiesAroundYearZeroAnd2000() {
    for (int year : new int[] {-101, 1899}) {
      for (LocalDate day :
          LocalDate.of(year, 1, 1).datesUntil(LocalDate.of(year + 203, 1, 1)).toList()) {
        if (!numbers.date(day.toEpochDay()).toString().equals("\"" + day + "\"")) {
          throw new AssertionError(day);
        }
      }
    }
  }

  @Property(tries = 300)
  void timestamps(@ForAll @LongRange(min = Long.MIN_VALUE) long micros) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(
            Math.floorDiv(micros, 1_000_000),
            1000 * Math.floorMod(micros, 1_000_000),
            ZoneOffset.UTC);
    assertThat(numbers.timestamp(micros, TimeUnit.MICROSECONDS, true))
        .hasToString("\"" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) + "Z\"");
  }

  @Property(tries = 300)
  void integersAndDecimals(
      @ForAll long bits,
      @ForAll @IntRange(max = 192) int shift,
      @ForAll @IntRange(min = -5, max = 76) int scale) {
    assertThat(numbers.integer(bits, true)).hasToString(Long.toUnsignedString(bits));
    BigInteger unscaled = BigInteger.valueOf(bits).shiftLeft(shift);
    Span bytes = harness.span(new Bytes().fixed(32, unscaled).toArray());
    assertThat(numbers.decimal(bytes, 0, 32, scale))
        .hasToString(new BigDecimal(unscaled, scale).toPlainString());
  }

  private String json(Bytes value) {
    ArrayTree tree =
        new ArrayTree("vortex.parquet.variant", new Bytes().flag(1, true))
            .children(constant(new Bytes().raw("\1\1\0\1k")), constant(value));
    return Values.of(
            harness.parse(tree, Type.VARIANT, 1).decode(harness.workspace, 0, 1), Type.VARIANT)
        .getFirst()
        .toString();
  }

  private static ArrayTree constant(Bytes value) {
    return new ArrayTree("vortex.constant").buffer(new Bytes().message(8, value));
  }

  @Property(tries = 50)
  void binaries(@ForAll @Size(max = 100) byte[] bytes) {
    assertThat(json(new Bytes().fixed(1, 15 << 2).fixed(4, bytes.length).raw(bytes)))
        .isEqualTo("\"" + Base64.getEncoder().encodeToString(bytes) + "\"");
  }

  /// Arrays within arrays, each with `width` elements that all lie at the same place.
  private static Bytes nested(int depth, int width) {
    Bytes value = new Bytes();
    for (int level = 0; level < depth; level++) {
      value.fixed(1, 3).fixed(1, width).raw(new byte[width + 1]);
    }
    return value.fixed(1, 0);
  }

  @Example
  void nestingHasALimit() {
    assertThat(json(nested(256, 1))).isEqualTo("[".repeat(256) + "null" + "]".repeat(256));
    assertThatThrownBy(() -> json(nested(257, 1))).isInstanceOf(LimitReachedException.class);
  }

  @Example
  void sharedPartsCannotUnfoldWithoutEnd() {
    assertThatThrownBy(() -> json(nested(100, 2)))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("overlap");
  }

  @Example
  void aPrimitiveOfALaterVersionIsNamed() {
    assertThatThrownBy(() -> json(new Bytes().fixed(1, 40 << 2)))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("type 40");
  }
}
