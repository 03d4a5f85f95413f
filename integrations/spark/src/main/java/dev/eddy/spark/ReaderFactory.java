package dev.eddy.spark;

import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.FilePartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.SerializableConfiguration;
import scala.collection.immutable.Map;

/// Travels from the driver to the executors, where it opens their splits.
final class ReaderFactory extends FilePartitionReaderFactory {
  private final Request request;
  private final boolean caseSensitive;
  private final SkipPolicy policy;
  private final Broadcast<SerializableConfiguration> hadoop;

  ReaderFactory(
      SparkSession spark, Request request, Map<String, String> options, Configuration hadoop) {
    this.request = request;
    caseSensitive = spark.sessionState().conf().caseSensitiveAnalysis();
    policy = SkipPolicy.of(options);
    this.hadoop = SerializableConfiguration.broadcast(spark.sparkContext(), hadoop);
  }

  StructType output() {
    return request.output();
  }

  /// Spark is to ignore nothing, since [SkipPolicy] decides that.
  @Override
  public FileSourceOptions options() {
    return new FileSourceOptions(
        Scala.map(
            new CaseInsensitiveStringMap(
                java.util.Map.of("ignoreCorruptFiles", "false", "ignoreMissingFiles", "false"))));
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public SkippingReader buildColumnarReader(PartitionedFile split) {
    ListedFile file =
        new ListedFile(
            split.toPath(), split.fileSize(), split.modificationTime(), hadoop.value().value());
    return new SkippingReader(
        file, policy, () -> SplitReader.open(file, split, request, caseSensitive));
  }

  /// Never called, since every partition is columnar.
  @Override
  public PartitionReader<InternalRow> buildReader(PartitionedFile split) {
    throw new UnsupportedOperationException("eddy yields batches");
  }
}
