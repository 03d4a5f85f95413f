package dev.eddy.exec.scan.filter;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.Resources;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// What a join's build rows say about one column of a scan on its probe side: a row whose value
/// fails is of no use. A scan may let such rows through all the same. It is ready before the scan
/// takes its first step, and any thread may then read it.
public interface JoinFilter {
  int UNKNOWN = Integer.MAX_VALUE;

  /// The length of [#keys]; or [#UNKNOWN], if it has none.
  int keyCount();

  /// Every value that passes, with any repeats and nulls, as a flat vector in scratch.
  Vector keys(Workspace w);

  /// Whether the [#keys] of the two come from the same build rows, one from each, so that a row
  /// must match both at the same place.
  default boolean isPairedWith(JoinFilter other) {
    return false;
  }

  /// For one scan of a column of `type`. The result is called once in each execution, and gives the
  /// test, or null if there is none.
  Function<Workspace, @Nullable Predicate> newPredicates(Type type, Resources resources);

  /// A filter, and the output of a scan that it is for.
  record On(int column, JoinFilter filter) {}
}
