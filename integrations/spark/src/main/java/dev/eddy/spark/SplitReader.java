package dev.eddy.spark;

import static dev.eddy.expr.Expr.call;
import static dev.eddy.expr.Expr.literal;

import dev.eddy.Cursor;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.data.RetainedBatch;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.expr.Expr;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/// Reads the rows of one split, for one task. It owns its table, and each batch is borrowed until
/// the next.
final class SplitReader implements PartitionReader<ColumnarBatch> {
  /// Splits meet at the edges of the zones that writers make by default.
  private static final int ZONE_ROWS = 8192;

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
      PartitionedFile split, Request request, boolean caseSensitive, Configuration hadoop)
      throws IOException {
    Table table = Storage.open(split.toPath(), split.fileSize(), hadoop);
    try {
      return new SplitReader(table, split, request, caseSensitive);
    } catch (RuntimeException | Error e) {
      table.close();
      throw e;
    }
  }

  private SplitReader(Table table, PartitionedFile split, Request request, boolean caseSensitive) {
    this.table = table;
    this.split = split;
    this.request = request;
    file = new FileColumns(table.schema(), caseSensitive);
    Summary summary = request.summary();
    output = summary == null ? startRows() : startSummary(summary);
  }

  private ColumnarBatch startRows() {
    List<Expr> columns = new ArrayList<>();
    List<ColumnVector> vectors = new ArrayList<>();
    for (StructField field : request.selected().fields()) {
      FileColumns.Stored stored = file.find(field);
      if (stored == null) {
        vectors.add(ColumnView.nulls(field.dataType()));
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
    Cursor source;
    try {
      source = aggregate(summary, keys);
    } catch (BadQueryException | LimitReachedException e) {
      // A sum is too large for its type, or the groups for memory. What then happens is for Spark
      // to say, so it gets each row as a partial aggregate of its own.
      closeGroups();
      source = execute(select(columns(summary, keys, aggregate -> aggregate.ofEachRow(file))));
      cursor = source;
    }
    List<ColumnVector> vectors = new ArrayList<>();
    StructField[] fields = summary.output().fields();
    for (int i = 0; i < fields.length; i++) {
      if (i < summary.keys().size() && !isStored(fields[i])) {
        vectors.add(folderValue(fields[i]));
      } else {
        views.add(ColumnView.of(fields[i], source.schema().type(views.size()), file));
        vectors.add(views.getLast());
      }
    }
    if (cursor == null) {
      source.close();
    }
    return new ColumnarBatch(vectors.toArray(ColumnVector[]::new));
  }

  /// Fills `groups`, so that nothing has gone to Spark if a later group fails.
  private Cursor aggregate(Summary summary, List<Expr> keys) {
    List<Expr> columns = columns(summary, keys, aggregate -> aggregate.over(file));
    int rowsInGroup = columns.size();
    columns.add(call("count"));
    Cursor source = execute(select(columns).groupBy(keys.toArray(Expr[]::new)));
    try {
      while (source.next()) {
        // With keys from folders alone, a split of no rows must not make a group.
        if (summary.keys().isEmpty() || source.batch().longs(rowsInGroup).get(0) > 0) {
          groups.add(source.batch().retain());
        }
      }
      return source;
    } catch (RuntimeException e) {
      source.close();
      closeGroups();
      throw e;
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
    ConstantColumnVector vector = new ConstantColumnVector(0, field.dataType());
    ColumnVectorUtils.populate(
        vector, split.partitionValues(), request.folders().fieldIndex(field.name()));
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
    closeGroups();
    table.close();
  }
}
