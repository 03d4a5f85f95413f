package dev.eddy.spark;

import java.io.Closeable;
import java.io.Serializable;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/// A split's batches or rows, as Spark's V1 interface takes them. Spark closes it.
final class SplitIterator extends AbstractIterator<Object> implements Closeable {
  private record Factory(ReaderFactory readers, boolean batches)
      implements Function1<PartitionedFile, Iterator<InternalRow>>, Serializable {
    /// Spark expects batches to come under the type of rows.
    @Override
    @SuppressWarnings("unchecked")
    public Iterator<InternalRow> apply(PartitionedFile split) {
      UnsafeProjection toRows = batches ? null : UnsafeProjection.create(readers.output());
      Iterator<?> items = new SplitIterator(readers.buildColumnarReader(split), toRows);
      return (Iterator<InternalRow>) items;
    }
  }

  static Function1<PartitionedFile, Iterator<InternalRow>> factory(
      SparkSession spark,
      StructType folders,
      StructType selected,
      Seq<Filter> hints,
      Map<String, String> options,
      Configuration hadoop) {
    // Spark applies every filter again, so it selects the columns that they test.
    List<Expression> filters = Filters.ofHints(Scala.list(hints), selected);
    Request request = new Request(selected, selected, folders, filters, Long.MAX_VALUE, null);
    return new Factory(
        new ReaderFactory(spark, request, options, hadoop),
        Scala.options(options).getBoolean(FileFormat.OPTION_RETURNING_BATCH(), false));
  }

  private final SkippingReader reader;
  private final @Nullable UnsafeProjection toRows;

  /// The items that the current batch gives, and how many have been taken.
  private int items;

  private int taken;

  private SplitIterator(SkippingReader reader, @Nullable UnsafeProjection toRows) {
    this.reader = reader;
    this.toRows = toRows;
  }

  @Override
  public boolean hasNext() {
    if (taken == items && reader.next()) {
      items = toRows == null ? 1 : reader.get().numRows();
      taken = 0;
    }
    return taken < items;
  }

  @Override
  public Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int item = taken++;
    return toRows == null ? reader.get() : toRows.apply(reader.get().getRow(item));
  }

  @Override
  public void close() {
    reader.close();
  }
}
