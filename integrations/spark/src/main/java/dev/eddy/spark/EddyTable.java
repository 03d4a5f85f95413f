package dev.eddy.spark;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/// A V1 relation's files and schema, as a V2 table to read.
final class EddyTable extends FileTable {
  private final HadoopFsRelation relation;
  private final PartitioningAwareFileIndex index;

  EddyTable(HadoopFsRelation relation, PartitioningAwareFileIndex index) {
    super(
        relation.sparkSession(),
        Scala.options(relation.options()),
        Scala.seq(List.of()),
        Option.empty());
    this.relation = relation;
    this.index = index;
  }

  @Override
  public String name() {
    return Utils.redact(
        relation.sparkSession().sessionState().conf().stringRedactionPattern(),
        formatName() + " " + index.rootPaths().mkString(","));
  }

  @Override
  public String formatName() {
    return EddyFileFormat.NAME;
  }

  @Override
  public Class<? extends FileFormat> fallbackFileFormat() {
    return EddyFileFormat.class;
  }

  @Override
  public PartitioningAwareFileIndex fileIndex() {
    return index;
  }

  /// A column that folders name takes its values from them, even where files store it too.
  @Override
  public Option<StructType> inferSchema(Seq<FileStatus> files) {
    StructType folders = relation.partitionSchema();
    return Option.apply(
        new StructType(
            Arrays.stream(relation.schema().fields())
                .filter(field -> folders.getFieldIndex(field.name()).isEmpty())
                .toArray(StructField[]::new)));
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new EddyScanBuilder(relation.sparkSession(), index, dataSchema(), options);
  }

  /// Never called, since writes go through [EddyFileFormat].
  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    throw new UnsupportedOperationException("write with df.write().format(\"eddy\").save(path)");
  }

  // Spark compares plans to run equal subqueries once.

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EddyTable table && relation.equals(table.relation);
  }

  @Override
  public int hashCode() {
    return relation.hashCode();
  }
}
