package dev.eddy.exec.fetch;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.text.ValueText;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.index.KeyIndex;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// The keys that one cursor is to look up, copied off-heap. One thread at a time.
public final class KeyList {
  private static final int UUID_BYTES = 16;

  private final ColumnPath column;
  private final Type type;

  /// An integer key; or where a key's bytes end.
  private final GrowableBuffer words;

  private final GrowableBuffer bytes;
  private long byteCount;
  private int count;

  /// Keeps loads that only warm the processor's cache from being optimized away.
  @SuppressWarnings("unused")
  private long warmed;

  /// @param type one that [KeyIndex#supports]
  public KeyList(ColumnPath column, Type type, MemoryAccount memory) {
    this.column = column;
    this.type = type;
    words = new GrowableBuffer(memory);
    bytes = new GrowableBuffer(memory);
  }

  public int count() {
    return count;
  }

  public void clear() {
    count = 0;
    byteCount = 0;
  }

  public void add(long key) {
    require(type.isInteger(), "an integer");
    append(key);
  }

  public void add(CharSequence key) {
    if (type.kind() == Kind.UUID) {
      if (!ValueText.isUuid(key)) {
        throw refused(Sql.brief(Sql.text(key.toString())) + ", which is not a valid uuid");
      }
      add(ValueText.uuidHalf(key, 0), ValueText.uuidHalf(key, 1));
      return;
    }
    require(type.kind() == Kind.UTF8, "text");
    long end = Utf8.encode(key, bytes.reserve(byteCount + Utf8.roomFor(key)), byteCount);
    require(end >= 0, "half of a surrogate pair, which UTF-8 cannot encode");
    appendBytes(end - byteCount);
  }

  /// Adds UTF-8 text, the bytes of a binary key, or the 16 bytes of a UUID.
  public void add(MemorySegment source, long offset, int length) {
    require(type.shape() == Shape.VIEWS, "bytes");
    require(type.kind() != Kind.UUID || length == UUID_BYTES, "other than 16 bytes");
    Objects.checkFromIndexSize(offset, length, source.byteSize());
    bytes.reserve(byteCount + length).copyFrom(byteCount, source, offset, length);
    appendBytes(length);
  }

  public void add(long high, long low) {
    require(type.kind() == Kind.UUID, "a uuid");
    Span out = bytes.reserve(byteCount + UUID_BYTES);
    out.setLong(byteCount, Long.reverseBytes(high));
    out.setLong(byteCount + 8, Long.reverseBytes(low));
    appendBytes(UUID_BYTES);
  }

  /// Adds a value of the column, which is not null.
  public void add(Vector keys, int row) {
    if (type.isInteger()) {
      append(keys.longAt(row));
    } else {
      int length = keys.byteLength(row);
      bytes
          .reserve(byteCount + length)
          .copyFrom(byteCount, keys.byteSpan(row), keys.byteOffset(row), length);
      appendBytes(length);
    }
  }

  private void appendBytes(long length) {
    append(byteCount + Views.checkBufferSize(length));
    byteCount += length;
  }

  private void append(long word) {
    words.reserve(8L * VectorBuilder.checkLength(count + 1L)).setLong(8L * count++, word);
  }

  private void require(boolean suits, String given) {
    if (!suits) {
      throw refused(given);
    }
  }

  private BadQueryException refused(String given) {
    return new BadQueryException(
        "a key of %s (%s) cannot be %s".formatted(column, TypeNames.of(type), given));
  }

  /// Writes the row of each key to `rows` as an i64, or [KeyIndex#ABSENT].
  public void resolve(KeyIndex index, Span rows) {
    boolean integers = type.isInteger();
    for (int i = 0; i < count; i++) {
      rows.setLong(
          8L * i, integers ? index.hash(word(i)) : index.hash(bytes.span(), start(i), length(i)));
    }
    warm(index, rows);
    for (int i = 0; i < count; i++) {
      long hash = rows.getLong(8L * i);
      rows.setLong(
          8L * i,
          integers
              ? index.find(word(i), hash)
              : index.find(bytes.span(), start(i), length(i), hash));
    }
  }

  private void warm(KeyIndex index, Span hashes) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += index.firstRow(hashes.getLong(8L * i));
    }
    warmed = sum;
  }

  private long word(int key) {
    return words.span().getLong(8L * key);
  }

  private long start(int key) {
    return key == 0 ? 0 : word(key - 1);
  }

  private int length(int key) {
    return (int) (word(key) - start(key));
  }

  /// Empties it, and gives its memory back.
  public void release() {
    clear();
    words.release();
    bytes.release();
  }
}
