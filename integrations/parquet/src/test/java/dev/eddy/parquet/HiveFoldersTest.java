package dev.eddy.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.testkit.convert.Converted;
import dev.eddy.testkit.convert.DuckDb;
import dev.eddy.testkit.tables.Days;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A partitioned table that DuckDB wrote, converted file by file, reads as DuckDB reads it.
class HiveFoldersTest {
  @TempDir Path folder;

  @Test
  void foldersAndAddedColumnsMeanWhatTheyDoInDuckDb() throws Exception {
    try (DuckDb duck = new DuckDb();
        Eddy eddy = Eddy.builder().simd(false).build()) {
      String keys =
          """
          if(i % 7 = 0, NULL, DATE '1969-12-30' + (i % 3)::INTEGER) AS day,
          if(i % 5 = 0, NULL, i % 2 * 2024 - 1) AS n,
          ['a/b=c é+%20', NULL, '', 'NULL', '__HIVE_DEFAULT_PARTITION__'][i % 11 % 5 + 1] AS text
          """;
      String options = "(FORMAT parquet, PARTITION_BY (day, n, text), APPEND)";
      duck.run("COPY (SELECT i, " + keys + " FROM range(200) t(i)) TO '" + folder + "' " + options);
      duck.run(
          "COPY (SELECT i * 2 AS added, i, "
              + keys
              + " FROM range(200, 230) t(i)) TO '"
              + folder
              + "' "
              + options);
      convertAll(eddy);

      Table table = eddy.open(folder);
      assertThat(
              Stream.of("day", "n", "text")
                  .map(key -> "" + table.schema().type(table.schema().indexOf(key))))
          .containsExactly("date?", "i64?", "utf8?");
      String source = "read_parquet('" + folder + "/**/*.parquet', union_by_name = true)";
      for (String filter :
          List.of(
              "TRUE",
              "day >= DATE '1969-12-31' AND n = -1",
              "text IS NULL OR added > 440",
              "text LIKE '%=%' AND added IS NULL",
              "n + day(day) > 2030 AND i < 100")) {
        String[] columns = {"i", "added", "day", "n", "text"};
        Query query = table.select(columns).where(filter).orderBy("i").prepare();
        Converted result =
            new Converted(
                Files.createDirectories(folder.resolve("_results")),
                query.schema(),
                (writer, progress) -> {
                  for (Cursor cursor = query.cursor().execute(); cursor.next(); ) {
                    writer.append(cursor.batch());
                  }
                  progress.accept(1);
                  return writer.rowCount();
                });
        try (result) {
          assertThat(result.rows()).as(filter).isNotEmpty();
          duck.assertSameRows(
              result,
              "(SELECT %s FROM %s WHERE %s ORDER BY i)"
                  .formatted(String.join(", ", columns), source, filter));
        }
      }
    }
  }

  private void convertAll(Eddy eddy) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        try (ParquetInput input = ParquetInput.open(file)) {
          Days.write(
              eddy,
              Path.of(file + ".vortex"),
              input.schema(),
              8192,
              writer -> input.copyTo(writer, _ -> {}));
        }
      }
    }
  }
}
