package dev.eddy;

import dev.eddy.exec.index.KeyIndex;
import dev.eddy.exec.rows.RowSet;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.plan.term.Term;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What executions on one table read: its storage, its deleted rows and its indexes. The table
/// holds one reference, and so does each cursor of a [TableRef] that is on it, which lets an
/// execution outlast the table that it started on. Thread-safe.
final class Snapshot {
  final Storage storage;
  final @Nullable RowSet deleted;
  private final Map<Term.Column, KeyIndex> indexes = new HashMap<>();
  private final Runnable afterFreeing;
  private int references = 1;

  /// Takes over a reference to `storage`, and owns `deleted`.
  Snapshot(Storage storage, @Nullable RowSet deleted, Runnable afterFreeing) {
    this.storage = storage;
    this.deleted = deleted;
    this.afterFreeing = afterFreeing;
  }

  /// The same rows less `more`, sharing the storage and the indexes so far.
  synchronized Snapshot without(RowSet more, MemoryAccount memory, Runnable afterFreeing) {
    checkHeld();
    RowSet all = new RowSet(memory);
    try {
      all.setUnion(more, deleted == null ? more : deleted);
    } catch (RuntimeException e) {
      all.release();
      throw e;
    }
    Snapshot derived = new Snapshot(storage.retain(), all, afterFreeing);
    indexes.forEach(derived::addIndex);
    return derived;
  }

  /// Takes a reference to `index`, unless its column has one already.
  synchronized void addIndex(Term.Column column, KeyIndex index) {
    indexes.computeIfAbsent(column, _ -> index.retain());
  }

  synchronized @Nullable KeyIndex index(Term.Column column) {
    return indexes.get(column);
  }

  private void checkHeld() {
    if (references == 0) {
      throw new IllegalStateException("the table " + storage.data.name() + " is closed");
    }
  }

  synchronized void retain() {
    checkHeld();
    references++;
  }

  synchronized void release() {
    if (--references > 0) {
      return;
    }
    try {
      indexes.values().forEach(KeyIndex::release);
      if (deleted != null) {
        deleted.release();
      }
      storage.release();
    } finally {
      afterFreeing.run();
    }
  }
}
