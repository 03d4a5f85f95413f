package dev.eddy.fuzz.sql;

import java.sql.SQLException;
import java.util.List;

/// Tables that all have the same columns, with values that meet often, in different sizes and
/// shapes.
///
/// `id` and `w` are unique and never null: the one dense, the other sparse. `k`, `m` and `u` are
/// small integers of several types. `f` has NaN and -0.0, and its sums are exact in any order. `s`
/// has few values, and so a dictionary; `x` has many, some of them long, and is unique where it has
/// no nulls. `l` is a list.
final class SampleTables {
  /// @param position which row of the table in `id` order comes at each `j`
  /// @param skewed whether most rows have the same keys
  record Sample(String name, int rows, String position, boolean hasNulls, boolean skewed) {}

  /// Smallest first.
  static final List<Sample> ALL =
      List.of(
          new Sample("none", 0, "j", false, false),
          new Sample("one", 1, "j + 2", false, false),
          new Sample("a", 7, "j", true, false),
          new Sample("b", 11, "j * 4 % 11", true, false),
          new Sample("c", 13, "j", false, false),
          new Sample("skew", 41, "40 - j", true, true),
          new Sample("mid", 211, "j * 37 % 211", true, false),
          new Sample("sorted", 700, "j", false, false),
          new Sample("big", 1501, "j * 601 % 1501", true, true));

  private SampleTables() {}

  static void load(Oracle oracle) throws SQLException {
    for (Sample sample : ALL) {
      oracle.create(sample.name, query(sample), "id", sample.hasNulls ? "w" : "x");
    }
  }

  static String query(Sample sample) {
    int keys = 4 + sample.rows / 8;
    List<String> columns =
        List.of(
            (sample.hasNulls ? "# % " + keys : "i // 3") + ")::INTEGER AS k",
            "# % 9 - 2)::SMALLINT AS m",
            "# % 6)::" + (sample.rows % 3 == 1 ? "UINTEGER" : "UTINYINT") + " AS u",
            "['0', '-0.0', 'NaN', '1', '2', '2.5', '-1', '3'][1 + # % 8])::DOUBLE AS f",
            "# % 12 / 2)::DECIMAL(" + (sample.rows % 2 == 0 ? "18,3" : "9,2") + ") AS d",
            "['', 'a', 'b', 'é', 'a rather long piece of text'][1 + # % 5]) AS s",
            "if(i % 3 = 0, 'a rather long key ', 'k') || "
                + (sample.hasNulls ? "# % " + 2 * keys : "i")
                + ") AS x",
            "DATE '2024-02-27' + (# % 7)::INTEGER) AS day",
            "# % 3 = 0) AS p",
            "range(# % 4))::INTEGER[] AS l");
    StringBuilder sql = new StringBuilder("SELECT i AS id, if(i < 4, i, i * 1000003007) AS w");
    for (int c = 0; c < columns.size(); c++) {
      String random = "(hash(i, %d, %d) >> 8)::BIGINT".formatted(c, sample.rows);
      String value = sample.skewed ? "if(i % 4 = 0, " + random + ", 1)" : random;
      String isNull = sample.hasNulls ? random + " // 1000 % 6 = 0" : "false";
      sql.append(", if(")
          .append(isNull)
          .append(", NULL, ")
          .append(columns.get(c).replace("#", value));
    }
    return sql
        + " FROM (SELECT %s AS i FROM range(%d) t(j))".formatted(sample.position, sample.rows);
  }
}
