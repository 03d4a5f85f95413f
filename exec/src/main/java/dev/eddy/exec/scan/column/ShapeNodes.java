package dev.eddy.exec.scan.column;

import dev.eddy.io.layout.Layout;
import dev.eddy.plan.node.PlanShape;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/// The nodes that read one column for one scan: a tree for each shape of file. Any thread may add a
/// shape, and only the scan's may use or drop one.
final class ShapeNodes {
  /// Up to this many shapes are kept for good.
  private static final int KEPT_SHAPES = 16;

  /// Past that, a shape is dropped if so many versions of the table in a row have not used it.
  private static final int KEPT_VERSIONS = 3;

  private static final class Tree {
    final ScanContext context;
    final ColumnNode<Layout> root;
    volatile int lastUsed;

    Tree(ScanContext context, ColumnNode<Layout> root, int version) {
      this.context = context;
      this.root = root;
      lastUsed = version;
    }
  }

  private final NodeBuilder nodes;

  /// The parent of the trees' contexts.
  private final ScanContext context;

  private final Supplier<String> fileName;
  private final Map<PlanShape, Tree> trees = new ConcurrentHashMap<>(1);
  private final AtomicInteger version = new AtomicInteger();

  /// @param fileName names the file being read
  ShapeNodes(NodeBuilder nodes, Supplier<String> fileName) {
    this.nodes = nodes;
    context = nodes.context().newChild();
    this.fileName = fileName;
  }

  /// Allocates only for a shape that it lacks.
  ColumnNode<Layout> nodeFor(PlanShape shape) {
    Tree tree = trees.get(shape);
    if (tree == null) {
      tree = trees.computeIfAbsent(shape, this::build);
    }
    if (tree.lastUsed != version.get()) {
      tree.lastUsed = version.get();
    }
    return tree.root;
  }

  private Tree build(PlanShape shape) {
    ScanContext own = context.newChild();
    return new Tree(own, nodes.inFiles(own, fileName).build(shape.plan()), version.get());
  }

  /// Notes that the scan has moved to another version of its table, and forgets what was worked out
  /// from the dictionaries of the last.
  void versionChanged() {
    context.resources().release();
    int now = version.incrementAndGet();
    if (trees.size() > KEPT_SHAPES) {
      for (Iterator<Tree> all = trees.values().iterator(); all.hasNext(); ) {
        Tree tree = all.next();
        if (now - tree.lastUsed > KEPT_VERSIONS) {
          all.remove();
          context.drop(tree.context);
        }
      }
    }
  }
}
