package dev.eddy.io.write.stage;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;

/// Collects one field's values a row at a time, in pooled buffers that it owns.
///
/// Each `add` checks its value first, and changes nothing if it throws. Whatever touches the
/// buffers needs the input's lock, since another thread may be releasing them.
final class StagedColumn {
  private static final int UUID_BYTES = 16;
  private static final int MOST_RECENT = 128;
  private static final long[] NO_WORDS = {};

  final Field field;
  final StagedColumn[] children;
  private final Type type;
  private final GrowableBuffer validityWords;
  private final GrowableBuffer data;

  /// String bytes, or list sizes.
  private final GrowableBuffer extra;

  private final Mask validity = new Mask();
  private final Mask bits = new Mask();
  private final Vector vector = new Vector();
  private final long[] words = new long[ValueRange.DECIMAL_WORDS];

  /// The last few values, which are not in the buffers yet. A lock would cost more than the rest of
  /// a setter, and the heap needs none.
  private final long[] recent;

  private final int wordsEach;
  private int recentWords;
  private int capacity;
  private int length;
  private long stringBytes;
  private boolean hasNulls;

  private StagedColumn(Field field, int recentValues, MemoryAccount memory) {
    this.field = field;
    type = field.type;
    validityWords = new GrowableBuffer(memory);
    data = new GrowableBuffer(memory);
    extra = new GrowableBuffer(memory);
    children = of(field.children, recentValues, memory);
    wordsEach = type.kind() == Kind.UTF8 ? 2 : 1;
    boolean fits = type.kind() == Kind.UTF8 || (type.shape() == Shape.FIXED && type.width() <= 8);
    recent = fits && recentValues > 0 ? new long[recentValues * wordsEach] : NO_WORDS;
  }

  /// @param heapValues how many values they may hold on the heap between them
  static StagedColumn[] of(Field[] fields, int heapValues, MemoryAccount memory) {
    int each = Math.min(MOST_RECENT, heapValues / Math.max(1, fields.length));
    StagedColumn[] columns = new StagedColumn[fields.length];
    Arrays.setAll(columns, i -> new StagedColumn(fields[i], each, memory));
    return columns;
  }

  int length() {
    return length;
  }

  /// Makes room for the value at [#length].
  private void reserve() {
    settle();
    if (length == capacity) {
      int grown = VectorBuilder.checkLength(Math.max(8, 2L * capacity));
      validityWords.reserve(Mask.byteSize(grown));
      data.reserve(
          type.shape() == Shape.LIST
              ? 4L * grown
              : Math.max(Mask.byteSize(grown), (long) grown * type.width()));
      extra.reserve(type.shape() == Shape.LIST ? 4L * grown : 0);
      validity.wrap(validityWords.span(), grown);
      bits.wrap(data.span(), grown);
      capacity = grown;
    }
  }

  private void addedValid() {
    validity.set(length++);
  }

  void addNull() {
    if (!type.isNullable()) {
      throw field.nullRefusal();
    }
    int before = length;
    try {
      addAbsent();
    } catch (LimitReachedException e) {
      truncate(before);
      throw e;
    }
  }

  /// Adds a value that any reader accepts: a null if the type allows one, and otherwise zeros.
  void addBlank() {
    if (type.isNullable()) {
      addAbsent();
      return;
    }
    if (type.kind() == Kind.UUID) {
      addUuid(0, 0);
      return;
    }
    reserve();
    data.span().fill((long) length * type.width(), type.width(), 0);
    switch (type.shape()) {
      case BITS -> bits.clear(length);
      case LIST -> setList(children[0].length);
      case STRUCT, FIXED_LIST -> {
        for (int left = type.shape() == Shape.STRUCT ? 1 : type.listSize(); left > 0; left--) {
          for (StagedColumn child : children) {
            child.addBlank();
          }
        }
      }
      default -> {}
    }
    addedValid();
  }

