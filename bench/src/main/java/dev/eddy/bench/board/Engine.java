package dev.eddy.bench.board;

import static dev.eddy.bench.CommonOptions.require;

import dev.eddy.bench.Contender;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.Race;
import dev.eddy.bench.Workload;
import dev.eddy.bench.data.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// An engine and its settings, as written on the command line: `eddy:simd=off,batch=1024`.
///
/// @param general the settings that any engine takes
record Engine(String name, Kind kind, Map<String, String> general, EddySetup setup) {
  static final String HELP =
      """
      An engine is eddy, vortex-jni, duckdb, duckdb-parquet, hardwood, vortex-data,
      duckdb-vortex, lmdb or rocksdb, with any settings after a colon: eddy:simd=off,batch=1024
        Any engine's
          scale=N      runs on tables of another scale
          cold=on      drops its file from the page cache before each request
          pair=on      runs two at once: the most that a second core can give
          jvm=fresh    runs each workload in a JVM that has run nothing else
          jvm=new      runs each request in a new JVM, and times opening too
          jvm=used     has this JVM run all of Eddy's workloads first
        Eddy's
          simd, io_uring, pruning, ordering, matching, decode_cache, warm: on or off
          dense, batch, split, threads, memory: as in Eddy.Builder
          cache: bytes, quarter or resident. Scans have 0, and the rest are resident
      """;

  private static final Set<String> GENERAL = Set.of("scale", "cold", "pair", "jvm");

  static Engine parse(String text) {
    String[] parts = text.split(":", 2);
    Kind kind =
        Arrays.stream(Kind.values())
            .filter(known -> known.toString().equals(parts[0]))
            .findAny()
            .orElseThrow(() -> new IllegalArgumentException("there is no engine " + parts[0]));
    Map<String, String> general = new HashMap<>();
    Map<String, String> own = new HashMap<>();
    for (String setting : parts.length == 1 ? new String[0] : parts[1].split(",")) {
      String[] sides = setting.split("=", 2);
      require(sides.length == 2, "a setting is NAME=VALUE, not " + setting);
      (GENERAL.contains(sides[0]) ? general : own).put(sides[0], sides[1]);
    }
    require(kind == Kind.EDDY || own.isEmpty(), kind + " has no settings " + own.keySet());
    require(
        general.getOrDefault("jvm", "new").matches("fresh|new|used"), "jvm is fresh, new or used");
    require(general.getOrDefault("cold", "on").equals("on"), "cold can only be on");
    require(general.getOrDefault("pair", "on").equals("on"), "pair can only be on");
    return new Engine(text, kind, general, new EddySetup(own));
  }

  String jvm() {
    return general.getOrDefault("jvm", "");
  }

  DataFolder data(DataFolder usual) {
    String scale = general.get("scale");
    return scale == null ? usual : new DataFolder(usual.folder(), Double.parseDouble(scale));
  }

  private Contender prepare(Workload workload, DataFolder data) throws IOException, SQLException {
    // Also makes the file, which a child would otherwise be timed for.
    Path file = kind.file(workload, data);
    Contender contender =
        general.containsKey("pair")
            ? new Pair(start(workload, data), start(workload, data))
            : start(workload, data);
    return general.containsKey("cold") ? new Cold(contender, file) : contender;
  }

  private Contender start(Workload workload, DataFolder data) throws IOException, SQLException {
    return jvm().matches("fresh|new")
        ? new Solo(this, workload, data)
        : kind.prepare(workload, data, setup);
  }

  /// Returns a result for each engine.
  static List<Race.Result> race(
      List<Engine> engines, Workload workload, DataFolder usual, Race.Pace pace)
      throws IOException, SQLException {
    List<Race.Entrant> entrants = new ArrayList<>();
    try {
      for (Engine engine : engines) {
        DataFolder data = engine.data(usual);
        entrants.add(
            new Race.Entrant(
                engine.name + " on " + workload, engine.prepare(workload, data), data.scale()));
      }
      return Race.run(entrants, pace);
    } finally {
      for (Race.Entrant entrant : entrants) {
        entrant.contender().close();
      }
    }
  }
}
