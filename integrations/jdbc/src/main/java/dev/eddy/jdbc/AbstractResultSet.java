package dev.eddy.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.data.Schema;
import dev.eddy.memory.text.Sql;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The getters of a result, from the values of its current row. One thread at a time.
abstract class AbstractResultSet extends ReadOnlyResultSet {
  final Schema schema;
  private @Nullable Map<String, Integer> labels;
  private int fetchSize;

  AbstractResultSet(Schema schema) {
    this.schema = schema;
  }

  /// A value of the current row, as [JdbcValues] gives it. It counts for [#wasNull].
  abstract @Nullable Object value(int index) throws SQLException;

  /// The current row's number from 1; 0 before the first, and one more than the last after it.
  abstract long position();

  /// Whether there is a row at this position, which is not past the next.
  abstract boolean hasRow(long position);

  final void checkOpen() throws SQLException {
    if (isClosed()) {
      throw SqlErrors.outOfTurn("the result is closed");
    }
  }

  /// Why a getter cannot read this column now.
  final SQLException cannotRead(int index) throws SQLException {
    checkOpen();
    return index < 1 || index > schema.size()
        ? SqlErrors.noSuch("column", index, schema.size())
        : new SQLNonTransientException("the result is not on a row: call next() first", "24000");
  }

  /// The first column of exactly this name, or else the first that has it in any letter case.
  @Override
  public final int findColumn(String label) throws SQLException {
    int exact = schema.indexOf(label);
    if (exact >= 0) {
      return exact + 1;
    }
    if (labels == null) {
      labels = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (int i = 0; i < schema.size(); i++) {
        labels.putIfAbsent(schema.name(i), i + 1);
      }
    }
    Integer found = labels.get(label);
    if (found == null) {
      throw new SQLSyntaxErrorException(
          "there is no column " + Sql.quoted(label) + " in " + schema, "42S22");
    }
    return found;
  }

