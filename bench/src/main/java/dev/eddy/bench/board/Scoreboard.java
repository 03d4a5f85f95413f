package dev.eddy.bench.board;

import static dev.eddy.bench.board.Kind.DUCKDB;
import static dev.eddy.bench.board.Kind.VORTEX_DATA;
import static dev.eddy.bench.board.Kind.VORTEX_JNI;

import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Workload;
import dev.eddy.bench.data.KeyedTable;
import dev.eddy.bench.keys.KeyLookup;
import dev.eddy.bench.lookup.Lookup;
import dev.eddy.bench.question.Nearest;
import dev.eddy.bench.question.Questions;
import dev.eddy.bench.question.SqlQuestion;
import dev.eddy.bench.scan.Scans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The workloads, their peers, and the speed that Eddy aims for on each.
enum Scoreboard {
  A(
      "TPC-H lineitem",
      Mean.ofAll(new Target(3.5, VORTEX_DATA)),
      List.of("vortex-jni", "vortex-data", "duckdb-vortex", "duckdb", "duckdb-parquet", "hardwood"),
      List.of(
          new Entry(
              Scans.Q6,
              new Target(2.5, VORTEX_DATA),
              new Target(4, VORTEX_JNI),
              new Target(2, DUCKDB)),
          new Entry(Scans.PROJECT, new Target(2.5, VORTEX_DATA), new Target(3, VORTEX_JNI)),
          new Entry(Scans.DICT, new Target(2.5, VORTEX_DATA), new Target(4, VORTEX_JNI)),
          new Entry(Scans.LIKE, new Target(2.5, VORTEX_DATA), new Target(2, VORTEX_JNI)),
          new Entry(Scans.FULL, new Target(2.5, VORTEX_DATA), new Target(3, VORTEX_JNI)),
          new Entry(Scans.Q1, new Target(2, DUCKDB)),
          new Entry(Scans.Q6_SUM, new Target(2, DUCKDB)),
          new Entry(Lookup.RANGE, new Target(50, VORTEX_JNI)),
          new Entry(Lookup.POINT, new Target(500, VORTEX_JNI), new Target(50, DUCKDB)),
          new Entry(Lookup.TAKE, new Target(150, VORTEX_JNI)))),
  B(
      "Upstream's executor benchmark",
      Mean.ofAll(new Target(8, VORTEX_JNI)),
      List.of("vortex-jni"),
      Scans.CELLS.stream().map(cell -> new Entry(cell, new Target(2.5, VORTEX_JNI))).toList()),
  C(
      "A service's tables",
      List.of(),
      List.of("vortex-jni", "duckdb"),
      List.of(
          new Entry(Lookup.QUOTE, new Target(20, VORTEX_JNI, DUCKDB)),
          new Entry(Lookup.NEWEST, new Target(20, VORTEX_JNI, DUCKDB)),
          new Entry(Lookup.BARS, new Target(2, VORTEX_JNI, DUCKDB)),
          new Entry(Lookup.VOLUME, new Target(2, VORTEX_JNI, DUCKDB)),
          new Entry(Lookup.FEATURES, new Target(10, VORTEX_JNI, DUCKDB)))),
  D(
      "Groups, sorts and expressions",
      Mean.ofAll(new Target(2, DUCKDB)),
      List.of("duckdb"),
      Questions.ALL.stream().map(cell -> new Entry(cell, new Target(1, DUCKDB))).toList()),
  E(
      "Joins and windows",
      List.of(new Mean("TPC-H", SqlQuestion.TPCH::contains, new Target(1.5, DUCKDB))),
      List.of("duckdb"),
      Stream.of(
              SqlQuestion.TPCH.stream().map(query -> new Entry(query, new Target(0.7, DUCKDB))),
              Stream.of(new Entry(SqlQuestion.AS_OF, new Target(3, DUCKDB))),
              SqlQuestion.WINDOWS.stream().map(query -> new Entry(query, new Target(1.5, DUCKDB))),
              Stream.of(new Entry(SqlQuestion.KEYS_JOINED, new Target(20, DUCKDB))))
          .flatMap(entries -> entries)
          .toList()),
  F(
      "Key lookups",
      KeyLookup.ALL.stream()
          .filter(lookup -> lookup.table() == KeyedTable.F32)
          .map(Scoreboard::meanOfShapes)
          .toList(),
      List.of("lmdb", "rocksdb", "duckdb"),
      Stream.concat(
              KeyLookup.ALL.stream().map(lookup -> new Entry(lookup, targetOf(lookup))),
              Arrays.stream(Nearest.values())
                  .map(nearest -> new Entry(nearest, new Target(2, DUCKDB))))
          .toList());

  /// So many times the speed of the fastest of these peers.
  record Target(double speed, List<Kind> peers) {
    Target(double speed, Kind... peers) {
      this(speed, List.of(peers));
    }
  }

  record Entry(Workload workload, List<Target> targets) {
    Entry(Workload workload, Target... targets) {
      this(workload, List.of(targets));
    }
  }

  /// A target for the geometric mean of some workloads' scores.
  record Mean(String name, Predicate<Workload> covers, Target target) {
    static List<Mean> ofAll(Target target) {
      return List.of(new Mean("all", _ -> true, target));
    }
  }

  final String title;

  final List<Mean> means;

  final List<String> peers;
  final List<Entry> entries;

  Scoreboard(String title, List<Mean> means, List<String> peers, List<Entry> entries) {
    this.means = means;
    this.title = title;
    this.peers = peers;
    this.entries = entries;
  }

  private static Target targetOf(KeyLookup lookup) {
    return lookup.keys() == 1
        ? new Target(lookup.pinsRows() ? 1 : 0.15, Kind.LMDB)
        : new Target(lookup.pinsRows() ? 2 : 0.4, Kind.LMDB);
  }

  private static Mean meanOfShapes(KeyLookup like) {
    return new Mean(
        like.request(),
        workload -> workload instanceof KeyLookup lookup && lookup.request().equals(like.request()),
        targetOf(like));
  }

  /// What a quick run takes. Every fifth cell of B has each query, layout and split, and those of D
  /// have each family.
  List<Entry> sample() {
    return IntStream.range(0, entries.size())
        .filter(i -> this == A || this == C || i % 5 == 0)
        .mapToObj(entries::get)
        .toList();
  }

  /// The peers that some target names.
  List<String> targetPeers() {
    return entries.stream()
        .flatMap(entry -> entry.targets().stream())
        .flatMap(target -> target.peers().stream())
        .map(Kind::toString)
        .distinct()
        .toList();
  }

  /// The workloads that the names stand for: a scoreboard's letter, or a workload's name, in which
  /// `*` matches anything.
  static List<Workload> workloads(List<String> names) {
    List<Workload> found = new ArrayList<>();
    for (String name : names) {
      String pattern = Pattern.quote(name).replace("*", "\\E.*\\Q");
      List<Workload> named =
          Arrays.stream(values())
              .flatMap(board ->
                  board.entries.stream()
                      .map(Entry::workload)
                      .filter(workload ->
                          board.name().equalsIgnoreCase(name)
                              || workload.toString().matches(pattern)))
              .toList();
      CommonOptions.require(!named.isEmpty(), "there is no scoreboard or workload " + name);
      found.addAll(named);
    }
    return found;
  }
}
