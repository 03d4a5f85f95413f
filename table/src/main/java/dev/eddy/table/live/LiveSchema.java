package dev.eddy.table.live;

import dev.eddy.data.DataType;
import dev.eddy.io.index.FileKeys.SortColumn;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.table.tail.TailChunk;
import dev.eddy.table.tail.TailIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The columns of a live table, and what they are for. It is fixed when the table is made, except
/// that nullable columns may be added. Columns are given by their numbers.
///
/// @param key empty if rows are only appended
/// @param order that of the rows within each file
/// @param newestBy the column whose greatest value wins among a key's updates, or -1
public record LiveSchema(
    Fields columns,
    List<Integer> key,
    List<SortColumn> order,
    int newestBy,
    @Nullable Partitioner partitioner) {

  public boolean isKeyed() {
    return !key.isEmpty();
  }

  public KeyFormat keyFormat() {
    return new KeyFormat(key.stream().map(columns::type).toList());
  }

  public TailChunk.Format tailFormat() {
    int leading = order.isEmpty() ? -1 : order.getFirst().column();
    // Bounds find times that come in order, and the key's index finds a key.
    boolean indexed =
        leading >= 0
            && TailIndex.supports(columns.type(leading))
            && columns.type(leading).kind() != DataType.Kind.TIMESTAMP
            && !key.equals(List.of(leading));
    return new TailChunk.Format(
        columns,
        !isKeyed() ? null : keyFormat().isWord() ? Type.U64 : Type.BINARY,
        indexed ? leading : -1);
  }

  /// The columns that a delete must set.
  public List<Integer> deleteColumns() {
    List<Integer> needed = new ArrayList<>(key);
    if (newestBy >= 0) {
      needed.add(newestBy);
      if (partitioner != null) {
        needed.add(partitioner.column());
      }
    }
    return needed;
  }

  /// The columns as an appender checks them: those that place a row take no null.
  public Fields inputColumns() {
    List<Type> types = new ArrayList<>(columns.types());
    List<Integer> placing = deleteColumns();
    if (partitioner != null) {
      placing.add(partitioner.column());
    }
    placing.forEach(column -> types.set(column, types.get(column).withNullability(false)));
    return new Fields(columns.names(), types);
  }

  /// What a stored table becomes when it is opened with this schema, whose options may be left out.
  ///
  /// @throws IllegalArgumentException if they differ in more than new nullable columns
  public LiveSchema reopening(LiveSchema stored, String table) {
    String mismatch = mismatchOfColumns(stored.columns);
    LiveSchema moved = mismatch == null ? stored.withColumns(columns) : stored;
    List<String> wanted = describe();
    for (int i = 0; i < wanted.size() && mismatch == null; i++) {
      String had = moved.describe().get(i);
      if (!wanted.get(i).isEmpty() && !wanted.get(i).equals(had)) {
        mismatch =
            "it was made %s, and not with %s"
                .formatted(had.isEmpty() ? "without that option" : "with " + had, wanted.get(i));
      }
    }
    if (mismatch != null) {
      throw new IllegalArgumentException("cannot open the live table " + table + ": " + mismatch);
    }
    return moved;
  }

  private @Nullable String mismatchOfColumns(Fields stored) {
    for (int i = 0; i < stored.size(); i++) {
      int own = columns.indexOf(stored.name(i));
      if (own < 0) {
        return "it has the column %s, which the schema lacks".formatted(Sql.name(stored.name(i)));
      }
      if (!columns.type(own).equals(stored.type(i))) {
        return "its column %s is %s, and not %s"
            .formatted(Sql.name(stored.name(i)), stored.type(i), columns.type(own));
      }
    }
    for (int i = 0; i < columns.size(); i++) {
      if (stored.indexOf(columns.name(i)) < 0 && !columns.type(i).isNullable()) {
        return "it has no column %s, and a new column must be nullable"
            .formatted(Sql.name(columns.name(i)));
      }
    }
    return null;
  }

  private LiveSchema withColumns(Fields wider) {
    Function<Integer, Integer> moved = column -> wider.indexOf(columns.name(column));
    return new LiveSchema(
        wider,
        key.stream().map(moved).toList(),
        order.stream()
            .map(each -> new SortColumn(moved.apply(each.column()), each.descending()))
            .toList(),
        newestBy < 0 ? -1 : moved.apply(newestBy),
        partitioner == null
            ? null
            : new Partitioner(
                moved.apply(partitioner.column()), partitioner.columnUnit(), partitioner.period()));
  }

  /// Each option as it is called, or an empty text if it is not set.
  public List<String> describe() {
    return List.of(
        option("key", key.stream().map(this::nameOf).toList()),
        option("sortBy", order.stream().map(each -> each.describe(columns)).toList()),
        option("newestBy", newestBy < 0 ? List.of() : List.of(nameOf(newestBy))),
        option(
            "partitionBy",
            partitioner == null
                ? List.of()
                : List.of(nameOf(partitioner.column()), partitioner.period().name())));
  }

  private String nameOf(int column) {
    return Sql.name(columns.name(column));
  }

  private static String option(String name, List<String> arguments) {
    return arguments.isEmpty() ? "" : name + "(" + String.join(", ", arguments) + ")";
  }

  /// The column that tends to grow from one commit to the next, or -1.
  public int timeColumn() {
    return partitioner != null
        ? partitioner.column()
        : order.stream()
            .map(SortColumn::column)
            .filter(column -> columns.type(column).kind() == DataType.Kind.TIMESTAMP)
            .findFirst()
            .orElse(-1);
  }

  /// Without an order, a table with a key is sorted by that.
  public LiveSchema withDefaults() {
    return order.isEmpty()
        ? new LiveSchema(
            columns,
            key,
            key.stream().map(column -> new SortColumn(column, false)).toList(),
            newestBy,
            partitioner)
        : this;
  }
}
