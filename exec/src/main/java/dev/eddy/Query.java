package dev.eddy;

import dev.eddy.data.Schema;
import dev.eddy.exec.engine.PreparedQuery;

/// A planned query. Immutable, and shared by threads, each of which runs it through its own cursor.
///
/// Closing it closes its cursors.
public final class Query implements AutoCloseable {
  final PreparedQuery prepared;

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

  /// The plan, as an indented tree for people to read. Its wording may change between releases.
  public String explain() {
    return prepared.explain(_ -> "");
  }

  /// A new cursor, which the caller must close. Making one allocates; executing it does not.
  public Cursor cursor() {
    return new Cursor(prepared.newCursor(true), parameterCount());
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
