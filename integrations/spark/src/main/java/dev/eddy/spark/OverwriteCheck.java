package dev.eddy.spark;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.errors.QueryCompilationErrors;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.command.SaveAsV1TableCommand;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import scala.Option;

/// Refuses an overwrite that would delete Eddy's files before it has read them.
///
/// Spark's own check misses `save`, subqueries, and a source that is a part of the target. This one
/// sees the physical plan just before it runs. Rows that are cached, or that an earlier stage has
/// shuffled, have no scan there, so those overwrites go ahead as they do for Parquet.
final class OverwriteCheck extends Rule<SparkPlan> {
  private final SparkSession spark;

  private OverwriteCheck(SparkSession spark) {
    this.spark = spark;
  }

  static void addTo(SparkSessionExtensions extensions) {
    extensions.injectColumnar(spark ->
        new ColumnarRule() {
          @Override
          public Rule<SparkPlan> preColumnarTransitions() {
            return new OverwriteCheck(spark);
          }
        });
  }

  @Override
  public SparkPlan apply(SparkPlan plan) {
    if (plan instanceof DataWritingCommandExec command
        && command.cmd() instanceof InsertIntoHadoopFsRelationCommand insert
        && insert.mode() == SaveMode.Overwrite
        && !insert.dynamicPartitionOverwrite()
        && !insert.ifPartitionNotExists()) {
      check(command.child(), () -> deletedFolder(insert));
    } else if (plan instanceof ExecutedCommandExec command
        && command.cmd() instanceof SaveAsV1TableCommand save
        && save.mode() == SaveMode.Overwrite
        && readsEddy(save.query())) {
      checkDrop(save);
    }
    return plan;
  }

  private static void check(SparkPlan query, Supplier<Path> deletedFolder) {
    List<Path> files = filesRead(query).toList();
    if (!files.isEmpty()) {
      Path deleted = deletedFolder.get();
      if (files.stream().anyMatch(file -> isWithin(file, deleted))) {
        throw Scala.rethrow(
            QueryCompilationErrors.cannotOverwritePathBeingReadFromError(deleted.toString()));
      }
    }
  }

  /// `saveAsTable` drops the old table before it plans its query. A managed table's files go too.
  private void checkDrop(SaveAsV1TableCommand save) {
    SessionCatalog catalog = spark.sessionState().catalog();
    TableIdentifier name = save.tableDesc().identifier();
    if (catalog.tableExists(name)) {
      CatalogTable old;
      try {
        old = catalog.getTableMetadata(name);
      } catch (AnalysisException e) {
        throw Scala.rethrow(e);
      }
      if (old.tableType().equals(CatalogTableType.MANAGED())) {
        check(
            spark
                .sessionState()
                .executePlan(save.query(), CommandExecutionMode.SKIP())
                .executedPlan(),
            () -> new Path(old.location()));
      }
    }
  }

  private static boolean readsEddy(LogicalPlan plan) {
    return (plan instanceof LogicalRelation read
            && read.relation() instanceof HadoopFsRelation files
            && files.fileFormat() instanceof EddyFileFormat)
        || plan.children().exists(OverwriteCheck::readsEddy)
        || plan.subqueries().exists(OverwriteCheck::readsEddy);
  }

  private Path deletedFolder(InsertIntoHadoopFsRelationCommand insert) {
    Path folder = insert.outputPath();
    try {
      folder =
          folder
              .getFileSystem(spark.sessionState().newHadoopConfWithOptions(insert.options()))
              .makeQualified(folder);
    } catch (IOException e) {
      throw Scala.rethrow(e);
    }
    for (Attribute column : Scala.list(insert.partitionColumns())) {
      Option<String> value = insert.staticPartitions().get(column.name());
      if (value.isDefined()) {
        folder =
            folder.suffix(
                "/" + ExternalCatalogUtils.getPartitionPathString(column.name(), value.get()));
      }
    }
    return folder;
  }

  private static boolean isWithin(Path file, Path folder) {
    return Stream.iterate(file, Objects::nonNull, Path::getParent).anyMatch(folder::equals);
  }

  private static Stream<Path> filesRead(SparkPlan plan) {
    return switch (plan) {
      // A plan within a plan, none of which has run.
      case AdaptiveSparkPlanExec adaptive -> filesRead(adaptive.inputPlan());
      case InMemoryTableScanExec cache
          when !cache.relation().cacheBuilder().isCachedColumnBuffersLoaded() ->
          filesRead(cache.relation().cachedPlan());
      case BatchScanExec exec when exec.scan() instanceof EddyScan scan -> files(scan.folders());
      case FileSourceScanExec scan when scan.relation().fileFormat() instanceof EddyFileFormat ->
          files(folders(scan));
      default ->
          Stream.concat(
                  Scala.list(plan.children()).stream(), Scala.list(plan.subqueries()).stream())
              .flatMap(OverwriteCheck::filesRead);
    };
  }

  /// Filters that wait for a subquery cannot prune yet.
  private static List<PartitionDirectory> folders(FileSourceScanExec scan) {
    List<Expression> known =
        Scala.list(scan.partitionFilters()).stream()
            .filter(filter -> !filter.exists(part -> part instanceof PlanExpression))
            .toList();
    return Scala.list(scan.relation().location().listFiles(Scala.seq(known), scan.dataFilters()));
  }

  private static Stream<Path> files(List<PartitionDirectory> folders) {
    return folders.stream()
        .flatMap(folder -> Scala.list(folder.files()).stream())
        .map(FileStatusWithMetadata::getPath);
  }
}
