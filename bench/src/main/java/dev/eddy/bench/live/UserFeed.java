package dev.eddy.bench.live;

import dev.eddy.Appender;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.LiveOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Makes up rows of an id and eight floats: each id once, and then at random. No garbage.
final class UserFeed {
  static final int FLOATS = 8;
  static final Schema SCHEMA = schema();

  private final SplittableRandom random = new SplittableRandom(2);
  private final int keys;
  private long made;

  UserFeed(int keys) {
    this.keys = keys;
  }

  private static Schema schema() {
    Schema.Builder schema = Schema.builder().add("id", DataType.i64());
    IntStream.range(0, FLOATS).forEach(i -> schema.add("f" + i, DataType.f32()));
    return schema.build();
  }

  static LiveOptions table(Eddy eddy, Path folder) {
    return eddy.live(folder, SCHEMA).key("id").durability(Durability.WRITTEN);
  }

  static long id(long number) {
    return (number * 0x9E3779B97F4A7C15L) >>> 1;
  }

  long nextId() {
    return id(made < keys ? made++ : random.nextInt(keys));
  }

  float nextFloat() {
    return random.nextFloat();
  }

  void commit(Appender in, int rows) {
    for (int i = 0; i < rows; i++) {
      in.setLong(0, nextId());
      for (int column = 1; column <= FLOATS; column++) {
        in.setDouble(column, nextFloat());
      }
      in.endRow();
    }
    in.commit();
  }
}
