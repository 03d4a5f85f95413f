package dev.eddy.jdbc;

import dev.eddy.Query;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A statement with parameters. It keeps their values, and each execution takes a plan from its
/// connection, so it follows a table whose columns change.
final class EddyPreparedStatement extends EddyStatement implements PreparedStatement {
  private static final Object UNSET = new Object();

  private final String sql;
  private final Schema columns;
  private final ParametersMetaData parameters;
  private final @Nullable Object[] values;

  EddyPreparedStatement(EddyConnection connection, String sql) throws SQLException {
    super(connection, true);
    this.sql = sql;
    Plan plan = connection.plans.take(sql);
    Query query = plan.query();
    columns = query.schema();
    parameters =
        new ParametersMetaData(
            IntStream.range(0, query.parameterCount()).mapToObj(query::parameterType).toList());
    values = new Object[query.parameterCount()];
    Arrays.fill(values, UNSET);
    connection.plans.giveBack(plan);
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    checkOpen();
    for (int i = 0; i < values.length; i++) {
      if (values[i] == UNSET) {
        throw new SQLNonTransientException("parameter " + (i + 1) + " has no value", "07001");
      }
    }
    return run(sql, values);
  }

  @Override
  public boolean execute() throws SQLException {
    executeQuery();
    return true;
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    throw SqlErrors.outOfTurn("a PreparedStatement runs only its own SQL");
  }

  @Override
  public ResultSetMetaData getMetaData() {
    return new ColumnsMetaData(columns);
  }

  @Override
  public ParameterMetaData getParameterMetaData() {
    return parameters;
  }

  @Override
  public void clearParameters() {
    Arrays.fill(values, UNSET);
  }

  private void set(int index, @Nullable Object value, @Nullable Calendar calendar)
      throws SQLException {
    checkOpen();
    values[parameters.slot(index)] = forEngine(value, parameters.dataType(index), calendar);
  }

  /// A copy of a value, of a class that `Cursor.setObject` takes. Tools give text for any type.
  private static @Nullable Object forEngine(
      @Nullable Object value, DataType type, @Nullable Calendar calendar) throws SQLException {
    return switch (value) {
      case null -> null;
      case String text -> parse(text, type);
      case byte[] bytes -> bytes.clone();
      case Date day -> Conversions.clockAt(day.getTime(), calendar).toLocalDate();
      case Time time -> Conversions.clockAt(time.getTime(), calendar).toLocalTime();
      case Timestamp time ->
          SqlType.of(type).code() == Types.TIMESTAMP_WITH_TIMEZONE
              ? time.toInstant()
              : Conversions.clockAt(time.getTime(), calendar).withNano(time.getNanos());
      case java.util.Date time -> forEngine(Timestamp.from(time.toInstant()), type, calendar);
      case Array array -> forEngine(array.getArray(), type, calendar);
      case Collection<?> elements -> forEngine(elements.toArray(), type, calendar);
      case Object array when array.getClass().isArray() -> {
        @Nullable Object[] elements = new Object[java.lang.reflect.Array.getLength(array)];
        for (int i = 0; i < elements.length; i++) {
          elements[i] = forEngine(java.lang.reflect.Array.get(array, i), type, calendar);
        }
        yield elements;
      }
      default -> value;
    };
  }

  private static Object parse(String text, DataType type) throws SQLException {
    return switch (type.kind()) {
      case BOOL -> Conversions.toBoolean(text);
      case DATE, TIMESTAMP -> Conversions.parseTimestamp(text);
      case TIME -> Conversions.toLocalTime(text);
      default -> SqlType.of(type).isNumber() ? Conversions.toDecimal(text) : text;
    };
  }

  // The SQL decides a parameter's type, so a type that a caller states is not needed.

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value, int type) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value, int type, int scale)
      throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type, int scale)
      throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setNull(int index, int type) throws SQLException {
    set(index, null, null);
  }

  @Override
  public void setNull(int index, int type, String typeName) throws SQLException {
    set(index, null, null);
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setString(int index, @Nullable String value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setDate(int index, @Nullable Date value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setTime(int index, @Nullable Time value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setArray(int index, @Nullable Array value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setNString(int index, @Nullable String value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setBytes(int index, byte @Nullable [] value) throws SQLException {
    set(index, value, null);
  }

  @Override
  public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    set(index, value, calendar);
  }

  @Override
  public void setTime(int index, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    set(index, value, calendar);
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    set(index, value, calendar);
  }

  @Override
  public int executeUpdate() throws SQLException {
    throw SqlErrors.unsupported(WRITING);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    throw SqlErrors.unsupported(WRITING);
  }

  @Override
  public void addBatch() throws SQLException {
    throw SqlErrors.unsupported(WRITING);
  }

  @Override
  public void setAsciiStream(int index, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("setAsciiStream");
  }

  @Override
  public void setAsciiStream(int index, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("setAsciiStream");
  }

  @Override
  public void setAsciiStream(int index, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("setAsciiStream");
  }

  @Override
  public void setBinaryStream(int index, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("setBinaryStream");
  }

  @Override
  public void setBinaryStream(int index, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("setBinaryStream");
  }

  @Override
  public void setBinaryStream(int index, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("setBinaryStream");
  }

  @Override
  public void setBlob(int index, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("setBlob");
  }

  @Override
  public void setBlob(int index, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("setBlob");
  }

  @Override
  public void setBlob(int index, Blob value) throws SQLException {
    throw SqlErrors.unsupported("setBlob");
  }

  @Override
  public void setCharacterStream(int index, Reader value, int length) throws SQLException {
    throw SqlErrors.unsupported("setCharacterStream");
  }

  @Override
  public void setCharacterStream(int index, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("setCharacterStream");
  }

  @Override
  public void setCharacterStream(int index, Reader value) throws SQLException {
    throw SqlErrors.unsupported("setCharacterStream");
  }

  @Override
  public void setClob(int index, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("setClob");
  }

  @Override
  public void setClob(int index, Reader value) throws SQLException {
    throw SqlErrors.unsupported("setClob");
  }

  @Override
  public void setClob(int index, Clob value) throws SQLException {
    throw SqlErrors.unsupported("setClob");
  }

  @Override
  public void setNCharacterStream(int index, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("setNCharacterStream");
  }

  @Override
  public void setNCharacterStream(int index, Reader value) throws SQLException {
    throw SqlErrors.unsupported("setNCharacterStream");
  }

  @Override
  public void setNClob(int index, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("setNClob");
  }

  @Override
  public void setNClob(int index, Reader value) throws SQLException {
    throw SqlErrors.unsupported("setNClob");
  }

  @Override
  public void setNClob(int index, NClob value) throws SQLException {
    throw SqlErrors.unsupported("setNClob");
  }

  @Override
  public void setRef(int index, Ref value) throws SQLException {
    throw SqlErrors.unsupported("setRef");
  }

  @Override
  public void setRowId(int index, RowId value) throws SQLException {
    throw SqlErrors.unsupported("setRowId");
  }

  @Override
  public void setSQLXML(int index, SQLXML value) throws SQLException {
    throw SqlErrors.unsupported("setSQLXML");
  }

  @Override
  public void setURL(int index, URL value) throws SQLException {
    throw SqlErrors.unsupported("setURL");
  }

  @Override
  @Deprecated
  public void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("setUnicodeStream");
  }
}