  @Override
  public final ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    return new ColumnsMetaData(schema);
  }

  @Override
  public final int getRow() throws SQLException {
    checkOpen();
    return hasRow(position()) ? Conversions.narrow(position(), Integer.SIZE) : 0;
  }

  @Override
  public final boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return position() == 0 && hasRow(1);
  }

  @Override
  public final boolean isFirst() throws SQLException {
    checkOpen();
    return position() == 1 && hasRow(1);
  }

  @Override
  public final boolean isAfterLast() throws SQLException {
    checkOpen();
    return position() > 1 && !hasRow(position());
  }

  /// Only a hint. Rows always stream, a batch at a time.
  @Override
  public final void setFetchSize(int rows) throws SQLException {
    if (rows < 0) {
      throw SqlErrors.badArgument("the fetch size cannot be negative");
    }
    fetchSize = rows;
  }

  @Override
  public final int getFetchSize() {
    return fetchSize;
  }

  @Override
  public @Nullable Object getObject(int index) throws SQLException {
    return value(index);
  }

  @Override
  public @Nullable Object getObject(int index, Map<String, Class<?>> map) throws SQLException {
    JdbcValues.requireNoMapping(map);
    return value(index);
  }

  @Override
  @SuppressWarnings("unchecked") // The class of `long` is a Class<Long>, and casts nothing.
  public <T> @Nullable T getObject(int index, Class<T> type) throws SQLException {
    if (type == String.class) {
      return (T) getString(index);
    }
    Object value = value(index);
    return value == null ? null : (T) Conversions.to(value, type);
  }

  @Override
  public boolean getBoolean(int index) throws SQLException {
    Object value = value(index);
    return value != null && Conversions.toBoolean(value);
  }

  @Override
  public @Nullable String getString(int index) throws SQLException {
    Object value = value(index);
    return value == null ? null : value.toString();
  }

  @Override
  public @Nullable String getNString(int index) throws SQLException {
    return getString(index);
  }

  @Override
  public long getLong(int index) throws SQLException {
    Object value = value(index);
    return value == null ? 0 : Conversions.toLong(value);
  }

  @Override
  public int getInt(int index) throws SQLException {
    return Conversions.narrow(getLong(index), Integer.SIZE);
  }

  @Override
  public short getShort(int index) throws SQLException {
    return (short) Conversions.narrow(getLong(index), Short.SIZE);
  }

  @Override
  public byte getByte(int index) throws SQLException {
    return (byte) Conversions.narrow(getLong(index), Byte.SIZE);
  }

  @Override
  public double getDouble(int index) throws SQLException {
    Object value = value(index);
    return value == null ? 0 : Conversions.toDouble(value);
  }

  @Override
  public float getFloat(int index) throws SQLException {
    return Conversions.toFloat(getDouble(index));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
    Object value = value(index);
    return value == null ? null : Conversions.toDecimal(value);
  }

  @Override
  @Deprecated
  public @Nullable BigDecimal getBigDecimal(int index, int scale) throws SQLException {
    Object value = value(index);
    return value == null
        ? null
        : Conversions.toDecimal(value).setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public byte @Nullable [] getBytes(int index) throws SQLException {
    Object value = value(index);
    return value == null
        ? null
        : value instanceof String text
            ? text.getBytes(UTF_8)
            : (byte[]) Conversions.to(value, byte[].class);
  }

  @Override
  public @Nullable Date getDate(int index) throws SQLException {
    return getDate(index, null);
  }

  @Override
  public @Nullable Date getDate(int index, @Nullable Calendar calendar) throws SQLException {
    Object value = value(index);
    return value == null ? null : Conversions.toDate(value, calendar);
  }

  @Override
  public @Nullable Time getTime(int index) throws SQLException {
    return getTime(index, null);
  }

  @Override
  public @Nullable Time getTime(int index, @Nullable Calendar calendar) throws SQLException {
    Object value = value(index);
    return value == null ? null : Conversions.toTime(value, calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index) throws SQLException {
    return getTimestamp(index, null);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index, @Nullable Calendar calendar)
      throws SQLException {
    Object value = value(index);
    return value == null ? null : Conversions.toTimestamp(value, calendar);
  }

  @Override
  public @Nullable Array getArray(int index) throws SQLException {
    return getObject(index, Array.class);
  }

  @Override
  public @Nullable InputStream getBinaryStream(int index) throws SQLException {
    byte[] bytes = getBytes(index);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable Reader getCharacterStream(int index) throws SQLException {
    String text = getString(index);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int index) throws SQLException {
    return getCharacterStream(index);
  }

  @Override
  public @Nullable Array getArray(String label) throws SQLException {
    return getArray(findColumn(label));
  }

  @Override
  @Deprecated
  public @Nullable BigDecimal getBigDecimal(String label, int scale) throws SQLException {
    return getBigDecimal(findColumn(label), scale);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
    return getBigDecimal(findColumn(label));
  }

  @Override
  public @Nullable InputStream getBinaryStream(String label) throws SQLException {
    return getBinaryStream(findColumn(label));
  }

  @Override
  public boolean getBoolean(String label) throws SQLException {
    return getBoolean(findColumn(label));
  }

  @Override
  public byte @Nullable [] getBytes(String label) throws SQLException {
    return getBytes(findColumn(label));
  }

  @Override
  public byte getByte(String label) throws SQLException {
    return getByte(findColumn(label));
  }

  @Override
  public @Nullable Reader getCharacterStream(String label) throws SQLException {
    return getCharacterStream(findColumn(label));
  }

  @Override
  public @Nullable Date getDate(String label, Calendar calendar) throws SQLException {
    return getDate(findColumn(label), calendar);
  }

  @Override
  public @Nullable Date getDate(String label) throws SQLException {
    return getDate(findColumn(label));
  }

  @Override
  public double getDouble(String label) throws SQLException {
    return getDouble(findColumn(label));
  }

  @Override
  public float getFloat(String label) throws SQLException {
    return getFloat(findColumn(label));
  }

  @Override
  public int getInt(String label) throws SQLException {
    return getInt(findColumn(label));
  }

  @Override
  public long getLong(String label) throws SQLException {
    return getLong(findColumn(label));
  }

  @Override
  public @Nullable Reader getNCharacterStream(String label) throws SQLException {
    return getNCharacterStream(findColumn(label));
  }

  @Override
  public @Nullable String getNString(String label) throws SQLException {
    return getNString(findColumn(label));
  }

  @Override
  public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
    return getObject(findColumn(label), type);
  }

  @Override
  public @Nullable Object getObject(String label, Map<String, Class<?>> map) throws SQLException {
    return getObject(findColumn(label), map);
  }

  @Override
  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(findColumn(label));
  }

  @Override
  public short getShort(String label) throws SQLException {
    return getShort(findColumn(label));
  }

  @Override
  public @Nullable String getString(String label) throws SQLException {
    return getString(findColumn(label));
  }

  @Override
  public @Nullable Timestamp getTimestamp(String label, Calendar calendar) throws SQLException {
    return getTimestamp(findColumn(label), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(String label) throws SQLException {
    return getTimestamp(findColumn(label));
  }

  @Override
  public @Nullable Time getTime(String label, Calendar calendar) throws SQLException {
    return getTime(findColumn(label), calendar);
  }

  @Override
  public @Nullable Time getTime(String label) throws SQLException {
    return getTime(findColumn(label));
  }
}
