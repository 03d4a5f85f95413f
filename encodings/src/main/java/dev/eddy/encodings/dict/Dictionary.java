package dev.eddy.encodings.dict;

import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.encode.NullFill;
import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.BytesHashTable;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.Arrays;

/// Gives each distinct number or string a code, in order of first appearance. It owns pooled
/// buffers, and can be used again after [#release]. One thread at a time.
public final class Dictionary {
  /// The most values whose codes fit 16 bits.
  public static final int MAX_SIZE = 65_535;

  /// So many equal strings, as a sorted column has, are looked up once.
  private static final int LONG_RUN = 8;

  // A column has values of one kind, so the two share their slots. Codes do not depend on hashes.
  private final LongHashTable numbers;
  private final BytesHashTable strings;

  /// For each code, its number, or its string's entry in [#strings].
  private final ByteOutput entries;

  private long stringBytes;

  private int size;
  private int nullCode = -1;

  public Dictionary(MemoryAccount memory) {
    numbers = new LongHashTable(memory);
    strings = new BytesHashTable(memory, numbers);
    entries = new ByteOutput(memory);
  }

  public int size() {
    return size;
  }

  /// The total length of the strings that do not fit in a view.
  public long stringBytes() {
    return stringBytes;
  }

  /// About the bytes that [#values] takes.
  public long valueBytes() {
    return 16L * size + stringBytes;
  }

  /// Keeps the first `size` values, and takes no more until it is released.
  public void truncate(int size) {
    this.size = size;
  }

  /// Writes each row's code as an i64; a null string, which must be empty, repeats the code before
  /// it.
  ///
  /// Returns false if that would take more than `maxSize` values or `maxBytes` bytes. The
  /// dictionary then has the values that it had before, and takes no more until it is released.
  public boolean encode(Vector values, Span codes, int maxSize, long maxBytes, Workspace w) {
    int before = size;
    Blocks block = w.scratch().heapBlocks();
    boolean fits =
        values.type().shape() == Shape.VIEWS
            ? encodeStrings(values, codes, maxSize, maxBytes, block)
            : encodeNumbers(Integers.toLongs(values, w), values.length(), codes, maxSize, block);
    size = fits ? size : before;
    return fits;
  }

  /// Gives the null rows of the last [#encode] a code of their own, which stands for a null value.
  public void encodeNulls(Mask valid, Span codes) {
    if (nullCode < 0) {
      nullCode = add(0);
    }
    for (int row = NullFill.nextClear(valid, 0);
        row < valid.length();
        row = NullFill.nextClear(valid, row + 1)) {
      codes.setLong(8L * row, nullCode);
    }
  }

  /// Looks a block of rows up at once, and then adds those that are new.
  private boolean encodeNumbers(Span longs, int length, Span codes, int maxSize, Blocks block) {
    long[] found = block.moreLongs;
    for (int from = 0; from < length; from += Blocks.LENGTH) {
      int count = Math.min(Blocks.LENGTH, length - from);
      longs.copyTo(8L * from, found, count);
      Arrays.fill(block.longs, 0, count, 0);
      numbers.hashInto(block.longs, found, count);
      numbers.getAll(count, block);
      for (int i = 0; i < count; i++) {
        if (found[i] == LongHashTable.ABSENT) {
          found[i] = codeOf(longs.getLong(8L * (from + i)));
        }
        if (found[i] >= maxSize) {
          return false;
        }
      }
      codes.copyFrom(8L * from, found, count);
    }
    return true;
  }

  /// As [#encodeNumbers].
  private boolean encodeStrings(
      Vector values, Span codes, int maxSize, long maxBytes, Blocks block) {
    Mask valid = values.validity();
    long[] found = block.moreLongs;
    long previous = 0;
    for (int from = 0, count; from < values.length(); from += count) {
      count = valid == null ? runLength(values, from) : 0;
      if (count >= LONG_RUN) {
        long hash =
            strings.hash(values.byteSpan(from), values.byteOffset(from), values.byteLength(from));
        int code = codeOf(values, from, hash);
        if (code >= maxSize || stringBytes > maxBytes) {
          return false;
        }
        codes.fill(8L * from, 8L * count, code);
        continue;
      }
      count = Math.min(Blocks.LENGTH, values.length() - from);
      strings.getAll(values, from, count, block);
      for (int i = 0; i < count; i++) {
        int row = from + i;
        if (valid == null || valid.get(row)) {
          previous =
              found[i] == LongHashTable.ABSENT ? codeOf(values, row, block.longs[i]) : found[i];
          if (previous >= maxSize || stringBytes > maxBytes) {
            return false;
          }
        }
        found[i] = previous;
      }
      codes.copyFrom(8L * from, found, count);
    }
    return true;
  }

  /// How many rows from `first` have its view, and so its value.
  private static int runLength(Vector strings, int first) {
    Span views = strings.data();
    long head = views.getLong(16L * first);
    long tail = views.getLong(16L * first + 8);
    int row = first + 1;
    while (row < strings.length()
        && views.getLong(16L * row) == head
        && views.getLong(16L * row + 8) == tail) {
      row++;
    }
    return row - first;
  }

  private int codeOf(long number) {
    long code = numbers.putIfAbsent(numbers.hash(number), size);
    return code == LongHashTable.ABSENT ? add(number) : (int) code;
  }

  private int codeOf(Vector values, int row, long hash) {
    int length = values.byteLength(row);
    long code =
        strings.putIfAbsent(values.byteSpan(row), values.byteOffset(row), length, hash, size);
    if (code != LongHashTable.ABSENT) {
      return (int) code;
    }
    stringBytes += length > Views.INLINE_BYTES ? length : 0;
    return add(strings.lastEntry());
  }

  private int add(long entry) {
    entries.putLong(entry);
    return size++;
  }

  /// A copy of the values, by code, in scratch memory. There is at least one.
  public Vector values(Type type, Scratch scratch) {
    Vector values = scratch.fixed(type, size);
    if (type.shape() == Shape.VIEWS) {
      copyStrings(values, scratch.allocate(stringBytes));
    } else {
      for (int code = 0; code < size; code++) {
        values.data().setAt(type.width(), code, entries.span().getLong(8L * code));
      }
    }
    if (nullCode >= 0) {
      Mask valid = scratch.mask(size).fill(true);
      valid.clear(nullCode);
      values.setValidity(valid);
    }
    return values;
  }

  /// Sets the views of `values`, and lays the long strings end to end in `bytes`.
  private void copyStrings(Vector values, Span bytes) {
    values.addBuffer(bytes);
    long end = 0;
    for (int code = 0; code < size; code++) {
      long entry = entries.span().getLong(8L * code);
      int length = code == nullCode ? 0 : strings.keyLength(entry);
      if (length == 0) {
        Views.setEmpty(values.data(), code);
      } else if (length <= Views.INLINE_BYTES) {
        Views.set(
            values.data(),
            code,
            strings.keySpan(entry),
            0,
            BytesHashTable.keyOffset(entry),
            length);
      } else {
        bytes.copyFrom(end, strings.keySpan(entry), BytesHashTable.keyOffset(entry), length);
        Views.set(values.data(), code, bytes, 0, end, length);
        end += length;
      }
    }
  }

  /// Forgets the values, and gives the buffers back.
  public void release() {
    nullCode = -1;
    size = 0;
    stringBytes = 0;
    strings.release();
    entries.release();
  }
}
