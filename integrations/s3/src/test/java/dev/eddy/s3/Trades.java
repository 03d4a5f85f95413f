package dev.eddy.s3;

import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Made-up trades in time order, whose ids are shuffled and whose prices hardly compress.
final class Trades {
  static final Schema SCHEMA =
      Schema.builder()
          .add("ts", DataType.i64())
          .add("id", DataType.i64())
          .add("symbol", DataType.utf8())
          .add("price", DataType.f64())
          .add("size", DataType.i32())
          .build();

  private static final String[] SYMBOLS =
      IntStream.range(0, 500).mapToObj(i -> "S" + i).toArray(String[]::new);

  private Trades() {}

  static long idOf(long row) {
    return row * 0x9E3779B97F4A7C15L;
  }

  static void add(TableWriter writer, long begin, long end) {
    SplittableRandom random = new SplittableRandom(begin);
    for (long row = begin; row < end; row++) {
      writer
          .setLong(0, row)
          .setLong(1, idOf(row))
          .setString(2, SYMBOLS[random.nextInt(SYMBOLS.length)]);
      writer.setDouble(3, random.nextDouble()).setLong(4, random.nextInt(1000)).endRow();
    }
  }

  static void write(WriteOptions file, long begin, long end) {
    try (TableWriter writer = file.open()) {
      add(writer, begin, end);
      writer.commit();
    }
  }
}
