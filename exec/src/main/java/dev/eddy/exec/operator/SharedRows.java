package dev.eddy.exec.operator;

import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.FrameReader;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.FrameWriter;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;

/// Holds the rows of a relation that several pipelines read, in memory or else in a spill file. For
/// the cursor's thread.
public final class SharedRows implements Sink {
  private final List<Term.Column> columns;
  private final TaskContext context;
  private final Spill spill;
  private final MemoryBudget budget;
  private final FrameFormat format;
  private final FrameWriter writer;
  private final FrameStream stream;
  private final List<FrameReader> readers = new ArrayList<>();

  public SharedRows(Relation relation, TaskContext context) {
    columns = relation.columns();
    this.context = context;
    spill = new Spill(context);
    budget = spill.newBudget();
    format = new FrameFormat(0, columns.stream().map(Term::type).toList(), false);
    writer = new FrameWriter(spill);
    stream = spill.newStream();
  }

  @Override
  public Step accept(Chunk input) {
    try {
      // It asks for room to spare, since it stays while the rest of the query runs.
      if (spill.isUsed()
          || (spill.isPossible()
              && budget.isExceeded(stream.heldBytes(), 2 * stream.heldBytes()))) {
        Step step = spill.write(stream, false);
        if (step != Step.FINISHED) {
          return step;
        }
      }
      for (int i = 0; i < input.columnCount(); i++) {
        input.setColumn(i, Vectors.flatten(input.column(i), context.workspace()));
      }
      writer.append(stream, format, input, context.workspace());
      return Step.NEED_INPUT;
    } catch (LimitReachedException e) {
      throw new LimitReachedException(
          "the rows of a query that is read twice are held in memory, unless the engine has a spillDirectory: "
              + e.getMessage(),
          e);
    }
  }

  /// Gives the rows, once this sink has finished.
  public Source newSource(Relation.SharedScan scan) {
    int[] picks =
        scan.outputs().stream()
            .mapToInt(output -> Columns.indexOf(columns, (Term.Column) output.term()))
            .toArray();
    readers.add(new FrameReader(spill));
    return new Reader(picks, readers.getLast());
  }

  @Override
  public void stop() {
    for (int i = 0; i < readers.size(); i++) {
      readers.get(i).close();
    }
    stream.release();
    spill.stop();
  }

  private final class Reader implements Source {
    private final int[] picks;
    private final FrameReader frames;
    private final Chunk frame = new Chunk(columns.size());
    private final Chunk output;
    private boolean open;

    /// Whether the current frame has been given, and only stays for that output.
    private boolean given;

    Reader(int[] picks, FrameReader frames) {
      this.picks = picks;
      this.frames = frames;
      output = new Chunk(picks.length);
    }

    @Override
    public Step next() {
      if (!open) {
        open = true;
        frames.open(stream);
      } else if (given) {
        frames.advance();
      }
      given = frames.has(0) && frames.isReady(0);
      if (!given) {
        return frames.has(0) ? Step.WAITING : Step.FINISHED;
      }
      frames.read(0, format, frame, context.scratch());
      for (int i = 0; i < picks.length; i++) {
        output.setColumn(i, frame.column(picks[i]));
      }
      output.setRows(frame.rowCount(), -1, null);
      return Step.OUTPUT;
    }

    @Override
    public Chunk output() {
      return output;
    }

    @Override
    public void stop() {
      frames.close();
      open = false;
      given = false;
    }
  }
}
