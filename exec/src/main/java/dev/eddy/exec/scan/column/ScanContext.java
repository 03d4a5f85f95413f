package dev.eddy.exec.scan.column;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.Counters;
import dev.eddy.exec.context.Profiler;
import dev.eddy.exec.context.Resources;
import dev.eddy.exec.context.Settings;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.scan.pin.Pins;
import dev.eddy.io.cache.ReadBatch;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// What the nodes of one scan share. Each scan has its own pins, so that several can run on one
/// thread. One thread at a time.
public final class ScanContext {
  private final TaskContext task;
  private final ScanShapes shapes;
  private final Pins pins;
  private final Resources resources;
  private final DecodedColumn decoded;
  private final List<PartsNode> partsNodes = new ArrayList<>(0);
  private boolean leavesFilesClosed;

  public ScanContext(TaskContext task, ScanShapes shapes) {
    this(task, shapes, new Pins(task), task.resources(), new DecodedColumn());
  }

  private ScanContext(
      TaskContext task, ScanShapes shapes, Pins pins, Resources resources, DecodedColumn decoded) {
    this.task = task;
    this.shapes = shapes;
    this.pins = pins;
    this.resources = resources;
    this.decoded = decoded;
  }

  /// A context for nodes that may be dropped before the scan is, by [#drop].
  ScanContext newChild() {
    return new ScanContext(task, shapes, pins, resources.newChild(), decoded);
  }

  void drop(ScanContext child) {
    resources.drop(child.resources);
  }

  synchronized void register(PartsNode node) {
    partsNodes.add(node);
  }

  /// Builds the nodes for some shapes of file ahead of their first use. Any thread may call this.
  public synchronized void prepare(Map<ColumnScan, Set<PlanShape>> expected) {
    for (PartsNode node : partsNodes) {
      expected.getOrDefault(node.scan(), Set.of()).forEach(node::prepare);
    }
  }

  /// Whether proofs must make do with what is known of a file without opening it.
  boolean leavesFilesClosed() {
    return leavesFilesClosed;
  }

  public void leaveFilesClosed(boolean closed) {
    leavesFilesClosed = closed;
  }

  ScanShapes shapes() {
    return shapes;
  }

  public DecodedColumn decoded() {
    return decoded;
  }

  public Pins pins() {
    return pins;
  }

  public Resources resources() {
    return resources;
  }

  public Parameters parameters() {
    return resources.parameters();
  }

  public Settings settings() {
    return task.settings();
  }

  public Workspace workspace() {
    return task.workspace();
  }

  public Scratch scratch() {
    return task.scratch();
  }

  public ReadBatch reads() {
    return task.reads();
  }

  public Profiler profiler() {
    return task.profiler();
  }

  public Counters counters() {
    return task.counters();
  }
}
