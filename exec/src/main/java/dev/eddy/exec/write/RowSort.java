package dev.eddy.exec.write;

import dev.eddy.error.CancelledException;
import dev.eddy.exec.context.Settings;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.operator.BatchSink;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.sort.SortSink;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.term.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sorts rows that its caller gives it, with a [SortSink], which spills if the engine lets it. Its
/// calls wait for that. One thread at a time.
public final class RowSort implements BatchSort {
  private final TaskContext context;
  private final Input input;
  private final BatchSink output;
  private final Pipeline pipeline;
  private boolean started;

  /// Gives the caller's rows a batch at a time, as copies that the sort may change.
  private final class Input implements Source {
    final Chunk chunk;
    Vector[] columns = {};
    int given;
    int count;
    boolean ended;

    /// Whether it has been asked for rows that it does not have, so that the sort is done with the
    /// last.
    boolean starved;

    Input(int columnCount) {
      chunk = new Chunk(columnCount);
    }

    @Override
    public Step next() {
      int size = Math.min(count - given, context.settings().batchRows());
      if (size == 0) {
        starved = true;
        return ended ? Step.FINISHED : Step.PROGRESS;
      }
      Rows rows = context.scratch().range(given, size);
      for (int i = 0; i < columns.length; i++) {
        chunk.setColumn(i, Vectors.take(columns[i], rows, context.workspace()));
      }
      chunk.setRows(size, 0, null);
      given += size;
      return Step.OUTPUT;
    }

    @Override
    public Chunk output() {
      return chunk;
    }
  }

  /// It takes no memory until rows come.
  ///
  /// @param name what messages call it
  public RowSort(
      List<Type> types,
      List<FileKeys.SortColumn> order,
      String name,
      BufferPool pool,
      Settings settings) {
    MemoryAccount memory = pool.account(Purpose.CURSORS, name);
    context =
        new TaskContext(
            settings,
            memory,
            pool.account(Purpose.OPERATORS, name),
            new Parameters(List.of(), memory));
    ColumnIds ids = new ColumnIds();
    List<Term.Column> columns = types.stream().map(type -> ids.named(name, type)).toList();
    List<Relation.SortKey> keys =
        order.stream()
            .map(key -> new Relation.SortKey(columns.get(key.column()), key.descending()))
            .toList();
    Relation.Sort sort =
        new Relation.Sort(new Relation.Values(columns, List.of()), keys, RowLimit.NONE);
    SortSink sink = new SortSink(sort, RowCounts.ALL, context, null);
    input = new Input(types.size());
    output = new BatchSink(context, true);
    Pipeline filling = new Pipeline(context, List.of(), input, List.of(sink));
    pipeline = new Pipeline(context, List.of(filling), sink.newSource(), List.of(output));
  }

  @Override
  public void add(Vector[] columns, int count) {
    input.columns = columns;
    input.given = 0;
    input.count = count;
    input.starved = false;
    while (!input.starved) {
      step();
    }
  }

  @Override
  public @Nullable Chunk next() {
    input.ended = true;
    Step step;
    do {
      step = step();
    } while (step != Step.OUTPUT && step != Step.FINISHED);
    return step == Step.OUTPUT ? output.output() : null;
  }

  private Step step() {
    if (!started) {
      started = true;
      context.startExecution();
      pipeline.start();
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new CancelledException("the writer was interrupted while it sorted its rows");
    }
    context.wakeup().clear();
    Step step = pipeline.step();
    if (step == Step.WAITING) {
      context.wakeup().await();
    }
    return step;
  }

  @Override
  public void close() {
    if (started) {
      started = false;
      pipeline.stop();
      context.resources().release();
    }
  }
}
