package dev.eddy.exec.context;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.io.cache.ReadBatch;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.vector.Scratch;

/// What the stages that run on one thread share. A cursor has one, and so does each of its parallel
/// tasks. It is built once, and serves every execution. One thread at a time.
public final class TaskContext {
  private final Settings settings;
  private final MemoryAccount stateMemory;
  private final Resources resources;
  private final Wakeup wakeup = new Wakeup();
  private final Workspace workspace;
  private final ReadBatch reads = new ReadBatch();
  private final Counters counters = new Counters();
  private final Profiler profiler;

  /// @param memory for scratch and the like
  /// @param stateMemory for what operators hold across batches
  public TaskContext(
      Settings settings, MemoryAccount memory, MemoryAccount stateMemory, Parameters parameters) {
    this(settings, memory, stateMemory, new Resources(memory, parameters), new Profiler());
  }

  private TaskContext(
      Settings settings,
      MemoryAccount memory,
      MemoryAccount stateMemory,
      Resources resources,
      Profiler profiler) {
    this.profiler = profiler;
    this.settings = settings;
    this.stateMemory = stateMemory;
    this.resources = resources;
    workspace = new Workspace(new Scratch(memory), new Kernels(settings.kernels()));
    resources.onRelease(workspace.scratch()::release);
  }

  /// A context for another thread of the same executions. Its resources go with this one's.
  public TaskContext newSibling() {
    TaskContext sibling =
        new TaskContext(settings, scratch().memory(), stateMemory, resources.newChild(), profiler);
    sibling.reads.setBypassesCache(reads.bypassesCache());
    return sibling;
  }

  public Settings settings() {
    return settings;
  }

  /// For groups, sorted rows and whatever else grows with the input.
  public MemoryAccount stateMemory() {
    return stateMemory;
  }

  public Resources resources() {
    return resources;
  }

  public Parameters parameters() {
    return resources.parameters();
  }

  /// Signalled when a step that had to wait is worth taking again.
  public Wakeup wakeup() {
    return wakeup;
  }

  public Workspace workspace() {
    return workspace;
  }

  public Scratch scratch() {
    return workspace.scratch();
  }

  /// The reads that the current step has called for. They start when it ends.
  public ReadBatch reads() {
    return reads;
  }

  /// The cursor's, which its tasks share.
  public Profiler profiler() {
    return profiler;
  }

  public Counters counters() {
    return counters;
  }

  /// Moves the counts of a sibling, which is at rest, to this context.
  public void takeCounts(TaskContext sibling) {
    counters.take(sibling.counters);
    reads.takeCounts(sibling.reads);
  }

  public void startExecution() {
    counters.reset();
    reads.resetCounts();
    workspace.kernels().startScan();
  }
}
