package dev.eddy.spark;

import dev.eddy.Table;
import dev.eddy.error.CorruptFileException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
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

/// Spark's older interface to files. It serves every write, and reads of catalog tables and
/// streams.
public final class EddyFileFormat implements FileFormat, DataSourceRegister {
  @Override
  public String shortName() {
    return EddySource.NAME;
  }

  @Override
  public Option<StructType> inferSchema(
      SparkSession spark, Map<String, String> options, Seq<FileStatus> files) {
    Configuration hadoop = spark.sessionState().newHadoopConfWithOptions(options);
    boolean merge = Scala.options(options).getBoolean("mergeSchema", false);
    boolean caseSensitive = spark.sessionState().conf().caseSensitiveAnalysis();
    FileSourceOptions tolerance = new FileSourceOptions(options);
    List<FileStatus> sorted =
        Scala.list(files).stream().sorted(Comparator.comparing(FileStatus::getPath)).toList();
    StructType merged = null;
    for (int i = 0; i < sorted.size() && (merge || merged == null); i++) {
      FileStatus file = sorted.get(i);
      StructType schema;
      try (Table table = Storage.open(file.getPath(), file.getLen(), hadoop)) {
        schema = Types.toSpark(table.schema(), file.getPath());
      } catch (FileNotFoundException e) {
        if (tolerance.ignoreMissingFiles()) {
          continue;
        }
        throw Scala.rethrow(e);
      } catch (CorruptFileException e) {
        if (tolerance.ignoreCorruptFiles()) {
          continue;
        }
        throw e;
      } catch (IOException e) {
        throw Scala.rethrow(e);
      }
      merged = merged == null ? schema : merged.merge(schema, caseSensitive);
    }
    return Option.apply(merged);
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark, Job job, Map<String, String> options, StructType schema) {
    return new RowWriter.Factory(Scala.options(options).getBoolean("compact", false));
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
    Request request =
        new Request(
            dataSchema,
            requiredSchema,
            partitionSchema,
            Filters.ofHints(Scala.list(filters), dataSchema),
            Long.MAX_VALUE,
            null);
    return new SplitIterator.Factory(
        new ReaderFactory(spark, request, options, hadoop),
        Scala.options(options).getBoolean(FileFormat.OPTION_RETURNING_BATCH(), false));
  }

  @Override
  public boolean supportBatch(SparkSession spark, StructType schema) {
    return true;
  }

  @Override
  public boolean isSplitable(SparkSession spark, Map<String, String> options, Path path) {
    return true;
  }

  @Override
  public boolean supportDataType(DataType type) {
    return Types.isWritable(type);
  }

  @Override
  public boolean supportReadDataType(DataType type) {
    return Types.isReadable(type);
  }

  // Spark compares formats to reuse cached plans.

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EddyFileFormat;
  }

  @Override
  public int hashCode() {
    return EddySource.NAME.hashCode();
  }

  @Override
  public String toString() {
    return EddySource.NAME;
  }
}
