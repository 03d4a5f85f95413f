package dev.eddy.table.index;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Type;
import dev.eddy.table.PartList;
import dev.eddy.table.part.Derived;
import dev.eddy.table.part.Part;
import dev.eddy.table.rows.RowSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Makes a [TableIndex]. It takes the indexes that parts store, and those that other tables have
/// built on the same parts. The caller then adds the keys of the parts that are left. One thread at
/// a time.
public final class IndexBuilder implements AutoCloseable {
  /// Each key is searched for in every built index, so beyond this many the smallest are built
  /// again as one.
  private static final int MOST_BUILT = 8;

  /// A table's filters may fill this fraction of the memory limit.
  private static final int FILTER_SHARE = 8;

  /// What a built index depends on, besides its parts.
  private record Recipe(KeyColumns columns, List<Type> types, boolean distinct) {}

  private final PartList parts;
  private final @Nullable RowSet deleted;
  private final Recipe recipe;
  private final KeyFormat format;
  private final MemoryAccount memory;
  private final IdentityHashMap<Part, Integer> numbers = new IdentityHashMap<>();
  private final BitSet covered = new BitSet();
  private final List<TableIndex.Stored> stored = new ArrayList<>();
  private final List<BuiltIndex> shared = new ArrayList<>();

  /// Holds a reference to each.
  private final List<Derived> held = new ArrayList<>();

  private @Nullable BuiltIndex fresh;

  /// Which of its parts the last row was in.
  private int freshPart;

  /// Borrows `parts` and `deleted`.
  ///
  /// @param distinct whether two live rows with one key are an error
  public IndexBuilder(
      PartList parts,
      @Nullable RowSet deleted,
      KeyColumns columns,
      boolean distinct,
      MemoryAccount memory) {
    this.parts = parts;
    this.deleted = deleted;
    this.memory = memory;
    List<Type> types = columns.typesIn(parts.columns());
    format = new KeyFormat(types);
    recipe = new Recipe(columns, types.stream().map(Type::nullable).toList(), distinct);
    for (int i = 0; i < parts.partCount(); i++) {
      numbers.put(parts.part(i), i);
      covered.set(i, parts.part(i).rowCount() == 0);
    }
  }

  public KeyColumns columns() {
    return recipe.columns();
  }

  public KeyFormat format() {
    return format;
  }

  /// Returns the numbers of the parts whose keys must be added. It may wait for reads.
  public BitSet start() {
    takeStored();
    if (isShareable()) {
      takeShared();
    }
    BitSet left = new BitSet();
    left.set(0, parts.partCount());
    left.andNot(covered);
    if (!left.isEmpty()) {
      List<Part> listed = left.stream().mapToObj(parts::part).toList();
      KeyIndex keys = new KeyIndex(format, listed, recipe.distinct(), memory);
      held.add(keys);
      fresh = new BuiltIndex(keys, parts, numbers);
    }
    return left;
  }

  private void takeStored() {
    // With one part, a filter would save at most the one block that a search reads.
    long room = parts.partCount() == 1 ? 0 : memory.pool().limit() / FILTER_SHARE;
    for (int i = covered.nextClearBit(0); i < parts.partCount(); i = covered.nextClearBit(i + 1)) {
      FileKeys.Index index = recipe.columns().storedIn(parts, i);
      // Only its keys can tell whether those that repeat are all in deleted rows.
      if (index != null && (index.distinct() || !recipe.distinct())) {
        KeyFilter filter = null;
        if (index.keyCount() > 0 && KeyFilter.byteSize(index) <= room) {
          room -= KeyFilter.byteSize(index);
          filter = KeyFilter.of(parts.part(i), index, memory);
          held.add(filter);
        }
        stored.add(new TableIndex.Stored(i, index, filter));
        covered.set(i);
      }
    }
  }

  /// Another table may give the same file other folders.
  private boolean isShareable() {
    return recipe.columns().paths().stream()
        .allMatch(path -> parts.column(path).partition() == null);
  }

  private void takeShared() {
    Set<KeyIndex> seen = new HashSet<>();
    for (int i = covered.nextClearBit(0); i < parts.partCount(); i = covered.nextClearBit(i + 1)) {
      KeyIndex keys = Derived.find(parts.part(i), recipe, KeyIndex.class);
      if (keys == null) {
        continue;
      }
      held.add(keys);
      BuiltIndex index = seen.add(keys) ? new BuiltIndex(keys, parts, numbers) : null;
      if (index != null
          && 2 * index.rowsInTable() >= keys.rowCount()
          && !partsOf(index).intersects(covered)) {
        shared.add(index);
        covered.or(partsOf(index));
      }
    }
    dropSmallest();
  }

  /// Leaves room for the new index. Once it must merge, it takes each that is no larger than all
  /// those before, so that a row is indexed again only a logarithmic number of times.
  private void dropSmallest() {
    long left =
        parts.rowCount() - covered.stream().mapToLong(part -> parts.part(part).rowCount()).sum();
    if (shared.size() + Long.signum(left) <= MOST_BUILT) {
      return;
    }
    shared.sort(Comparator.comparingLong(BuiltIndex::rowsInTable));
    while (!shared.isEmpty()
        && (shared.size() >= MOST_BUILT || shared.getFirst().rowsInTable() <= left)) {
      BuiltIndex smallest = shared.removeFirst();
      covered.andNot(partsOf(smallest));
      left += smallest.rowsInTable();
    }
  }

  private BitSet partsOf(BuiltIndex index) {
    BitSet present = new BitSet();
    index.keys().parts().stream().map(numbers::get).filter(Objects::nonNull).forEach(present::set);
    return present;
  }

  /// Adds the key of a row, which comes after those so far and is not void. Returns another live
  /// row that has that key if that is an error, and otherwise [KeyIndex#ABSENT].
  public long add(KeyBuffer keys, int key, long row) {
    BuiltIndex into = requireNonNull(fresh);
    while (into.ownRow(freshPart, row) >= into.keys().start(freshPart + 1)) {
      freshPart++;
    }
    long first = into.keys().add(keys, key, into.ownRow(freshPart, row));
    if (!recipe.distinct() || !isLive(row)) {
      return KeyIndex.ABSENT;
    }
    long other = firstLive(into, first, row);
    for (int i = 0; i < shared.size() && other == KeyIndex.ABSENT; i++) {
      KeyIndex older = shared.get(i).keys();
      other = firstLive(shared.get(i), older.first(keys, key, older.hash(keys, key)), row);
    }
    return other;
  }

  private long firstLive(BuiltIndex index, long first, long except) {
    for (long own = first; own != KeyIndex.ABSENT; own = index.keys().next(own)) {
      long row = index.tableRow(own);
      if (row != KeyIndex.ABSENT && row != except && isLive(row)) {
        return row;
      }
    }
    return KeyIndex.ABSENT;
  }

  private boolean isLive(long row) {
    return deleted == null || !deleted.contains(row);
  }

  /// The caller holds the first reference.
  public TableIndex finish() {
    List<BuiltIndex> built = new ArrayList<>(shared);
    if (fresh != null) {
      built.add(fresh);
      if (isShareable()) {
        fresh.keys().offer(fresh.keys().parts(), recipe);
      }
    }
    boolean distinct =
        recipe.distinct()
            || (built.isEmpty() && stored.stream().allMatch(each -> each.description().distinct()));
    return new TableIndex(recipe.columns(), distinct, true, built, stored);
  }

  @Override
  public void close() {
    held.forEach(Derived::release);
  }
}
