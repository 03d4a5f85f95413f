package dev.eddy.plan.scan;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.LimitReachedException;
import dev.eddy.io.file.VortexFile;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanNode;
import java.util.List;

/// Plans how to read columns from one file. It remembers the layouts that it has lowered, so its
/// owner should keep it for as long as the file is open. Thread-safe.
public final class FilePlanner {
  /// A plan takes a handful of nodes for each column, unless its layouts were made to explode.
  private static final long MAX_NODES = 1 << 22;

  private final VortexFile file;
  private final Lowering lowering = new Lowering();

  public FilePlanner(VortexFile file) {
    this.file = file;
  }

  /// Plans this file's share of `scan`. The file stores its column.
  public PlanNode plan(ColumnScan scan) {
    List<Integer> path = requireNonNull(scan.path().numbersIn(file.columns()));
    UsedFields used = new UsedFields();
    used.add(path);
    return file.readMetadata(layout -> {
      PlanNode root = lowering.lower(layout, used);
      checkSize(root.treeSize());
      return new Pushdown().plan(root, path, scan);
    });
  }

  /// Throws if the plans of one query have too many nodes between them.
  public static void checkSize(long nodes) {
    if (nodes > MAX_NODES) {
      throw new LimitReachedException(
          "the columns used unfold to more than " + MAX_NODES + " layouts");
    }
  }

  /// The number of layouts lowered since the file was opened.
  public int loweredLayouts() {
    return file.readMetadata(_ -> lowering.loweredCount());
  }
}
