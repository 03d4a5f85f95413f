package dev.eddy.fuzz.compat;

import static dev.eddy.fuzz.compat.SourceColumn.below;
import static dev.eddy.fuzz.compat.SourceColumn.column;
import static dev.eddy.fuzz.compat.SourceColumn.noise;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;

/// The tables that Vortex's releases are given to write. After changing one, write the committed
/// files again with `bin/exchange --save`.
enum SourceTable {
  /// Every type, with nulls and extreme values.
  TYPES(120, types()),
  /// Columns that each lead the compressor to one encoding.
  SHAPES(2040, shapes()),
  /// Several chunks and many zones, in few bytes.
  CHUNKS(140_000, chunks()),
  /// Several zstd frames and pco pages, with nulls between their values.
  PAGES(27_000, pages()),
  /// Chunks and dictionaries at their full size. Too large to commit.
  BULK(140_000, shapes()),
  EMPTY(0, shapes().subList(0, 3)),
  /// A file whose root is the column itself.
  BARE(1500, List.of(column("value", "i32", row -> below(1000, row, 1)).withNulls(9))),
  /// What no release's compressor chooses: `assemble.py` encodes each column as its name says.
  ASSEMBLED(1300, assembled());

  private static final String[] WORDS =
      "final quick deposits sleep über the 河流 special packages haggle slyly 🌊 among even ideas"
          .split(" ");
  private static final double[] SPECIAL_FLOATS = {
    -0.0, 0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  final int rowCount;
  private final List<SourceColumn> columns;

  SourceTable(int rowCount, List<SourceColumn> columns) {
    this.rowCount = rowCount;
    this.columns = columns;
  }

  /// The columns that a release, such as `0.54.0`, can write.
  List<SourceColumn> columns(String release) {
    return columns.stream().filter(column -> column.since() <= minor(release)).toList();
  }

  static int minor(String release) {
    return Integer.parseInt(release.split("\\.")[1]);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static SourceColumn id() {
    return column("id", "i64", row -> (long) row);
  }

  private static List<SourceColumn> types() {
    List<SourceColumn> nullable = new ArrayList<>();
    nullable.add(column("bool", "bool", row -> noise(row, 1) < 0));
    for (int bits = 8; bits <= 64; bits *= 2) {
      int unused = 64 - bits;
      nullable.add(column("i" + bits, "i" + bits, row -> extreme(row) >> unused));
      nullable.add(
          column(
              "u" + bits,
              "u" + bits,
              row -> unused == 0 ? unsigned(extreme(row)) : (Object) (extreme(row) >>> unused)));
    }
    nullable.addAll(
        List.of(
            column("f16", "f16", row -> special(row, half(below(4000, row, 2) / 8.0 - 200))),
            column("f32", "f32", row -> special(row, (float) (noise(row, 3) / 1e15))),
            column("f64", "f64", row -> special(row, noise(row, 4) / 1e9)),
            column("utf8", "utf8", row -> words(row, row % 5)),
            column("binary", "binary", row -> hex(row, row % 17)),
            column("decimal9", "decimal(9,2)", row -> decimal(row, 1, 29, 2)).since(44),
            column("decimal38", "decimal(38,10)", row -> decimal(row, 2, 126, 10)).since(44),
            column("decimal76", "decimal(76,5)", row -> decimal(row % 8, 4, 250, 5)).since(44),
            column("date", "date", row -> below(40_000, row, 5) - 15_000),
            column("date_ms", "date(ms)", row -> 86_400_000 * (below(9000, row, 6) - 500)),
            column("time_s", "time(s)", row -> below(86_400, row, 7)),
            column("time_ns", "time(ns)", row -> below(86_400_000_000_000L, row, 8)),
            column("timestamp_ms", "timestamp(ms)", row -> noise(row, 9) >> 23).since(54),
            column("timestamp_zoned", "timestamp(us,Europe/Paris)", row -> noise(row, 10) >> 13)
                .since(54),
            column("uuid", "uuid", row -> hex(row, 16)).since(95),
            column("list", "list<i32?>", row -> list(row % 4, i -> i == 2 ? null : row * 7L + i)),
            column("lists", "list<list<utf8>>", row -> list(row % 3, i -> list(i, j -> word(row)))),
            column("fixed", "fixed_size_list<f32,3>", row -> list(3, i -> row + i / 4.0)).since(54),
            column(
                "points",
                "list<struct{x: i16, tag: utf8?}>",
                row -> list(row % 3, i -> point(row + i))),
            column("struct", "struct{x: i16, tag: utf8?}", SourceTable::point).since(44),
            column("map", "map<utf8,i64?>", row -> list(row % 4, i -> entry(row, i))).since(95),
            column("variant", "variant", SourceTable::json).since(95)));
    List<SourceColumn> columns = new ArrayList<>(List.of(id(), column("null", "null", _ -> null)));
    nullable.forEach(column -> columns.add(column.withNulls(7)));
    columns.add(column("plain_struct", "struct{x: i16, tag: utf8?}", SourceTable::point));
    columns.add(column("plain_decimal", "decimal(38,10)", row -> decimal(row, 2, 126, 10)));
    columns.add(column("plain_timestamp", "timestamp(ns)", row -> noise(row, 11) >> 3));
    return columns;
  }

  private static List<SourceColumn> shapes() {
    long noon = 1_700_000_000;
    return List.of(
        id(),
        column("prose", "utf8", row -> words(row, 2) + " " + row % 500).withNulls(20),
        column("price", "f64", row -> row % 400 == 7 ? Math.PI : below(900, row, 1) / 100.0)
            .withNulls(11),
        column("packed", "u32", row -> below(row % 211 == 0 ? 1 << 30 : 1 << 11, row, 2)),
        column("offset", "i64", row -> 5_000_000_000L + below(3000, row, 3)).withNulls(5),
        column(
            "around_zero",
            "i32",
            row -> row % 97 == 0 ? noise(row, 4) >> 34 : below(2000, row, 4) - 1000),
        column("constant", "i32", _ -> 42L),
        column("constant_or_null", "utf8", _ -> "the same in every row").withNulls(3),
        column("all_null", "f64?", _ -> null),
        column("mostly_null", "i64?", row -> below(50, row, 5) == 0 ? noise(row, 5) : null),
        column("mostly_one", "i64", row -> below(50, row, 6) == 0 ? noise(row, 6) : 1),
        column("long_runs", "i64", row -> noise(row / 150, 7)),
        column("short_runs", "f64", row -> noise(row / 6, 8) / 3e7),
        column("few_numbers", "i64", row -> noise(below(6, row, 9), 9)).withNulls(13),
        column("few_words", "utf8", SourceTable::word).withNulls(13),
        column(
            "real",
            "f32",
            row ->
                (double)
                    (float)
                        ((1 + below(1 << 23, row, 10) / 1e7) * (row % 300 == 0 ? -row : 1e-20))),
        column("money", "decimal(15,2)", row -> BigDecimal.valueOf(below(5000, row, 11), 2))
            .since(44),
        column(
                "when",
                "timestamp(us)",
                row -> 1_000_000 * (noon + below(8, row, 12) * 86_400 + below(60, row, 13)))
            .withNulls(17),
        column("flag", "bool", row -> row % 300 < 200).withNulls(40),
        column(
                "url",
                "utf8",
                row ->
                    "https://www.example.org/catalogue/departments/"
                        + word(row)
                        + "/items?page="
                        + row % 1700)
            .since(85),
        column("blob", "binary", row -> hex(row, 2)),
        column("tags", "list<utf8>", row -> list(row % 3, i -> word(row + i))),
        column("view_windows", "list<i32>", row -> list(20, i -> (long) (row % 7 + i))).since(65));
  }

  private static List<SourceColumn> chunks() {
    return List.of(
        column("step", "i64", row -> row / 1000 * 5L),
        // Compact files up to 0.58 hold this as zstd frames that share a dictionary.
        column("level", "u8", row -> row < 9000 ? 0 : below(40, row / 200, 1)),
        column(
            "changing",
            "f64?",
            row ->
                row < 131_072
                    ? (Object) (row / 4000 / 4.0)
                    : row % 500 == 0 ? (Object) Double.NaN : null),
        column("word", "utf8?", row -> row / 9000 == 3 ? null : word(row / 700)));
  }

  private static List<SourceColumn> pages() {
    return List.of(
        column(
            "text",
            "utf8?",
            row -> row % 11 == 5 ? null : row % 2 == 0 ? "" + row : "item number " + row),
        column("curve", "i64?", row -> row % 5000 < 70 ? null : (long) row * row),
        column("ticks", "i64", row -> 1_000_003L * (2L * row + below(2, row, 1))));
  }

  private static List<SourceColumn> assembled() {
    IntFunction<Object> wave = row -> Math.round(20_000 * StrictMath.sin(row / 9.0));
    IntFunction<Object> sixthNull = row -> row % 10 == 5 ? null : (Object) (long) row;
    IntFunction<Object> repeats = row -> noise(row % 37, 1) + row / 600;
    IntFunction<Object> cents =
        row -> special(row, row == 9 ? 1e30 : (below(900, row, 2) - 300) * 0.01);
    return List.of(
        id(),
        column("bytebool", "bool", row -> noise(row, 1) < 0).withNulls(5),
        column("chunked", "i16", wave).withNulls(5),
        column("zstd_numbers", "i32?", sixthNull),
        column("pco_classic_consecutive_nulls", "i32?", sixthNull),
        column("zstd_binary", "binary", row -> hex(row % 9, row % 30)).withNulls(5),
        column("zstd_dictionary", "utf8", row -> words(row, 4)).withNulls(5),
        column("zstd_buffers", "utf8", row -> words(row % 40, 4)).withNulls(5),
        column("pco_classic_none", "u64", row -> unsigned(noise(row, 3) >>> row % 64)),
        column("pco_classic_consecutive", "i64", row -> (long) row * row * (row - 900)),
        column("pco_classic_lookback", "i64", repeats).withNulls(90),
        column("pco_classic_conv1", "i32", wave),
        column("pco_classic_conv1_short", "i16", wave),
        column(
            "pco_intmult_consecutive", "i32", row -> 1000L * (row - 500) + (row % 90 == 0 ? 7 : 0)),
        column("pco_intmult_lookback", "u32", row -> 1000 * below(1 << 20, row % 41, 4)),
        column("pco_floatmult_none", "f64", cents).withNulls(5),
        column(
            "pco_floatmult_consecutive", "f32", row -> (double) (float) (double) cents.apply(row)),
        column("pco_floatmult_none_half", "f16", row -> half((double) cents.apply(row) * 10)),
        column(
            "pco_floatquant_none",
            "f64",
            row -> special(row, row % 99 == 0 ? -0.1 * row : (float) (noise(row, 5) / 1e15))),
        column("pco_floatquant_lookback", "f32", row -> half(noise(row % 53, 6) / 1e16)),
        column("pco_dict_none", "f64", row -> special(row, noise(below(20, row, 7), 7) / 1e3)),
        column("pco_dict_consecutive", "i16", row -> noise(row / 40, 8) >> 48),
        column("pco_dict_lookback", "i64", repeats));
  }

  /// The least and greatest values, signed and unsigned, and then noise.
  private static long extreme(int row) {
    long[] edges = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1};
    return row < 2 * edges.length ? edges[row / 2] : noise(row, 0);
  }

  private static BigInteger unsigned(long bits) {
    return new BigInteger(Long.toUnsignedString(bits));
  }

  private static double special(int row, double usual) {
    return row % 101 < SPECIAL_FLOATS.length ? SPECIAL_FLOATS[row % 101] : usual;
  }

  private static double half(double value) {
    return Float.float16ToFloat(Float.floatToFloat16((float) value));
  }

  private static BigDecimal decimal(int row, int words, int bits, int scale) {
    BigInteger unscaled = new BigInteger(HexFormat.of().parseHex(hex(row, 8 * words)));
    return new BigDecimal(unscaled.shiftRight(64 * words - bits), scale);
  }

  private static String hex(int row, int bytes) {
    StringBuilder digits = new StringBuilder();
    while (digits.length() < 2 * bytes) {
      digits.append(HexFormat.of().toHexDigits(noise(row, digits.length())));
    }
    return digits.substring(0, 2 * bytes);
  }

  private static String word(int row) {
    return WORDS[(int) below(WORDS.length, row, 0)];
  }

  private static String words(int row, int count) {
    return String.join(" ", list(count, i -> word(8 * row + i)));
  }

  private static <T> List<T> list(int size, IntFunction<T> element) {
    List<T> list = new ArrayList<>();
    while (list.size() < size) {
      list.add(element.apply(list.size()));
    }
    return list;
  }

  private static Map<String, Object> struct(String first, Object a, String second, Object b) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put(first, a);
    fields.put(second, b);
    return fields;
  }

  private static Map<String, Object> point(int row) {
    return struct("x", row - 50L, "tag", row % 4 == 0 ? null : word(row));
  }

  private static Map<String, Object> entry(int row, int index) {
    return struct("key", "k" + index, "value", index == 1 ? null : (Object) (long) row);
  }

  private static String json(int row) {
    return switch (row % 5) {
      case 0 -> "" + (noise(row, 1) >> row % 64);
      case 1 -> '"' + words(row, row % 20) + '"';
      case 2 -> "[true,null,[]," + row + ".5]";
      case 3 -> "{\"a\":" + row + ",\"b\":{\"c\":\"say \\\"" + word(row) + "\\\"\"}}";
      default -> "false";
    };
  }
}
