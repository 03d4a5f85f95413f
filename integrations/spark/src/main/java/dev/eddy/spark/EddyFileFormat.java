package dev.eddy.spark;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/// `format("eddy")`, on Spark's V1 interface to files, which Parquet uses too. [PushdownRule] moves
/// most reads to V2. This class must load on Java 17: see [Requirements].
public final class EddyFileFormat implements FileFormat, DataSourceRegister {
  static final String NAME = "eddy";

  @Override
  public String shortName() {
    return NAME;
  }

  @Override
  public Option<StructType> inferSchema(
      SparkSession spark, Map<String, String> options, Seq<FileStatus> files) {
    Requirements.check();
    return SchemaInference.infer(spark, options, files);
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark, Job job, Map<String, String> options, StructType schema) {
    Requirements.check();
    return RowWriter.factory(options);
  }

  @Override
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType requiredSchema,
      Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    Requirements.check();
    return SplitIterator.factory(spark, partitionSchema, requiredSchema, filters, options, hadoop);
  }

  @Override
  public boolean supportBatch(SparkSession spark, StructType schema) {
    return true;
  }

  @Override
  public boolean isSplitable(SparkSession spark, Map<String, String> options, Path path) {
    return true;
  }

  /// Spark asks this before it deletes what a write replaces.
  @Override
  public boolean supportDataType(DataType type) {
    Requirements.check();
    return Types.isSupported(type);
  }

  // Spark compares formats to reuse cached plans.

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EddyFileFormat;
  }

  @Override
  public int hashCode() {
    return NAME.hashCode();
  }

  @Override
  public String toString() {
    return NAME;
  }
}
