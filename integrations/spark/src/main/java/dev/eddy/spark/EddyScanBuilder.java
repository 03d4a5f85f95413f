package dev.eddy.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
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
import org.apache.spark.sql.types.DataTypes;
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
  private boolean averagesLongs;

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
    List<Expression> left = new ArrayList<>();
    for (Expression filter : Scala.list(super.pushFilters(offered))) {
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

  /// Spark asks this first, and only then turns each average into a sum and a count. It would add
  /// longs as doubles for the average, and that cannot overflow as their sum can.
  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    averagesLongs |=
        Arrays.stream(aggregation.aggregateExpressions()).anyMatch(this::averagesLongs);
    return false;
  }

  private boolean averagesLongs(AggregateFunc function) {
    StructField column = function instanceof Avg avg ? Summary.find(avg.column(), stored) : null;
    return column != null && column.dataType().equals(DataTypes.LongType);
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    // If no split is read, Spark merges no partial counts, and gets null in place of 0.
    boolean mayReadNothing =
        !new FileSourceOptions(Scala.map(options)).hasStrictFileReads()
            || folders().stream().allMatch(folder -> folder.files().isEmpty());
    if (!mayReadNothing && !averagesLongs && limit == Long.MAX_VALUE) {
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
