package dev.eddy.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import org.jspecify.annotations.Nullable;

/// What every result refuses: changing rows, moving other than forward, and types that Eddy lacks.
abstract class ReadOnlyResultSet implements ResultSet, Wrapped {
  private static final String UPDATES = "changing rows through JDBC";
  private static final String SCROLLING = "scrolling: results are read forward, as they stream";

  @Override
  public final int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public final int getConcurrency() {
    return CONCUR_READ_ONLY;
  }

  @Override
  public final int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public final int getFetchDirection() {
    return FETCH_FORWARD;
  }

  @Override
  public final void setFetchDirection(int direction) throws SQLException {
    if (direction != FETCH_FORWARD) {
      throw SqlErrors.unsupported(SCROLLING);
    }
  }

  @Override
  public final @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public final void clearWarnings() {}

  @Override
  public boolean absolute(int rows) throws SQLException {
    throw SqlErrors.unsupported(SCROLLING);
  }

  @Override
  public void afterLast() throws SQLException {
    throw SqlErrors.unsupported(SCROLLING);
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw SqlErrors.unsupported(SCROLLING);
  }

  @Override
  public void cancelRowUpdates() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void deleteRow() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public boolean first() throws SQLException {
    throw SqlErrors.unsupported(SCROLLING);
  }

  @Override
  public InputStream getAsciiStream(int index) throws SQLException {
    throw SqlErrors.unsupported("getAsciiStream");
  }

  @Override
  public InputStream getAsciiStream(String label) throws SQLException {
    throw SqlErrors.unsupported("getAsciiStream");
  }

  @Override
  public Blob getBlob(int index) throws SQLException {
    throw SqlErrors.unsupported("getBlob");
  }

  @Override
  public Blob getBlob(String label) throws SQLException {
    throw SqlErrors.unsupported("getBlob");
  }

  @Override
  public Clob getClob(int index) throws SQLException {
    throw SqlErrors.unsupported("getClob");
  }

  @Override
  public Clob getClob(String label) throws SQLException {
    throw SqlErrors.unsupported("getClob");
  }

  @Override
  public String getCursorName() throws SQLException {
    throw SqlErrors.unsupported("getCursorName");
  }

  @Override
  public NClob getNClob(int index) throws SQLException {
    throw SqlErrors.unsupported("getNClob");
  }

  @Override
  public NClob getNClob(String label) throws SQLException {
    throw SqlErrors.unsupported("getNClob");
  }

  @Override
  public Ref getRef(int index) throws SQLException {
    throw SqlErrors.unsupported("getRef");
  }

  @Override
  public Ref getRef(String label) throws SQLException {
    throw SqlErrors.unsupported("getRef");
  }

  @Override
  public RowId getRowId(int index) throws SQLException {
    throw SqlErrors.unsupported("getRowId");
  }

  @Override
  public RowId getRowId(String label) throws SQLException {
    throw SqlErrors.unsupported("getRowId");
  }

  @Override
  public SQLXML getSQLXML(int index) throws SQLException {
    throw SqlErrors.unsupported("getSQLXML");
  }

  @Override
  public SQLXML getSQLXML(String label) throws SQLException {
    throw SqlErrors.unsupported("getSQLXML");
  }

  @Override
  public URL getURL(int index) throws SQLException {
    throw SqlErrors.unsupported("getURL");
  }

  @Override
  public URL getURL(String label) throws SQLException {
    throw SqlErrors.unsupported("getURL");
  }

  @Override
  @Deprecated
  public InputStream getUnicodeStream(int index) throws SQLException {
    throw SqlErrors.unsupported("getUnicodeStream");
  }

  @Override
  @Deprecated
  public InputStream getUnicodeStream(String label) throws SQLException {
    throw SqlErrors.unsupported("getUnicodeStream");
  }

  @Override
  public void insertRow() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public boolean isLast() throws SQLException {
    throw SqlErrors.unsupported(SCROLLING);
  }

  @Override
  public boolean last() throws SQLException {
    throw SqlErrors.unsupported(SCROLLING);
  }

  @Override
  public void moveToCurrentRow() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void moveToInsertRow() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public boolean previous() throws SQLException {
    throw SqlErrors.unsupported(SCROLLING);
  }

  @Override
  public void refreshRow() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw SqlErrors.unsupported(SCROLLING);
  }

  @Override
  public boolean rowDeleted() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public boolean rowInserted() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public boolean rowUpdated() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateArray(int index, Array value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateArray(String label, Array value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateAsciiStream(int index, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateAsciiStream(int index, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateAsciiStream(int index, InputStream value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateAsciiStream(String label, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateAsciiStream(String label, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateAsciiStream(String label, InputStream value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBigDecimal(int index, BigDecimal value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBigDecimal(String label, BigDecimal value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBinaryStream(int index, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBinaryStream(int index, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBinaryStream(int index, InputStream value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBinaryStream(String label, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBinaryStream(String label, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBinaryStream(String label, InputStream value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBlob(int index, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBlob(int index, InputStream value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBlob(int index, Blob value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBlob(String label, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBlob(String label, InputStream value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBlob(String label, Blob value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBoolean(int index, boolean value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBoolean(String label, boolean value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBytes(int index, byte[] value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateBytes(String label, byte[] value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateByte(int index, byte value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateByte(String label, byte value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateCharacterStream(int index, Reader value, int length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateCharacterStream(int index, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateCharacterStream(int index, Reader value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateCharacterStream(String label, Reader value, int length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateCharacterStream(String label, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateCharacterStream(String label, Reader value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateClob(int index, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateClob(int index, Reader value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateClob(int index, Clob value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateClob(String label, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateClob(String label, Reader value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateClob(String label, Clob value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateDate(int index, Date value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateDate(String label, Date value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateDouble(int index, double value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateDouble(String label, double value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateFloat(int index, float value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateFloat(String label, float value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateInt(int index, int value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateInt(String label, int value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateLong(int index, long value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateLong(String label, long value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNCharacterStream(int index, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNCharacterStream(int index, Reader value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNCharacterStream(String label, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNCharacterStream(String label, Reader value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNClob(int index, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNClob(int index, Reader value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNClob(int index, NClob value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNClob(String label, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNClob(String label, Reader value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNClob(String label, NClob value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNString(int index, String value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNString(String label, String value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNull(int index) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateNull(String label) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateObject(int index, Object value, int length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateObject(int index, Object value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateObject(String label, Object value, int length) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateObject(String label, Object value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateRef(int index, Ref value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateRef(String label, Ref value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateRowId(int index, RowId value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateRowId(String label, RowId value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateRow() throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateSQLXML(int index, SQLXML value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateSQLXML(String label, SQLXML value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateShort(int index, short value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateShort(String label, short value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateString(int index, String value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateString(String label, String value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateTimestamp(int index, Timestamp value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateTimestamp(String label, Timestamp value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateTime(int index, Time value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }

  @Override
  public void updateTime(String label, Time value) throws SQLException {
    throw SqlErrors.unsupported(UPDATES);
  }
}
