package dev.eddy.spark;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/// Moves reads to Spark's V2 interface, which can push down exact filters, limits and aggregates.
///
/// It runs in the optimizer. Until then a read is a V1 relation, as Parquet's are, because much of
/// Spark's analysis sees no other kind: its refusal to overwrite a path that is being read, for
/// one. A session without this rule gives the same answers.
final class PushdownRule extends Rule<LogicalPlan> {
  static void addTo(SparkSessionExtensions extensions) {
    extensions.injectOptimizerRule(_ -> new PushdownRule());
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof LogicalRelation read
        && read.relation() instanceof HadoopFsRelation files
        && files.fileFormat() instanceof EddyFileFormat
        && files.location() instanceof PartitioningAwareFileIndex index
        && !needsV1(read, files)) {
      return new DataSourceV2Relation(
          new EddyTable(files, index),
          read.output(),
          Option.empty(),
          Option.empty(),
          Scala.options(files.options()),
          Option.empty());
    }
    return plan.mapChildren(this::apply);
  }

  /// V2 has no streams, no `_metadata` column, and none of a catalog's buckets and statistics.
  private static boolean needsV1(LogicalRelation read, HadoopFsRelation files) {
    return read.isStreaming()
        || read.output().size() != files.schema().size()
        || read.catalogTable().isDefined();
  }
}
