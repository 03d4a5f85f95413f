package dev.eddy.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.Profiler;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Scratch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Moves chunks from a source through operators into a sink, one bounded step at a time. It is
/// built once, and serves every execution. One thread at a time.
///
/// A step calls the last stage that still holds input, or else the source, and hands any output on
/// as far as it goes. So a stage is called only when all after it are done with its last output.
public final class Pipeline {
  private static final int NO_MARK = -1;

  private final Scratch scratch;
  private final Profiler profiler;
  private final Pipeline[] dependencies;
  private final Source source;
  private final Sink[] stages;

  // For each stage: the input that it is not done with, and where scratch memory stood after that
  // input was made.
  private final @Nullable Chunk[] inputs;
  private final int[] marks;

  private int dependenciesFinished;

  /// The first stage that has not finished, or -1 for the source. It gets no more input.
  private int head;

  private int keptMark = NO_MARK;

  /// @param dependencies run to their ends first, since they fill what these stages read
  /// @param stages each but the last is an [Operator]
  public Pipeline(
      TaskContext context,
      List<Pipeline> dependencies,
      Source source,
      List<? extends Sink> stages) {
    scratch = context.scratch();
    profiler = context.profiler();
    this.dependencies = dependencies.toArray(Pipeline[]::new);
    this.source = source;
    this.stages = stages.toArray(Sink[]::new);
    inputs = new Chunk[stages.size()];
    marks = new int[stages.size()];
  }

  /// Starts an execution. If this throws, the caller must still call [#stop].
  public void start() {
    for (int i = stages.length - 1; i >= 0; i--) {
      stages[i].start();
    }
    source.start();
    for (Pipeline dependency : dependencies) {
      dependency.start();
    }
    dependenciesFinished = 0;
    reopen();
  }

  /// Goes back to the source after finishing, for a source that has been given more rows.
  public void reopen() {
    Arrays.fill(inputs, null);
    head = -1;
    keptMark = NO_MARK;
  }

  /// Does a bounded amount of work. Answers OUTPUT if the last stage did, and otherwise PROGRESS,
  /// WAITING or FINISHED.
  public Step step() {
    int holder = -1;
    for (int i = stages.length - 1; i > head && holder < 0; i--) {
      if (inputs[i] != null) {
        holder = i;
      } else if (stages[i].isSatisfied()) {
        if (!source.tryHalt()) {
          return Step.WAITING;
        }
        head = i;
      }
    }
    if (dependenciesFinished < dependencies.length && (head < 0 || !areReadyAfter(head))) {
      return stepDependency();
    }
    if (holder >= 0 || head >= 0 || !source.rewindsScratch()) {
      rewind(Math.max(holder < 0 ? NO_MARK : marks[holder], keptMark));
    }
    return run(holder < 0 ? head : holder);
  }

  private boolean areReadyAfter(int stage) {
    boolean ready = true;
    for (int i = stage + 1; i < stages.length; i++) {
      ready &= stages[i].isReady();
    }
    return ready;
  }

  private Step stepDependency() {
    Pipeline dependency = dependencies[dependenciesFinished];
    Step step = dependency.step();
    if (step == Step.FINISHED) {
      dependency.release(dependency.stages.length - 1);
      dependenciesFinished++;
    }
    return step.asUnfinished();
  }

  private void rewind(int mark) {
    if (mark == NO_MARK) {
      scratch.reset();
    } else {
      scratch.rewind(mark);
      scratch.mark();
    }
  }

  private Step run(int first) {
    for (int at = first; at < stages.length; ) {
      Step step = call(at);
      if (step == Step.FINISHED) {
        at = ++head;
      } else if (step != Step.OUTPUT && step != Step.MORE_OUTPUT) {
        return step.asUnfinished();
      } else if (at == stages.length - 1) {
        return Step.OUTPUT;
      } else {
        Chunk output = at < 0 ? source.output() : ((Operator) stages[at]).output();
        assert endsWithItsRows(output);
        at = at < 0 ? source.operatorsApplied() : at + 1;
        inputs[at] = output;
        marks[at] = scratch.mark();
      }
    }
    return Step.FINISHED;
  }

  /// Kernels size their results by the rows, and their loops by the vectors.
  private static boolean endsWithItsRows(Chunk chunk) {
    for (int i = 0; i < chunk.columnCount(); i++) {
      if (chunk.column(i).length() > chunk.rowCount()) {
        return false;
      }
    }
    return true;
  }

  private Step call(int at) {
    if (at < 0) {
      return source.next(profiler);
    }
    long began = profiler.begin();
    Step step = at == head ? stages[at].finish() : stages[at].accept(requireNonNull(inputs[at]));
    if (profiler.isOn()) {
      boolean gave = (step == Step.OUTPUT || step == Step.MORE_OUTPUT) && at < stages.length - 1;
      profiler.end(stages[at], began, gave ? ((Operator) stages[at]).output() : null);
    }
    if (step == Step.NEED_INPUT || step == Step.OUTPUT) {
      inputs[at] = null;
    }
    return step;
  }

  /// Has later steps leave alone the scratch memory that is in use now, so that the last output
  /// stays valid until [#releaseOutputs].
  public void keepOutput() {
    keptMark = scratch.mark();
  }

  public void releaseOutputs() {
    keptMark = NO_MARK;
  }

  /// See [Source#pinnedBytes].
  public long pinnedBytes() {
    return source.pinnedBytes();
  }

  /// Gives up scratch memory and the source's pins until the next step, unless a stage still needs
  /// its input. No one uses the last output any more. See [Source#suspend] for the result.
  public boolean suspend() {
    for (Chunk input : inputs) {
      if (input != null) {
        return true;
      }
    }
    boolean suspended = source.suspend();
    if (!source.rewindsScratch()) {
      scratch.release();
    }
    return suspended;
  }

  /// See [Source#tryHalt].
  public boolean tryHalt() {
    boolean halted = source.tryHalt();
    for (Pipeline dependency : dependencies) {
      halted &= dependency.tryHalt();
    }
    return halted;
  }

  /// See [Source#halt]. No step may follow.
  public void halt() {
    source.halt();
    for (Pipeline dependency : dependencies) {
      dependency.halt();
    }
  }

  /// Ends or abandons the execution, if there is one. No other thread works on it afterwards.
  public void stop() {
    if (dependencies.length > 0) {
      // Other threads may be reading what one of those holds.
      halt();
    }
    release(stages.length);
  }

  /// Stops all but the stages from `end` on. A sink that has finished still holds its rows.
  private void release(int end) {
    for (Pipeline dependency : dependencies) {
      dependency.release(dependency.stages.length);
    }
    source.stop();
    for (int i = 0; i < end; i++) {
      stages[i].stop();
    }
  }
}
