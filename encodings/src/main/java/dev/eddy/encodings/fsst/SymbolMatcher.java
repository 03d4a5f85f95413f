package dev.eddy.encodings.fsst;

import dev.eddy.memory.Span;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Finds the longest symbol at the start of some bytes. One thread at a time.
///
/// The reference answers equality by encoding its constant and comparing codes. So the match must
/// be the longest, and symbols of three bytes or more must each have a slot of their own in its
/// table.
final class SymbolMatcher {
  static final int SLOTS = 2048;

  /// The match of a byte that has no symbol.
  static final int ESCAPED = 1 << 8 | SymbolTable.ESCAPE;

  /// The match of each two bytes among the symbols of one and two.
  private final short[] byPair = new short[1 << 16];

  /// For each slot: a symbol, and a word of its match above the bits that lie beyond it.
  private final long[] bySlot = new long[2 * SLOTS];

  private @Nullable Symbols loaded;

  static int slot(long word) {
    long first = word & 0xFF_FFFF;
    return (int) (first * 2_971_215_073L ^ first >>> 15) & SLOTS - 1;
  }

  void load(Symbols symbols) {
    if (symbols == loaded) {
      return;
    }
    loaded = symbols;
    Arrays.fill(byPair, 0, 256, (short) ESCAPED);
    for (int code = 0; code < symbols.count(); code++) {
      if (symbols.lengths()[code] == 1) {
        byPair[(int) symbols.words()[code]] = (short) (1 << 8 | code);
      }
    }
    for (int filled = 256; filled < byPair.length; filled *= 2) {
      System.arraycopy(byPair, 0, byPair, filled, filled);
    }
    // An empty slot compares one bit with a word that has many, and so never matches.
    for (int slot = 0; slot < SLOTS; slot++) {
      bySlot[2 * slot] = -1;
      bySlot[2 * slot + 1] = 63;
    }
    for (int code = 0; code < symbols.count(); code++) {
      int length = symbols.lengths()[code];
      long word = symbols.words()[code];
      if (length == 2) {
        byPair[(int) word] = (short) (2 << 8 | code);
      } else if (length > 2) {
        bySlot[2 * slot(word)] = word;
        bySlot[2 * slot(word) + 1] = (length << 8 | code) << 8 | 64 - 8 * length;
      }
    }
  }

  /// The next bytes of a value that ends at `end`, with zeros past that. No symbol of several bytes
  /// ends in a zero, so none matches beyond the end.
  static long peek(Span bytes, long at, long end) {
    return bytes.getLongPadded(at) & -1L >>> (64 - 8 * Math.min((int) (end - at), 8));
  }

  /// The length of the match above its code, which has eight bits.
  int match(long word) {
    int slot = 2 * slot(word);
    long entry = bySlot[slot + 1];
    long difference = (word & -1L >>> entry) ^ bySlot[slot];
    // A mask stands in for a branch, which text would mispredict.
    int missed = (int) ((difference | -difference) >> 63);
    return ((int) (entry >>> 8) & ~missed) | (byPair[(int) word & 0xFFFF] & missed);
  }

  /// Appends the codes of the bytes `[from, end)` at `at`, and returns where they end. `out` has
  /// room for two codes a byte.
  long encode(Span bytes, long from, long end, Span out, long at) {
    long next = at;
    for (long in = from; in < end; ) {
      long word = peek(bytes, in, end);
      int match = match(word);
      // The byte after the code is kept only if the code is the escape.
      out.setShort(next, (short) ((match & 0xFF) | word << 8));
      next += 1 + (((match & 0xFF) + 1) >>> 8);
      in += match >>> 8;
    }
    return next;
  }
}
