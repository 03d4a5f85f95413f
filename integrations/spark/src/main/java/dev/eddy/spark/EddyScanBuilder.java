package dev.eddy.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Avg;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.FileScanBuilder;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/// Takes from Spark's planner whatever Eddy does with the same result.
final class EddyScanBuilder extends FileScanBuilder
    implements SupportsPushDownLimit, SupportsPushDownAggregates {
  private final SparkSession spark;
  private final PartitioningAwareFileIndex index;
  private final StructType stored;
  private final CaseInsensitiveStringMap options;

  private final List<Expression> filters = new ArrayList<>();
  private long limit = Long.MAX_VALUE;
  private @Nullable Summary summary;
  private boolean averageMayOverflow;

  EddyScanBuilder(
      SparkSession spark,
      PartitioningAwareFileIndex index,
      StructType stored,
      CaseInsensitiveStringMap options) {
    super(spark, index, stored);
    this.spark = spark;
    this.index = index;
    this.stored = stored;
    this.options = options;
  }

  /// Returns those that Spark must still apply.
  @Override
  public Seq<Expression> pushFilters(Seq<Expression> offered) {
    // This picks the filters that prune folders. Its result omits some that it did not pick, such
    // as Python UDFs of partition columns.
    var _ = super.pushFilters(offered);
    Seq<Expression> pruning = partitionFilters();
    List<Expression> left = new ArrayList<>();
    for (Expression filter : Scala.list(offered)) {
      if (pruning.exists(filter::semanticEquals)) {
        continue;
      }
      Expression bound = Filters.bind(filter, stored);
      if (bound == null) {
        left.add(filter);
      } else {
        filters.add(bound);
      }
    }
    return Scala.seq(left);
  }

  @Override
  public boolean pushLimit(int rows) {
    if (summary == null) {
      limit = rows;
    }
    return summary == null;
  }

  /// Spark asks this first, and only then turns each average into a sum and a count. That sum can
  /// overflow and fail where the average would not.
  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    averageMayOverflow |=
        Arrays.stream(aggregation.aggregateExpressions()).anyMatch(this::averageMayOverflow);
    return false;
  }

  private boolean averageMayOverflow(AggregateFunc function) {
    StructField column = function instanceof Avg avg ? Summary.find(avg.column(), stored) : null;
    return column != null
        && switch (column.dataType()) {
          case IntegerType _, LongType _, DecimalType _ -> true;
          default -> false;
        };
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    // If no split is read, Spark merges no partial counts, and gets null in place of 0.
    boolean mayReadNothing =
        SkipPolicy.of(Scala.map(options)).maySkip()
            || folders().stream().allMatch(folder -> folder.files().isEmpty());
    if (!mayReadNothing && !averageMayOverflow && limit == Long.MAX_VALUE) {
      summary = Summary.of(aggregation, stored, index.partitionSchema());
    }
    return summary != null;
  }

  private List<PartitionDirectory> folders() {
    return Scala.list(index.listFiles(partitionFilters(), dataFilters()));
  }

  @Override
  public Scan build() {
    Request request =
        new Request(stored, readDataSchema(), readPartitionSchema(), filters, limit, summary);
    return new EddyScan(spark, index.partitionSchema(), folders(), request, options);
  }
}
