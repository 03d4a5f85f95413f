package dev.eddy.fuzz.expression;

import dev.eddy.Cursor;
import dev.eddy.Select;
import dev.eddy.Table;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/// Which rows of a [RandomTable] a query reads, in Eddy's calls and in DuckDB's words.
///
/// @param numbers the two ends of a range, or the rows to take, or the keys to look up
/// @param deletesSome whether every third row is deleted
record RowAccess(Kind kind, long[] numbers, boolean deletesSome) {
  enum Kind {
    RANGE,
    TAKE,
    LOOKUP
  }

  /// Rows and keys repeat. Odd keys are missing, as are those beyond either end.
  static RowAccess of(Random random, int rows) {
    boolean deletesSome = random.nextInt(5) == 0;
    int count = random.nextInt(random.nextBoolean() ? 12 : 300);
    return switch (random.nextInt(8)) {
      case 0 ->
          new RowAccess(
              Kind.TAKE,
              rows == 0 ? new long[0] : random.longs(count, 0, rows).toArray(),
              deletesSome);
      case 1 ->
          new RowAccess(Kind.LOOKUP, random.longs(count, -2, 2L * rows + 2).toArray(), deletesSome);
      case 2, 3 ->
          new RowAccess(
              Kind.RANGE, new long[] {random.nextInt(40), 40 + random.nextInt(600)}, deletesSome);
      default -> new RowAccess(Kind.RANGE, new long[] {0, Long.MAX_VALUE}, deletesSome);
    };
  }

  Select select(Table table, Function<Table, Select> query) {
    RoaringBitmap deleted = new RoaringBitmap();
    for (int row = 0; row < table.rowCount(); row += 3) {
      deleted.add(row);
    }
    Table live = deletesSome ? table.withoutRows(deleted) : table;
    return kind == Kind.LOOKUP
        ? query.apply(live.index(RandomTable.KEY)).lookup(RandomTable.KEY)
        : query.apply(live);
  }

  /// The same, cut to its first row or key.
  RowAccess first() {
    long[] first =
        kind == Kind.RANGE
            ? new long[] {numbers[0], Math.min(numbers[1], numbers[0] + 1)}
            : Arrays.copyOf(numbers, Math.min(numbers.length, 1));
    return new RowAccess(kind, first, deletesSome);
  }

  Cursor start(Cursor cursor) {
    return switch (kind) {
      case RANGE -> cursor.execute(numbers[0], numbers[1]);
      case TAKE -> cursor.take(numbers, numbers.length);
      case LOOKUP -> {
        cursor.clearKeys();
        LongStream.of(numbers).forEach(cursor::addKey);
        yield cursor.execute();
      }
    };
  }

  /// A relation with those rows, whose column `rowid` gives their order.
  String forDuckDb(String table) {
    String live = deletesSome ? "t.rowid % 3 <> 0" : "TRUE";
    if (kind == Kind.RANGE) {
      return "(SELECT t.*, t.rowid AS rowid FROM %s t WHERE %s AND t.rowid >= %d AND t.rowid < %d)"
          .formatted(table, live, numbers[0], numbers[1]);
    }
    String asked =
        "(SELECT unnest(%s::BIGINT[]) AS wanted, unnest(range(%d)) AS place)"
            .formatted(Arrays.toString(numbers), numbers.length);
    return "(SELECT t.*, place AS rowid FROM %s t JOIN %s ON t.%s = wanted WHERE %s)"
        .formatted(table, asked, kind == Kind.TAKE ? "rowid" : RandomTable.KEY, live);
  }
}
