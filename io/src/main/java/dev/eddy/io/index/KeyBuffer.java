package dev.eddy.io.index;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;

/// A list of keys in one [KeyFormat], off-heap. A key is added a column at a time. One thread at a
/// time.
public final class KeyBuffer {
  /// For each key: its word, or else where its bytes start; and their number, or [#VOID].
  private static final int ENTRY_BYTES = 16;

  private static final int VOID = -1;

  private final KeyFormat format;
  private final GrowableBuffer entries;
  private final GrowableBuffer bytes;
  private int count;
  private long byteCount;

  // The key that is being added.
  private int column;
  private long start;
  private long word;
  private boolean isVoid;

  public KeyBuffer(KeyFormat format, MemoryAccount memory) {
    this.format = format;
    entries = new GrowableBuffer(memory);
    bytes = new GrowableBuffer(memory);
  }

  public KeyFormat format() {
    return format;
  }

  /// The keys that have all their columns.
  public int count() {
    return count;
  }

  /// The column that the next value is for.
  public int column() {
    return column;
  }

  /// Adds a value of an integer-backed column.
  public void addLong(long value) {
    Type type = format.type(column);
    int bits = 8 * type.width();
    long distance = value - Keys.min(type);
    if ((distance & ~Mask.lowBits(bits)) != 0) {
      addVoid();
      return;
    }
    Span out = room(Long.BYTES);
    if (format.isWord()) {
      word = word << bits | distance;
    } else {
      out.setLong(byteCount, Long.reverseBytes(distance << -bits));
      byteCount += type.width();
    }
    endValue();
  }

  /// Adds text, bytes, a UUID or a wide decimal.
  public void addBytes(Span source, long at, int length) {
    room(length).copyFrom(byteCount, source, at, length);
    addWritten(length);
  }

  /// Makes room for a value of up to `length` bytes, which goes at [#end] and is then given to
  /// [#addWritten]. Nothing fails for lack of memory after this.
  public Span room(long length) {
    entries.reserve(ENTRY_BYTES * (long) VectorBuilder.checkLength(count + 1L));
    return bytes.reserve(Views.checkBufferSize(byteCount + length + 4));
  }

  public long end() {
    return byteCount;
  }

  public void addWritten(int length) {
    byteCount += length;
    if (format.hasLength(column)) {
      bytes.span().setInt(byteCount, length);
      byteCount += 4;
    }
    endValue();
  }

  /// Adds a null, or a value that the column cannot hold. The key then matches no row.
  public void addVoid() {
    room(0);
    isVoid = true;
    endValue();
  }

  /// Adds a value of a flat vector.
  public void add(Vector values, int row) {
    Type type = values.type();
    if (values.isNull(row)) {
      addVoid();
    } else if (type.isIntegerBacked()) {
      addLong(values.longAt(row));
    } else if (type.shape() == Shape.VIEWS) {
      addBytes(values.byteSpan(row), values.byteOffset(row), values.byteLength(row));
    } else {
      addBytes(values.data(), (long) row * type.width(), type.width());
    }
  }

  /// Takes the keys of the first `rows` rows of some flat vectors, in place of its own.
  public void set(Vector[] columns, int rows) {
    clear();
    for (int row = 0; row < rows; row++) {
      for (Vector values : columns) {
        add(values, row);
      }
    }
  }

  private void endValue() {
    if (++column == format.columnCount()) {
      long at = ENTRY_BYTES * (long) count++;
      entries.span().setLong(at, format.isWord() ? word << (-8 * format.wordBytes()) : start);
      entries.span().setInt(at + 8, isVoid ? VOID : (int) (byteCount - start));
      startKey();
    }
  }

  private void startKey() {
    column = 0;
    start = byteCount;
    word = 0;
    isVoid = false;
  }

  public boolean isVoid(int key) {
    return length(key) == VOID;
  }

  /// A key's first 8 bytes as a big-endian number, with zeros after a shorter key.
  public long word(int key) {
    return format.isWord() ? offset(key) : wordOf(bytes.span(), offset(key), length(key));
  }

  /// The [#word] of a key that is not one.
  public static long wordOf(Span bytes, long at, int length) {
    return length == 0
        ? 0
        : Long.reverseBytes(bytes.getLongPadded(at) & Mask.lowBits(8 * Math.min(length, 8)));
  }

  /// Holds the bytes of keys that are not words, at [#offset].
  public Span bytes() {
    return bytes.span();
  }

  public long offset(int key) {
    return entries.span().getLong(ENTRY_BYTES * (long) key);
  }

  /// 0 for a key that is a word.
  public int length(int key) {
    return entries.span().getInt(ENTRY_BYTES * (long) key + 8);
  }

  /// The hash by which stored indexes know a key that is not void.
  public long storedHash(int key) {
    return format.isWord()
        ? IndexHash.ofWord(word(key))
        : IndexHash.ofBytes(bytes.span(), offset(key), length(key));
  }

  /// Takes copies of the keys of `other`, which has at least one, in place of its own.
  public void copy(KeyBuffer other) {
    clear();
    long size = ENTRY_BYTES * (long) other.count;
    entries.reserve(size).copyFrom(0, other.entries.span(), 0, size);
    bytes.reserve(other.start + 1).copyFrom(0, other.bytes.span(), 0, other.start);
    count = other.count;
    byteCount = other.start;
    startKey();
  }

  public void clear() {
    count = 0;
    byteCount = 0;
    startKey();
  }

  /// Empties it, and gives its memory back.
  public void release() {
    clear();
    entries.release();
    bytes.release();
  }
}
