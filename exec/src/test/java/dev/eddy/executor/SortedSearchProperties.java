package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.encodings.encode.Scheme;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/// Tests on columns that ascend in stretches, with no zone map to help, in each encoding that
/// searches.
class SortedSearchProperties {
  private static final Schema SCHEMA =
      Schema.builder()
          .add("small", DataType.i32().nullable())
          .add("high", DataType.u64())
          .add("ts", DataType.timestamp(TimeUnit.MICROSECONDS))
          .add("text", DataType.utf8())
          .build();

  private static final List<Scheme> SCHEMES =
      List.of(
          Scheme.PLAIN,
          Scheme.BIT_PACKED,
          Scheme.FRAME_OF_REFERENCE,
          Scheme.RUN_END,
          Scheme.DICTIONARY,
          Scheme.FSST,
          Scheme.DATE_TIME_PARTS);

  @Property(seed = "1", tries = 40, shrinking = ShrinkingMode.OFF)
  void aSearchFindsWhatTestingEachRowWould(@ForAll long seed) {
    Random random = new Random(seed);
    int[] values = new int[random.nextInt(300, 9000)];
    for (int row = 1, step = random.nextInt(1, 9); row < values.length; row++) {
      values[row] =
          random.nextInt(2500) == 0
              ? random.nextInt(999)
              : values[row - 1] + random.nextInt(step + 1) / 2 * 2;
    }
    int nullRow = random.nextInt(values.length);
    try (Eddy eddy = Eddy.builder().simd(false).splitRows(random.nextInt(3) * 777).build()) {
      Table table = write(eddy, values, nullRow, SCHEMES.get(random.nextInt(SCHEMES.size())));
      for (int i = 0; i < 40; i++) {
        int column = i % 4;
        int low = values[random.nextInt(values.length)] + random.nextInt(2);
        int high = low + random.nextInt(random.nextBoolean() ? 3 : 3000);
        boolean isSet = random.nextBoolean();
        boolean negated = random.nextInt(4) == 0;
        String where =
            SCHEMA.name(column)
                + (negated ? " NOT" : "")
                + (isSet ? " IN (%s, %s)" : " BETWEEN %s AND %s")
                    .formatted(literal(column, low), literal(column, high));
        List<Long> expected =
            IntStream.range(0, values.length)
                .filter(row -> column != 0 || row != nullRow)
                .filter(row ->
                    negated
                        != (isSet
                            ? values[row] == low || values[row] == high
                            : values[row] >= low && values[row] <= high))
                .mapToObj(Long::valueOf)
                .toList();
        assertThat(Trades.rowsOf(table.select("small").where(where).prepare().cursor().execute()))
            .as(where)
            .isEqualTo(expected);
      }
    }
  }

  private static String literal(int column, int value) {
    return switch (column) {
      case 0 -> "" + value;
      case 1 -> Long.toUnsignedString(high(value));
      case 2 ->
          "TIMESTAMP '"
              + LocalDateTime.ofEpochSecond(seconds(value), 0, ZoneOffset.UTC)
                  .format(DateTimeFormatter.ISO_DATE_TIME)
              + "'";
      default -> "'" + text(value) + "'";
    };
  }

  private static long high(int value) {
    return Long.MAX_VALUE - 1000 + value;
  }

  private static long seconds(int value) {
    return 601L * value - 1_000_000;
  }

  private static String text(int value) {
    return "customer#%09d".formatted(value);
  }

  private static Table write(Eddy eddy, int[] values, int nullRow, Scheme scheme) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    WriteOptions options = eddy.write(Channels.newChannel(bytes), SCHEMA).zoneMaps(false);
    try (TableWriter writer = Internals.force(options, scheme).open()) {
      for (int row = 0; row < values.length; row++) {
        (row == nullRow ? writer.setNull(0) : writer.setLong(0, values[row]))
            .setLong(1, high(values[row]))
            .setTimestamp(2, seconds(values[row]), TimeUnit.SECONDS)
            .setString(3, text(values[row]))
            .endRow();
      }
      writer.commit();
    }
    return eddy.open(MemorySegment.ofArray(bytes.toByteArray()));
  }
}
