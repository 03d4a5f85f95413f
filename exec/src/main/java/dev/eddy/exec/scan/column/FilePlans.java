package dev.eddy.exec.scan.column;

import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanShape;
import dev.eddy.plan.scan.FilePlanner;
import dev.eddy.table.part.FilePart;
import java.util.Map;
import java.util.WeakHashMap;

/// The plans of one open file, for every query that has read it. They last as long as the file
/// stays open, through any number of versions of its tables. Thread-safe.
public final class FilePlans {
  private final FilePart part;
  private final FilePlanner planner;

  /// Guarded by this. An entry goes when its query has been collected.
  private final Map<ColumnScan, PlanShape> shapes = new WeakHashMap<>();

  private FilePlans(FilePart part) {
    this.part = part;
    planner = new FilePlanner(part.file());
  }

  public static FilePlans of(FilePart part) {
    return part.attachment(FilePlans.class, FilePlans::new);
  }

  public FilePlanner planner() {
    return planner;
  }

  /// The plan for `scan` in this file. It does no IO, and allocates only the first time.
  PlanShape shapeOf(ColumnScan scan, ScanShapes known) {
    PlanShape shape;
    synchronized (this) {
      shape = shapes.get(scan);
    }
    if (shape == null) {
      shape = known.share(new PlanShape(planner.plan(scan)));
      synchronized (this) {
        shapes.put(scan, shape);
      }
      part.reportLayouts(planner.loweredLayouts());
    }
    return shape;
  }
}
