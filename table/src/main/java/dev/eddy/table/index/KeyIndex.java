package dev.eddy.table.index;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.BytesHashTable;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.concurrent.atomic.AtomicInteger;

/// An off-heap hash table from the values of one column to their rows. One thread fills it, and any
/// may then read it. It is freed when the last reference goes.
///
/// It takes memory a page at a time as keys are added, so no call does much work. In the end an
/// integer key takes 24 bytes, and any other key 36 bytes more than its length.
public final class KeyIndex {
  public static final long ABSENT = LongHashTable.ABSENT;

  private final AtomicInteger references = new AtomicInteger(1);

  // A column has keys of one kind, so the two share their slots.
  private final LongHashTable integers;
  private final BytesHashTable strings;

  /// An empty index for about `keys` keys. The caller holds the first reference.
  ///
  /// @throws LimitReachedException if the account has no room for the slots of so many
  public KeyIndex(MemoryAccount memory, long keys) {
    memory.checkRoom(LongHashTable.expectedBytes(keys));
    integers = LongHashTable.expecting(memory, keys);
    strings = new BytesHashTable(memory, integers);
  }

  public static boolean supports(Type type) {
    return type.isInteger() || (type.shape() == Shape.VIEWS && type.kind() != Kind.VARIANT);
  }

  /// The hash of an integer key.
  public long hash(long key) {
    return integers.hash(key);
  }

  public long hash(Span bytes, long at, int length) {
    return strings.hash(bytes, at, length);
  }

  /// Reads the first slot that a search for `hash` looks at. Doing so for many keys before
  /// searching for any lets their cache misses overlap. The result means nothing.
  public long firstRow(long hash) {
    return integers.prefetch(hash);
  }

  /// The row of a key with this hash, or [#ABSENT].
  public long find(long key, long hash) {
    assert hash == hash(key);
    return integers.get(hash);
  }

  public long find(Span bytes, long at, int length, long hash) {
    return strings.get(bytes, at, length, hash);
  }

  /// The row whose key is a value of a flat vector, or [#ABSENT].
  public long find(Vector keys, int index) {
    if (keys.isNull(index)) {
      return ABSENT;
    }
    if (keys.type().shape() != Shape.VIEWS) {
      return integers.get(hash(keys.longAt(index)));
    }
    Span bytes = keys.byteSpan(index);
    long at = keys.byteOffset(index);
    int length = keys.byteLength(index);
    return find(bytes, at, length, hash(bytes, at, length));
  }

  /// Adds a value that is not null as the key of `row`, and returns [#ABSENT]; or, if an equal
  /// value has been added, returns its row.
  public long add(Vector keys, int index, long row) {
    if (keys.type().shape() != Shape.VIEWS) {
      return integers.putIfAbsent(hash(keys.longAt(index)), row);
    }
    Span bytes = keys.byteSpan(index);
    long at = keys.byteOffset(index);
    int length = keys.byteLength(index);
    return strings.putIfAbsent(bytes, at, length, hash(bytes, at, length), row);
  }

  /// Takes a further reference, for a caller that has one.
  public KeyIndex retain() {
    references.incrementAndGet();
    return this;
  }

  public void release() {
    if (references.decrementAndGet() == 0) {
      strings.release();
    }
  }
}
