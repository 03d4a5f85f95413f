package dev.eddy.bench.lookup;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.checksum.BatchSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.Features;
import java.io.IOException;
import java.nio.file.Path;

/// An engine with one table open and one lookup prepared, through the public API.
final class EddyService implements AutoCloseable {
  private static final String[] WANTED_FEATURES = Features.WANTED.toArray(String[]::new);

  final Eddy eddy;
  final Table table;
  private final Lookup lookup;
  private final Query query;

  EddyService(Lookup lookup, Path file, EddySetup setup) throws IOException {
    this.lookup = lookup;
    eddy = setup.build(file, EddySetup.RESIDENT);
    try {
      table = eddy.open(file);
      if (lookup == Lookup.FEATURES) {
        table.index("id");
      }
      // Even with no cache this parses each segment's description, which its first use would do.
      table.preload(lookup == Lookup.FEATURES ? WANTED_FEATURES : new String[0]);
      query = select(lookup, table).prepare();
      setup.warmUp(query);
    } catch (RuntimeException e) {
      eddy.close();
      throw e;
    }
  }

  static Select select(Lookup lookup, Table table) {
    return switch (lookup) {
      case POINT -> table.select().where("l_orderkey = ?");
      case TAKE -> table.select();
      case RANGE -> table.select().where("l_orderkey BETWEEN ? AND ?");
      case QUOTE -> table.select().where("symbol = ? AND ts <= ?").reverse().limit(1);
      case NEWEST -> table.select().where("symbol = ?").reverse().limit(Lookup.NEWEST_ROWS);
      case BARS ->
          table
              .select(
                  "time_bucket(INTERVAL '1 minute', ts) AS minute",
                  "first(price)",
                  "max(price)",
                  "min(price)",
                  "last(price)",
                  "sum(size)")
              .where("symbol = ?")
              .groupBy("minute")
              .orderBy("minute");
      case VOLUME ->
          table.select("symbol", "sum(size)").where("ts BETWEEN ? AND ?").groupBy("symbol");
      case FEATURES -> table.select(WANTED_FEATURES).lookup("id");
    };
  }

  /// A server with a cursor of its own, which closes with the service.
  Server newServer() {
    return server(lookup, query);
  }

  static Server server(Lookup lookup, Query query) {
    Cursor cursor = query.cursor();
    BatchSums sums = new BatchSums(query.schema());
    return (Request request, Tally tally) -> {
      start(lookup, cursor, request);
      while (cursor.next()) {
        sums.add(cursor.batch(), tally);
        if (lookup == Lookup.FEATURES) {
          tally.addRows(-BatchSums.misses(cursor.batch()));
        }
      }
    };
  }

  private static void start(Lookup lookup, Cursor cursor, Request request) {
    switch (lookup) {
      case POINT -> cursor.setLong(0, request.from).execute();
      case TAKE -> cursor.take(request.rows, request.rowsDrawn);
      case RANGE -> cursor.setLong(0, request.from).setLong(1, request.to).execute();
      case QUOTE ->
          cursor.setString(0, request.symbol).setTimestamp(1, request.to, NANOSECONDS).execute();
      case NEWEST, BARS -> cursor.setString(0, request.symbol).execute();
      case VOLUME ->
          cursor
              .setTimestamp(0, request.from, NANOSECONDS)
              .setTimestamp(1, request.to, NANOSECONDS)
              .execute();
      case FEATURES -> {
        cursor.clearKeys();
        for (CharSequence id : request.ids) {
          cursor.addKey(id);
        }
        cursor.execute();
      }
    }
  }

  @Override
  public void close() {
    eddy.close();
  }
}
