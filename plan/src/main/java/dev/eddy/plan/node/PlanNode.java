package dev.eddy.plan.node;

import dev.eddy.memory.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How to get one column's values from a layout. Immutable, and free of any data.
///
/// A node holds only a shape. Row counts and segments stay in the layout tree, which the executor
/// walks beside the plan, so one node serves every layout of that shape. Nodes are equal when their
/// own details are and their children are the same objects.
public abstract sealed class PlanNode
    permits Concat,
        Eval,
        Extract,
        Field,
        ColumnScan,
        ListPack,
        Pack,
        RowIdx,
        SegmentScan,
        Take,
        Zoned {
  private final Type type;
  private final Object details;
  private final List<PlanNode> children;
  private final long treeSize;
  private final boolean hasZones;

  PlanNode(Type type, Object details, List<PlanNode> children) {
    this.type = type;
    this.details = details;
    this.children = List.copyOf(children);
    long size = 1;
    boolean zones = this instanceof Zoned && children.size() > 1;
    for (PlanNode child : children) {
      size = Math.min(size + child.treeSize, Integer.MAX_VALUE);
      zones |= child.hasZones;
    }
    hasZones = zones;
    treeSize = size;
  }

  public final Type type() {
    return type;
  }

  public final List<PlanNode> children() {
    return children;
  }

  /// The number of nodes below and including this, with shared ones counted once for each parent.
  public final long treeSize() {
    return treeSize;
  }

  /// Whether there are zone statistics here or below.
  public final boolean hasZones() {
    return hasZones;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    if (!(other instanceof PlanNode node) || !hasSameDetails(node)) {
      return false;
    }
    for (int i = 0; i < children.size(); i++) {
      if (children.get(i) != node.children.get(i)) {
        return false;
      }
    }
    return true;
  }

  private boolean hasSameDetails(PlanNode other) {
    return getClass() == other.getClass()
        && children.size() == other.children.size()
        && type.equals(other.type)
        && details.equals(other.details);
  }

  /// Whether two trees are equal all the way down, although they share no node.
  final boolean isLike(PlanNode other) {
    boolean alike = hasSameDetails(other);
    for (int i = 0; alike && i < children.size(); i++) {
      alike = children.get(i).isLike(other.children.get(i));
    }
    return alike;
  }

  final int likenessHash() {
    int hash = type.hashCode() * 31 + details.hashCode();
    for (PlanNode child : children) {
      hash = hash * 31 + child.likenessHash();
    }
    return hash;
  }

  @Override
  public final int hashCode() {
    int hash = type.hashCode() * 31 + details.hashCode();
    // An iterator would be garbage, and a running query looks nodes up.
    for (int i = 0; i < children.size(); i++) {
      hash = hash * 31 + System.identityHashCode(children.get(i));
    }
    return hash;
  }
}
