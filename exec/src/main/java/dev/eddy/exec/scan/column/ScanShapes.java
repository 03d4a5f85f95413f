package dev.eddy.exec.scan.column;

import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanShape;
import dev.eddy.plan.scan.FilePlanner;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.table.PartList;
import dev.eddy.table.part.FilePart;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/// The distinct plans that one query's scan has needed, so that files of the same shape share a
/// plan, and each cursor the nodes that run it. Thread-safe.
public final class ScanShapes {
  /// Guarded by this. A shape goes when no open file or cursor has it.
  private final Map<PlanShape, WeakReference<PlanShape>> known = new WeakHashMap<>();

  private long shapesMade;

  /// Whether rows are fetched, and not only scanned.
  private volatile boolean fetches;

  /// Has [#planOpenFiles] also plan what a fetch reads.
  public void expectFetches() {
    fetches = true;
  }

  /// The first shape that was equal to `shape`.
  synchronized PlanShape share(PlanShape shape) {
    WeakReference<PlanShape> entry = known.get(shape);
    PlanShape first = entry == null ? null : entry.get();
    if (first != null) {
      return first;
    }
    known.put(shape, new WeakReference<>(shape));
    shapesMade++;
    return shape;
  }

  /// A number that grows with each new shape.
  public synchronized long shapesMade() {
    return shapesMade;
  }

  /// The plan for `scan` in a file that stores its column.
  public PlanShape shapeOf(ColumnScan scan, FilePart file) {
    return FilePlans.of(file).shapeOf(scan, this);
  }

  /// Plans the files of a table that are open, and returns their shapes. Others are left until an
  /// execution needs them.
  ///
  /// @throws UnsupportedException if a column has a layout that Eddy cannot read
  public Map<ColumnScan, Set<PlanShape>> planOpenFiles(ScanPlan plan, PartList parts) {
    Map<ColumnScan, Set<PlanShape>> shapes = new HashMap<>();
    Set<ColumnScan> scans = new LinkedHashSet<>(plan.columnScans());
    scans.addAll(fetches ? plan.sourceScans() : List.of());
    for (int i = 0; i < parts.partCount(); i++) {
      int number = i;
      parts
          .part(i)
          .ifOpen(file -> {
            long nodes = 0;
            for (ColumnScan scan : scans) {
              if (parts.column(scan.path()).numberIn(file, number) >= 0) {
                PlanShape shape = shapeOf(scan, file);
                shapes.computeIfAbsent(scan, _ -> new HashSet<>()).add(shape);
                nodes += shape.plan().treeSize();
                FilePlanner.checkSize(nodes);
              }
            }
          });
    }
    return shapes;
  }
}
