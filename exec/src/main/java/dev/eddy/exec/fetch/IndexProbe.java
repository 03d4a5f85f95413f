package dev.eddy.exec.fetch;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.pin.Pins;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.Failures;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.io.index.StoredIndex;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Prefetcher;
import dev.eddy.memory.Span;
import dev.eddy.table.index.BuiltIndex;
import dev.eddy.table.index.KeyFilter;
import dev.eddy.table.index.KeyIndex;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.part.Part;
import dev.eddy.table.rows.Endings;
import dev.eddy.table.snapshot.Snapshot;
import dev.eddy.table.tail.TailIndex;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/// Finds the rows of some keys in a [TableIndex]. Built indexes are searched at once, and stored
/// ones in steps, through the cache. One thread at a time.
final class IndexProbe {
  /// The searches whose cache misses, or whose reads, overlap.
  private static final int TILE = 128;

  /// Bounds the work of a step.
  private static final int FILTERINGS_PER_STEP = 32 * 1024;

  /// Takes what is found, in no order.
  interface Matches {
    /// Takes a row, which may be deleted, or have been given already. Returns false to give up.
    boolean add(int key, long row);

    /// Whether it has the only row that a key of a live table can have.
    default boolean isSettled(int key) {
      return false;
    }
  }

  private final TableInput table;
  private final TaskContext context;
  private final Matches matches;
  private final long[] hashes = new long[TILE];

  /// For each key of a tile, the newest tail that may have it.
  private final int[] firstTails = new int[TILE];

  /// Null unless there are several keys, and the table is live. Asking whether a row has ended then
  /// misses the cache, so matches are held back until those misses can overlap.
  private @Nullable Endings endings;

  private final int[] heldKeys = new int[TILE];
  private final long[] heldRows = new long[TILE];
  private int held;

  private boolean gaveUp;

  /// Made for the first index that has stored parts.
  private @Nullable StoredSearch stored;

  private boolean searchesStored;

  /// Keeps loads that only warm the processor's cache from being optimized away.
  @SuppressWarnings("unused")
  private long touched;

  IndexProbe(TableInput table, TaskContext context, Matches matches) {
    this.table = table;
    this.context = context;
    this.matches = matches;
  }

  /// Borrows `index` until it stops, and `keys` for this call. Never blocks.
  void start(TableIndex index, KeyBuffer keys) {
    gaveUp = false;
    held = 0;
    Snapshot.Growth growth = table.growth();
    endings = growth == null || keys.count() == 1 ? null : growth.endings();
    for (int i = 0; i < index.builtCount(); i++) {
      for (int from = 0; from < keys.count() && !gaveUp; from += TILE) {
        search(index.built(i), keys, from, Math.min(TILE, keys.count() - from));
      }
    }
    TableIndex.Tail[] tails = index.tails();
    int unsettled = keys.count();
    for (int from = 0; tails != null && tails.length > 0 && from < keys.count(); from += TILE) {
      unsettled -= searchTails(tails, keys, from, Math.min(TILE, keys.count() - from));
    }
    searchesStored = index.storedCount() > 0 && unsettled > 0 && !gaveUp;
    if (searchesStored) {
      if (stored == null) {
        stored = new StoredSearch();
      }
      stored.start(index, keys);
    }
  }

  private void search(BuiltIndex built, KeyBuffer keys, int from, int count) {
    KeyIndex index = built.keys();
    for (int i = 0; i < count; i++) {
      hashes[i] = keys.isVoid(from + i) ? 0 : index.hash(keys, from + i);
    }
    if (count > 1) {
      touched = index.prefetch(keys, from, count, hashes);
    }
    for (int i = 0; i < count; i++) {
      long own = keys.isVoid(from + i) ? KeyIndex.ABSENT : index.first(keys, from + i, hashes[i]);
      for (; own != KeyIndex.ABSENT && !gaveUp; own = index.next(own)) {
        long row = built.tableRow(own);
        gaveUp = row != KeyIndex.ABSENT && !matches.add(from + i, row);
      }
    }
  }

  /// Returns how many of the keys it has settled.
  private int searchTails(TableIndex.Tail[] tails, KeyBuffer keys, int from, int count) {
    Prefetcher lines = context.workspace().prefetcher();
    for (TableIndex.Tail tail : tails) {
      for (int key = from; key < from + count; key++) {
        if (!keys.isVoid(key)) {
          tail.keys().prefetch(hashIn(tail.keys(), keys, key), lines);
        }
      }
    }
    lines.flush();

    for (int key = from; key < from + count; key++) {
      int tail = keys.isVoid(key) ? tails.length : 0;
      while (tail < tails.length
          && !tails[tail].keys().prefetchValue(hashIn(tails[tail].keys(), keys, key), lines)) {
        tail++;
      }
      firstTails[key - from] = tail;
    }
    lines.flush();
    for (int key = from; key < from + count && !gaveUp; key++) {
      long row = KeyIndex.ABSENT;
      for (int i = firstTails[key - from]; i < tails.length && row == KeyIndex.ABSENT; i++) {
        row = newestVisible(tails[i], keys, key);
      }
      if (row != KeyIndex.ABSENT) {
        add(key, row);
      }
    }
    giveHeld();
    int settled = 0;
    for (int key = from; key < from + count; key++) {
      settled += matches.isSettled(key) ? 1 : 0;
    }
    return settled;
  }

