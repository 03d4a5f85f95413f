package dev.eddy.cli;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/// Run by the launcher after a build, so that the JVM's AOT cache holds what commands commonly use.
///
/// Every start pays to map all that is cached, so the Arrow libraries stay out of it.
final class Training {
  private static final int ROWS = 20_000;

  private static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i64())
          .add("run", DataType.i32())
          .add("rare", DataType.i16().nullable())
          .add("price", DataType.f64())
          .add("noise", DataType.f32())
          .add("money", DataType.decimal(15, 2))
          .add("wide", DataType.decimal(30, 2))
          .add("tag", DataType.utf8().nullable())
          .add("words", DataType.utf8())
          .add("flag", DataType.bool())
          .add("day", DataType.date())
          .add("at", DataType.timestamp(MICROSECONDS, "UTC"))
          .add("list", DataType.list(DataType.u8()))
          .add("point", DataType.struct(Schema.builder().add("x", DataType.i8()).build()))
          .build();

  private static final List<String> FILTERS =
      List.of(
          "id BETWEEN 5 AND 9000 AND words LIKE '%7%' AND price > 10.5 AND money < 50",
          "run < 2 AND (tag IN ('a1', 'a2') OR NOT flag OR rare IS NULL OR point.x <> 1)",
          "at >= TIMESTAMP '1970-01-01 05:00:00' AND day > DATE '1970-01-05' AND tag = 'a1'",
          "id > run AND run IN (1, 2) AND words >= 'row 1' AND noise <= 0.5 AND wide > 3");

  private Training() {}

  public static void main(String[] args) throws IOException {
    Terminal.ofProcess().say("Training the AOT cache");
    try (ScratchFolder folder = new ScratchFolder()) {
      String file = folder.resolve("all.vortex").toString();
      String csv = folder.resolve("all.csv").toString();
      write(Path.of(file));
      for (String filter : FILTERS) {
        for (String format : List.of("table", "csv", "jsonl")) {
          run(0, "query", file, "--where", filter, "--format", format, "--limit", "99", "--stats");
        }
        run(0, "query", file, "--where", filter, "--explain");
      }
      run(0, "query", file, "--select", "id, price * run AS value, money + 1", "--rows", "5:50");
      run(
          0,
          "sql",
          "WITH n AS (SELECT tag, count(*) AS c FROM t GROUP BY ALL) SELECT t.tag, sum(price), max(c)"
              + " FROM t JOIN n ON t.tag = n.tag WHERE id < 900 GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
          "--table=t=" + file);
      run(0, "inspect", file);
      run(0, "verify", file);
      run(
          0,
          "query",
          file,
          "--select",
          "tag, count(*), sum(price)",
          "--group-by",
          "tag",
          "--order-by",
          "tag");
      run(0, "convert", file, csv);
      run(0, "query", csv, "--limit", "1");
      run(0, "--help");
      run(1, "query", file, "--select", "prise");
      runAsIfLarge(folder);
    }
  }

  private static void runAsIfLarge(ScratchFolder folder) throws IOException {
    System.setProperty("eddy.largeInput", "true");
    Path parquet = folder.resolve("sales.parquet");
    TrainingParquet.write(parquet);
    run(
        0,
        "query",
        parquet.toString(),
        "--threads=2",
        "--select=shop, paid, count(*), sum(price * (1 - rebate)), round(avg(weight), 2), max(item)",
        "--where=day < DATE '1976-10-01' AND note LIKE '%7%'",
        "--group-by=shop, paid",
        "--order-by=shop, paid");
  }

  private static void run(int expectedStatus, String... args) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream messages = new PrintStream(err, true, StandardCharsets.UTF_8);
    if (Main.run(new Terminal(OutputStream.nullOutputStream(), messages, 80, 80), args)
        != expectedStatus) {
      throw new IllegalStateException(
          String.join(" ", args) + ": " + err.toString(StandardCharsets.UTF_8));
    }
  }

  private static void write(Path file) {
    SplittableRandom random = new SplittableRandom(1);
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(file, SCHEMA).segmentBytes(1 << 16).open()) {
      for (int row = 0; row < ROWS; row++) {
        int small = random.nextInt(100);
        writer.setLong(0, row).setLong(1, row / 500);
        if (small == 0) {
          writer.setLong(2, -row).setNull(7);
        } else {
          writer.setNull(2).setString(7, "a" + small % 5);
        }
        writer.setDouble(3, random.nextInt(10_000) / 100.0).setDouble(4, random.nextFloat());
        writer.setDecimal(5, random.nextInt(10_000), 2).setDecimal(6, small, 0);
        writer.setString(8, "row " + row + " of the sample").setBoolean(9, small < 50);
        writer.setDate(10, small).setTimestamp(11, 1_000_000L * (row + small), MICROSECONDS);
        writer.beginList(12).setLong(0, small).endList();
        writer.beginStruct(13).setLong(0, small - 50).endStruct().endRow();
      }
      writer.commit();
    }
  }
}
