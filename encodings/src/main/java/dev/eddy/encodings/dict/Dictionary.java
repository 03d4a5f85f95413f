package dev.eddy.encodings.dict;

import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.encode.NullFill;
import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.concurrent.ThreadLocalRandom;

/// Gives each distinct number or string a code, in order of first appearance. It owns pooled
/// buffers, and can be used again after [#release]. One thread at a time.
public final class Dictionary {
  /// Codes fit 16 bits.
  public static final int MAX_SIZE = 65_535;

  private static final int FIRST_SLOTS = 1024;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  /// Codes do not depend on it, and no input can be made to collide on it.
  private final long seed = ThreadLocalRandom.current().nextLong();

  /// For each code, its number or its string view in 16 bytes.
  private final ByteOutput entries;

  private final ByteOutput stringBytes;
  private final ByteOutput hashes;

  /// For each slot, one more than the code in it, or 0.
  private final ByteOutput slots;

  private int size;
  private int slotMask;
  private int nullCode = -1;

  public Dictionary(MemoryAccount memory) {
    entries = new ByteOutput(memory);
    stringBytes = new ByteOutput(memory);
    hashes = new ByteOutput(memory);
    slots = new ByteOutput(memory);
  }

  public int size() {
    return size;
  }

  private static long mix(long a, long b) {
    return a * b ^ Math.unsignedMultiplyHigh(a, b);
  }

  public static long hash(Span bytes, long from, int length, long seed) {
    long hash = seed + length;
    int done = 0;
    for (; done + 8 <= length; done += 8) {
      hash = mix(hash ^ bytes.getLong(from + done), MIXER);
    }
    return mix(
        hash ^ (bytes.getLongPadded(from + done) & (1L << (8 * (length - done))) - 1), MIXER);
  }

  /// Writes each row's code as an i64; a null string repeats the code before it.
  ///
  /// Returns false if that would take more than `maxSize` values or `maxBytes` bytes. The
  /// dictionary then has the values that it had before, and takes no more until it is released.
  public boolean encode(Vector values, Span codes, int maxSize, long maxBytes, Workspace w) {
    if (slots.length() == 0) {
      rehash(FIRST_SLOTS);
    }
    int before = size;
    boolean fits =
        values.type().shape() == Shape.VIEWS
            ? encodeStrings(values, codes, maxSize, maxBytes)
            : encodeNumbers(Integers.toLongs(values, w), values.length(), codes, maxSize);
    size = fits ? size : before;
    return fits;
  }

  /// Gives the null rows of the last [#encode] a code of their own, which stands for a null value.
  public void encodeNulls(Mask valid, Span codes) {
    if (nullCode < 0) {
      nullCode = size++;
      entries.zeros(16);
      hashes.putInt(0);
    }
    for (int row = NullFill.nextClear(valid, 0);
        row < valid.length();
        row = NullFill.nextClear(valid, row + 1)) {
      codes.setLong(8L * row, nullCode);
    }
  }

  private boolean encodeNumbers(Span longs, int count, Span codes, int maxSize) {
    for (int row = 0; row < count; row++) {
      int code = codeOf(longs.getLong(8L * row), 0);
      if (code >= maxSize) {
        return false;
      }
      codes.setLong(8L * row, code);
    }
    return true;
  }

  private boolean encodeStrings(Vector strings, Span codes, int maxSize, long maxBytes) {
    Span views = strings.data();
    int code = 0;
    for (int row = 0, count = strings.length(); row < count; row++) {
      if (!strings.isNull(row)) {
        long head = views.getLong(16L * row);
        code =
            (int) head <= Views.INLINE_BYTES
                ? codeOf(head, views.getLong(16L * row + 8))
                : codeOf(head, strings.byteSpan(row), strings.byteOffset(row));
        if (code >= maxSize || stringBytes.length() > maxBytes) {
          return false;
        }
      }
      codes.setLong(8L * row, code);
    }
    return true;
  }

  /// For a number, or a string that lies within its view.
  private int codeOf(long head, long tail) {
    int hash = (int) (mix(mix(head ^ seed, MIXER) ^ tail, MIXER) >>> 32);
    for (int slot = hash & slotMask; ; slot = slot + 1 & slotMask) {
      int code = slots.span().getInt(4L * slot) - 1;
      if (code < 0) {
        return add(slot, hash, head, tail);
      }
      if (entries.span().getLong(16L * code) == head
          && entries.span().getLong(16L * code + 8) == tail) {
        return code;
      }
    }
  }

  /// For a longer string, whose view starts with `head`.
  private int codeOf(long head, Span bytes, long from) {
    int length = (int) head;
    int hash = (int) (hash(bytes, from, length, seed) >>> 32);
    for (int slot = hash & slotMask; ; slot = slot + 1 & slotMask) {
      int code = slots.span().getInt(4L * slot) - 1;
      if (code < 0) {
        stringBytes.put(bytes, from, length);
        return add(slot, hash, head, (stringBytes.length() - length) << 32);
      }
      if (entries.span().getLong(16L * code) == head
          && Span.compare(
                  stringBytes.span(),
                  entries.span().getInt(16L * code + 12),
                  length,
                  bytes,
                  from,
                  length)
              == 0) {
        return code;
      }
    }
  }

  private int add(int slot, int hash, long head, long tail) {
    entries.putLong(head);
    entries.putLong(tail);
    hashes.putInt(hash);
    slots.span().setInt(4L * slot, ++size);
    if (4 * size > slotMask) {
      rehash(4 * (slotMask + 1));
    }
    return size - 1;
  }

  private void rehash(int slotCount) {
    slots.truncate(0);
    slots.zeros(4L * slotCount);
    slotMask = slotCount - 1;
    for (int code = 0; code < size; code++) {
      int slot = hashes.span().getInt(4L * code) & slotMask;
      while (slots.span().getInt(4L * slot) != 0) {
        slot = slot + 1 & slotMask;
      }
      slots.span().setInt(4L * slot, code == nullCode ? 0 : code + 1);
    }
  }

  /// A copy of the values, by code, in scratch memory. There is at least one.
  public Vector values(Type type, Scratch scratch) {
    Vector values = scratch.fixed(type, size);
    if (type.shape() == Shape.VIEWS) {
      Span bytes = scratch.allocate(stringBytes.length());
      bytes.copyFrom(0, stringBytes.span(), 0, bytes.length());
      values.addBuffer(bytes).data().copyFrom(0, entries.span(), 0, 16L * size);
    } else {
      for (int code = 0; code < size; code++) {
        values.data().setAt(type.width(), code, entries.span().getLong(16L * code));
      }
    }
    if (nullCode >= 0) {
      Mask valid = scratch.mask(size).fill(true);
      valid.clear(nullCode);
      values.setValidity(valid);
    }
    return values;
  }

  /// Forgets the values, and gives the buffers back.
  public void release() {
    nullCode = -1;
    size = 0;
    entries.release();
    stringBytes.release();
    hashes.release();
    slots.release();
  }
}
