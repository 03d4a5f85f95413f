package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;

/// Differential tests. Each case runs once on Parquet and once on Eddy.
abstract class BesideParquet extends LocalSpark {
  private static int tests;

  Format parquet;
  Format eddy;

  /// One format, and the folder of its table.
  record Format(String name, String path) {
    DataFrameReader reader() {
      return spark.read().format(name);
    }

    Dataset<Row> load() {
      return reader().load(path);
    }

    Format append(String query, String... partitionColumns) {
      return append(sql(query), partitionColumns);
    }

    Format append(Dataset<Row> rows, String... partitionColumns) {
      rows.write().format(name).partitionBy(partitionColumns).mode("append").save(path);
      return this;
    }

    /// Loads the folder as the view `$view`.
    Format view() {
      load().createOrReplaceTempView(expand("$view"));
      return this;
    }

    /// The same format, in a folder inside or beside this one.
    Format at(String suffix) {
      return new Format(name, path + suffix);
    }

    Format remote() {
      return new Format(name, "remote://" + path);
    }

    Dataset<Row> sql(String text) {
      return spark.sql(expand(text));
    }

    String expand(String text) {
      String id = name + "_" + tests;
      return text.replace("$format", name)
          .replace("$path", path)
          .replace("$view", "view_" + id)
          .replace("$table", "table_" + id);
    }

    List<Path> files() {
      try (Stream<Path> all = Files.walk(Path.of(path.replace("remote://", "")))) {
        return all.filter(file -> file.getFileName().toString().startsWith("part-"))
            .sorted()
            .toList();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @BeforeEach
  void makeFolders() {
    tests++;
    parquet = new Format("parquet", path("parquet" + tests));
    eddy = new Format("eddy", path("eddy" + tests));
  }

  List<Format> both() {
    return List.of(parquet, eddy);
  }

  /// Both formats give the same schema and rows, which it returns.
  List<String> same(Function<Format, Dataset<Row>> query) {
    Dataset<Row> expected = query.apply(parquet);
    List<String> wanted = rows(expected);
    Dataset<Row> actual = query.apply(eddy);
    assertThat(actual.schema().json()).isEqualTo(expected.schema().json());
    assertThat(rows(actual)).as(() -> Sessions.plan(actual)).isEqualTo(wanted);
    return wanted;
  }

  /// As [#same], for each line of SQL.
  void sameForEach(String queries) {
    SoftAssertions.assertSoftly(softly ->
        queries
            .lines()
            .forEach(query ->
                softly
                    .assertThatCode(() -> same(format -> format.sql(query)))
                    .as(query)
                    .doesNotThrowAnyException()));
  }

  static List<String> rows(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(BesideParquet::text).sorted().toList();
  }

  private static String text(Object value) {
    return switch (value) {
      case null -> "null";
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      case Row row -> text(row.toSeq());
      case scala.Tuple2<?, ?> entry -> text(entry._1()) + "=" + text(entry._2());
      case scala.collection.Iterable<?> items -> {
        List<String> texts = new ArrayList<>();
        items.foreach(item -> texts.add(text(item)));
        yield texts.toString();
      }
      default -> value.toString();
    };
  }
}
