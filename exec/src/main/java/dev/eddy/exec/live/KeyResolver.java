package dev.eddy.exec.live;

import dev.eddy.exec.engine.CursorDriver;
import dev.eddy.exec.engine.CursorHandle;
import dev.eddy.exec.engine.QuerySource;
import dev.eddy.exec.sort.Order;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.table.index.KeyIndex;
import dev.eddy.table.live.CommitRecord;
import dev.eddy.table.live.CommitRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the row that each operation of a commit replaces, in a table with a key. The caller holds
/// the table's lock.
final class KeyResolver {
  private final List<Integer> key;
  private final int newestBy;
  private final @Nullable Order newer;
  private final Scratch scratch;
  private final CursorHandle lookup;
  private final KeyBuffer keys;
  private final long seed = Hash.randomSeed();

  // For each operation: the row that stands for its key, and that row's version.
  private Span rows = new Span();
  private Span versions = new Span();

  /// @param scratch holds what it finds
  KeyResolver(LiveContext table, QuerySource source, Scratch scratch) {
    this.scratch = scratch;
    key = table.schema.key();
    newestBy = table.schema.newestBy();
    newer = newestBy < 0 ? null : Order.of(table.schema.columns().type(newestBy));
    lookup =
        source.newCursor(
            newestBy < 0 ? List.of() : List.of(table.columns.get(newestBy)), table.key);
    lookup.driver().inputs().findTombstones();
    keys = lookup.driver().inputs().keys().buffer();
  }

  /// Gives each frame its two last columns: the key as one value, and the kind of operation.
  void complete(CommitRows commit) {
    keys.clear();
    List<Vector> frames = commit.frames();
    for (int i = 0; i < frames.size(); i++) {
      Vector frame = frames.get(i);
      for (int row = 0; row < frame.length(); row++) {
        for (int column = 0; column < key.size(); column++) {
          keys.add(frame.child(key.get(column)), row);
        }
      }
    }
    for (int i = 0, first = 0; i < frames.size(); first += frames.get(i++).length()) {
      int count = frames.get(i).length();
      frames
          .get(i)
          .addChild(keyVector(first, count))
          .addChild(
              scratch.vector(Type.U8, count).setData(scratch.slice(commit.kinds(), first, count)));
    }
  }

  private Vector keyVector(int first, int count) {
    if (keys.format().isWord()) {
      Vector words = scratch.fixed(Type.U64, count);
      for (int i = 0; i < count; i++) {
        words.data().setLong(8L * i, keys.word(first + i));
      }
      return words;
    }
    long start = keys.offset(first);
    int last = first + count - 1;
    Span bytes = scratch.slice(keys.bytes(), start, keys.offset(last) + keys.length(last) - start);
    Vector strings = scratch.fixed(Type.BINARY, count).addBuffer(bytes);
    for (int i = 0; i < count; i++) {
      Views.set(
          strings.data(), i, bytes, 0, keys.offset(first + i) - start, keys.length(first + i));
    }
    return strings;
  }

  /// Looks up the keys of the commit that was last completed, and waits for that.
  void resolve() {
    rows = scratch.allocate(8L * keys.count());
    versions = scratch.allocate(8L * keys.count());
    CursorDriver driver = lookup.driver();
    try (CursorDriver.Call _ = driver.enter()) {
      driver.execute();
    }
    for (long at = 0; driver.next(); ) {
      Chunk found = lookup.view().chunk();
      for (int i = 0; i < found.rowCount(); i++, at += 8) {
        rows.setLong(at, found.rowIndex(i));
        versions.setLong(at, newer == null ? 0 : newer.key(found.column(0), i));
      }
    }
  }

  /// The row that stood for an operation's key before its commit, or [KeyIndex#ABSENT].
  long rowOf(int operation) {
    return rows.getLong(8L * operation);
  }

  /// Marks the operations that are older than their key's row, or than an earlier one of the
  /// commit. The log then records the outcome, which a replay could not always work out again.
  void skipOlder(CommitRows commit) {
    if (newer == null) {
      return;
    }
    // Open addressing, with the last operation on each key that has won, plus 1.
    long size = 4L * Integer.highestOneBit(commit.rowCount());
    Span winners = scratch.allocate(4 * size);
    winners.fill(0, 4 * size, 0);
    List<Vector> frames = commit.frames();
    for (int i = 0, operation = 0; i < frames.size(); i++) {
      Vector own = frames.get(i).child(newestBy);
      for (int row = 0; row < own.length(); row++, operation++) {
        long slot = slotOf(operation, winners, size - 1);
        int rival = winners.getInt(4 * slot) - 1;
        long version = newer.key(own, row);
        if ((rival >= 0 || rowOf(operation) != KeyIndex.ABSENT)
            && version < versions.getLong(8L * (rival >= 0 ? rival : operation))) {
          commit.kinds().setByte(operation, CommitRecord.SKIP);
        } else {
          versions.setLong(8L * operation, version);
          winners.setInt(4 * slot, operation + 1);
        }
      }
    }
  }

  private long slotOf(int operation, Span winners, long mask) {
    long slot =
        mask
            & (keys.format().isWord()
                ? Hash.ofLong(keys.word(operation), seed)
                : Hash.ofBytes(keys.bytes(), keys.offset(operation), keys.length(operation), seed));
    while (winners.getInt(4 * slot) != 0 && !haveOneKey(operation, winners.getInt(4 * slot) - 1)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean haveOneKey(int a, int b) {
    return keys.format().isWord()
        ? keys.word(a) == keys.word(b)
        : Span.compare(
                keys.bytes(),
                keys.offset(a),
                keys.length(a),
                keys.bytes(),
                keys.offset(b),
                keys.length(b))
            == 0;
  }

  /// Gives back the memory of a large commit.
  void trim() {
    keys.release();
  }
}
