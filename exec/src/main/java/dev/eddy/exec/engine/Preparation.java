package dev.eddy.exec.engine;

import dev.eddy.error.BadQueryException;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.table.PartList;
import dev.eddy.table.TypeAdvice;
import dev.eddy.table.index.KeyColumns;
import dev.eddy.table.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The tables that one query is being planned on, with a snapshot of each. One thread at a time.
final class Preparation {
  private final Engine engine;
  private final List<QuerySource> sources = new ArrayList<>();
  private final List<Snapshot> snapshots = new ArrayList<>();

  private Preparation(Engine engine) {
    this.engine = engine;
  }

  /// Plans a query, and lists it with its tables. If one of those has been swapped meanwhile for
  /// one that does not suit the plan, it plans again.
  static PreparedQuery run(Engine engine, Function<Preparation, PreparedQuery> planner) {
    while (true) {
      Preparation used = new Preparation(engine);
      try {
        PreparedQuery query = used.plan(planner);
        if (used.enlist(query)) {
          return query;
        }
      } finally {
        used.snapshots.forEach(Snapshot::release);
      }
    }
  }

  private PreparedQuery plan(Function<Preparation, PreparedQuery> planner) {
    try {
      return planner.apply(this);
    } catch (BadQueryException e) {
      String message = String.valueOf(e.getMessage());
      String advised = message.startsWith("type mismatch") ? advice().addTo(message) : message;
      throw advised.equals(message) ? e : new BadQueryException(advised, e);
    }
  }

  private boolean enlist(PreparedQuery query) {
    boolean listed = false;
    try {
      listed =
          IntStream.range(0, sources.size())
              .allMatch(i -> sources.get(i).enlist(query, snapshots.get(i)));
      return listed;
    } finally {
      if (!listed) {
        query.close();
      }
    }
  }

  /// Returns the table's number.
  int add(QuerySource source) {
    if (!sources.contains(source)) {
      source.checkOpen();
      snapshots.add(source.snapshots.acquire());
      sources.add(source);
    }
    return sources.indexOf(source);
  }

  PartList parts(int table) {
    return snapshots.get(table).parts();
  }

  private TypeAdvice advice() {
    Map<String, String> all = new TreeMap<>();
    snapshots.forEach(snapshot -> all.putAll(snapshot.parts().typeAdvice().byColumn()));
    return new TypeAdvice(all);
  }

  PreparedQuery statement(LogicalPlan plan) {
    return new PreparedQuery(engine, List.copyOf(sources), plan, true, null, advice());
  }

  /// For its one table.
  ///
  /// @param key null unless the query is a lookup by those columns
  PreparedQuery select(LogicalPlan plan, @Nullable KeyColumns key) {
    PreparedQuery.Key lookup =
        key == null ? null : new PreparedQuery.Key(key, key.typesIn(parts(0).columns()));
    return new PreparedQuery(engine, List.copyOf(sources), plan, false, lookup, advice());
  }
}
