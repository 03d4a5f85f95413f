package dev.eddy.exec;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.rows.Scope;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/// What the nodes of one running pipeline share. It is built once, and re-armed for each execution.
/// One thread at a time.
public final class Worker {
  private final Settings settings;
  private final Parameters parameters;
  private final Wakeup wakeup;
  private final Workspace workspace;
  private final DecodeCache cache;
  private final Counters counters;
  private final Scope scope;
  private final List<Runnable> releasers = new ArrayList<>();

  /// A worker with no deleted rows and no limit.
  public Worker(Settings settings, MemoryAccount memory, Parameters parameters, Wakeup wakeup) {
    this(settings, memory, parameters, wakeup, new Scope(null, Long.MAX_VALUE));
  }

  private Worker(
      Settings settings, MemoryAccount memory, Parameters parameters, Wakeup wakeup, Scope scope) {
    this.settings = settings;
    this.parameters = parameters;
    this.scope = scope;
    workspace = new Workspace(new Scratch(memory), new Kernels(settings.kernels()));
    this.wakeup = wakeup;
    cache = new DecodeCache(wakeup, settings);
    counters = new Counters();
    releasers.add(cache::clear);
    releasers.add(workspace.scratch()::release);
  }

  private Worker(Worker base, Scope scope) {
    this.scope = scope;
    settings = base.settings;
    parameters = base.parameters.view();
    workspace = base.workspace;
    wakeup = base.wakeup;
    cache = base.cache;
    counters = base.counters;
    releasers.add(parameters::release);
  }

  /// A worker for the same thread, for the pipelines of one table. It shares this one's scratch
  /// memory, cache and counters, and owns only what its pipelines ask for. Any thread may call
  /// this.
  public Worker within(Scope scope) {
    return new Worker(this, scope);
  }

  /// A worker for another thread of the same executions. It shares what they only read, and is
  /// released with this one.
  public Worker sibling(Wakeup wakeup) {
    Worker sibling = new Worker(settings, scratch().memory(), parameters, wakeup, scope);
    releasers.add(sibling::release);
    return sibling;
  }

  public Scope scope() {
    return scope;
  }

  public Settings settings() {
    return settings;
  }

  public Parameters parameters() {
    return parameters;
  }

  /// Signalled when this worker's owner should take another step.
  public Wakeup wakeup() {
    return wakeup;
  }

  /// Moves the counts of a sibling, which is at rest, to this worker.
  public void takeCounts(Worker sibling) {
    counters.take(sibling.counters);
    cache.reads().takeCounts(sibling.cache.reads());
  }

  public Workspace workspace() {
    return workspace;
  }

  public Scratch scratch() {
    return workspace.scratch();
  }

  public DecodeCache cache() {
    return cache;
  }

  public Counters counters() {
    return counters;
  }

  /// A buffer that lasts across executions, until [#release].
  public GrowableBuffer newBuffer() {
    GrowableBuffer buffer = new GrowableBuffer(scratch().memory());
    releasers.add(buffer::release);
    return buffer;
  }

  /// A builder that lasts across executions, until [#release].
  public VectorBuilder newBuilder(Type type) {
    VectorBuilder builder = new VectorBuilder(scratch().memory(), type);
    releasers.add(builder::release);
    return builder;
  }

  /// Has [#release] run `releaser`.
  public void onRelease(Runnable releaser) {
    releasers.add(releaser);
  }

  public void startExecution() {
    counters.reset();
    cache.reads().resetCounts();
    workspace.kernels().startScan();
  }

  /// Lets go of everything that only the execution needed.
  public void endExecution() {
    cache.clear();
    scratch().trim();
  }

  /// Gives all memory back to the pool, for good.
  public void release() {
    for (int i = 0; i < releasers.size(); i++) {
      releasers.get(i).run();
    }
  }
}
