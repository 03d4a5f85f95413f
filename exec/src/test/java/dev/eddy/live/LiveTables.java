package dev.eddy.live;

import dev.eddy.Appender;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.LiveOptions;
import dev.eddy.LiveTable;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// An engine, a folder, and two kinds of live table.
@Timeout(120)
abstract class LiveTables {
  static final Schema TICKS =
      Schema.builder()
          .add("symbol", DataType.utf8())
          .add("ts", DataType.timestamp(TimeUnit.SECONDS))
          .add("size", DataType.i64())
          .build();
  static final Schema USERS =
      Schema.builder().add("id", DataType.i64()).add("value", DataType.i64()).build();

  @TempDir Path root;
  final Eddy eddy = Eddy.builder().simd(false).build();

  @AfterEach
  void closeEngine() {
    eddy.close();
  }

  Path folder() {
    return root.resolve("table");
  }

  LiveOptions ticks() {
    return eddy.live(folder(), TICKS).sortBy("symbol", "ts").durability(Durability.WRITTEN);
  }

  LiveOptions users() {
    return eddy.live(folder(), USERS).key("id").durability(Durability.WRITTEN);
  }

  /// A table whose background work waits for [#settle].
  static LiveTable byHand(LiveOptions options) {
    return Internals.tuned(options, 1 << 24, false).open();
  }

  static void settle(LiveTable table) {
    while (Internals.open(table).step()) {}
  }

  static Appender tick(Appender in, String symbol, long second, long size) {
    return in.setString(0, symbol)
        .setTimestamp(1, second, TimeUnit.SECONDS)
        .setLong(2, size)
        .endRow();
  }

  static Appender put(Appender in, long id, long value) {
    return in.setLong(0, id).setLong(1, value).endRow();
  }

  List<Path> filesEnding(String suffix) throws IOException {
    try (Stream<Path> files = Files.list(folder())) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
