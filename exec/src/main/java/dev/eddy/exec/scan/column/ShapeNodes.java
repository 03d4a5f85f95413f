package dev.eddy.exec.scan.column;

import dev.eddy.io.layout.Layout;
import dev.eddy.plan.node.PlanShape;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The nodes that read one column for one scan: a tree for each shape of file. Any thread may add a
/// shape, and only the scan's may use or drop one.
final class ShapeNodes {
  /// Up to this many shapes are kept for good.
  private static final int KEPT_SHAPES = 16;

  /// Past that, a shape is dropped if so many versions of the table in a row have not used it.
  private static final int KEPT_VERSIONS = 3;

  private static final class Tree {
    final PlanShape shape;
    final ScanContext context;
    final ColumnNode<Layout> root;
    volatile int lastUsed;

    Tree(PlanShape shape, ScanContext context, ColumnNode<Layout> root, int version) {
      this.shape = shape;
      this.context = context;
      this.root = root;
      lastUsed = version;
    }
  }

  private final NodeBuilder nodes;

  private final Supplier<String> fileName;

  // Most columns only ever have one shape, and a query may have thousands of columns, so the map is
  // made only for a second. Both are written under this object's lock.
  private volatile @Nullable Tree first;
  private volatile @Nullable Map<PlanShape, Tree> others;
  private volatile int version;

  /// The tree that the scan last used.
  private @Nullable Tree current;

  /// @param fileName names the file being read
  ShapeNodes(NodeBuilder nodes, Supplier<String> fileName) {
    this.nodes = nodes;
    this.fileName = fileName;
  }

  /// Builds the tree for a shape, unless there is one. Any thread may call this.
  void prepare(PlanShape shape) {
    treeFor(shape);
  }

  /// Allocates only for a shape that it lacks.
  ColumnNode<Layout> nodeFor(PlanShape shape) {
    current = treeFor(shape);
    current.lastUsed = version;
    return current.root;
  }

  private Tree treeFor(PlanShape shape) {
    Tree tree = find(shape);
    return tree != null ? tree : build(shape);
  }

  private @Nullable Tree find(PlanShape shape) {
    Tree only = first;
    Map<PlanShape, Tree> more = others;
    return only != null && only.shape == shape ? only : more == null ? null : more.get(shape);
  }

  private Tree build(PlanShape shape) {
    ScanContext own = nodes.context().newChild();
    return add(new Tree(shape, own, nodes.inFiles(own, fileName).build(shape.plan()), version));
  }

  private synchronized Tree add(Tree built) {
    Tree raced = find(built.shape);
    if (raced != null) {
      nodes.context().drop(built.context);
      return raced;
    }
    if (first == null) {
      first = built;
    } else {
      Map<PlanShape, Tree> more = others == null ? new ConcurrentHashMap<>() : others;
      more.put(built.shape, built);
      others = more;
    }
    return built;
  }

  /// Notes that the scan has moved to another version of its table, and forgets what it last worked
  /// out from the dictionaries of the one before.
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the scan's thread writes it.
  void versionChanged() {
    version++;
    if (current != null) {
      current.context.resources().release();
    }
    Map<PlanShape, Tree> more = others;
    if (more != null && more.size() > KEPT_SHAPES) {
      for (Iterator<Tree> all = more.values().iterator(); all.hasNext(); ) {
        Tree tree = all.next();
        if (version - tree.lastUsed > KEPT_VERSIONS) {
          all.remove();
          nodes.context().drop(tree.context);
        }
      }
    }
  }
}
