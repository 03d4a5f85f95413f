package dev.eddy.bench.spark;

import static dev.eddy.bench.CommonOptions.print;
import static java.util.stream.Collectors.joining;

import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Contender;
import dev.eddy.bench.Disagreement;
import dev.eddy.bench.Race;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.data.Subject;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "bin/bench spark",
    description = "Runs TPC-H Q1 and Q6 in a local Spark, on Parquet and on Vortex, side by side.",
    showDefaultValues = true)
public final class SparkBenchmark implements Callable<Integer> {
  /// @param official the answer at scale 1
  /// @param warmUp zero for a query so long that one run warms it
  private record Query(String name, Duration warmUp, String sql, String official) {}

  private static final List<Query> QUERIES =
      List.of(
          new Query(
              "Q6",
              Duration.ofSeconds(2),
              """
              SELECT sum(l_extendedprice * l_discount) FROM lineitem
              WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
                AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24
              """,
              "123141078.23"),
          new Query(
              "Q1",
              Duration.ZERO,
              """
              SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
                sum(l_extendedprice * (1 - l_discount)),
                sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
                avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
              FROM lineitem WHERE l_shipdate <= DATE '1998-09-02' GROUP BY 1, 2 ORDER BY 1, 2
              """,
              """
              A F 37734107.00 56586554400.73 53758257134.87 55909065222.83 25.52 38273.13 0.05 1478493
              N F 991417.00 1487504710.38 1413082168.05 1469649223.19 25.52 38284.47 0.05 38854
              N O 74476040.00 111701729697.74 106118230307.61 110367043872.50 25.50 38249.12 0.05 2920374
              R F 37719753.00 56568041380.90 53741292684.60 55889619119.83 25.51 38250.85 0.05 1478870\
              """));

  @Mixin private CommonOptions common = new CommonOptions();

  @Option(names = "--rounds", description = "Timed turns of each format.")
  private int rounds = 5;

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new SparkBenchmark(), arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    CommonOptions.require(rounds > 0, "--rounds must be positive");
    DataFolder data = common.data();
    String parquet = data.parquet(Subject.LINEITEM).toString();
    String vortex = data.vortex(Subject.LINEITEM).toString();
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.log.level", "ERROR")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 1)
            .getOrCreate()) {
      spark.read().parquet(parquet).createOrReplaceTempView("parquet");
      spark.read().format("eddy").load(vortex).createOrReplaceTempView("eddy");
      print("| Query | Parquet, ms | Eddy, ms | Speed |%n|---|--:|--:|--:|%n");
      for (Query query : QUERIES) {
        List<Race.Result> results =
            Race.run(
                List.of(
                    entrant(spark, query, "parquet", data), entrant(spark, query, "eddy", data)),
                new Race.Pace(query.warmUp(), Duration.ofSeconds(2), rounds));
        Race.Result peer = results.getFirst();
        Race.Result eddy = results.getLast();
        print(
            "| %s | %.0f | %.0f | %.1f× |%n",
            query.name(), peer.nanos() / 1e6, eddy.nanos() / 1e6, eddy.speed(peer));
      }
    }
    return 0;
  }

  private static Race.Entrant entrant(
      SparkSession spark, Query query, String view, DataFolder data) {
    Contender contender =
        tally -> {
          List<Row> rows = spark.sql(query.sql().replace("lineitem", view)).collectAsList();
          String answer = rows.stream().map(SparkBenchmark::show).collect(joining("\n"));
          if (data.scale() == 1 && !answer.equals(query.official())) {
            throw new Disagreement(query.name() + " on " + view + " is wrong:\n" + answer);
          }
          tally.addRows(rows.size());
          tally.addSum(0, answer.hashCode());
        };
    return new Race.Entrant(view, contender, data.scale());
  }

  private static String show(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(row::get)
        .map(value ->
            value instanceof BigDecimal number
                ? number.setScale(2, RoundingMode.HALF_UP).toPlainString()
                : String.valueOf(value))
        .collect(joining(" "));
  }
}
