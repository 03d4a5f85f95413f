package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.SpanOrder;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.hash.BytesHashTable;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct values of one column from 0, in the order first seen, and keeps them.
///
/// Null is a value, and so are all NaNs together, and both zeros together. One thread at a time.
final class ValueIds {
  static final int NONE = -1;

  /// It leaves room in an int for the rows of a [Pick]'s log.
  private static final int MAX_COUNT = 1 << 29;

  /// For each code of the latest dictionary, its id; then the same for a null code.
  private final KnownIds byCode;

  private final Type type;
  private final Order order;

  // For a type with whole keys: the id of each key, and the value of each id.
  private final LongHashTable byKey;
  private final PagedVector values;

  // For strings and wide decimals: the id of each value, and the table's entry for each id.
  private final BytesHashTable byBytes;
  private final PagedBuffer entries;

  private @Nullable Object dictionary;
  private int nullId = NONE;
  private int count;

  ValueIds(MemoryAccount memory, Type type) {
    byCode = new KnownIds(memory);
    this.type = type;
    order = Order.of(type);
    byKey = new LongHashTable(memory);
    values = new PagedVector(memory, type);
    byBytes = new BytesHashTable(memory, byKey);
    entries = new PagedBuffer(memory, 8);
  }

  /// Returns `count`, or throws if there may not be so many ids.
  static int checkCount(int count) {
    if (count > MAX_COUNT) {
      throw new LimitReachedException("there are more than " + MAX_COUNT + " distinct values");
    }
    return count;
  }

  int count() {
    return count;
  }

  /// The id of null, or [#NONE] if there has been none.
  int nullId() {
    return nullId;
  }

  /// The values of the listed ids, in scratch. Long strings are borrowed until [#release].
  Vector values(Rows ids, Scratch scratch) {
    if (order.hasWholeKeys()) {
      return values.take(ids, scratch);
    }
    Vector taken = scratch.fixed(type, ids.count());
    if (nullId != NONE) {
      Mask valid = scratch.mask(ids.count());
      for (int i = 0; i < ids.count(); i++) {
        valid.put(i, ids.get(i) != nullId);
      }
      taken.setValidity(valid);
    }
    Span listed = scratch.allocate(8L * ids.count());
    entries.gather(ids, listed);
    byBytes.readKeys(listed, taken);
    return taken;
  }

  /// The id of each row, in scratch.
  Rows assign(Vector column, Workspace w) {
    Rows ends = Runs.endsOf(column);
    if (ends != null) {
      return Vectors.expand(assignFlat(column.child(0), w), ends, w);
    }
    Rows codes = codesOf(column, w.scratch());
    if (codes == null) {
      return assignFlat(Vectors.flatten(column, w), w);
    }
    Rows result = byCode.translate(codes, w);
    if (result != null) {
      return result;
    }
    learn(column, codes, w);
    return requireNonNull(byCode.translate(codes, w));
  }

  /// As [#assign], if the column is a dictionary whose codes are all known; or else null.
  @Nullable Rows findKnown(Vector column, Workspace w) {
    Rows codes = codesOf(column, w.scratch());
    return codes == null ? null : byCode.translate(codes, w);
  }

  /// Each row's place in [#byCode]; null unless the column is a dictionary.
  private @Nullable Rows codesOf(Vector column, Scratch scratch) {
    if (column.codes() == null) {
      return null;
    }
    if (column.dictionary() != dictionary) {
      dictionary = column.dictionary();
      byCode.clear();
    }
    byCode.reserve(codeBound(column));
    return codes(column, scratch);
  }

  /// Above each of [#codes].
  static int codeBound(Vector dictionary) {
    return dictionary.child(0).length() + 1;
  }

  /// The codes of a dictionary, with one past its values for a null code.
  static Rows codes(Vector dictionary, Scratch scratch) {
    Rows written = requireNonNull(dictionary.codes());
    return dictionary.validity() == null
        ? written
        : withNullsAs(dictionary.child(0).length(), dictionary, written, scratch);
  }

  private static Rows withNullsAs(int nullCode, Vector column, Rows codes, Scratch scratch) {
    Rows result = scratch.rows(codes.count());
    for (int row = 0; row < codes.count(); row++) {
      result.set(row, column.isNull(row) ? nullCode : codes.get(row));
    }
    return result;
  }

