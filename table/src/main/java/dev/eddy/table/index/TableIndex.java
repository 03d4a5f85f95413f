package dev.eddy.table.index;

import dev.eddy.io.index.FileKeys;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.part.Derived;
import dev.eddy.table.part.Part;
import dev.eddy.table.tail.TailIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finds the rows of a table by a key. Each part is covered either by the index that it stores, or
/// by one of a few that were built in memory. Deleted rows are still in those. Immutable.
public final class TableIndex extends Derived {
  /// The index that a part stores.
  ///
  /// @param part its number in the table
  /// @param filter null unless it has been loaded
  public record Stored(int part, FileKeys.Index description, @Nullable KeyFilter filter) {}

  /// The index of a chunk of a live table's tail.
  ///
  /// @param part its number in the table
  public record Tail(int part, TailIndex keys) {}

  private final KeyColumns columns;
  private final boolean distinct;
  private final boolean requested;
  private final BuiltIndex[] built;
  private final Stored[] stored;

  /// Null unless it is of a live table. Set before it is shared.
  private Tail @Nullable [] tails;

  /// Takes a reference to each built index and each filter.
  TableIndex(
      KeyColumns columns,
      boolean distinct,
      boolean requested,
      List<BuiltIndex> built,
      List<Stored> stored) {
    this.columns = columns;
    this.distinct = distinct;
    this.requested = requested;
    this.built = built.toArray(BuiltIndex[]::new);
    this.stored = stored.toArray(Stored[]::new);
    forEachOwned(Derived::retain);
  }

  /// The key of a live table, in which at most one row has each key and has not ended.
  ///
  /// @param tails the newest first
  public static TableIndex live(KeyColumns columns, List<Tail> tails, List<Stored> stored) {
    TableIndex index = new TableIndex(columns, true, true, List.of(), stored);
    index.tails = tails.toArray(Tail[]::new);
    return index;
  }

  /// Null unless it is the key of a live table.
  public Tail @Nullable [] tails() {
    return tails;
  }

  /// The indexes that every part with rows stores. It reads nothing.
  public static List<TableIndex> storedIn(PartList parts) {
    int[] filled =
        IntStream.range(0, parts.partCount()).filter(i -> parts.part(i).rowCount() > 0).toArray();
    Part first = parts.part(filled.length == 0 ? 0 : filled[0]);
    List<TableIndex> found = new ArrayList<>();
    for (FileKeys.Index candidate : first.keys().indexes()) {
      KeyColumns columns =
          new KeyColumns(
              candidate.columns().stream().map(i -> ColumnPath.of(first.columns(), i)).toList());
      List<Stored> stored = new ArrayList<>();
      for (int part : filled) {
        FileKeys.Index index = columns.storedIn(parts, part);
        if (index != null) {
          stored.add(new Stored(part, index, null));
        }
      }
      if (stored.size() == filled.length) {
        boolean distinct = stored.stream().allMatch(each -> each.description().distinct());
        found.add(new TableIndex(columns, distinct, false, List.of(), stored));
      }
    }
    return found;
  }

  public KeyColumns columns() {
    return columns;
  }

  /// Whether no key is known to have two live rows. Stored indexes are not compared with one
  /// another, so a search must still look out for a second.
  public boolean isDistinct() {
    return distinct;
  }

  /// Whether it was asked for, and not just found in the files.
  public boolean isRequested() {
    return requested;
  }

  public int builtCount() {
    return built.length;
  }

  public BuiltIndex built(int number) {
    return built[number];
  }

  public int storedCount() {
    return stored.length;
  }

  public Stored stored(int number) {
    return stored[number];
  }

  private void forEachOwned(Consumer<Derived> action) {
    for (BuiltIndex index : built) {
      action.accept(index.keys());
    }
    for (Stored index : stored) {
      if (index.filter() != null) {
        action.accept(index.filter());
      }
    }
  }

  @Override
  protected void free() {
    forEachOwned(Derived::release);
  }
}
