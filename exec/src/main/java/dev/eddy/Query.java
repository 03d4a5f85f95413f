package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.exec.engine.IdlePool;
import dev.eddy.exec.engine.PreparedQuery;
import dev.eddy.exec.observe.Listeners;

/// A planned query, for any number of threads at once. Each request runs it through a cursor.
///
/// Closing it closes its cursors.
public final class Query implements AutoCloseable {
  final PreparedQuery prepared;

  /// Kept here and not with the engine, so that a query that is dropped takes them along.
  private final IdlePool<Cursor> idle = new IdlePool<>();

  Query(PreparedQuery prepared) {
    this.prepared = prepared;
  }

  /// The columns of the result.
  public Schema schema() {
    return prepared.schema();
  }

  /// The number of `?` marks. A statement's count in the order written. A [Select]'s count through
  /// the selected columns, the filter, the group keys, the filter on groups, the sort keys, the
  /// limit and the offset.
  public int parameterCount() {
    return prepared.plan().parameters().size();
  }

  /// The type of the values beside a parameter, which decides its setters. It is
  /// [DataType#nullType] if any will do. For `IN ?` it is that of the list's values.
  ///
  /// @throws IndexOutOfBoundsException if there is no such parameter
  public DataType parameterType(int index) {
    return prepared.plan().parameters().get(index).type();
  }

  /// The plan, as an indented tree for people to read. Its wording may change between releases.
  public String explain() {
    return prepared.explain(_ -> "");
  }

  /// Lends a cursor for one request. Closing it gives it back.
  ///
  /// ```java
  /// try (Cursor cursor = query.borrow()) {
  ///   cursor.setString(0, "ACME").execute();
  ///   while (cursor.next()) use(cursor.batch());
  /// }
  /// ```
  ///
  /// It never waits, and suits virtual threads. It allocates only when more requests run at once
  /// than ever before, or than about a thousand. Nothing is left of earlier requests: no parameter,
  /// key, row number, version or timeout.
  ///
  /// But for `cancel`, the cursor answers only to this thread, until it is closed. Keep neither it
  /// nor its batch after that, since another request may then have them.
  public Cursor borrow() {
    Cursor cursor = idle.take();
    if (cursor == null || cursor.isClosed()) {
      cursor = new Cursor(prepared.newCursor(true), parameterCount(), idle);
    }
    return cursor.lent();
  }

  /// A new cursor, for a caller that keeps it, or passes it between threads. The caller must close
  /// it. Making one allocates; executing it does not.
  public Cursor cursor() {
    return new Cursor(prepared.newCursor(true), parameterCount(), null);
  }

  /// Tells `listener` of each execution that ends from now on, but for those of [#warmUp]. That
  /// makes no garbage. Running the result stops it.
  public Runnable listen(QueryListener listener) {
    requireNonNull(listener);
    Listeners.Listener adapter =
        (outcome, nanos, rows) ->
            listener.executionEnded(
                switch (outcome) {
                  case FINISHED -> QueryListener.Outcome.FINISHED;
                  case ABANDONED -> QueryListener.Outcome.ABANDONED;
                  case CANCELLED -> QueryListener.Outcome.CANCELLED;
                  case TIMED_OUT -> QueryListener.Outcome.TIMED_OUT;
                  case FAILED -> QueryListener.Outcome.FAILED;
                },
                nanos,
                rows);
    prepared.listeners.add(adapter);
    return () -> prepared.listeners.remove(adapter);
  }

  /// Gets ready for traffic, blocking meanwhile and making garbage.
  ///
  /// It switches the kernels to SIMD, which takes a few seconds once for each JVM. It then runs the
  /// query for up to about 1.5 seconds, with parameters and keys taken from rows all over the
  /// table, so that its code is compiled and its dictionaries and zone maps are loaded. To load the
  /// data too, call [Table#preload].
  public void warmUp() {
    prepared.warmUp();
  }

  @Override
  public void close() {
    prepared.close();
  }
}
