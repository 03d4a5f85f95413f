package dev.eddy.exec.fetch;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;

/// The row numbers that one execution is asked for. As a source, it gives them as rows of no
/// columns, for a [Fetch].
public final class RowRequests implements Source {
  private final TaskContext context;
  private final GrowableBuffer numbers;
  private final Chunk output = new Chunk(0);
  private RowCounts wanted = RowCounts.ALL;
  private int count;
  private int given;

  public RowRequests(TaskContext context) {
    this.context = context;
    numbers = context.resources().newBuffer();
  }

  /// Has it give no more requests than the total of `counts`, where each is sure to make one row.
  public void limitTo(RowCounts counts) {
    wanted = counts;
  }

  /// Returns where the caller must put `requests` i64 row numbers, before the execution starts.
  /// Each lies within the table, or is [KeyIndex#ABSENT].
  public Span reserve(int requests) {
    count = requests;
    return numbers.reserve(8L * requests);
  }

  @Override
  public void start() {
    count = (int) Math.min(count, wanted.total());
    given = 0;
  }

  @Override
  public Step next() {
    int size = Math.min(context.settings().batchRows(), count - given);
    if (size == 0) {
      return Step.FINISHED;
    }
    output.setRows(size, context.scratch().slice(numbers.span(), 8L * given, 8L * size));
    given += size;
    return Step.OUTPUT;
  }

  @Override
  public Chunk output() {
    return output;
  }
}
