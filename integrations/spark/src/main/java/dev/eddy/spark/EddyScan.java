package dev.eddy.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.execution.PartitionedFileUtil;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.collection.immutable.Map;

/// A planned scan. Spark runs equal ones once.
///
/// @param folderColumns describes the values of each of `folders`
record EddyScan(
    SparkSession spark,
    StructType folderColumns,
    List<PartitionDirectory> folders,
    Request request,
    CaseInsensitiveStringMap options)
    implements Batch, SupportsReportStatistics {

  @Override
  public StructType readSchema() {
    return request.output();
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  /// Cuts files by their bytes, as Spark does any file, so the driver reads no footer.
  @Override
  public InputPartition[] planInputPartitions() {
    long splitBytes = FilePartition.maxSplitBytes(spark, Scala.seq(folders));
    List<PartitionedFile> splits = new ArrayList<>();
    for (PartitionDirectory folder : folders) {
      InternalRow values = wantedValues(folder);
      for (FileStatusWithMetadata file : Scala.list(folder.files())) {
        splits.addAll(
            Scala.list(
                PartitionedFileUtil.splitFiles(file, file.getPath(), true, splitBytes, values)));
      }
    }
    splits.sort(Comparator.comparingLong(PartitionedFile::length).reversed());
    return Scala.list(FilePartition.getFilePartitions(spark, Scala.seq(splits), splitBytes))
        .toArray(InputPartition[]::new);
  }

  private InternalRow wantedValues(PartitionDirectory folder) {
    return new GenericInternalRow(
        Arrays.stream(request.folders().fields())
            .map(field ->
                folder.values().get(folderColumns.fieldIndex(field.name()), field.dataType()))
            .toArray());
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    Map<String, String> given = Scala.map(options);
    return new ReaderFactory(
        spark, request, given, spark.sessionState().newHadoopConfWithOptions(given));
  }

  /// The files' bytes, in the share that the columns read have of a row.
  @Override
  public Statistics estimateStatistics() {
    long bytes =
        folders.stream()
            .flatMap(folder -> Scala.list(folder.files()).stream())
            .mapToLong(FileStatusWithMetadata::getLen)
            .sum();
    double share =
        (double) readSchema().defaultSize()
            / Math.max(1, request.stored().defaultSize() + folderColumns.defaultSize());
    double expansion = spark.sessionState().conf().fileCompressionFactor();
    return new Estimate(
        OptionalLong.of((long) (expansion * share * (double) bytes)), OptionalLong.empty());
  }

  private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  @Override
  public String description() {
    StringJoiner parts = new StringJoiner(", ", "EddyScan ", "");
    parts.add("Files: " + folders.stream().mapToInt(folder -> folder.files().size()).sum());
    parts.add("PushedFilters: " + Filters.describe(request.filters(), request.stored()));
    if (request.summary() != null) {
      parts.add("PushedAggregates: " + request.summary());
    }
    if (request.limit() != Long.MAX_VALUE) {
      parts.add("PushedLimit: " + request.limit());
    }
    return parts.add("ReadSchema: " + readSchema().catalogString()).toString();
  }
}
