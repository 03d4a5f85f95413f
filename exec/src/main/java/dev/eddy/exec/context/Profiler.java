package dev.eddy.exec.context;

import dev.eddy.memory.Mask;
import dev.eddy.memory.batch.Chunk;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Counts the rows and the time of each part of one cursor's plan, if it is switched on.
/// Thread-safe.
public final class Profiler {
  private static final class Totals {
    long rows;
    long nanos;
  }

  /// @param givesRows whether the stage's output is that of its part
  private record Role(Totals totals, boolean givesRows) {}

  // Guarded by this.
  private final IdentityHashMap<Object, Totals> parts = new IdentityHashMap<>(4);
  private final IdentityHashMap<Object, Role> stages = new IdentityHashMap<>(4);
  private final List<Totals> all = new ArrayList<>();

  /// It changes only between executions.
  private boolean on;

  public boolean isOn() {
    return on;
  }

  public void setOn(boolean on) {
    this.on = on;
  }

  /// Has the work of `stage` count for a part of the plan, and returns `stage`.
  public synchronized <S> S assign(S stage, Object part, boolean givesRows) {
    Totals totals = parts.get(part);
    if (totals == null) {
      totals = new Totals();
      parts.put(part, totals);
      all.add(totals);
    }
    stages.put(stage, new Role(totals, givesRows));
    return stage;
  }

  /// The time to give to [#end].
  public long begin() {
    return on ? System.nanoTime() : 0;
  }

  /// Counts one call of a stage, which gave `output` unless that is null.
  public void end(Object stage, long began, @Nullable Chunk output) {
    if (on) {
      Mask live = output == null ? null : output.live();
      add(
          stage,
          System.nanoTime() - began,
          output == null ? 0 : live == null ? output.rowCount() : live.count());
    }
  }

  private synchronized void add(Object stage, long nanos, long rows) {
    Role role = stages.get(stage);
    if (role != null) {
      role.totals.nanos += nanos;
      role.totals.rows += role.givesRows ? rows : 0;
    }
  }

  public synchronized void reset() {
    for (int i = 0; i < all.size(); i++) {
      all.get(i).rows = 0;
      all.get(i).nanos = 0;
    }
  }

  /// What to say after a part's line of the plan.
  public synchronized String describe(Object part) {
    Totals totals = on ? parts.get(part) : null;
    return totals == null
        ? ""
        : String.format(
            Locale.ROOT,
            "  [%,d %s, %.2f ms]",
            totals.rows,
            totals.rows == 1 ? "row" : "rows",
            (double) totals.nanos / 1e6);
  }

  /// Has the time of `stage` count where that of `other` does, and returns `stage`.
  public synchronized <S> S assignLike(S stage, Object other) {
    Role role = stages.get(other);
    if (role != null) {
      stages.put(stage, role);
    }
    return stage;
  }
}
