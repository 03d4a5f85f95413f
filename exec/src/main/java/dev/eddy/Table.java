package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.Worker;
import dev.eddy.exec.index.KeyIndex;
import dev.eddy.exec.pipeline.Execution;
import dev.eddy.exec.pipeline.IndexBuild;
import dev.eddy.exec.pipeline.Preload;
import dev.eddy.exec.rows.BitmapReader;
import dev.eddy.exec.rows.RowSet;
import dev.eddy.expr.Expr;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.TypeAdvice;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.bind.Statement;
import dev.eddy.plan.bind.StatementBinder;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ImmutableBitmapDataProvider;
import org.roaringbitmap.longlong.ImmutableLongBitmapDataProvider;

/// One or more open files: an immutable snapshot that queries are prepared on. Thread-safe.
///
/// Closing it closes its queries and their cursors, and waits for its reads in flight.
public final class Table implements AutoCloseable {
  final Engine engine;
  final Snapshot snapshot;
  final Dataset data;
  final Fields fields;
  final TypeAdvice advice;
  private final Schema schema;
  private volatile boolean closed;

  /// Guarded by `snapshot`.
  private boolean released;

  /// Takes ownership of `data`.
  Table(Engine engine, Dataset data) {
    this(engine, data, afterFreeing -> new Snapshot(new Storage(data), null, afterFreeing));
  }

  private Table(Engine engine, Dataset data, Function<Runnable, Snapshot> snapshot) {
    this.engine = engine;
    this.data = data;
    fields = data.columns();
    advice = data.typeAdvice();
    schema = fields;
    this.snapshot = snapshot.apply(() -> engine.remove(this));
  }

  /// A file of one bare column, whose root is not a struct, has a column named `value`.
  public Schema schema() {
    return schema;
  }

  /// The number of stored rows. Deleted rows keep their numbers, and are counted.
  public long rowCount() {
    return data.rowCount();
  }

  /// The keys of the metadata that the file's writer attached to it, in the file's order.
  public List<String> metadataKeys() {
    checkOpen();
    return data.metadataKeys();
  }

  /// Reads the metadata under `key`, waiting for it; null if there is none.
  public byte @Nullable [] metadata(String key) {
    checkOpen();
    return data.metadata(requireNonNull(key)).orElse(null);
  }

  /// Starts a query of all columns.
  public Select select() {
    return select(new String[0]);
  }

  /// Starts a query of columns or SQL expressions; with none, of all columns. Text that is exactly
  /// a column's name means that column.
  public Select select(String... columns) {
    return new Select(this, this::prepare, List.of(columns));
  }

  /// Starts a query of expressions; with none, of all columns.
  public Select select(Expr... columns) {
    return new Select(this, this::prepare, List.of(columns));
  }

  private Query prepare(Statement statement, Term.@Nullable Column key) {
    return new Query(this, null, statement, key);
  }

  /// A new table of the same files, whose queries never see these rows, nor any deleted from this
  /// one. The numbers are copied, as unsigned; those past the end are ignored.
  ///
  /// The two share their files, pinned columns and indexes so far, and each must be closed.
  public Table withoutRows(ImmutableBitmapDataProvider deleted) {
    return without((reader, rows) -> reader.copy(deleted, rows));
  }

  /// As [#withoutRows(ImmutableBitmapDataProvider)].
  public Table withoutRows(ImmutableLongBitmapDataProvider deleted) {
    return without((reader, rows) -> reader.copy(deleted, rows));
  }

  private Table without(BiConsumer<BitmapReader, RowSet> copier) {
    checkOpen();
    return engine.openTable(() -> {
      BitmapReader reader = new BitmapReader(engine.caches.tables());
      RowSet rows = new RowSet(engine.caches.tables());
      try {
        copier.accept(reader, rows);
        return new Table(
            engine, data, after -> snapshot.without(rows, engine.caches.tables(), after));
      } finally {
        reader.release();
        rows.release();
      }
    });
  }

  /// Builds an off-heap hash index on a column of integers, text, bytes or UUIDs, for
  /// [Select#lookup], and waits for it. Nulls and deleted rows are left out. It does nothing if
  /// there is one.
  ///
  /// @throws BadQueryException if two rows have the same key, which it names
  /// @throws LimitReachedException if the index does not fit within the memory limit
  public Table index(String column) {
    Term.Column key = resolve(column);
    if (!KeyIndex.supports(key.type())) {
      throw new BadQueryException(
          "cannot index %s, which is %s: a key is an integer, text, bytes or a uuid"
              .formatted(key, TypeNames.of(key.type())));
    }
    if (snapshot.index(key) == null) {
      run(
          key,
          (plan, worker) ->
              new IndexBuild(key, plan, data, worker, index -> snapshot.addIndex(key, index)));
    }
    return this;
  }

  /// Reads columns into the cache, as far as they fit, and waits for them; with none, all columns.
  /// Their first use then needs no read and makes no garbage, unless they have been evicted.
  public Table preload(String... columns) {
    for (Term.Column column : resolve(columns)) {
      run(
          column,
          (plan, worker) ->
              new Preload(
                  plan,
                  data,
                  worker,
                  entry -> {
                    // A second use is what keeps an entry when a scan passes through the cache.
                    if (entry.tryRetain()) {
                      entry.release();
                    }
                  }));
    }
    return this;
  }

  /// As [#preload], and keeps the columns in memory until [#unpin] or [#close], whatever the
  /// cache's limit.
  ///
  /// @throws LimitReachedException if they do not fit within the memory limit. This call has then
  ///   pinned nothing
  public Table pin(String... columns) {
    Storage storage = snapshot.storage;
    List<Term.Column> fresh = resolve(columns).stream().filter(c -> !storage.isPinned(c)).toList();
    try {
      for (Term.Column column : fresh) {
        run(
            column,
            (plan, worker) -> new Preload(plan, data, worker, entry -> storage.pin(column, entry)));
      }
    } catch (RuntimeException e) {
      fresh.forEach(storage::unpin);
      throw e;
    }
    return this;
  }

  /// Lets pinned columns be evicted again; with none, all columns.
  public Table unpin(String... columns) {
    if (columns.length == 0) {
      checkOpen();
      snapshot.storage.unpinAll();
    }
    Arrays.stream(columns).map(this::resolve).toList().forEach(snapshot.storage::unpin);
    return this;
  }

  private Term.Column resolve(String column) {
    checkOpen();
    return new StatementBinder(fields).column(column);
  }

  private List<Term.Column> resolve(String[] columns) {
    checkOpen();
    return columns.length > 0
        ? Arrays.stream(columns).map(this::resolve).toList()
        : IntStream.range(0, fields.size()).mapToObj(new Binder(fields)::column).toList();
  }

  /// Runs a job on one column through a cursor, so that closing anything meanwhile is safe.
  private void run(Term.Column column, BiFunction<QueryPlan, Worker, Execution> job) {
    try (Query query = prepare(Statement.ofColumns(List.of(column)), null);
        Cursor cursor = query.cursor(false)) {
      cursor.run(job);
    }
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the table " + data.name() + " is closed");
    }
  }

  @Override
  public void close() {
    closed = true;
    try {
      engine.cursors().stream()
          .filter(cursor -> cursor.query.table() == this)
          .forEach(Cursor::close);
    } finally {
      synchronized (snapshot) {
        if (!released) {
          released = true;
          snapshot.release();
        }
      }
    }
  }
}
