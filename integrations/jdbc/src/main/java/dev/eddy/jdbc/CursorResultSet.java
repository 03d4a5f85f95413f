package dev.eddy.jdbc;

import dev.eddy.Cursor;
import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.DecimalColumn;
import dev.eddy.data.DoubleColumn;
import dev.eddy.data.LongColumn;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CancelledException;
import dev.eddy.memory.print.ValueSpeller;
import java.math.BigDecimal;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One execution's rows, read in place from its cursor's batches. One thread at a time, but any may
/// [#cancel] or [#close] it.
final class CursorResultSet extends AbstractResultSet {
  private final EddyStatement statement;
  private final PlanCache home;
  private final Cursor cursor;
  private final long maxRows;
  private final int timeoutSeconds;
  private final long startNanos = System.nanoTime();

  // A cursor's columns are the same objects in every batch. The typed ones are there only for the
  // columns that their getters can read with no conversion.
  private final Column[] columns;
  private final @Nullable LongColumn[] longs;
  private final @Nullable DoubleColumn[] doubles;
  private final @Nullable DecimalColumn[] decimals;
  private final @Nullable ValueSpeller[] spellers;

  /// Guarded by this. Null once the cursor has been given up.
  private @Nullable Plan plan;

  /// The thread that last moved to a batch, and so may be reading it.
  private volatile Thread reader = Thread.currentThread();

  private volatile boolean closed;
  private boolean ended;
  private long rowsBefore;
  private int rowCount;
  private int row = -1;
  private int lastRead = -1;

  /// Owns `plan` until it gives it to `home`.
  ///
  /// @param maxRows 0 for no limit, as for `timeoutSeconds`
  CursorResultSet(
      EddyStatement statement, PlanCache home, Plan plan, long maxRows, int timeoutSeconds) {
    super(plan.query().schema());
    this.statement = statement;
    this.home = home;
    this.plan = plan;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    this.timeoutSeconds = timeoutSeconds;
    cursor = plan.cursor();
    columns = new Column[schema.size()];
    longs = new LongColumn[schema.size()];
    doubles = new DoubleColumn[schema.size()];
    decimals = new DecimalColumn[schema.size()];
    spellers = new ValueSpeller[schema.size()];
  }

  /// Runs as far as the first batch, so that most failures come from `execute`.
  void start(@Nullable Object[] parameters) throws SQLException {
    try {
      for (int i = 0; i < parameters.length; i++) {
        bind(i, parameters[i]);
      }
      cursor.setTimeout(timeoutSeconds, TimeUnit.SECONDS).execute();
    } catch (RuntimeException e) {
      throw SqlErrors.ofRunning(e);
    }
    if (fetch()) {
      findColumns(cursor.batch());
    }
  }

  private void bind(int index, @Nullable Object value) throws SQLException {
    try {
      cursor.setObject(index, value);
    } catch (BadQueryException e) {
      // The engine counts parameters from 0.
      String message =
          String.valueOf(e.getMessage())
              .replaceFirst("^parameter " + index, "parameter " + (index + 1));
      throw new SQLDataException(message, "22000", e);
    }
  }

  private void findColumns(Batch batch) {
    for (int i = 0; i < columns.length; i++) {
      columns[i] = batch.column(i);
      switch (schema.type(i).kind()) {
        case I8, I16, I32, I64, U8, U16, U32 -> longs[i] = batch.longs(i);
        case F16, F32, F64 -> doubles[i] = batch.doubles(i);
        case DECIMAL -> decimals[i] = batch.decimals(i);
        default -> {}
      }
    }
  }

  @Override
  public boolean next() throws SQLException {
    if (row + 1 < rowCount) {
      row++;
      return true;
    }
    checkOpen();
    row = 0;
    lastRead = -1;
    return fetch();
  }

