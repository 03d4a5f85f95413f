package dev.eddy.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.Table;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/// Finds a table's schema in its files, on the driver.
final class SchemaInference {
  /// The key of Spark's schema, as JSON, in a file's metadata. It holds what Vortex's types cannot,
  /// such as collations, intervals, the lengths of `char` columns, and comments.
  static final String SCHEMA_KEY = "org.apache.spark.sql.schema";

  private static final Logger LOG = LoggerFactory.getLogger(SchemaInference.class);

  private SchemaInference() {}

  static Option<StructType> infer(
      SparkSession spark, Map<String, String> options, Seq<FileStatus> files) {
    Configuration hadoop = spark.sessionState().newHadoopConfWithOptions(options);
    boolean merge = Scala.options(options).getBoolean("mergeSchema", false);
    boolean caseSensitive = spark.sessionState().conf().caseSensitiveAnalysis();
    SkipPolicy policy = SkipPolicy.of(options);
    List<ListedFile> sorted =
        Scala.list(files).stream()
            .sorted(Comparator.comparing(FileStatus::getPath))
            .map(status -> ListedFile.of(status, hadoop))
            .toList();
    StructType merged = null;
    try (EngineLease lease = EngineLease.take(EngineLease.WORKING_BYTES)) {
      for (int i = 0; i < sorted.size() && (merge || merged == null); i++) {
        ListedFile file = sorted.get(i);
        StructType schema;
        try (Table table = file.open(lease.engine())) {
          schema = schemaOf(table, file.path());
        } catch (IOException | RuntimeException e) {
          policy.skipOrThrow(file, e);
          continue;
        }
        merged = merged == null ? schema : merged.merge(schema, caseSensitive);
      }
    }
    return Option.apply(merged);
  }

  private static StructType schemaOf(Table table, Path path) {
    byte[] json = table.metadata(SCHEMA_KEY);
    if (json != null) {
      try {
        return ((StructType) DataType.fromJson(new String(json, UTF_8))).asNullable();
      } catch (Exception e) {
        // A user-defined type's class may be absent. Parquet too then shows the stored types.
        LOG.warn("Cannot use the Spark schema in {}", path, e);
      }
    }
    return Types.toSpark(table.schema(), path);
  }
}
