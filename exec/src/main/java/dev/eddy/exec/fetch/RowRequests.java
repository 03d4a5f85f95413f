package dev.eddy.exec.fetch;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.table.PartList;
import dev.eddy.table.index.KeyColumns;
import dev.eddy.table.index.KeyIndex;
import dev.eddy.table.index.TableIndex;
import org.jspecify.annotations.Nullable;

/// The row numbers that one execution is asked for, or finds for its keys. As a source, it gives
/// them as rows of no columns, for a [Fetch].
public final class RowRequests implements Source {
  private final TableInput table;
  private final TaskContext context;
  private final GrowableBuffer numbers;
  private final IndexProbe probe;
  private final Chunk output = new Chunk(0);
  private RowCounts wanted = RowCounts.ALL;
  private int count;
  private int given;
  private boolean hasOneRowPerKey;

  /// What the keys are values of, for errors.
  private @Nullable KeyColumns key;

  public RowRequests(TableInput table, TaskContext context) {
    this.table = table;
    this.context = context;
    numbers = context.resources().newBuffer();
    probe =
        new IndexProbe(
            table,
            context,
            new IndexProbe.Matches() {
              @Override
              public boolean add(int key, long row) {
                return found(key, row);
              }

              @Override
              public boolean isSettled(int key) {
                return hasOneRowPerKey && numbers.span().getLong(8L * key) != KeyIndex.ABSENT;
              }
            });
  }

  /// Has it give no more requests than the total of `counts`, where each is sure to make one row.
  public void limitTo(RowCounts counts) {
    wanted = counts;
  }

  /// Returns where the caller must put `requests` i64 row numbers, before the execution starts.
  /// Each lies within the table, or is [KeyIndex#ABSENT].
  public Span reserve(int requests) {
    probe.stop();
    count = requests;
    return numbers.reserve(8L * requests);
  }

  /// Has the execution that is about to start ask for the live row of each key. It borrows `keys`
  /// for this call.
  public void lookUp(TableIndex index, KeyBuffer keys) {
    reserve(keys.count()).fill(0, 8L * count, KeyIndex.ABSENT);
    key = index.columns();
    hasOneRowPerKey = index.tails() != null;
    probe.start(index, keys);
  }

  private boolean found(int request, long row) {
    if (table.isDeleted(row)) {
      return true;
    }
    long other = numbers.span().getLong(8L * request);
    if (other != KeyIndex.ABSENT && other != row) {
      throw repeated(request, Math.min(row, other), Math.max(row, other));
    }
    numbers.span().setLong(8L * request, row);
    return true;
  }

  private BadQueryException repeated(int request, long first, long second) {
    PartList parts = table.parts();
    return new BadQueryException(
        ("key %d of this lookup by %s has two rows: %d, in %s, and %d, in %s. A lookup needs distinct"
                + " keys. Delete one of the rows, or use WHERE")
            .formatted(
                request,
                key,
                first,
                parts.part(parts.partOf(first, 0)).name(),
                second,
                parts.part(parts.partOf(second, 0)).name()));
  }

  @Override
  public void start() {
    count = (int) Math.min(count, wanted.total());
    given = 0;
  }

  @Override
  public Step next() {
    Step step = probe.step();
    if (step != Step.FINISHED) {
      return step;
    }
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

  @Override
  public void stop() {
    probe.stop();
  }
}