  private boolean fetch() throws SQLException {
    rowsBefore += rowCount;
    rowCount = 0;
    if (ended) {
      return false;
    }
    reader = Thread.currentThread();
    try {
      if (rowsBefore < maxRows && cursor.next()) {
        rowCount = (int) Math.min(cursor.batch().rowCount(), maxRows - rowsBefore);
        return true;
      }
    } catch (RuntimeException e) {
      // A later next() must not pass for the end of the rows.
      close();
      throw failure(e);
    }
    ended = true;
    release();
    return false;
  }

  private SQLException failure(RuntimeException cause) {
    boolean late =
        timeoutSeconds > 0
            && System.nanoTime() - startNanos >= TimeUnit.SECONDS.toNanos(timeoutSeconds);
    return late && cause instanceof CancelledException
        ? new SQLTimeoutException(
            "the query passed its timeout of " + timeoutSeconds + " s", "57014", cause)
        : SqlErrors.ofRunning(cause);
  }

  @Override
  long position() {
    return rowsBefore + row + 1;
  }

  @Override
  boolean hasRow(long position) {
    return position >= 1 && position <= rowsBefore + rowCount;
  }

  /// The place in the arrays of a column of the current row.
  private int slot(int index) throws SQLException {
    if (row < 0 || row >= rowCount || index < 1 || index > columns.length) {
      throw cannotRead(index);
    }
    lastRead = index - 1;
    return index - 1;
  }

  @Override
  @Nullable Object value(int index) throws SQLException {
    try {
      return JdbcValues.of(columns[slot(index)], row);
    } catch (RuntimeException e) {
      throw SqlErrors.ofRunning(e);
    }
  }

  @Override
  public long getLong(int index) throws SQLException {
    LongColumn column = longs[slot(index)];
    try {
      return column != null ? column.get(row) : super.getLong(index);
    } catch (IllegalStateException e) {
      throw SqlErrors.ofRunning(e);
    }
  }

  @Override
  public double getDouble(int index) throws SQLException {
    DoubleColumn column = doubles[slot(index)];
    try {
      return column != null ? column.get(row) : super.getDouble(index);
    } catch (IllegalStateException e) {
      throw SqlErrors.ofRunning(e);
    }
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
    DecimalColumn column = decimals[slot(index)];
    try {
      if (column == null) {
        return super.getBigDecimal(index);
      }
      return column.isNull(row) ? null : column.getBigDecimal(row);
    } catch (IllegalStateException e) {
      throw SqlErrors.ofRunning(e);
    }
  }

  /// Spelled as the command line does, with lists and structs as JSON.
  @Override
  public @Nullable String getString(int index) throws SQLException {
    int slot = slot(index);
    Column column = columns[slot];
    try {
      if (column.isNull(row)) {
        return null;
      }
      if (column.type().kind() == DataType.Kind.UTF8) {
        return column.asStrings().getString(row);
      }
      ValueSpeller speller = spellers[slot];
      if (speller == null) {
        speller = new ValueSpeller(column.type());
        spellers[slot] = speller;
      }
      return speller.spell(column, row);
    } catch (IllegalStateException e) {
      throw SqlErrors.ofRunning(e);
    }
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    try {
      return lastRead >= 0 && columns[lastRead].isNull(row);
    } catch (IllegalStateException e) {
      throw SqlErrors.ofRunning(e);
    }
  }

  @Override
  public Statement getStatement() {
    return statement;
  }

  /// Under the lock, lest it should reach the cursor's next execution.
  synchronized void cancel() {
    if (plan != null) {
      cursor.cancel();
    }
  }

  private void release() {
    Plan given;
    synchronized (this) {
      given = plan;
      plan = null;
    }
    if (given != null && reader == Thread.currentThread()) {
      home.giveBack(given);
    } else if (given != null) {
      // Only closing a cursor is safe while another thread may be using it.
      given.close();
    }
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      rowCount = 0;
      release();
      statement.resultClosed(this);
    }
  }
}
