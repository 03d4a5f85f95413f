package dev.eddy.jdbc;

import dev.eddy.error.BadQueryException;
import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.text.Sql;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransientException;
import java.time.DateTimeException;
import org.jspecify.annotations.Nullable;

/// The exceptions that the driver throws, each with its SQL state.
final class SqlErrors {
  private SqlErrors() {}

  static SQLFeatureNotSupportedException unsupported(String feature) {
    return new SQLFeatureNotSupportedException("Eddy does not support " + feature, "0A000");
  }

  static SQLException connectionClosed() {
    return new SQLNonTransientConnectionException("the connection is closed", "08003");
  }

  static SQLException cannotConnect(String reason, @Nullable Throwable cause) {
    return new SQLNonTransientConnectionException(reason, "08001", cause);
  }

  /// A call that does not suit the object's state.
  static SQLException outOfTurn(String reason) {
    return new SQLNonTransientException(reason, "HY010");
  }

  static SQLException badArgument(String reason) {
    return new SQLNonTransientException(reason, "HY024");
  }

  /// @param what a column or a parameter
  static SQLException noSuch(String what, int index, int count) {
    return new SQLNonTransientException(
        "there is no %s %d: there are %d, counted from 1".formatted(what, index, count), "07009");
  }

  static SQLException cannotConvert(Object value, String target) {
    return new SQLDataException(
        "cannot convert the %s %s to %s"
            .formatted(value.getClass().getSimpleName(), Sql.brief(value.toString()), target),
        "22018");
  }

  static SQLException outOfRange(Object value, String target) {
    return new SQLDataException(Sql.brief(value.toString()) + " does not fit " + target, "22003");
  }

  /// For a failure while a statement is prepared.
  static SQLException ofPreparing(RuntimeException failure) {
    if (!(failure instanceof BadQueryException)) {
      return ofRunning(failure);
    }
    return failure.getCause() instanceof UnsupportedException
        ? new SQLFeatureNotSupportedException(failure.getMessage(), "0A000", failure)
        : new SQLSyntaxErrorException(failure.getMessage(), "42000", failure);
  }

  /// For a failure while a statement runs or its rows are read.
  static SQLException ofRunning(RuntimeException failure) {
    String message = failure.getMessage();
    return switch (failure) {
      case BadQueryException _ -> new SQLDataException(message, "22000", failure);
      case DateTimeException _ -> new SQLDataException(message, "22008", failure);
      case UnsupportedException _ -> new SQLFeatureNotSupportedException(message, "0A000", failure);
      case CancelledException _ -> new SQLException(message, "57014", failure);
      case LimitReachedException _ -> new SQLTransientException(message, "53200", failure);
      case EddyIoException _ -> new SQLTransientException(message, "58030", failure);
      case CorruptFileException _ -> new SQLNonTransientException(message, "XX001", failure);
      default -> new SQLException(message, "HY000", failure);
    };
  }
}
