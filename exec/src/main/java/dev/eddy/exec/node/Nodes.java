package dev.eddy.exec.node;

import dev.eddy.exec.Worker;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.node.Concat;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.Extract;
import dev.eddy.plan.node.Field;
import dev.eddy.plan.node.FileScan;
import dev.eddy.plan.node.ListPack;
import dev.eddy.plan.node.Pack;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.RowIdx;
import dev.eddy.plan.node.Screen;
import dev.eddy.plan.node.SegmentScan;
import dev.eddy.plan.node.Take;
import dev.eddy.plan.node.Zoned;
import java.util.List;
import java.util.function.Supplier;

/// Builds one worker's [Node]s for a plan.
public final class Nodes {
  /// When the predicate that reaches these nodes may change its meaning.
  enum Variation {
    NEVER,
    WITH_PARAMETERS,
    ALWAYS
  }

  private final Worker worker;
  private final Supplier<String> fileName;

  /// The column being built, for errors.
  private final String column;

  private final Variation variation;
  private final FileGate gate;

  public Nodes(Worker worker, String fileName) {
    this(worker, () -> fileName, "", Variation.NEVER, new FileGate());
  }

  private Nodes(
      Worker worker, Supplier<String> fileName, String column, Variation variation, FileGate gate) {
    this.worker = worker;
    this.fileName = fileName;
    this.column = column;
    this.variation = variation;
    this.gate = gate;
  }

  public Worker worker() {
    return worker;
  }

  Variation variation() {
    return variation;
  }

  String place() {
    return column.isEmpty() ? fileName.get() : fileName.get() + ", column \"" + column + "\"";
  }

  Nodes inField(String name) {
    return new Nodes(
        worker, fileName, column.isEmpty() ? name : column + "." + name, variation, gate);
  }

  private Nodes inFields(Type struct, int[] path) {
    Nodes nodes = this;
    Type type = struct;
    for (int number : path) {
      nodes = nodes.inField(type.fields().name(number));
      type = type.fields().type(number);
    }
    return nodes;
  }

  Nodes forPredicate(Variation variation) {
    return new Nodes(worker, fileName, column, variation, gate);
  }

  /// For nodes that serve many files. `current` names the one being read.
  Nodes inFile(Supplier<String> current) {
    return new Nodes(worker, current, column, variation, gate);
  }

  /// For nodes that only prove, and from what is known of files that are not open.
  Nodes leavingFilesClosed() {
    return new Nodes(worker, fileName, column, variation, new FileGate().shut());
  }

  FileGate gate() {
    return gate;
  }

  public Node build(PlanNode plan) {
    // A chain of tests, since a pattern switch costs a short-lived JVM tens of milliseconds.
    if (plan instanceof SegmentScan) {
      return new SegmentNode(this, new int[0]);
    } else if (plan instanceof Concat concat) {
      return new ConcatNode(this, concat);
    } else if (plan instanceof Field field) {
      return new FieldNode(this, field);
    } else if (plan instanceof Pack pack) {
      return new PackNode(this, pack);
    } else if (plan instanceof ListPack pack) {
      return new ListPackNode(this, pack);
    } else if (plan instanceof Take take) {
      return new TakeNode(this, take);
    } else if (plan instanceof Zoned zoned) {
      return new ZonedNode(this, zoned);
    } else if (plan instanceof FileScan scan) {
      return new FilesNode(this, scan);
    } else if (plan instanceof Screen screen) {
      return new ScreenNode(this, screen);
    } else if (plan instanceof RowIdx) {
      return new RowIdxNode(worker);
    } else if (plan instanceof Extract extract) {
      int[] path = Node.toArray(extract.path());
      return extract.structs() instanceof SegmentScan
          ? new SegmentNode(inFields(extract.structs().type(), path), path)
          : new ExtractNode(this, extract.structs(), path);
    }
    return new EvalNode(this, (Eval) plan);
  }

  public Node[] build(List<PlanNode> plans) {
    Node[] nodes = new Node[plans.size()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = build(plans.get(i));
    }
    return nodes;
  }
}
