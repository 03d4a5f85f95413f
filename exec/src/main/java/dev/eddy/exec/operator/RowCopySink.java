package dev.eddy.exec.operator;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.pin.RowCopy;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Fills some [RowCopy]s, one after another, from all the rows of their parts.
public final class RowCopySink implements Sink {
  private final Iterator<RowCopy> copies;
  private final TaskContext context;
  private final Vector[] columns;
  private @Nullable RowCopy current;

  /// Borrows `copies`.
  public RowCopySink(List<RowCopy> copies, int columnCount, TaskContext context) {
    this.copies = copies.iterator();
    this.context = context;
    columns = new Vector[columnCount];
  }

  @Override
  public Step accept(Chunk input) {
    for (int i = 0; i < columns.length; i++) {
      columns[i] = Vectors.flatten(input.column(i), context.workspace());
    }
    for (int done = 0; done < input.rowCount(); ) {
      while (current == null || current.isFull()) {
        current = copies.next();
      }
      done += current.append(columns, done, input.rowCount() - done);
    }
    return Step.NEED_INPUT;
  }
}