  /// Looks up the value at the first row of each code that is new.
  private void learn(Vector column, Rows codes, Workspace w) {
    Rows firsts = w.scratch().rows(codes.count());
    int found = 0;
    for (int row = 0; row < codes.count(); row++) {
      if (byCode.get(codes.get(row)) == KnownIds.UNKNOWN) {
        // Any id will do to mark it as found.
        byCode.set(codes.get(row), 0);
        firsts.set(found++, row);
      }
    }
    Rows picks = w.scratch().rows(found);
    Mask valid = w.scratch().mask(found);
    for (int i = 0; i < found; i++) {
      picks.set(i, requireNonNull(column.codes()).get(firsts.get(i)));
      valid.put(i, !column.isNull(firsts.get(i)));
    }
    Rows learnt =
        assignFlat(Vectors.take(column.child(0), picks, w).addNulls(valid, w.scratch()), w);
    for (int i = 0; i < found; i++) {
      byCode.set(codes.get(firsts.get(i)), learnt.get(i));
    }
  }

  private Rows assignFlat(Vector column, Workspace w) {
    Rows ids = order.hasWholeKeys() ? assignByKey(column, w) : assignByBytes(column, w.scratch());
    checkCount(count);
    return ids;
  }

  // The loop shares a method with the work around it. On its own it is small enough for C2 to
  // inline into its callers, where the inlining budget runs out and it is twice as slow.
  private Rows assignByKey(Vector column, Workspace w) {
    int rows = column.length();
    Rows ids = w.scratch().rows(rows);
    // The first row of each value that is new.
    Rows fresh = w.scratch().rows(rows);
    Span keys = order.keys(column, w);
    LongHashTable table = byKey;
    // A large table is worth a pass for the hashes, and another to prefetch their slots.
    Span hashes = table.isLarge() ? w.scratch().allocate(8L * rows) : null;
    if (hashes != null) {
      table.hashAll(keys, rows, hashes);
    }
    int before = count;
    for (int row = 0; row < rows; ) {
      int end = hashes == null ? rows : table.prefetchNext(hashes, row, rows);
      for (; row < end; row++) {
        long hash = hashes == null ? table.hash(keys.getLong(8L * row)) : hashes.getLong(8L * row);
        long id = column.isNull(row) ? findOrAddNull() : table.putIfAbsent(hash, count);
        if (id == LongHashTable.ABSENT) {
          fresh.set(count - before, row);
          id = count++;
        }
        ids.set(row, (int) id);
      }
    }
    fresh.truncate(count - before);
    if (fresh.count() > 0) {
      values.append(Vectors.take(column, fresh, w), 0, fresh.count());
    }
    return ids;
  }

  private Rows assignByBytes(Vector column, Scratch scratch) {
    int rows = column.length();
    Rows ids = scratch.rows(rows);
    Span hashes = scratch.allocate(8L * rows);
    hashBytes(column, hashes);
    for (int from = 0, to; from < rows; from = to) {
      to = byKey.prefetchNext(hashes, from, rows);
      assignByBytes(column, hashes, from, to, ids);
    }
    return ids;
  }

  private void hashBytes(Vector column, Span hashes) {
    SpanOrder layout = order.spanOrder();
    for (int row = 0, rows = column.length(); row < rows; row++) {
      hashes.setLong(
          8L * row,
          byBytes.hash(
              layout.span(column, row), layout.offset(column, row), layout.length(column, row)));
    }
  }

  private void assignByBytes(Vector column, Span hashes, int from, int to, Rows ids) {
    for (int row = from; row < to; row++) {
      long id =
          column.isNull(row)
              ? findOrAddNull()
              : findOrAddBytes(column, row, hashes.getLong(8L * row));
      if (id == LongHashTable.ABSENT) {
        // Null's entry is never read.
        entries.growUninitialized(count + 1);
        entries.setLong(count, byBytes.lastEntry());
        id = count++;
      }
      ids.set(row, (int) id);
    }
  }

  /// Like the tables, it returns [LongHashTable#ABSENT] when it has used the next id.
  private long findOrAddNull() {
    if (nullId != NONE) {
      return nullId;
    }
    nullId = count;
    return LongHashTable.ABSENT;
  }

  private long findOrAddBytes(Vector column, int row, long hash) {
    SpanOrder layout = order.spanOrder();
    return byBytes.putIfAbsent(
        layout.span(column, row),
        layout.offset(column, row),
        layout.length(column, row),
        hash,
        count);
  }

  void release() {
    byCode.release();
    byKey.release();
    byBytes.release();
    values.release();
    entries.release();
    dictionary = null;
    nullId = NONE;
    count = 0;
  }
}