  /// Adds a null whatever the type, as under a null parent.
  private void addAbsent() {
    reserve();
    switch (type.shape()) {
      case NULLS, BITS, FIXED -> {}
      case VIEWS -> Views.setEmpty(data.span(), length);
      case STRUCT -> {
        for (StagedColumn child : children) {
          child.addAbsent();
        }
      }
      case LIST -> setList(children[0].length);
      case FIXED_LIST -> {
        for (int i = 0; i < type.listSize(); i++) {
          children[0].addAbsent();
        }
      }
    }
    hasNulls = true;
    validity.clear(length++);
  }

  private void setList(int start) {
    data.span().setInt(4L * length, start);
    extra.span().setInt(4L * length, children[0].length - start);
  }

  /// Adds the struct or list whose content was last added to the children, from their row `start`.
  void addNested(int start) {
    reserve();
    if (type.shape() == Shape.LIST) {
      setList(start);
    }
    addedValid();
  }

  void addBoolean(boolean value) {
    field.require(type.shape() == Shape.BITS, "setBoolean");
    reserve();
    bits.put(length, value);
    addedValid();
  }

  /// Adds a value of up to eight bytes to [#recent], or returns false if it has no room. It needs
  /// no lock.
  boolean tryAddWord(long value) {
    field.checkRange(value);
    int at = recentWords;
    if (at >= recent.length || length >= capacity) {
      return false;
    }
    recent[at] = value;
    recentWords = at + 1;
    length++;
    return true;
  }

  /// As [#tryAddWord], for ASCII text that fits in a view. It returns false for any other.
  boolean tryAddShort(CharSequence text) {
    int count = text.length();
    int at = recentWords;
    if (count > Views.INLINE_BYTES
        || type.kind() != Kind.UTF8
        || at >= recent.length
        || length >= capacity) {
      return false;
    }
    long head = count;
    long tail = 0;
    int seen = 0;
    for (int i = 0; i < count; i++) {
      long next = text.charAt(i);
      seen |= (int) next;
      if (i < 4) {
        head |= next << (32 + 8 * i);
      } else {
        tail |= next << (8 * i - 32);
      }
    }
    if (seen >= 0x80) {
      return false;
    }
    recent[at] = head;
    recent[at + 1] = tail;
    recentWords = at + 2;
    length++;
    return true;
  }

  void addWord(long value) {
    field.checkRange(value);
    reserve();
    data.span().setAt(type.width(), length, value);
    addedValid();
  }

  /// Moves the recent values to the buffers, which have room for them.
  private void settle() {
    int words = recentWords;
    if (words > 0) {
      int first = length - words / wordsEach;
      int width = type.width() / wordsEach;
      Span values = data.span();
      for (int i = 0; i < words; i++) {
        values.setAt(width, (long) first * wordsEach + i, recent[i]);
      }
      validity.fill(first, length, true);
      recentWords = 0;
    }
  }

  void addDecimal(long unscaled, int scale) {
    field.require(type.kind() == Kind.DECIMAL, "setDecimal");
    Conversions.rescale(field, unscaled, scale, words);
    addWords();
  }

  void addDecimal(BigDecimal value) {
    field.require(type.kind() == Kind.DECIMAL, "setDecimal");
    Conversions.rescale(field, value, words);
    addWords();
  }

  void addUnscaled(long word0, long word1, long word2, long word3) {
    field.require(type.kind() == Kind.DECIMAL, "setUnscaledWords");
    words[0] = word0;
    words[1] = word1;
    words[2] = word2;
    words[3] = word3;
    addWords();
  }

  private void addWords() {
    field.checkRange(words);
    reserve();
    for (int i = 0; i < type.width() / 8; i++) {
      data.span().setLong((long) length * type.width() + 8L * i, words[i]);
    }
    addedValid();
  }

  void addUuid(long mostSignificantBits, long leastSignificantBits) {
    field.require(type.kind() == Kind.UUID, "setUuid");
    Span bytes = reserveBytes(UUID_BYTES);
    bytes.setLong(stringBytes, Long.reverseBytes(mostSignificantBits));
    bytes.setLong(stringBytes + 8, Long.reverseBytes(leastSignificantBits));
    addView(UUID_BYTES);
  }

