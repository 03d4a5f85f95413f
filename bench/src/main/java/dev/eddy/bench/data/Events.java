package dev.eddy.bench.data;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;
import java.util.Locale;

/// Five million made-up rows in no order, written by Eddy with its default settings.
///
/// Each row belongs to one of a given number of groups. These all tell the group: `id`, `wide`,
/// `code`, `url`, the minute of `ts`, the two `pair` columns together, and the four `quad` columns
/// together. The other columns are random. Doubles are multiples of 1/64, so their sums are exact.
final class Events {
  private static final long ROWS = 5_000_000;
  private static final long MINUTE_MICROS = 60_000_000;
  private static final long NEW_YEAR_2020_MICROS = 1_577_836_800_000_000L;

  /// A prime that divides no number of rows, so multiplying by it shuffles them.
  private static final long STRIDE = 2_654_435_761L;

  private static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i32())
          .add("wide", DataType.i64())
          .add("code", DataType.utf8())
          .add("url", DataType.utf8())
          .add("ts", DataType.timestamp(MICROSECONDS))
          .add("pair_id", DataType.i32())
          .add("pair_code", DataType.utf8())
          .add("quad_id", DataType.i32())
          .add("quad_wide", DataType.i64())
          .add("quad_code", DataType.utf8())
          .add("quad_url", DataType.utf8())
          .add("score", DataType.f64())
          .add("region", DataType.i32())
          .add("quantity", DataType.i32())
          .add("amount", DataType.i64())
          .add("price", DataType.f64())
          .add("discount", DataType.i32().nullable())
          .build();

  private Events() {}

  /// @param groups at scale 1; as many as the rows, or more, to give each row its own
  static void write(Path file, long groups, double scale) {
    long rows = Math.round(ROWS * scale);
    long base = (long) Math.ceil(Math.sqrt((double) Math.min(groups, rows)));
    long quarter = (long) Math.ceil(Math.sqrt((double) base));
    Dice dice = new Dice(groups);
    try (Eddy eddy = Eddy.create();
        TableWriter out = eddy.write(file, SCHEMA).open()) {
      for (long row = 0; row < rows; row++) {
        long group = groups < rows ? dice.below(groups) : row * STRIDE % rows;
        long micros = NEW_YEAR_2020_MICROS + group * MINUTE_MICROS + dice.below(MINUTE_MICROS);
        out.setLong(0, group)
            .setLong(1, Dice.mix(group + 1))
            .setString(2, code(group))
            .setString(3, url(group))
            .setTimestamp(4, micros, MICROSECONDS)
            .setLong(5, group % base)
            .setString(6, code(group / base))
            .setLong(7, group % quarter)
            .setLong(8, Dice.mix(group / quarter % quarter + 1))
            .setString(9, code(group / quarter / quarter % quarter))
            .setString(10, url(group / quarter / quarter / quarter))
            .setDouble(11, (double) (Dice.mix(group + 1) >> 28) / 64)
            .setLong(12, dice.below(100))
            .setLong(13, 1 + dice.below(50))
            .setLong(14, dice.below(1_000_000))
            .setDouble(15, dice.below(64_000) / 64.0);
        if (dice.below(10) > 0) {
          out.setLong(16, dice.below(30));
        } else {
          out.setNull(16);
        }
        out.endRow();
      }
      out.commit();
    }
  }

  /// Up to seven digits and capitals. No two numbers below 2^32 have the same.
  private static String code(long number) {
    return Long.toString((number + 1) * STRIDE & 0xFFFF_FFFFL, 36).toUpperCase(Locale.ROOT);
  }

  private static String url(long number) {
    return "https://shop.example.com/catalog/items/" + code(number) + "?page=" + number % 97;
  }
}
