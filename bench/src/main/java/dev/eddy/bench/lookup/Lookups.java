package dev.eddy.bench.lookup;

import dev.eddy.Eddy;
import dev.eddy.bench.Contender;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.scan.Condition;
import dev.eddy.bench.scan.Draws;
import dev.eddy.bench.scan.Scan;
import dev.eddy.bench.scan.Scans;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Readies each engine for a lookup.
public final class Lookups {
  private record Served(Server server, Request request, @Nullable EddyService service)
      implements Contender {
    @Override
    public void draw(long number) {
      request.draw(number);
    }

    @Override
    public void run(Tally tally) throws IOException, SQLException {
      server.answer(request, tally);
    }

    @Override
    public @Nullable Eddy eddy() {
      return service == null ? null : service.eddy;
    }

    @Override
    public void close() throws SQLException {
      try (service) {
        server.close();
      }
    }
  }

  private Lookups() {}

  public static Contender eddy(Lookup lookup, DataFolder data, EddySetup setup)
      throws IOException, SQLException {
    EddyService service = new EddyService(lookup, data.vortex(lookup.subject), setup);
    return new Served(
        service.newServer(), new Request(lookup, data.scale(), service.table.rowCount()), service);
  }

  public static Contender reference(Lookup lookup, DataFolder data)
      throws IOException, SQLException {
    return new Served(
        new ReferenceServer(lookup, data.vortex(lookup.subject)), request(lookup, data), null);
  }

  public static Contender duckDb(Lookup lookup, DataFolder data) throws IOException, SQLException {
    return new Served(
        new DuckDbServer(lookup, data.duckDb(lookup.subject)), request(lookup, data), null);
  }

  /// The requests of a lookup of `lineitem`, as whole queries.
  public static Draws asScans(Lookup lookup, DataFolder data) throws IOException, SQLException {
    Request request = request(lookup, data);
    return number -> {
      request.draw(number);
      if (lookup == Lookup.TAKE) {
        return new Draws.Drawn(
            Scans.FULL, Arrays.stream(request.rows, 0, request.rowsDrawn).sorted().toArray());
      }
      Condition keys =
          lookup == Lookup.POINT
              ? new Condition("l_orderkey", Condition.Test.EQUAL, request.from)
              : new Condition("l_orderkey", Condition.Test.THROUGH, request.from, request.to);
      return new Draws.Drawn(
          new Scan(lookup.toString(), Scan.Use.VALUES, Scans.FULL.columns(), keys), new long[0]);
    };
  }

  static Request request(Lookup lookup, DataFolder data) throws IOException, SQLException {
    try (Eddy eddy = Eddy.create()) {
      return new Request(lookup, data.scale(), eddy.open(data.vortex(lookup.subject)).rowCount());
    }
  }
}
