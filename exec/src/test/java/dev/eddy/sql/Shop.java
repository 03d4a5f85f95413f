package dev.eddy.sql;

import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.tables.Results;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Consumer;

/// Two small tables, and statements on them that between them use every operator.
final class Shop {
  static final int ORDER_ROWS = 3000;
  static final int USER_ROWS = 1200;

  static final byte[] ORDERS = orders();
  static final byte[] USERS = users(USER_ROWS, "user");

  static final List<String> STATEMENTS =
      List.of(
          "SELECT u.name, sum(o.total) FROM orders o JOIN users u ON o.buyer = u.id GROUP BY ALL",
          "SELECT o.id, u.name FROM orders o FULL JOIN users u ON o.note = u.name AND o.buyer = u.id",
          "SELECT u.id, o.total FROM users u LEFT JOIN orders o ON o.buyer = u.id AND o.total > u.age",
          "SELECT id FROM users WHERE id NOT IN (SELECT buyer FROM orders WHERE buyer > 90)",
          "SELECT a.id, b.note FROM orders a ASOF JOIN orders b ON a.shop = b.shop AND a.total > b.total",
          "SELECT count(*) FROM users u JOIN orders o ON o.total BETWEEN u.id AND u.id + 1",
          "SELECT count(*), max(b.note) FROM users u JOIN orders b ON u.age = b.shop + 18 WHERE u.id < 99",
          "SELECT id, (SELECT max(total) FROM orders WHERE buyer < u.age) FROM users u WHERE id < 50",
          "WITH t AS (SELECT buyer, max(note) AS n FROM orders GROUP BY 1)"
              + " SELECT a.n FROM t a JOIN t b ON a.buyer = b.buyer + 1 ORDER BY 1",
          "SELECT id FROM users UNION SELECT buyer FROM orders EXCEPT VALUES (1), (2)",
          "SELECT shop, tag, count(*) FROM orders, unnest(tags) t(tag) GROUP BY ROLLUP (shop, tag)",
          "SELECT id, sum(total) OVER (PARTITION BY shop ORDER BY id ROWS 9 PRECEDING) FROM orders",
          "SELECT shop, median(total), string_agg(DISTINCT note, ',' ORDER BY note) FROM orders GROUP BY 1",
          "SELECT o.id, u.name FROM orders o JOIN users u ON u.id = o.buyer WHERE o.id IN (7, 900, 2500)");

  private Shop() {}

  private static byte[] write(Schema schema, Consumer<TableWriter> rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Eddy eddy = Eddy.create();
        TableWriter out =
            eddy.write(Channels.newChannel(bytes), schema)
                .blockRows(1024)
                .segmentBytes(1024)
                .open()) {
      rows.accept(out);
      out.commit();
    }
    return bytes.toByteArray();
  }

  private static byte[] orders() {
    Schema schema =
        Schema.builder()
            .add("id", DataType.i64())
            .add("buyer", DataType.i32().nullable())
            .add("shop", DataType.i32())
            .add("total", DataType.i64())
            .add("note", DataType.utf8())
            .add("tags", DataType.list(DataType.i32()))
            .build();
    Random random = new Random(3);
    return write(
        schema,
        out -> {
          for (int row = 0; row < ORDER_ROWS; row++) {
            // Most orders are of one shop, which no partitioning can split.
            out.setLong(0, row)
                .setLong(2, row % 4 == 0 ? row % 7 : 0)
                .setLong(3, row * 7919L % ORDER_ROWS);
            if (row % 50 == 49) {
              out.setNull(1);
            } else {
              out.setLong(1, random.nextInt(USER_ROWS + 100));
            }
            out.setString(4, "a note that is long " + random.nextInt(400)).beginList(5);
            for (int tag = 0; tag < row % 3; tag++) {
              out.setLong(tag, random.nextInt(9));
            }
            out.endList().endRow();
          }
        });
  }

  /// Users from 0, whose names are `prefix` and their ids.
  static byte[] users(int rows, String prefix) {
    Schema schema =
        Schema.builder()
            .add("id", DataType.i64())
            .add("name", DataType.utf8())
            .add("age", DataType.i32())
            .build();
    return write(
        schema,
        out -> {
          for (int row = 0; row < rows; row++) {
            out.setLong(0, row).setString(1, prefix + row).setLong(2, 18 + row % 60).endRow();
          }
        });
  }

  static Catalog open(Eddy eddy) {
    return eddy.catalog()
        .add("orders", eddy.open(MemorySegment.ofArray(ORDERS)).index("id"))
        .add("users", eddy.open(MemorySegment.ofArray(USERS)));
  }

  /// Executes a cursor, and returns its rows as text, sorted.
  static List<String> rows(Cursor cursor) {
    List<String> rows = new ArrayList<>();
    for (cursor.execute(); cursor.next(); ) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        StringJoiner line = new StringJoiner(" ");
        for (int column = 0; column < cursor.schema().size(); column++) {
          line.add(String.valueOf(Results.value(cursor.batch().column(column), row)));
        }
        rows.add(line.toString());
      }
    }
    Collections.sort(rows);
    return rows;
  }
}
