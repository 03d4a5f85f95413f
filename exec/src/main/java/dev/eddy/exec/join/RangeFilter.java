package dev.eddy.exec.join;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.Resources;
import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Lets through the values for which one bound holds with some build row of a join.
final class RangeFilter implements JoinFilter {
  private final JoinBuild build;
  private final Extent extent;
  private final boolean upper;

  RangeFilter(JoinBuild build, int bound) {
    this.build = build;
    extent = build.table.extent(bound);
    upper = build.join.condition().bounds().get(bound).isUpper();
  }

  @Override
  public int keyCount() {
    return UNKNOWN;
  }

  @Override
  public Vector keys(Workspace w) {
    throw new IllegalStateException("a range has no list of keys");
  }

  @Override
  public Function<Workspace, @Nullable Predicate> newPredicates(Type type, Resources resources) {
    Range range = new Range();
    return _ -> {
      if (build.isSpilled()) {
        return null;
      }
      return upper
          ? range.set(extent.min(), Long.MAX_VALUE)
          : range.set(Long.MIN_VALUE, extent.max());
    };
  }
}
