package dev.eddy.exec.scan;

import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.exec.scan.filter.RuntimeBound;
import dev.eddy.plan.logical.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the stages above a scan tell it, so that it can do less.
///
/// @param keepsRuns whether vectors may stay as runs
/// @param allowsGaps whether a chunk may hold rows that are not [Chunk#live]
/// @param zones takes rows from their statistics
/// @param bound drops rows by the values of the output numbered `boundColumn`
/// @param weight the operations that the scan and its operators compute for each row
/// @param joins drop rows that would find no match
public record ScanHints(
    boolean keepsRuns,
    boolean allowsGaps,
    @Nullable ZoneSink zones,
    @Nullable RuntimeBound bound,
    int boundColumn,
    int weight,
    List<JoinFilter.On> joins) {
  public static final ScanHints NONE = new ScanHints(false, false, null, null, 0, 0, List.of());

  /// A sink that has hints for the scan that feeds it.
  public interface Provider {
    /// @param direct whether the scan's rows reach it through no operator
    ScanHints hintsFor(Relation.Scan scan, boolean direct);
  }

  public ScanHints with(int operations, List<JoinFilter.On> filters) {
    return new ScanHints(keepsRuns, allowsGaps, zones, bound, boundColumn, operations, filters);
  }
}
