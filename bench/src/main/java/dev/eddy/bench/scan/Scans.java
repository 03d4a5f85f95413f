package dev.eddy.bench.scan;

import static dev.eddy.bench.scan.Condition.Test.ABOVE;
import static dev.eddy.bench.scan.Condition.Test.AT_MOST;
import static dev.eddy.bench.scan.Condition.Test.BELOW;
import static dev.eddy.bench.scan.Condition.Test.CONTAINS;
import static dev.eddy.bench.scan.Condition.Test.EQUAL;
import static dev.eddy.bench.scan.Condition.Test.THROUGH;
import static dev.eddy.bench.scan.Condition.Test.UNTIL;
import static dev.eddy.bench.scan.Scan.Use.AGGREGATES;
import static dev.eddy.bench.scan.Scan.Use.PRODUCTS;
import static dev.eddy.bench.scan.Scan.Use.VALUES;

import dev.eddy.bench.data.LineitemFile;
import dev.eddy.bench.data.Variant;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/// The scans that are measured. TPC-H's have the specification's validation parameters.
public final class Scans {
  private static final List<String> PRICE_AND_DISCOUNT = List.of("l_extendedprice", "l_discount");
  private static final Condition BY_AIR = new Condition("l_shipmode", EQUAL, "AIR");

  public static final Scan Q6 =
      new Scan(
          "q6",
          PRODUCTS,
          PRICE_AND_DISCOUNT,
          new Condition("l_shipdate", UNTIL, LocalDate.of(1994, 1, 1), LocalDate.of(1995, 1, 1)),
          new Condition("l_discount", THROUGH, new BigDecimal("0.05"), new BigDecimal("0.07")),
          new Condition("l_quantity", BELOW, new BigDecimal("24.00")));

  public static final Scan PROJECT =
      new Scan(
          "project", VALUES, List.of("l_orderkey", "l_partkey", "l_extendedprice", "l_shipdate"));

  public static final Scan DICT =
      new Scan(
          "dict",
          VALUES,
          List.of("l_orderkey", "l_shipinstruct"),
          BY_AIR,
          new Condition("l_returnflag", EQUAL, "R"));

  public static final Scan LIKE =
      new Scan(
          "like", VALUES, List.of("l_orderkey"), new Condition("l_comment", CONTAINS, "special"));

  public static final Scan FULL = new Scan("full", VALUES, LineitemFile.columnNames());

  /// Its averages are rounded as in the official answer, so that engines agree on every bit.
  public static final Scan Q1 =
      new Scan(
          "q1",
          AGGREGATES,
          List.of(
              "l_returnflag",
              "l_linestatus",
              "sum(l_quantity)",
              "sum(l_extendedprice)",
              "sum(l_extendedprice * (1 - l_discount))",
              "sum(l_extendedprice * (1 - l_discount) * (1 + l_tax))",
              "round(avg(l_quantity), 2)",
              "round(avg(l_extendedprice), 2)",
              "round(avg(l_discount), 2)",
              "count(*)"),
          List.of(new Condition("l_shipdate", AT_MOST, LocalDate.of(1998, 12, 1).minusDays(90))),
          List.of("l_returnflag", "l_linestatus"),
          null);

  /// All of Q6 within the engine.
  public static final Scan Q6_SUM =
      new Scan(
          "q6_sum",
          AGGREGATES,
          List.of("sum(l_extendedprice * l_discount)"),
          Q6.filter(),
          List.of(),
          null);

  /// Each query of the shipments, on each variant, under each way of splitting.
  public static final List<Scan> CELLS = cells();

  private Scans() {}

  private static List<Scan> cells() {
    Condition discount = new Condition("l_discount", THROUGH, 0.05, 0.07);
    Condition few = new Condition("l_quantity", BELOW, 24L);
    List<Scan> queries =
        List.of(
            new Scan(
                "q6",
                VALUES,
                PRICE_AND_DISCOUNT,
                new Condition("l_shipdate", UNTIL, 1095, 1460),
                discount,
                few),
            new Scan(
                "q6_flat",
                VALUES,
                PRICE_AND_DISCOUNT,
                new Condition("l_partkey", UNTIL, 1L, 28_571L),
                discount,
                few),
            new Scan(
                "dict",
                VALUES,
                List.of("l_orderkey", "l_extendedprice", "l_comment"),
                BY_AIR,
                new Condition("l_quantity", ABOVE, 25L)),
            new Scan("project", VALUES, List.of("l_orderkey", "l_quantity", "l_shipmode")));
    List<Scan> cells = new ArrayList<>();
    for (Scan query : queries) {
      for (Variant variant : Variant.values()) {
        for (int splitRows : new int[] {0, 65_536}) {
          String name = query + "@" + variant + (splitRows == 0 ? "@layout" : "@64k");
          cells.add(
              new Scan(
                  name,
                  VALUES,
                  query.columns(),
                  query.filter(),
                  List.of(),
                  new Scan.Cell(variant, splitRows)));
        }
      }
    }
    return List.copyOf(cells);
  }
}
