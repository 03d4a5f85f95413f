package dev.eddy.jdbc;

import dev.eddy.Cursor;
import dev.eddy.Query;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// A prepared statement with its cursor, for one execution at a time. It owns both, and a use of
/// each of its tables.
final class Plan implements AutoCloseable {
  /// Joins are ordered by the sizes of their tables, which a plan must not outlive by much.
  private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final long preparedNanos = System.nanoTime();
  private final String sql;
  private final Query query;
  private final Cursor cursor;
  private final List<FolderTable> tables;

  /// @param tables none if the statement is on a catalog, whose tables are their owner's to change
  Plan(String sql, Query query, List<FolderTable> tables) {
    this.sql = sql;
    this.query = query;
    this.tables = tables;
    cursor = query.cursor();
  }

  String sql() {
    return sql;
  }

  Query query() {
    return query;
  }

  Cursor cursor() {
    return cursor;
  }

  /// Brings its tables up to date, and returns false if it must be prepared again.
  boolean refresh() {
    for (FolderTable table : tables) {
      if (!table.refresh()) {
        return false;
      }
    }
    return System.nanoTime() - preparedNanos < LIFE_NANOS;
  }

  /// Whether it is known to be of no more use. This reads no file.
  boolean isObsolete() {
    return tables.stream().anyMatch(FolderTable::isRetired);
  }

  @Override
  public void close() {
    query.close();
    tables.forEach(FolderTable::release);
  }
}
