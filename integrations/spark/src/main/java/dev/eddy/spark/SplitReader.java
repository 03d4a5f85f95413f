package dev.eddy.spark;

import static dev.eddy.expr.Expr.call;
import static dev.eddy.expr.Expr.literal;

import dev.eddy.Cursor;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.data.RetainedBatch;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.expr.Expr;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/// Reads the rows of one split, for one task. It owns its table and its lease, and each batch is
/// borrowed until the next.
final class SplitReader implements PartitionReader<ColumnarBatch> {
  /// Splits meet at the edges of the zones that writers make by default.
  private static final int ZONE_ROWS = 8192;

  /// Groups that need more than this are left to Spark, which can spill them.
  private static final long GROUP_BYTES = 256L << 20;

  private final EngineLease lease;
  private final Table table;
  private final PartitionedFile split;
  private final Request request;
  private final FileColumns file;

  /// The views of the query's columns, in its order.
  private final List<ColumnView> views = new ArrayList<>();

  private final List<RetainedBatch> groups = new ArrayList<>();
  private final ColumnarBatch output;
  private int nextGroups;

  /// Null if the rows are those of `groups`, and after the last row.
  private @Nullable Cursor cursor;

  static SplitReader open(
      ListedFile file, PartitionedFile split, Request request, boolean caseSensitive)
      throws IOException {
    // A scan holds a segment of each column, and those together cannot outgrow the file.
    EngineLease lease =
        EngineLease.take(
            file.size() + (request.summary() == null ? EngineLease.WORKING_BYTES : GROUP_BYTES));
    Table table = null;
    try {
      table = file.open(lease.engine());
      return new SplitReader(lease, table, split, request, caseSensitive);
    } catch (IOException | RuntimeException | Error e) {
      try (lease;
          Table _ = table) {
        throw e;
      }
    }
  }

  private SplitReader(
      EngineLease lease,
      Table table,
      PartitionedFile split,
      Request request,
      boolean caseSensitive) {
    this.lease = lease;
    this.table = table;
    this.split = split;
    this.request = request;
    file = new FileColumns(table.schema(), caseSensitive);
    Summary summary = request.summary();
    try {
      output = summary == null ? startRows() : startSummary(summary);
    } catch (RuntimeException e) {
      closeGroups();
      throw e;
    }
  }

  private ColumnarBatch startRows() {
    List<Expr> columns = new ArrayList<>();
    List<ColumnVector> vectors = new ArrayList<>();
    for (StructField field : request.selected().fields()) {
      FileColumns.Stored stored = file.find(field);
      if (stored == null) {
        vectors.add(absentValue(field));
      } else {
        columns.add(stored.column());
        views.add(ColumnView.of(field, stored.type(), file));
        vectors.add(views.getLast());
      }
    }
    for (StructField field : request.folders().fields()) {
      vectors.add(folderValue(field));
    }
    cursor = execute(select(columns).limit(request.limit()));
    return new ColumnarBatch(vectors.toArray(ColumnVector[]::new));
  }

  private ColumnarBatch startSummary(Summary summary) {
    List<Expr> keys =
        summary.keys().stream()
            .filter(this::isStored)
            .map(key -> file.operand(key).value())
            .toList();
    Schema results = aggregate(summary, keys);
    if (results == null) {
      // Spark gets each row as a partial aggregate of its own.
      closeGroups();
      cursor = execute(select(columns(summary, keys, aggregate -> aggregate.ofEachRow(file))));
      results = cursor.schema();
    }
    List<ColumnVector> vectors = new ArrayList<>();
    StructField[] fields = summary.output().fields();
    for (int i = 0; i < fields.length; i++) {
      if (i < summary.keys().size() && !isStored(fields[i])) {
        vectors.add(folderValue(fields[i]));
      } else {
        views.add(ColumnView.of(fields[i], results.type(views.size()), file));
        vectors.add(views.getLast());
      }
    }
    return new ColumnarBatch(vectors.toArray(ColumnVector[]::new));
  }

  /// Fills `groups`, so that nothing has gone to Spark if a later group fails. Returns their
  /// schema, or null if the work must be left to Spark.
  private @Nullable Schema aggregate(Summary summary, List<Expr> keys) {
    List<Expr> columns = columns(summary, keys, aggregate -> aggregate.over(file));
    int rowsInGroup = columns.size();
    columns.add(call("count"));
    try (Cursor source = execute(select(columns).groupBy(keys.toArray(Expr[]::new)))) {
      while (source.next()) {
        if (summary.mayLoseSignOfZero(source.batch(), keys.size())) {
          return null;
        }
        // With keys from folders alone, a split of no rows must not make a group.
        if (summary.keys().isEmpty() || source.batch().longs(rowsInGroup).get(0) > 0) {
          groups.add(source.batch().retain());
        }
      }
      return source.schema();
    } catch (BadQueryException | LimitReachedException e) {
      // A sum is too large for its type, or the groups for memory.
      return null;
    }
  }

  private static List<Expr> columns(
      Summary summary, List<Expr> keys, Function<Summary.Aggregate, Expr> spelling) {
    List<Expr> columns = new ArrayList<>(keys);
    summary.aggregates().stream().map(spelling).forEach(columns::add);
    return columns;
  }

  private boolean isStored(StructField column) {
    return request.folders().getFieldIndex(column.name()).isEmpty();
  }

  private ColumnVector folderValue(StructField field) {
    return constant(field, split.partitionValues(), request.folders().fieldIndex(field.name()));
  }

  /// What a column holds in a file that lacks it.
  private static ColumnVector absentValue(StructField field) {
    return field.hasExistenceDefaultValue()
        ? constant(
            field,
            new GenericInternalRow(
                new Object[] {ResolveDefaultColumns.getExistenceDefaultValue(field)}),
            0)
        : ColumnView.nulls(field.dataType());
  }

  private static ColumnVector constant(StructField field, InternalRow values, int index) {
    ConstantColumnVector vector = new ConstantColumnVector(0, field.dataType());
    ColumnVectorUtils.populate(vector, values, index);
    return vector;
  }

  private Select select(List<Expr> columns) {
    // To Eddy, no columns would mean all.
    Select select =
        table.select(columns.isEmpty() ? new Expr[] {literal(true)} : columns.toArray(Expr[]::new));
    for (Expression filter : request.filters()) {
      select = select.where(Filters.translate(filter, request.stored(), file));
    }
    return select;
  }

  private Cursor execute(Select select) {
    return select
        .prepare()
        .cursor()
        .execute(rowAt(split.start()), rowAt(split.start() + split.length()));
  }

  /// A split's share of the rows is its share of the bytes.
  private long rowAt(long position) {
    if (position >= split.fileSize()) {
      return table.rowCount();
    }
    long row = (long) ((double) position / (double) split.fileSize() * (double) table.rowCount());
    return Math.min(row, table.rowCount()) / ZONE_ROWS * ZONE_ROWS;
  }

  @Override
  public boolean next() {
    Batch batch;
    if (nextGroups < groups.size()) {
      batch = groups.get(nextGroups++);
    } else if (cursor != null && cursor.next()) {
      batch = cursor.batch();
    } else {
      cursor = null;
      return false;
    }
    for (int i = 0; i < views.size(); i++) {
      views.get(i).show(batch.column(i));
    }
    output.setNumRows(batch.rowCount());
    return true;
  }

  @Override
  public ColumnarBatch get() {
    return output;
  }

  private void closeGroups() {
    groups.forEach(RetainedBatch::close);
    groups.clear();
  }

  @Override
  public void close() {
    cursor = null;
    try (lease;
        table) {
      closeGroups();
    }
  }
}
