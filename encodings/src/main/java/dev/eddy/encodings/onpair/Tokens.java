package dev.eddy.encodings.onpair;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;

/// An OnPair dictionary: up to 65,536 tokens of up to 16 bytes, laid end to end. Immutable.
///
/// Decoding works from a table with an i64 entry for each token: its length above its offset.
final class Tokens {
  /// Every token is copied as this many bytes, which both its buffer and the output leave room for.
  static final int MAX_BYTES = 16;

  private static final int MAX_COUNT = 1 << 16;

  private final EncodedArray offsets;
  private final int bytesAt;
  private final int byteCount;

  Tokens(ArrayNode node, int count, Type offsetType) {
    node.check(count <= MAX_COUNT, "has more than 65,536 tokens");
    offsets = node.child(0, offsetType, count + 1);
    bytesAt = node.bufferAt(0);
    byteCount = node.bufferLength(0);
  }

  int count() {
    return offsets.length() - 1;
  }

  Span bytes(Workspace w) {
    return w.slice(bytesAt, byteCount);
  }

  private Rows checked(Workspace w, Vector codes) {
    return Integers.toRows(codes, count(), "an OnPair code", w);
  }

  /// The codes as u16, which is how writers store them.
  Span checkedShorts(Workspace w, Vector codes) {
    if (codes.type().width() == 2 && Integers.allBelow(codes, count(), w)) {
      return codes.data();
    }
    Rows wide = checked(w, codes);
    Span shorts = w.scratch().allocate(2L * wide.count());
    for (int i = 0; i < wide.count(); i++) {
      shorts.setShort(2L * i, (short) wide.get(i));
    }
    return shorts;
  }

  /// One of [#checkedShorts].
  static int codeAt(Span shorts, int index) {
    return Short.toUnsignedInt(shorts.getShort(2L * index));
  }

  /// The entries of all tokens.
  Span table(Workspace w) {
    return entries(w, offsets.decode(w, 0, count()), offsets.decode(w, 1, count()));
  }

  private Span entries(Workspace w, Vector storedStarts, Vector storedEnds) {
    Span starts = Integers.toLongs(storedStarts, w);
    Span ends = Integers.toLongs(storedEnds, w);
    Span entries = w.scratch().allocate(8L * storedStarts.length());
    Corrupt.unless(
        join(starts, ends, storedStarts.length(), entries),
        "an OnPair token is too long, or lies outside its buffer");
    return entries;
  }

  /// Returns whether all the tokens are sound.
  private boolean join(Span starts, Span ends, int count, Span entries) {
    long lastStart = byteCount - (long) MAX_BYTES;
    long faults = 0;
    for (int i = 0; i < count; i++) {
      long start = starts.getLong(8L * i);
      long length = ends.getLong(8L * i) - start;
      faults |= start | (lastStart - start) | length | (MAX_BYTES - length);
      entries.setLong(8L * i, (length << 32) | start);
    }
    return faults >= 0;
  }

  /// Expands `storedCodes` into exactly `size` bytes, with [#MAX_BYTES] spare ones after them.
  Span expand(Workspace w, Vector storedCodes, long size) {
    Corrupt.unless(
        size <= (long) MAX_BYTES * storedCodes.length(),
        "OnPair values are longer than their codes allow");
    Span out = w.scratch().allocate(Views.checkBufferSize(size) + MAX_BYTES);
    int mark = w.scratch().mark();
    Rows codes = checked(w, storedCodes);
    // A few codes do not repay reading the whole dictionary.
    Span entries =
        codes.count() < count() / 2
            ? entries(w, offsets.gather(w, codes), offsets.gather(w, w.scratch().shift(codes, 1)))
            : Vectors.lookup(8, table(w), count(), codes, w);
    Span bytes = bytes(w);
    long at = 0;
    for (int i = 0, count = codes.count(); i < count && at <= size; i++) {
      long entry = entries.getLong(8L * i);
      long start = entry & 0xFFFF_FFFFL;
      out.setLong(at, bytes.getLong(start));
      out.setLong(at + 8, bytes.getLong(start + 8));
      at += entry >>> 32;
    }
    Corrupt.unless(at == size, "OnPair values do not have their stated lengths");
    w.scratch().rewind(mark);
    return out;
  }
}
