package dev.eddy.jdbc;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One connection's idle plans, by their SQL. Frameworks prepare a statement for each use, and
/// pools leave caching to the driver. Thread-safe.
final class PlanCache implements AutoCloseable {
  private static final int CAPACITY = 128;

  private final Database database;

  // Guarded by this. The plan that was used longest ago comes first.
  private final LinkedHashMap<String, Plan> idle = new LinkedHashMap<>();
  private boolean closed;

  PlanCache(Database database) {
    this.database = database;
  }

  /// A plan on the tables as they are now, which the caller must give back or close.
  Plan take(String sql) throws SQLException {
    try {
      Plan known = remove(sql);
      if (known != null && isCurrent(known)) {
        return known;
      }
      removeAll(Plan::isObsolete).forEach(Plan::close);
      return database.prepare(sql);
    } catch (RuntimeException e) {
      throw SqlErrors.ofPreparing(e);
    }
  }

  /// Closes it unless it is.
  private static boolean isCurrent(Plan plan) {
    boolean current = false;
    try {
      current = plan.refresh();
      return current;
    } finally {
      if (!current) {
        plan.close();
      }
    }
  }

  private synchronized @Nullable Plan remove(String sql) {
    return idle.remove(sql);
  }

  private synchronized List<Plan> removeAll(Predicate<Plan> unwanted) {
    List<Plan> removed = idle.values().stream().filter(unwanted).toList();
    removed.forEach(plan -> idle.remove(plan.sql()));
    return removed;
  }

  /// Ends the plan's execution, if it has one. No other thread may be using it.
  void giveBack(Plan plan) {
    Plan surplus;
    try {
      plan.cursor().reset();
      surplus = keep(plan);
    } catch (IllegalStateException _) {
      // Its table or its engine has been closed.
      surplus = plan;
    }
    if (surplus != null) {
      surplus.close();
    }
  }

  /// Returns the plan that there is then no room for.
  private synchronized @Nullable Plan keep(Plan plan) {
    if (closed || idle.putIfAbsent(plan.sql(), plan) != null) {
      return plan;
    }
    return idle.size() > CAPACITY ? idle.pollFirstEntry().getValue() : null;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    removeAll(_ -> true).forEach(Plan::close);
  }
}
