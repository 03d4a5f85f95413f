package dev.eddy.bench.live;

import dev.eddy.Appender;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.LiveTable;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.bench.Disagreement;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.HdrHistogram.Histogram;

/// Times requests on a live table that is being written, and on one frozen file of the rows that it
/// started with. The two take turns.
final class Reads {
  private static final long BARS_MICROS = 30 * 60_000_000L;
  private static final int TURNS = 40;

  record Result(String name, Histogram live, Histogram frozen) {}

  /// Binds a request's values, given the time of the latest tick.
  private interface Request {
    void bind(Cursor cursor, long nowMicros);
  }

  private final SplittableRandom random = new SplittableRandom(3);
  private final long turnNanos;
  private volatile long liveMicros;
  private long frozenMicros;

  /// @param duration for which each query runs on each table
  Reads(Duration duration) {
    turnNanos = duration.toNanos() / TURNS;
  }

  private static Table freeze(LiveTable live, WriteOptions options, Eddy eddy, Path file) {
    try (Query all = live.select().prepare();
        TableWriter writer = options.open()) {
      for (Cursor cursor = all.cursor().execute(); cursor.next(); ) {
        writer.append(cursor.batch());
      }
      writer.commit();
    }
    return eddy.open(file).preload();
  }

  List<Result> ticks(Path folder, long rows) {
    try (Eddy eddy = Eddy.builder().memoryLimit(2L << 30).build();
        LiveTable live = TickFeed.table(eddy, folder.resolve("live")).open();
        Appender in = live.appender()) {
      TickFeed feed = new TickFeed();
      for (long done = 0; done < rows; done += 1000) {
        feed.commit(in, 1000);
      }
      frozenMicros = feed.micros;
      liveMicros = feed.micros;
      Path file = folder.resolve("frozen.vortex");
      Table frozen =
          freeze(live, eddy.write(file, TickFeed.SCHEMA).sortBy("symbol", "ts"), eddy, file);
      UnaryOperator<Select> last =
          select -> select.where("symbol = ? AND ts <= ?").orderBy("ts DESC").limit(1);
      String[] bar = {
        "date_trunc('minute', ts)",
        "arg_min(price, ts)",
        "max(price)",
        "min(price)",
        "arg_max(price, ts)",
        "sum(size)"
      };
      UnaryOperator<Select> bars = select -> select.where("symbol = ? AND ts >= ?").groupBy("1");
      try (PacedWriter _ =
          new PacedWriter(() -> {
            feed.commit(in, PacedWriter.ROWS);
            liveMicros = feed.micros;
          })) {
        return List.of(
            race(
                "Last quote",
                last.apply(live.select()),
                last.apply(frozen.select()),
                (cursor, now) -> bind(cursor, now)),
            race(
                "Bars",
                bars.apply(live.select(bar)),
                bars.apply(frozen.select(bar)),
                (cursor, now) -> bind(cursor, now - BARS_MICROS)));
      }
    }
  }

  private void bind(Cursor cursor, long micros) {
    cursor
        .setString(0, TickFeed.name(random.nextInt(TickFeed.SYMBOLS)))
        .setTimestamp(1, micros, TimeUnit.MICROSECONDS);
  }

  List<Result> users(Path folder, int keys) {
    try (Eddy eddy = Eddy.builder().memoryLimit(2L << 30).build();
        LiveTable live = UserFeed.table(eddy, folder.resolve("live")).open();
        Appender in = live.appender()) {
      UserFeed feed = new UserFeed(keys);
      for (long done = 0; done < 3L * keys; done += 1000) {
        feed.commit(in, 1000);
      }
      Path file = folder.resolve("frozen.vortex");
      Table frozen =
          freeze(live, eddy.write(file, UserFeed.SCHEMA).sortBy("id").index("id"), eddy, file);
      Request key = (cursor, _) -> cursor.clearKeys().addKey(UserFeed.id(random.nextInt(keys)));
      try (PacedWriter _ = new PacedWriter(() -> feed.commit(in, PacedWriter.ROWS))) {
        return List.of(
            race("Key lookup", live.select().lookup("id"), frozen.select().lookup("id"), key),
            race(
                "Key lookup, pinned rows",
                live.pinRows().select().lookup("id"),
                frozen.pinRows().select().lookup("id"),
                key));
      }
    }
  }

  private Result race(String name, Select live, Select frozen, Request request) {
    Result result = new Result(name, new Histogram(3), new Histogram(3));
    try (Query onLive = live.prepare();
        Query onFrozen = frozen.prepare()) {
      Cursor liveCursor = onLive.cursor();
      Cursor frozenCursor = onFrozen.cursor();
      // The first turns warm the JVM.
      for (int turn = -TURNS / 4; turn < TURNS; turn++) {
        if (turn == 0) {
          result.live.reset();
          result.frozen.reset();
        }
        serve(liveCursor, request, true, result.live);
        serve(frozenCursor, request, false, result.frozen);
      }
    }
    return result;
  }

  private void serve(Cursor cursor, Request request, boolean isLive, Histogram nanos) {
    for (long start = System.nanoTime(), end = start + turnNanos;
        start < end;
        start = System.nanoTime()) {
      request.bind(cursor, isLive ? liveMicros : frozenMicros);
      boolean found = false;
      for (cursor.execute(); cursor.next(); ) {
        found |= !cursor.batch().column(0).isNull(0);
      }
      nanos.recordValue(System.nanoTime() - start);
      if (!found) {
        throw new Disagreement("a request found no row");
      }
    }
  }
}
