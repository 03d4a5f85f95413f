package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Batch;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.object.RowMapper;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.batch.ChunkView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/// A query whose rows come as records. Thread-safe.
///
/// ```java
/// record Trade(String symbol, Instant ts, double price) {}
///
/// RecordQuery<Trade> large = trades.select().where("size >= ?").prepare(Trade.class);
/// List<Trade> rows = large.list(100);
/// ```
///
/// **It allocates** an object for each row, and for most values. [Query#borrow] makes no garbage.
///
/// A component takes the column of its name, or else the only one whose name differs just in letter
/// case and separators, as `user_id` does from `userId`. Other columns are ignored. If `R` is not a
/// record, the query has one column, and `R` holds its values.
///
/// | Column | Component |
/// |---|---|
/// | Integers, and decimals with no fraction | `byte`, `short`, `int`, `long`, `BigInteger`, `BigDecimal`, `double` |
/// | Other decimals | `BigDecimal`, or the nearest `double` |
/// | Floats | `double`; `float` unless it is `f64` |
/// | Text | `String`, or an enum by the names of its constants |
/// | Bools, binary, UUIDs, dates, times | `boolean`, `byte[]`, `UUID`, `LocalDate`, `LocalTime` |
/// | Timestamps | `Instant`, `LocalDateTime`, `OffsetDateTime`, `ZonedDateTime`. With no zone they count as UTC |
/// | Lists; maps; structs | A `List` or an array; a `Map`; a record |
/// | Any | The box of a primitive, an `Optional`, or `Object` as by [`Column.getObject`][dev.eddy.data.Column#getObject] |
///
/// Names and types are checked when it is prepared. A null that meets a primitive, or a value that
/// does not fit, throws [BadQueryException] when its row is read.
///
/// The **arguments** of each method are the parameters in order, as for [Cursor#setObject]. For a
/// [lookup][Select#lookup] the keys follow, and those that are missing give no row.
public final class RecordQuery<R> implements AutoCloseable {
  private final Query query;
  private final RowMapper<R> mapper;

  /// Takes ownership of `query`, even if it fails.
  RecordQuery(Query query, Class<R> type) {
    this.query = query;
    try {
      mapper = new RowMapper<>(query.schema(), type);
    } catch (RuntimeException e) {
      query.close();
      throw e;
    }
  }

  /// The query beneath it, to warm up, explain or time; or to run with a timeout, for [#read].
  public Query query() {
    return query;
  }

  /// All the rows, in a list of the caller's own.
  public List<R> list(@Nullable Object... arguments) {
    List<R> rows = new ArrayList<>();
    try (Cursor cursor = query.borrow()) {
      for (start(cursor, arguments); cursor.next(); ) {
        addRows(cursor.batch(), rows, Integer.MAX_VALUE);
      }
    }
    return rows;
  }

  /// The first row; empty if there is none, or it is a single value that is null.
  public Optional<R> first(@Nullable Object... arguments) {
    List<R> rows = new ArrayList<>(1);
    try (Cursor cursor = query.borrow()) {
      for (start(cursor, arguments); rows.isEmpty() && cursor.next(); ) {
        addRows(cursor.batch(), rows, 1);
      }
    }
    return rows.isEmpty() ? Optional.empty() : Optional.ofNullable(rows.getFirst());
  }

  /// The rows, read a batch at a time as they are needed. Close the stream unless you use it up.
  public Stream<R> stream(@Nullable Object... arguments) {
    // A stream may pass between threads, which a borrowed cursor may not.
    Cursor cursor = query.cursor();
    try {
      start(cursor, arguments);
    } catch (RuntimeException e) {
      cursor.close();
      throw e;
    }
    return StreamSupport.stream(new Rows(cursor), false).onClose(cursor::close);
  }

  /// The rows of a batch that [#query] gave.
  ///
  /// @throws IllegalArgumentException if it has other columns
  public List<R> read(Batch batch) {
    if (!batch.schema().equals(query.schema())) {
      throw new IllegalArgumentException(
          "the batch has the columns %s, and the query %s"
              .formatted(batch.schema(), query.schema()));
    }
    List<R> rows = new ArrayList<>(batch.rowCount());
    addRows(batch, rows, Integer.MAX_VALUE);
    return rows;
  }

  private void start(Cursor cursor, @Nullable Object @Nullable [] given) {
    // A lone null is passed as the array itself.
    @Nullable Object[] arguments = given == null ? new Object[1] : given;
    int parameters = query.parameterCount();
    boolean takesKeys = query.prepared.isLookup();
    if (arguments.length < parameters || (arguments.length > parameters && !takesKeys)) {
      throw new BadQueryException(
          "the query takes %d arguments, and was given %d".formatted(parameters, arguments.length));
    }
    for (int i = 0; i < arguments.length; i++) {
      if (i < parameters) {
        cursor.setObject(i, arguments[i]);
      } else if (arguments[i] instanceof Collection<?> keys) {
        keys.forEach(cursor::addObjectKey);
      } else {
        cursor.addObjectKey(requireNonNull(arguments[i], "a key cannot be null"));
      }
    }
    cursor.execute();
  }

  @SuppressWarnings("NullAway") // Only a single value can be null, as its column says.
  private void addRows(Batch batch, List<R> rows, int most) {
    Chunk padded = query.prepared.padsMissingKeys() ? ((ChunkView) batch).chunk() : null;
    for (int row = 0, count = batch.rowCount(); row < count && rows.size() < most; row++) {
      if (padded == null || padded.rowIndex(row) >= 0) {
        rows.add(mapper.map(batch, row));
      }
    }
  }

  /// Owns its cursor, and closes it after the last row or a failure.
  private final class Rows extends Spliterators.AbstractSpliterator<R> {
    private final Cursor cursor;
    private Iterator<R> batch = Collections.emptyIterator();
    private boolean done;

    Rows(Cursor cursor) {
      super(Long.MAX_VALUE, ORDERED);
      this.cursor = cursor;
    }

    @Override
    public boolean tryAdvance(Consumer<? super R> action) {
      boolean advanced = false;
      try {
        while (!done && !batch.hasNext()) {
          done = !cursor.next();
          batch = done ? batch : read(cursor.batch()).iterator();
        }
        if (!done) {
          action.accept(batch.next());
          advanced = true;
        }
        return advanced;
      } finally {
        if (!advanced) {
          cursor.close();
        }
      }
    }
  }

  /// Closes its query.
  @Override
  public void close() {
    query.close();
  }
}