  private void add(int key, long row) {
    if (endings == null) {
      gaveUp = !matches.add(key, row);
      return;
    }
    heldKeys[held] = key;
    heldRows[held] = row;
    if (++held == TILE) {
      giveHeld();
    }
  }

  private void giveHeld() {
    int count = held;
    held = 0;
    if (endings != null && count > 0) {
      Prefetcher lines = context.workspace().prefetcher();
      for (int i = 0; i < count; i++) {
        endings.prefetch(heldRows[i], lines);
      }
      lines.flush();
      for (int i = 0; i < count && !gaveUp; i++) {
        gaveUp = !matches.add(heldKeys[i], heldRows[i]);
      }
    }
  }

  private static long hashIn(TailIndex index, KeyBuffer keys, int key) {
    return keys.format().isWord()
        ? index.hash(keys.word(key))
        : index.hash(keys.bytes(), keys.offset(key), keys.length(key));
  }

  /// That row has ended all the key's earlier ones.
  private long newestVisible(TableIndex.Tail tail, KeyBuffer keys, int key) {
    TailIndex index = tail.keys();
    long hash = hashIn(index, keys, key);
    int row =
        keys.format().isWord()
            ? index.newest(keys.word(key), hash)
            : index.newest(keys.bytes(), keys.offset(key), keys.length(key), hash);
    long start = table.parts().start(tail.part());
    while (row != TailIndex.NO_ROW && start + row >= table.rowCount()) {
      row = index.before(row);
    }
    return row == TailIndex.NO_ROW ? KeyIndex.ABSENT : start + row;
  }

  /// Answers PROGRESS, WAITING or FINISHED.
  Step step() {
    if (!searchesStored) {
      return Step.FINISHED;
    }
    Step step = requireNonNull(stored).step();
    searchesStored = step != Step.FINISHED;
    return step;
  }

  /// Whether the matches have said to give up.
  boolean gaveUp() {
    return gaveUp;
  }

  void stop() {
    if (searchesStored) {
      requireNonNull(stored).pins.clear();
      searchesStored = false;
    }
  }

  /// Goes through the parts, and in each through the keys. It lists a tile of the pairs that
  /// neither bounds nor filter rule out, asks for their blocks together, and then searches those.
  private final class StoredSearch implements StoredIndex.Searcher {
    final Pins pins = new Pins(context);

    /// Copies, one for each format that it has met, since the caller's keys may change meanwhile.
    private final IdentityHashMap<KeyFormat, KeyBuffer> copies = new IdentityHashMap<>(2);

    private final GrowableBuffer keyHashes = context.resources().newBuffer();
    private @Nullable TableIndex index;
    private @Nullable KeyBuffer keys;

    // The next pair to consider.
    private int nextPart;
    private int nextKey;

    // The pairs of the tile. Those before `searched` are done.
    private final int[] tileParts = new int[TILE];
    private final int[] tileKeys = new int[TILE];
    private final int[] tileBlocks = new int[TILE];
    private final @Nullable StoredIndex[] tileIndexes = new StoredIndex[TILE];
    private int listed;
    private int searched;
    private int asked;

    /// The table's number for the first row of the part being searched.
    private long firstRow;

    void start(TableIndex searching, KeyBuffer given) {
      KeyBuffer copy = copies.get(given.format());
      if (copy == null) {
        copy = new KeyBuffer(given.format(), context.scratch().memory());
        context.resources().onRelease(copy::release);
        copies.put(given.format(), copy);
      }
      copy.copy(given);
      Span hashed = keyHashes.reserve(8L * copy.count());
      for (int key = 0; key < copy.count(); key++) {
        hashed.setLong(8L * key, copy.isVoid(key) ? 0 : copy.storedHash(key));
      }
      index = searching;
      keys = copy;
      nextPart = 0;
      nextKey = 0;
      listed = 0;
      searched = 0;
      if (copy.count() == 1 && searching.storedCount() > 1) {
        Prefetcher lines = context.workspace().prefetcher();
        for (int part = 0; part < searching.storedCount(); part++) {
          KeyFilter filter = searching.stored(part).filter();
          if (filter != null && searching.stored(part).description().mayHold(copy.word(0))) {
            filter.prefetch(hashOf(0), lines);
          }
        }
        lines.flush();
      }
    }

