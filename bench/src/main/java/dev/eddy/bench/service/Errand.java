package dev.eddy.bench.service;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.data.Batch;
import java.util.function.Supplier;

/// One kind of request on a [Ledger], with its own cursor, which checks every row that comes back.
/// One thread at a time. It allocates nothing.
final class Errand {
  enum Kind {
    POINT,
    TAKE,
    /// The last rows of a tag, up to an id.
    NEWEST,
    IN_LIST,
    BY_ACCOUNT,
    SCAN;

    /// @param all selects all columns of a ledger that is indexed by account
    Query prepare(Supplier<Select> all) {
      return (switch (this) {
            case POINT -> all.get().where("id = ?");
            case TAKE, SCAN -> all.get();
            case NEWEST -> all.get().where("tag = ? AND id <= ?").reverse().limit(ROWS);
            case IN_LIST -> all.get().where("id IN ?");
            case BY_ACCOUNT -> all.get().lookup("account");
          })
          .prepare();
    }
  }

  /// Requests for a row touch none further from it than this.
  static final int REACH = 500;

  private static final int ROWS = 3;

  final Cursor cursor;
  private final Kind kind;
  private final long rowCount;
  private final StringBuilder text = new StringBuilder(32);
  private final long[] rows = new long[ROWS];
  private long first;
  private long stride;
  private long expected;
  private long seen;
  private long edition;

  Errand(Kind kind, Query query, long rowCount) {
    this.kind = kind;
    this.rowCount = rowCount;
    cursor = query.cursor();
  }

  /// Starts on rows near `row`, which is at least [#REACH] from either end.
  void start(long row) {
    switch (kind) {
      case POINT -> {
        expect(row, 0, 1);
        cursor.setLong(0, Ledger.id(row)).execute();
      }
      case TAKE -> {
        expect(row, -150, ROWS);
        // These numbers mean the same rows in every edition, so any version will do.
        cursor.holdVersion().take(rows, ROWS).releaseVersion();
      }
      case NEWEST -> {
        expect(row, -3, ROWS);
        cursor.setString(0, Ledger.tag(row)).setLong(1, Ledger.id(row)).execute();
      }
      case IN_LIST -> {
        expect(row, 101, ROWS);
        cursor.inList(0).clear().addLong(-1);
        for (long member : rows) {
          cursor.inList(0).addLong(Ledger.id(member));
        }
        cursor.execute();
      }
      case BY_ACCOUNT -> {
        expect(row, -77, ROWS);
        cursor.clearKeys();
        for (long member : rows) {
          cursor.addKey(Ledger.account(member, text));
        }
        cursor.execute();
      }
      case SCAN -> {
        expect(0, 1, rowCount);
        cursor.execute();
      }
    }
  }

  private void expect(long first, long stride, long count) {
    this.first = first;
    this.stride = stride;
    expected = count;
    seen = 0;
    for (int i = 0; i < ROWS; i++) {
      rows[i] = first + i * stride;
    }
  }

  /// Checks the cursor's batch. All rows of one execution must be of one edition.
  void checkBatch() {
    Batch batch = cursor.batch();
    edition = seen == 0 ? batch.longs(2).get(0) : edition;
    for (int at = 0; at < batch.rowCount(); at++, seen++) {
      Ledger.check(batch, at, first + seen * stride, edition, text);
    }
  }

  void checkEnd() {
    if (seen != expected) {
      throw new AssertionError(kind + " at " + first + " gave " + seen + " rows, not " + expected);
    }
  }

  void run(long row) {
    for (start(row); cursor.next(); ) {
      checkBatch();
    }
    checkEnd();
  }
}
