package dev.eddy.bench.board;

import dev.eddy.bench.question.Nearest;
import static dev.eddy.bench.board.Kind.DUCKDB;
import static dev.eddy.bench.board.Kind.VORTEX_DATA;
import static dev.eddy.bench.board.Kind.VORTEX_JNI;

import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Workload;
import dev.eddy.bench.lookup.Lookup;
import dev.eddy.bench.question.Questions;
import dev.eddy.bench.question.SqlQuestion;
import dev.eddy.bench.scan.Scans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The workloads, their peers, and the speed that Eddy aims for on each.
enum Scoreboard {
  A(
      "TPC-H lineitem",
      new Target(3.5, VORTEX_DATA),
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
      new Target(8, VORTEX_JNI),
      List.of("vortex-jni"),
      Scans.CELLS.stream().map(cell -> new Entry(cell, new Target(2.5, VORTEX_JNI))).toList()),
  C(
      "A service's tables",
      null,
      List.of("vortex-jni", "duckdb"),
      List.of(
          new Entry(Lookup.QUOTE, new Target(20, VORTEX_JNI, DUCKDB)),
          new Entry(Lookup.NEWEST, new Target(20, VORTEX_JNI, DUCKDB)),
          new Entry(Lookup.BARS, new Target(2, VORTEX_JNI, DUCKDB)),
          new Entry(Lookup.VOLUME, new Target(2, VORTEX_JNI, DUCKDB)),
          new Entry(Lookup.FEATURES, new Target(10, VORTEX_JNI, DUCKDB)))),
  D(
      "Groups, sorts and expressions",
      new Target(2, DUCKDB),
      List.of("duckdb"),
      Questions.ALL.stream().map(cell -> new Entry(cell, new Target(1, DUCKDB))).toList()),
  E(
      "Joins and windows",
      new Target(1.5, DUCKDB),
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
      null,
      List.of("duckdb"),
      List.of(
          new Entry(Nearest.ALL, new Target(2, DUCKDB)),
          new Entry(Nearest.TENTH, new Target(2, DUCKDB))));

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

  final String title;

  /// For the geometric mean of the scores against that peer; null if there is none.
  final @Nullable Target mean;

  final List<String> peers;
  final List<Entry> entries;

  Scoreboard(String title, @Nullable Target mean, List<String> peers, List<Entry> entries) {
    this.mean = mean;
    this.title = title;
    this.peers = peers;
    this.entries = entries;
  }

  /// Whether an entry counts towards the [#mean]. That of E is TPC-H's.
  boolean averages(Entry entry) {
    return !(entry.workload() instanceof SqlQuestion question)
        || SqlQuestion.TPCH.contains(question);
  }

  /// What a quick run takes. Every fifth cell of B has each query, layout and split, and those of D
  /// have each family.
  List<Entry> sample() {
    return IntStream.range(0, entries.size())
        .filter(i -> this == A || this == C || this == F || i % 5 == 0)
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
