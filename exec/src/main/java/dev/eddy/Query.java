package dev.eddy;

import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.index.KeyIndex;
import dev.eddy.exec.observe.Tracker;
import dev.eddy.exec.pipeline.TakePipeline;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.kernel.Simd;
import dev.eddy.plan.bind.Statement;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A planned query. Immutable, and shared by threads, each of which runs it through its own cursor.
///
/// Closing it closes its cursors.
public final class Query implements AutoCloseable {
  final Statement statement;

  /// Null unless this is a lookup.
  final Term.@Nullable Column key;

  private final @Nullable TableRef ref;
  private final Schema schema;
  private volatile Version version;
  private volatile boolean closed;

  /// @param ref null unless the query follows that reference, whose current table is `table`
  Query(Table table, @Nullable TableRef ref, Statement statement, Term.@Nullable Column key) {
    this.ref = ref;
    this.statement = statement;
    this.key = key;
    schema = statement.schema();
    version = plan(table, statement, key);
  }

  private static Version plan(Table table, Statement statement, Term.@Nullable Column key) {
    table.checkOpen();
    KeyIndex index = key == null ? null : table.snapshot.index(key);
    if (key != null) {
      TakePipeline.check(statement);
      if (index == null) {
        throw new BadQueryException(
            "%s has no index on %s, which a lookup needs. Call Table.index first"
                .formatted(table.data.name(), key));
      }
    }
    return new Version(table, table.data.plan(statement.scanned(), statement.conjuncts()), index);
  }

  Version planOn(Table next) {
    return plan(next, statement, key);
  }

  void moveTo(Version next) {
    version = next;
  }

  Version version() {
    return version;
  }

  /// The table that an execution would start on now.
  Table table() {
    return ref == null ? version.table() : ref.current();
  }

  /// Another query on the same table or reference.
  Query sibling(Statement other) {
    return ref == null ? new Query(table(), null, other, null) : ref.prepare(other, null);
  }

  /// The columns of the result.
  public Schema schema() {
    return schema;
  }

  /// The number of `?` marks, counted through the selected columns, the filter, the group keys and
  /// the sort keys.
  public int parameterCount() {
    return statement.parameters().size();
  }

  /// The plan, as an indented tree for people to read. Its wording may change between releases.
  public String explain() {
    List<String> stages = new ArrayList<>(statement.describeStages());
    Version current = version;
    String text =
        current
            .table()
            .data
            .explain(current.plan(), stages.isEmpty() ? statement.limit() : Long.MAX_VALUE);
    if (key != null) {
      stages.add("Lookup by " + key);
    }
    for (String stage : stages.reversed()) {
      text = stage + "\n" + text.indent(2);
    }
    return text;
  }

  /// A new cursor, which the caller must close. Making one allocates; executing it does not.
  public Cursor cursor() {
    return cursor(true);
  }

  /// @param counted whether the engine's statistics and events take note of its executions
  Cursor cursor(boolean counted) {
    if (ref == null) {
      return listed(counted);
    }
    synchronized (ref) {
      Cursor cursor = listed(counted);
      cursor.driver.holdSnapshot();
      return cursor;
    }
  }

  private Cursor listed(boolean counted) {
    checkOpen();
    Engine engine = table().engine;
    Cursor cursor = new Cursor(this, counted ? new Tracker(engine.meter, statement.sql()) : null);
    engine.add(cursor);
    return cursor;
  }

  /// Gets ready for traffic, blocking meanwhile and making garbage.
  ///
  /// It switches the kernels to SIMD, which takes a few seconds once for each JVM. It then runs the
  /// query for up to about 1.5 seconds, with parameters and keys taken from rows all over the
  /// table, so that its code is compiled and its dictionaries and zone maps are loaded. To load the
  /// data too, call [Table#preload].
  public void warmUp() {
    if (table().engine.settings.kernels() != Kernels.Mode.SCALAR) {
      Simd.warmUp();
    }
    new WarmUp(this).run();
  }

  boolean isClosed() {
    return closed;
  }

  void checkOpen() {
    table().checkOpen();
    if (closed) {
      throw new IllegalStateException("the query is closed");
    }
  }

  @Override
  public void close() {
    closed = true;
    table().engine.cursors().stream().filter(cursor -> cursor.query == this).forEach(Cursor::close);
  }
}
