package dev.eddy.spark;

import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/// `format("eddy")`. Spark makes one for each read.
public final class EddySource implements FileDataSourceV2 {
  static final String NAME = "eddy";

  private @Nullable Table table;

  @Override
  public String shortName() {
    return NAME;
  }

  @Override
  public Class<? extends FileFormat> fallbackFileFormat() {
    return EddyFileFormat.class;
  }

  @Override
  public Table getTable(CaseInsensitiveStringMap options) {
    return table(options, Option.empty());
  }

  @Override
  public Table getTable(CaseInsensitiveStringMap options, StructType schema) {
    return table(options, Option.apply(schema));
  }

  private Table table(CaseInsensitiveStringMap options, Option<StructType> schema) {
    Seq<String> paths = getPaths(options);
    return new EddyTable(
        getTableName(options, paths),
        sparkSession(),
        getOptionsWithoutPaths(options),
        paths,
        schema);
  }

  // These two hold a private field of the Scala trait, as scalac would for a Scala class.

  @Override
  public @Nullable Table org$apache$spark$sql$execution$datasources$v2$FileDataSourceV2$$t() {
    return table;
  }

  @Override
  public void org$apache$spark$sql$execution$datasources$v2$FileDataSourceV2$$t_$eq(Table table) {
    this.table = table;
  }
}
