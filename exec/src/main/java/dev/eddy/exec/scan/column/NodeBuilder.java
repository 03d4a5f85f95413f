package dev.eddy.exec.scan.column;

import dev.eddy.io.layout.Layout;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.Concat;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.Extract;
import dev.eddy.plan.node.Field;
import dev.eddy.plan.node.ListPack;
import dev.eddy.plan.node.Pack;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.SegmentScan;
import dev.eddy.plan.node.Take;
import dev.eddy.plan.node.Zoned;
import dev.eddy.table.PartList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/// Builds the [ColumnNode]s of one scan.
public final class NodeBuilder {
  /// When the predicate that reaches these nodes may change its meaning.
  public enum Variation {
    NEVER,
    WITH_PARAMETERS,
    WITH_EXECUTIONS,
    ALWAYS
  }

  private final ScanContext context;
  private final Supplier<String> fileName;

  /// The column being built, for errors.
  private final String column;

  private final Variation variation;

  public NodeBuilder(ScanContext context) {
    this(context, () -> "", "", Variation.NEVER);
  }

  private NodeBuilder(
      ScanContext context, Supplier<String> fileName, String column, Variation variation) {
    this.context = context;
    this.fileName = fileName;
    this.column = column;
    this.variation = variation;
  }

  public ScanContext context() {
    return context;
  }

  Variation variation() {
    return variation;
  }

  String place() {
    return column.isEmpty() ? fileName.get() : fileName.get() + ", column \"" + column + "\"";
  }

  NodeBuilder inField(String name) {
    return new NodeBuilder(
        context, fileName, column.isEmpty() ? name : column + "." + name, variation);
  }

  private NodeBuilder inFields(Type struct, int[] path) {
    NodeBuilder nodes = this;
    Type type = struct;
    for (int number : path) {
      nodes = nodes.inField(type.fields().name(number));
      type = type.fields().type(number);
    }
    return nodes;
  }

  public NodeBuilder forPredicate(Variation variation) {
    return new NodeBuilder(context, fileName, column, variation);
  }

  /// For the nodes of one shape of file.
  ///
  /// @param current names the file being read
  NodeBuilder inFiles(ScanContext own, Supplier<String> current) {
    return new NodeBuilder(own, current, column, variation);
  }

  /// The node for a plan of a [ScanPlan].
  public ColumnNode<PartList> forTable(PlanNode plan) {
    if (plan instanceof ColumnScan scan) {
      return new PartsNode(this, scan);
    }
    return plan instanceof Eval eval
        ? new TableEvalNode(context, eval, new EvalInputs(this, eval))
        : new RowIdxNode(context);
  }

  public ColumnNode<PartList>[] forTable(List<PlanNode> plans) {
    ColumnNode<PartList>[] nodes = ColumnNode.newArray(plans.size());
    Arrays.setAll(nodes, i -> forTable(plans.get(i)));
    return nodes;
  }

  /// The node for a file's plan.
  ColumnNode<Layout> build(PlanNode plan) {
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
    } else if (plan instanceof Extract extract) {
      int[] path = ColumnNode.toArray(extract.path());
      return extract.structs() instanceof SegmentScan
          ? new SegmentNode(inFields(extract.structs().type(), path), path)
          : new ExtractNode(this, extract.structs(), path);
    }
    return new EvalNode<>(context, ((Eval) plan).term(), build(plan.children()));
  }

  ColumnNode<Layout>[] build(List<PlanNode> plans) {
    ColumnNode<Layout>[] nodes = ColumnNode.newArray(plans.size());
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = build(plans.get(i));
    }
    return nodes;
  }
}
