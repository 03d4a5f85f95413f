package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.engine.OpenTable;
import dev.eddy.expr.Expr;
import dev.eddy.io.file.VortexFile;
import dev.eddy.plan.bind.SelectItem;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ImmutableBitmapDataProvider;
import org.roaringbitmap.longlong.ImmutableLongBitmapDataProvider;

/// One or more open files: an immutable snapshot that queries are prepared on. Thread-safe.
///
/// Closing it closes its queries and their cursors, and waits for its reads in flight.
public final class Table implements AutoCloseable {
  final OpenTable open;

  Table(OpenTable open) {
    this.open = open;
  }

  /// A file of one bare column, whose root is not a struct, has a column named `value`.
  public Schema schema() {
    return open.parts().columns();
  }

  /// The number of stored rows. Deleted rows keep their numbers, and are counted.
  public long rowCount() {
    return open.parts().rowCount();
  }

  /// The keys of the metadata that the file's writer attached to it, in the file's order.
  public List<String> metadataKeys() {
    return open.withFirstFile(VortexFile::userMetadataKeys, List.of());
  }

  /// Reads the metadata under `key`, waiting for it; null if there is none.
  public byte @Nullable [] metadata(String key) {
    requireNonNull(key);
    return open.withFirstFile(file -> file.userMetadata(key), Optional.<byte[]>empty())
        .orElse(null);
  }

  /// Starts a query of all columns.
  public Select select() {
    return select(new String[0]);
  }

  /// Starts a query of columns or SQL expressions; with none, of all columns. Text that is exactly
  /// a column's name means that column.
  public Select select(String... columns) {
    return new Select(open.source(), SelectItem.of(columns));
  }

  /// Starts a query of expressions; with none, of all columns.
  public Select select(Expr... columns) {
    return new Select(open.source(), SelectItem.of(columns));
  }

  /// A new table of the same files, whose queries never see these rows, nor any deleted from this
  /// one. The numbers are copied, as unsigned; those past the end are ignored.
  ///
  /// The two share their files, pinned data and indexes so far, and each must be closed.
  public Table withoutRows(ImmutableBitmapDataProvider deleted) {
    return new Table(open.without((reader, rows) -> reader.copy(deleted, rows)));
  }

  /// As [#withoutRows(ImmutableBitmapDataProvider)].
  public Table withoutRows(ImmutableLongBitmapDataProvider deleted) {
    return new Table(open.without((reader, rows) -> reader.copy(deleted, rows)));
  }

  /// Gives it an index on a column, for [Select#lookup], `=`, `IN` and joins, and waits for that.
  /// It uses the index that a file stores, or that another open table has built on the same files,
  /// and builds one off-heap for the rest. It does nothing if there is one.
  ///
  /// The column holds integers, text, bytes, UUIDs, decimals, dates or times. Nulls are left out.
  ///
  /// @throws BadQueryException if two rows that are not deleted have the same key, which it names.
  ///   Where one is in a stored index and the other in another file, looking that key up throws
  ///   instead
  /// @throws dev.eddy.error.LimitReachedException if the index does not fit within the memory limit
  public Table index(String column) {
    return index(column, new String[0]);
  }

  /// As [#index(String)], for a key of up to 16 columns. A key with a null in it is left out.
  public Table index(String column, String... more) {
    open.index(listOf(column, more), true);
    return this;
  }

  /// As [#index(String, String...)], for a key that may repeat. It serves `=`, `IN` and joins, but
  /// not [Select#lookup], which gives one row for each key.
  public Table indexNonUnique(String column, String... more) {
    open.index(listOf(column, more), false);
    return this;
  }

  static List<String> listOf(String first, String[] more) {
    return Stream.concat(Stream.of(requireNonNull(first)), List.of(more).stream()).toList();
  }

  /// Reads columns into the cache, as far as they fit, and waits for them; with none, all columns.
  /// Their first use then needs no read and makes no garbage, unless they have been evicted. A
  /// stored index comes with its first column.
  public Table preload(String... columns) {
    open.preload(columns);
    return this;
  }

  /// As [#preload], and keeps the columns in memory until [#unpin] or [#close], whatever the
  /// cache's limit.
  ///
  /// @throws dev.eddy.error.LimitReachedException if they would leave other executions under about
  ///   a tenth of the memory limit. This call has then pinned nothing
  public Table pin(String... columns) {
    open.pin(columns);
    return this;
  }

  /// Lets pinned columns be evicted again; with none, all columns.
  public Table unpin(String... columns) {
    open.unpin(columns);
    return this;
  }

  /// Keeps a decoded copy of these columns, row by row, until [#unpinRows] or [#close], and waits
  /// for it; with none, of all columns. Lookups, takes and whatever else uses an index then read a
  /// row from there, with about one cache miss. It also pins the table's stored indexes.
  ///
  /// Columns that were copied before stay. A file that another open table has copied the same
  /// columns of is not copied again.
  ///
  /// @throws dev.eddy.error.LimitReachedException if the copy does not fit within the memory limit.
  ///   Nothing has then changed
  public Table pinRows(String... columns) {
    open.pinRows(columns);
    return this;
  }

  /// Frees the copy that [#pinRows] made.
  public Table unpinRows() {
    open.unpinRows();
    return this;
  }

  /// Completes once the engine has let go of the table's files or memory: it has been closed or
  /// replaced, the last execution on it has ended, and so has every table that shares it through
  /// [#withoutRows] or [TableRef#snapshot]. A `MemorySegment` that it was opened on may then be
  /// reused.
  ///
  /// The thread that lets go last runs any actions that wait, so they should be short.
  public CompletableFuture<Void> whenReleased() {
    return open.whenReleased();
  }

  @Override
  public void close() {
    open.close();
  }
}
