package dev.eddy.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.memory.vector.Views;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/// [Span], [Utf8], [Views] and [LongSort], each against the JDK.
class BytesProperties {
  /// Each side of every boundary in the table of well-formed sequences.
  private static final byte[] EDGES =
      HexFormat.of().parseHex("00417f808f909fa0bfc0c1c2dfe0e1edeff0f1f4f5f8ff");

  @Example
  void everyCodePointEncodesAsInTheJdk() {
    Span span = Spans.zeros(4);
    for (int codePoint = 0; codePoint <= Character.MAX_CODE_POINT; codePoint++) {
      boolean surrogate = Character.getType(codePoint) == Character.SURROGATE;
      int length = Utf8.length(codePoint);
      span.setInt(0, Utf8.encode(codePoint));
      if (Utf8.isValid(span, 0, length) == surrogate
          || (!surrogate
              && !Arrays.equals(
                  span.toArray(0, length), Character.toString(codePoint).getBytes(UTF_8)))) {
        throw new AssertionError("U+" + Integer.toHexString(codePoint));
      }
    }
  }

  @Property(tries = 5000)
  void validityAgreesWithTheJdk(@ForAll long seed) {
    Random random = new Random(seed);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    text.writeBytes("é€😀ascii only".substring(random.nextBoolean() ? 0 : 4).getBytes(UTF_8));
    for (int i = random.nextInt(5); i > 0; i--) {
      text.write(
          EDGES[random.nextBoolean() ? 3 + random.nextInt(6) : random.nextInt(EDGES.length)]);
    }
    text.writeBytes(random.nextBoolean() ? "z€".getBytes(UTF_8) : new byte[0]);
    byte[] bytes = text.toByteArray();
    int from = random.nextInt(10);
    int length =
        bytes.length - from - (random.nextBoolean() ? 0 : random.nextInt(bytes.length - from));
    assertThat(Utf8.isValid(Spans.of(bytes), from, length)).isEqualTo(decodes(bytes, from, length));
  }

  @Example
  void everySequenceOfEdgeBytesIsJudgedAsByTheJdk() {
    Span span = Spans.zeros(4);
    for (byte lead : EDGES) {
      for (byte second : EDGES) {
        for (int rest = 0; rest < 16; rest++) {
          byte[] tails = {0x7F, (byte) 0x80, (byte) 0xBF, (byte) 0xC0};
          byte[] bytes = {lead, second, tails[rest & 3], tails[rest >> 2]};
          span.copyFrom(0, bytes, 0, 4);
          assertThat(Utf8.isValid(span, 0, 4)).isEqualTo(decodes(bytes, 0, 4));
        }
      }
    }
  }

  private static boolean decodes(byte[] bytes, int from, int length) {
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, length));
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }

  @Property(tries = 300)
  void spansOrderAsUnsignedBytes(
      @ForAll @Size(max = 20) byte[] shared,
      @ForAll @Size(max = 10) byte[] left,
      @ForAll @Size(max = 10) byte[] right) {
    byte[] a = ByteBuffer.allocate(shared.length + left.length).put(shared).put(left).array();
    byte[] b = ByteBuffer.allocate(shared.length + right.length).put(shared).put(right).array();
    assertThat(Integer.signum(Span.compare(Spans.of(a), 0, a.length, Spans.of(b), 0, b.length)))
        .isEqualTo(Integer.signum(Arrays.compareUnsigned(a, b)));
  }

  @Property(tries = 200)
  void fillRepeatsItsPatternAndTouchesNothingElse(
      @ForAll @IntRange(max = 9) int at,
      @ForAll @IntRange(max = 700) int bytes,
      @ForAll long pattern) {
    Span span = Spans.zeros(at + bytes + 9);
    span.fill(at, bytes, pattern);
    byte[] expected = new byte[at + bytes + 9];
    for (int i = 0; i < bytes; i++) {
      expected[at + i] = (byte) (pattern >>> (8 * (i % 8)));
    }
    assertThat(span.toArray(0, expected.length)).isEqualTo(expected);
  }

  @Example
  void aSliceEndsWhereItSays() {
    Span slice = new Span().wrap(Spans.of(new byte[] {1, 2, -3, 4, 5, 6, 7, 8, 9, 10}), 1, 3);
    assertThat(slice.getLongPadded(0)).isEqualTo(0x04FD02);
    assertThat(slice.getLongPadded(5)).isZero();
    assertThat(slice.signedAt(2, 0)).isEqualTo((short) 0xFD02);
    assertThat(slice.isWritable()).isFalse();
    assertThatThrownBy(() -> new Span().wrap(slice, 2, 2))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Property(tries = 200)
  void viewsHaveArrowsLayout(@ForAll @Size(max = 8) List<@Size(max = 20) byte[]> values) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    ByteBuffer expected = ByteBuffer.allocate(16 * values.size()).order(ByteOrder.LITTLE_ENDIAN);
    Rows lengths = new Rows().wrap(Spans.zeros(4L * values.size()), values.size(), 0);
    for (int row = 0; row < values.size(); row++) {
      byte[] value = values.get(row);
      lengths.set(row, value.length);
      expected.position(16 * row).putInt(value.length);
      if (value.length <= 12) {
        expected.put(value);
      } else {
        expected.put(value, 0, 4).putInt(0).putInt(joined.size());
      }
      joined.writeBytes(value);
    }
    Span exact = Spans.of(joined.toByteArray());
    Span views = Spans.zeros(16L * values.size());
    for (int row = 0, at = 0; row < values.size(); at += lengths.get(row++)) {
      Views.set(views, row, exact, 0, at, lengths.get(row));
    }
    assertThat(views.toArray(0, expected.capacity())).isEqualTo(expected.array());

    joined.writeBytes("twelve spare".getBytes(UTF_8));
    views.fill(0, views.length(), -1);
    Views.cut(views, Spans.of(joined.toByteArray()), lengths);
    assertThat(views.toArray(0, expected.capacity())).isEqualTo(expected.array());
  }

  @Property(tries = 300)
  void sortsAndSearchesLongs(@ForAll @Size(max = 500) long[] values, @ForAll long target) {
    Span span = Spans.zeros(8L * values.length);
    for (int i = 0; i < values.length; i++) {
      span.setLong(8L * i, values[i]);
    }
    long[] sorted = LongStream.of(values).sorted().toArray();
    for (int pass = 0; pass < 2; pass++) {
      LongSort.sort(span, values.length);
      assertThat(span.segment().toArray(ValueLayout.JAVA_LONG_UNALIGNED)).isEqualTo(sorted);
    }
    for (long wanted : LongStream.concat(LongStream.of(target), LongStream.of(values)).toArray()) {
      assertThat((long) LongSort.firstAtLeast(span, values.length, wanted))
          .isEqualTo(LongStream.of(values).filter(value -> value < wanted).count());
    }
  }
}