    Step step() {
      if (searched == listed) {
        listTile();
      }
      // Those that were asked for before, or else as many as fit within the bound on reading ahead.
      int end = searched;
      boolean ready = true;
      while (end < listed
          && (end <= Math.max(searched, asked - 1)
              || pins.heldBytes() < context.settings().readAheadBytes())) {
        ready &= ask(end++);
      }
      asked = end;
      if (!ready) {
        return Step.WAITING;
      }
      try {
        if (!searchUpTo(end)) {
          return Step.WAITING;
        }
      } catch (RuntimeException e) {
        String file = table.parts().part(storedAt(searched).part()).name();
        throw Failures.at(file + ", the index on " + requireNonNull(index).columns(), e);
      }
      pins.clear();
      giveHeld();
      return gaveUp || (searched == listed && nextPart == requireNonNull(index).storedCount())
          ? Step.FINISHED
          : Step.PROGRESS;
    }

    private void listTile() {
      TableIndex all = requireNonNull(index);
      KeyBuffer wanted = requireNonNull(keys);
      listed = 0;
      searched = 0;
      asked = 0;
      for (int left = FILTERINGS_PER_STEP;
          left > 0 && listed < TILE && nextPart < all.storedCount(); ) {
        int end = Math.min(nextKey + TILE - listed, wanted.count());
        list(all.stored(nextPart), wanted, end);
        left -= end - nextKey;
        nextKey = end;
        if (end == wanted.count()) {
          nextKey = 0;
          nextPart++;
          // A live table's newer parts come first, and may settle these keys.
          if (listed > 0 && all.tails() != null) {
            return;
          }
        }
      }
    }

    /// Adds the pairs of the next part, with the keys from the next up to `end`.
    private void list(TableIndex.Stored part, KeyBuffer wanted, int end) {
      FileKeys.Index description = part.description();
      int found = listed;
      for (int key = nextKey; key < end; key++) {
        tileKeys[found] = key;
        // With no branch to mispredict.
        found +=
            !wanted.isVoid(key) & !matches.isSettled(key) & description.mayHold(wanted.word(key))
                ? 1
                : 0;
      }
      KeyFilter filter = part.filter();
      if (filter != null) {
        found = keepPossible(filter, found);
      }
      Arrays.fill(tileParts, listed, found, nextPart);
      listed = found;
    }

    /// Drops the new pairs that a filter rules out, and returns where the rest end.
    private int keepPossible(KeyFilter filter, int end) {
      if (end - listed > 1) {
        Prefetcher lines = context.workspace().prefetcher();
        for (int pair = listed; pair < end; pair++) {
          filter.prefetch(hashOf(tileKeys[pair]), lines);
        }
        lines.flush();
      }
      int kept = listed;
      for (int pair = listed; pair < end; pair++) {
        int key = tileKeys[pair];
        tileKeys[kept] = key;
        kept += filter.mayHold(hashOf(key)) ? 1 : 0;
      }
      return kept;
    }

    private long hashOf(int key) {
      return keyHashes.span().getLong(8L * key);
    }

    private TableIndex.Stored storedAt(int pair) {
      return requireNonNull(index).stored(tileParts[pair]);
    }

    /// Pins a pair's file and first block, and returns whether they have arrived.
    private boolean ask(int pair) {
      Part part = table.parts().part(storedAt(pair).part());
      if (!pins.pinFile(part, 0)) {
        return false;
      }
      StoredIndex opened = Pins.fileOf(part).file().index(storedAt(pair).description());
      int block = opened.firstBlock(hashOf(tileKeys[pair]));
      tileIndexes[pair] = opened;
      tileBlocks[pair] = block;
      return block == opened.blockCount() || pins.pin(opened.segment(block), 0);
    }

    /// See [StoredIndex#prefetch]. It moves `searched`, so that an error names the right file.
    private void prefetchBlocks(int first, int end, boolean again) {
      KeyFormat format = requireNonNull(keys).format();
      Prefetcher lines = context.workspace().prefetcher();
      try {
        for (searched = first; searched < end; searched++) {
          StoredIndex opened = requireNonNull(tileIndexes[searched]);
          int block = tileBlocks[searched];
          if (block < opened.blockCount()) {
            Span bytes = opened.segment(block).bytes();
            opened.prefetch(format, block, bytes, hashOf(tileKeys[searched]), again, lines);
          }
        }
      } finally {
        lines.flush();
      }
    }

    private boolean searchUpTo(int end) {
      int first = searched;
      if (end - first > 1) {
        prefetchBlocks(first, end, false);
        prefetchBlocks(first, end, true);
      }
      for (searched = first; searched < end && !gaveUp; searched++) {
        int key = tileKeys[searched];
        firstRow = table.parts().start(storedAt(searched).part());
        if (!requireNonNull(tileIndexes[searched])
            .search(requireNonNull(keys), key, hashOf(key), tileBlocks[searched], this)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public @Nullable Span bytesOf(Segment block) {
      return pins.pin(block, 0) ? block.bytes() : null;
    }

    @Override
    public boolean found(long row) {
      add(tileKeys[searched], firstRow + row);
      return !gaveUp;
    }
  }
}
