package dev.eddy.io.index;

import dev.eddy.data.DataType;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// What a file says about its keys: the order of its rows, and its indexes. Immutable.
///
/// It is one flatbuffer among the metadata, which other readers never look at.
///
/// @param order empty if none is recorded
public record FileKeys(List<SortColumn> order, List<Index> indexes) {
  public static final FileKeys NONE = new FileKeys(List.of(), List.of());

  /// An index of another version is passed over.
  public static final int INDEX_VERSION = 1;

  public static final int MAX_INDEXES = 16;
  public static final int MAX_SORT_COLUMNS = 64;

  // The slots of the root.
  public static final int ORDER = 0;
  public static final int INDEXES = 1;

  // The slots of an index.
  public static final int VERSION = 0;
  public static final int COLUMNS = 1;
  public static final int KEY_COUNT = 2;
  public static final int DISTINCT = 3;
  public static final int MIN_WORD = 4;
  public static final int MAX_WORD = 5;
  public static final int LAST_HASHES = 6;
  public static final int SEGMENTS = 7;

  /// Rows are in the order of `ORDER BY` on these, with nulls last.
  ///
  /// @param column the number of a top-level column
  public record SortColumn(int column, boolean descending) {
    /// Whether rows can be sorted by a column of this type.
    public static boolean supports(Type type) {
      return type.shape() == Shape.BITS
          || (type.width() > 0 && type.kind() != DataType.Kind.VARIANT);
    }

    /// As in SQL.
    public String describe(Fields fields) {
      return Sql.name(fields.name(column)) + (descending ? " DESC" : "");
    }
  }

  /// All that is known of an index while its file is closed.
  ///
  /// @param number its place in the file's list
  /// @param columns numbers of top-level columns
  /// @param keyCount the rows that have no null in those
  /// @param distinct whether no two rows have the same key
  /// @param minWord the least [KeyBuffer#word], as unsigned
  public record Index(
      int number,
      List<Integer> columns,
      long keyCount,
      boolean distinct,
      long minWord,
      long maxWord) {
    /// Its columns, for people to read.
    public String describe(Fields fields) {
      return columns.stream().map(fields::name).map(Sql::name).collect(Collectors.joining(", "));
    }

    /// False if no key has this [KeyBuffer#word].
    public boolean mayHold(long word) {
      return keyCount > 0 && Long.compareUnsigned(word - minWord, maxWord - minWord) <= 0;
    }
  }

  public static FileKeys read(FlatBuffer flat, Fields columns, long rowCount) {
    int sorted = flat.reference(flat.root(), ORDER);
    int listed = flat.reference(flat.root(), INDEXES);
    Corrupt.unless(
        flat.length(sorted, 4) <= MAX_SORT_COLUMNS && flat.length(listed, 4) <= MAX_INDEXES,
        "the file lists too many keys");
    List<SortColumn> order = new ArrayList<>();
    for (int i = 0; i < flat.length(sorted, 4); i++) {
      long entry = flat.unsignedAt(flat.element(sorted, i, 4), 4);
      order.add(new SortColumn(column(entry >>> 1, columns), (entry & 1) != 0));
      Corrupt.unless(
          SortColumn.supports(columns.type(order.getLast().column())),
          "the file is said to be sorted by a column that has no order");
    }
    List<Index> indexes = new ArrayList<>();
    for (int i = 0; i < flat.length(listed, 4); i++) {
      int table = flat.referenceAt(listed, i);
      if (flat.unsigned(table, VERSION, 2) == INDEX_VERSION) {
        indexes.add(readIndex(flat, table, i, columns, rowCount));
      }
    }
    return new FileKeys(List.copyOf(order), List.copyOf(indexes));
  }

  private static Index readIndex(
      FlatBuffer flat, int table, int number, Fields columns, long rowCount) {
    int listed = flat.reference(table, COLUMNS);
    List<Integer> key = new ArrayList<>();
    for (int i = 0; i < Math.min(flat.length(listed, 4), KeyFormat.MAX_COLUMNS + 1); i++) {
      key.add(column(flat.unsignedAt(flat.element(listed, i, 4), 4), columns));
    }
    long keyCount = flat.unsigned(table, KEY_COUNT, 8);
    Corrupt.unless(
        KeyFormat.objection(key, key.stream().map(columns::type).toList()) == null
            && keyCount >= 0
            && keyCount <= rowCount,
        "an index does not suit its file");
    return new Index(
        number,
        List.copyOf(key),
        keyCount,
        flat.bool(table, DISTINCT),
        flat.unsigned(table, MIN_WORD, 8),
        flat.unsigned(table, MAX_WORD, 8));
  }

  private static int column(long number, Fields columns) {
    Corrupt.unless(number < columns.size(), "a key names a column that the file lacks");
    return (int) number;
  }
}
