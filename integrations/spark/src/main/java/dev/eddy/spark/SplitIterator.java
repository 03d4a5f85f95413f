package dev.eddy.spark;

import java.io.Closeable;
import java.io.Serializable;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/// A split's batches or rows, as Spark's older interface takes them. Spark closes it.
final class SplitIterator extends AbstractIterator<Object> implements Closeable {
  record Factory(ReaderFactory readers, boolean batches)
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

  private final SplitReader reader;
  private final @Nullable UnsafeProjection toRows;

  /// The items that the current batch gives, and how many have been taken.
  private int items;

  private int taken;

  private SplitIterator(SplitReader reader, @Nullable UnsafeProjection toRows) {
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
