package dev.eddy.spark;

import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.immutable.Seq;

/// The files under some paths. Spark lists them, and reads the values in their folders' names.
final class EddyTable extends FileTable {
  private final String name;
  private final SparkSession spark;
  private final CaseInsensitiveStringMap options;

  EddyTable(
      String name,
      SparkSession spark,
      CaseInsensitiveStringMap options,
      Seq<String> paths,
      Option<StructType> schema) {
    super(spark, options, paths, schema);
    this.name = name;
    this.spark = spark;
    this.options = options;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String formatName() {
    return EddySource.NAME;
  }

  @Override
  public Class<? extends FileFormat> fallbackFileFormat() {
    return EddyFileFormat.class;
  }

  @Override
  public Option<StructType> inferSchema(Seq<FileStatus> files) {
    return new EddyFileFormat().inferSchema(spark, Scala.map(options), files);
  }

  @Override
  public boolean supportsDataType(DataType type) {
    return Types.isReadable(type);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap scanOptions) {
    return new EddyScanBuilder(spark, fileIndex(), dataSchema(), mergedOptions(scanOptions));
  }

  /// Spark sends every write of files to [#fallbackFileFormat], and never calls this.
  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    throw new UnsupportedOperationException("write with df.write().format(\"eddy\").save(path)");
  }
}