  void addString(CharSequence text) {
    field.require(type.kind() == Kind.UTF8, "setString");
    int count = text.length();
    Span bytes = reserveBytes(count);
    long at = stringBytes;
    for (int i = 0; i < count; i++) {
      char next = text.charAt(i);
      if (next < 0x80) {
        bytes.setByte(at++, (byte) next);
        continue;
      }
      int point = Character.codePointAt(text, i);
      if (point == next && Character.isSurrogate(next)) {
        throw field.refusal(
            "the text has half a surrogate pair at index " + i + ", which UTF-8 cannot hold");
      }
      i += Character.charCount(point) - 1;
      reserveBytes(at - stringBytes + 4 + count - i);
      bytes.setInt(at, Utf8.encode(point));
      at += Utf8.length(point);
    }
    addView((int) (at - stringBytes));
  }

  void addBytes(boolean asText, byte[] source, int offset, int size) {
    Objects.checkFromIndexSize(offset, size, source.length);
    reserveBytes(asText, size).copyFrom(stringBytes, source, offset, size);
    addCopied(size);
  }

  void addBytes(boolean asText, MemorySegment source, long offset, int size) {
    Objects.checkFromIndexSize(offset, size, source.byteSize());
    reserveBytes(asText, size).copyFrom(stringBytes, source, offset, size);
    addCopied(size);
  }

  private Span reserveBytes(boolean asText, int size) {
    field.require(
        asText ? type.kind() == Kind.UTF8 : type.shape() == Shape.VIEWS,
        asText ? "setString" : "setBytes");
    if (type.kind() == Kind.UUID && size != UUID_BYTES) {
      throw field.refusal("it was given " + size + " bytes, where 16 are needed");
    }
    return reserveBytes(size);
  }

  private Span reserveBytes(long size) {
    reserve();
    return extra.reserve(Views.checkBufferSize(stringBytes + size) + Views.INLINE_BYTES);
  }

  private void addCopied(int size) {
    if (type.kind() == Kind.UTF8) {
      field.checkText(extra.span(), stringBytes, size);
    }
    addView(size);
  }

  private void addView(int size) {
    Views.set(data.span(), length, extra.span(), 0, stringBytes, size);
    stringBytes += size > Views.INLINE_BYTES ? size : 0;
    addedValid();
  }

  /// Forgets all but the first `kept` values, and any unfinished one.
  void truncate(int kept) {
    int keptBelow =
        switch (type.shape()) {
          case LIST ->
              kept == 0
                  ? 0
                  : data.span().getInt(4L * kept - 4) + extra.span().getInt(4L * kept - 4);
          case FIXED_LIST -> kept * type.listSize();
          default -> kept;
        };
    for (StagedColumn child : children) {
      child.truncate(keptBelow);
    }
    recentWords = Math.max(0, recentWords - (length - kept) * wordsEach);
    length = kept;
    if (kept == 0) {
      stringBytes = 0;
      hasNulls = false;
    }
  }

  long usedBytes() {
    long bytes = stringBytes + (long) length * Math.max(type.width(), 1);
    for (StagedColumn child : children) {
      bytes += child.usedBytes();
    }
    return bytes;
  }

  /// Borrows this column's buffers until its next change. Its masks run on past its length.
  Vector vector() {
    settle();
    vector
        .reset(type, length)
        .setValidity(hasNulls ? validity : null)
        .setBits(bits)
        .setData(data.span())
        .setSizes(extra.span())
        .addBuffer(extra.span());
    for (StagedColumn child : children) {
      vector.addChild(child.vector());
    }
    return vector;
  }

  /// The pooled bytes held.
  long byteSize() {
    long bytes = validityWords.capacity() + data.capacity() + extra.capacity();
    for (StagedColumn child : children) {
      bytes += child.byteSize();
    }
    return bytes;
  }

  /// Gives the buffers back. A column that held no values can be used again.
  void release() {
    capacity = 0;
    validityWords.release();
    data.release();
    extra.release();
    for (StagedColumn child : children) {
      child.release();
    }
  }
}
