package dev.eddy.spark;

import static dev.eddy.spark.Sessions.assertSame;
import static dev.eddy.spark.Sessions.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vortex.api.DataSource;
import dev.vortex.api.Partition;
import dev.vortex.api.ScanOptions;
import dev.vortex.api.Session;
import dev.vortex.arrow.ArrowAllocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;

class WriteTest extends LocalSpark {
  @Test
  void theReferenceReadsWhatSparkWrites() throws IOException {
    Dataset<Row> rows = Sessions.sample(spark, 10_000).localCheckpoint();
    String path = save(rows, "every-type");
    assertThat(reader().load(path).schema().catalogString())
        .isEqualTo(rows.schema().catalogString());
    assertSame(reader().load(path), rows);
    assertSame(readByTheReference(files(path).getFirst(), rows.schema()), rows);
  }

  private static Dataset<Row> readByTheReference(Path file, StructType schema) throws IOException {
    var toRow = CatalystTypeConverters.createToScalaConverter(schema);
    List<Row> rows = new ArrayList<>();
    DataSource source = DataSource.open(Session.create(), file.toUri().toString());
    for (Iterator<Partition> parts = source.scan(ScanOptions.builder().build());
        parts.hasNext(); ) {
      try (ArrowReader reader = parts.next().scanArrow(ArrowAllocation.rootAllocator())) {
        while (reader.loadNextBatch()) {
          ColumnVector[] columns =
              reader.getVectorSchemaRoot().getFieldVectors().stream()
                  .map(ArrowColumnVector::new)
                  .toArray(ColumnVector[]::new);
          new ColumnarBatch(columns, reader.getVectorSchemaRoot().getRowCount())
              .rowIterator()
              .forEachRemaining(row -> rows.add((Row) toRow.apply(row)));
        }
      }
    }
    return spark.createDataFrame(rows, schema);
  }

  static List<Path> files(String folder) throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(folder))) {
      return all.filter(file -> file.toString().endsWith(".vortex")).sorted().toList();
    }
  }

  @Test
  void foldersAreWrittenAndReplacedAsForAnyFormat() {
    String path =
        save(spark.sql("VALUES (1, 'a/b'), (2, NULL), (3, 'c') AS t(id, key)"), "folders", "key");
    assertThat(Path.of(path, "key=a%2Fb")).isDirectory();
    assertThat(Path.of(path, "_SUCCESS")).exists();
    spark
        .sql("SELECT 4 AS id, 'c' AS key")
        .write()
        .format("eddy")
        .partitionBy("key")
        .mode("overwrite")
        .option("partitionOverwriteMode", "dynamic")
        .save(path);
    assertThat(text(reader().load(path)))
        .containsExactly("{\"id\":1,\"key\":\"a/b\"}", "{\"id\":2}", "{\"id\":4,\"key\":\"c\"}");
    assertThatThrownBy(() -> spark.range(1).write().format("eddy").save(path))
        .hasMessageContaining("already exists");
  }

  @Test
  void aFailedJobPublishesNothing() throws IOException {
    Dataset<Row> rows =
        spark
            .range(0, 100, 1, 2)
            .selectExpr("id", "cast(if(id = 70, X'FF', X'61') AS string) AS word");
    assertThatThrownBy(() -> save(rows, "failed"))
        .rootCause()
        .hasMessageContainingAll("word", "UTF-8");
    assertThat(files(path("failed"))).isEmpty();
  }

  @Test
  void anEmptyTableKeepsItsSchema() {
    Dataset<Row> table = reader().load(save(spark.range(0).toDF(), "empty"));
    assertThat(table.columns()).containsExactly("id");
    assertThat(table.count()).isZero();
  }

  @Test
  void compactFilesAreSmaller() throws IOException {
    Dataset<Row> rows =
        spark
            .range(0, 20_000, 1, 1)
            .selectExpr("concat(repeat(md5(string(id div 4)), 3), id) AS text");
    rows.write().format("eddy").option("compact", true).save(path("compact"));
    assertThat(Files.size(files(path("compact")).getFirst()))
        .isLessThan(Files.size(files(save(rows, "usual")).getFirst()));
    assertSame(reader().load(path("compact")), rows);
  }
}
