package dev.eddy.testkit.model;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.data.BinaryColumn;
import dev.eddy.data.Column;
import dev.eddy.data.ListColumn;
import dev.eddy.error.EddyException;
import dev.eddy.expr.Expr;
import dev.eddy.testkit.tables.Results;

/// Reads files that may hold anything, as a careful caller would: at a cost that no count in the
/// file can raise.
public final class Untrusted {
  private static final int MOST_ROWS = 10_000;
  private static final int MOST_BYTES = 4096;

  private Untrusted() {}

  /// Runs `action`, which may fail only with an [EddyException]. Returns that, or null.
  ///
  /// Eddy reports a bounds error as corruption. With checked spans it means that a decoder would
  /// have read outside its own buffer, so here it is a failure.
  public static EddyException attempt(Runnable action) {
    try {
      action.run();
      return null;
    } catch (EddyException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof IndexOutOfBoundsException) {
          throw new AssertionError("only the JVM's bounds check stopped an access", e);
        }
      }
      return e;
    }
  }

  /// Reads one column's first rows, and a few scattered ones.
  public static void readColumn(Table table, String name) {
    try (Query query = table.select(Expr.column(name)).prepare();
        Cursor cursor = query.cursor()) {
      long last = table.rowCount() - 1;
      attempt(() -> read(cursor.take(new long[] {last / 2}, last < 0 ? 0 : 1)));
      attempt(() -> read(cursor.take(new long[] {last, 0}, last < 0 ? 0 : 2)));
      read(cursor.execute(0, MOST_ROWS));
    }
  }

  public static void read(Cursor cursor) {
    while (cursor.next()) {
      read(cursor.batch());
    }
  }

  public static void read(Batch batch) {
    for (int column = 0; column < batch.schema().size(); column++) {
      for (int row = 0; row < batch.rowCount(); row++) {
        read(batch.column(column), row, 0);
      }
    }
  }

  private static void read(Column column, int row, int depth) {
    switch (column.type().kind()) {
      case UTF8, VARIANT, BINARY, UUID -> {
        BinaryColumn bytes = column.asBinaries();
        if (bytes.length(row) > MOST_BYTES) {
          bytes.byteAt(row, bytes.length(row) - 1);
        } else {
          Results.value(column, row);
        }
      }
      case STRUCT -> {
        for (int field = 0; field < column.asStructs().schema().size(); field++) {
          read(column.asStructs().column(field), row, depth);
        }
      }
      case LIST, FIXED_SIZE_LIST, MAP -> {
        ListColumn lists = column.asLists();
        if (lists.length(row) > 0) {
          read(lists.elements(), lists.offset(row) + lists.length(row) - 1, depth + 1);
        }
        if (lists.length(row) > 1 && depth < 4) {
          read(lists.elements(), lists.offset(row), depth + 1);
        }
      }
      default -> Results.value(column, row);
    }
  }
}
