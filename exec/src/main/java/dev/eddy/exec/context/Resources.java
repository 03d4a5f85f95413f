package dev.eddy.exec.context;

import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/// Owns the off-heap memory that some stages keep between executions, all of which they can do
/// without. Any thread may add to it; releasing it needs the stages at rest.
public final class Resources {
  private final MemoryAccount memory;
  private final Parameters parameters;
  private final List<Runnable> releasers = new ArrayList<>();
  private final List<Resources> children = new ArrayList<>(0);

  public Resources(MemoryAccount memory, Parameters parameters) {
    this.memory = memory;
    this.parameters = parameters.view();
  }

  /// The cursor's parameters. What is built with them is released with this.
  public Parameters parameters() {
    return parameters;
  }

  public GrowableBuffer newBuffer() {
    GrowableBuffer buffer = new GrowableBuffer(memory);
    onRelease(buffer::release);
    return buffer;
  }

  public VectorBuilder newBuilder(Type type) {
    VectorBuilder builder = new VectorBuilder(memory, type);
    onRelease(builder::release);
    return builder;
  }

  /// Has each [#release] run `releaser`.
  public synchronized void onRelease(Runnable releaser) {
    releasers.add(releaser);
  }

  /// Resources that are released with these, until they are given to [#drop].
  public synchronized Resources newChild() {
    Resources child = new Resources(memory, parameters);
    children.add(child);
    return child;
  }

  /// Releases a child, and forgets it.
  public synchronized void drop(Resources child) {
    child.release();
    children.remove(child);
  }

  /// Gives the memory back. The stages take more when they next run.
  public synchronized void release() {
    parameters.release();
    for (int i = 0; i < releasers.size(); i++) {
      releasers.get(i).run();
    }
    for (int i = 0; i < children.size(); i++) {
      children.get(i).release();
    }
  }
}
