package dev.eddy.encodings.onpair;

import dev.eddy.encodings.Workspace;
import dev.eddy.encodings.predicate.Like;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Finds the rows that contain the *needle*: the first bytes of a pattern that starts with `%`. One
/// thread at a time.
///
/// Bit `i` of a state says that the text so far ends with the needle's first `i` bytes. A whole
/// token acts on it with a mask, a shift and an OR, so the search runs straight on across rows with
/// no branch to mispredict. The tokens' entries are kept while dictionary and needle stay the same.
final class TokenSieve {
  private static final int MAX_NEEDLE = 12;

  /// An entry holds the token's length, the bits that it sets, and the bits that survive it.
  private static final int STARTED_SHIFT = 5;

  private static final int SURVIVING_SHIFT = STARTED_SHIFT + MAX_NEEDLE + 1;
  private static final int STARTED_MASK = (1 << (MAX_NEEDLE + 1)) - 1;

  /// For each byte, the places in the needle where it stands, and all places past the needle.
  private int[] places = new int[256];

  private int[] sparePlaces = new int[256];
  private int[] entries = {};
  private @Nullable Tokens lifted;
  private int needleBytes;
  private boolean exact;

  /// Readies this for a pattern with [Like#floatingBytes].
  void lift(Like pattern, Tokens tokens, Workspace w) {
    int[] found = sparePlaces;
    needleBytes = findNeedle(pattern, found);
    exact = needleBytes == pattern.floatingBytes() && pattern.isSettled(needleBytes);
    if (lifted == tokens && Arrays.equals(found, places)) {
      return;
    }
    lifted = null;
    sparePlaces = places;
    places = found;
    if (entries.length < tokens.count()) {
      entries = new int[2 * Integer.highestOneBit(tokens.count())];
    }
    Span table = tokens.table(w);
    Span bytes = tokens.bytes(w);
    for (int code = 0; code < tokens.count(); code++) {
      long token = table.getLong(8L * code);
      entries[code] = entry(bytes, (int) token, (int) (token >>> 32));
    }
    lifted = tokens;
  }

  /// Whether containing the needle is all that the pattern asks.
  boolean isExact() {
    return exact;
  }

  private static int findNeedle(Like pattern, int[] places) {
    Arrays.fill(places, 0);
    int length = 0;
    for (int limit = Math.min(pattern.floatingBytes(), MAX_NEEDLE); length < limit; length++) {
      int lowest = length;
      for (int value = 0; value < 256; value++) {
        int next = pattern.next(length, value);
        places[value] |= next > length ? 1 << length : 0;
        lowest = Math.min(lowest, next);
      }
      // No byte undoes what came before a `%`.
      if (length > 0 && lowest == length) {
        break;
      }
    }
    for (int value = 0; value < 256; value++) {
      places[value] |= -1 << length;
    }
    return length;
  }

  private int entry(Span bytes, int at, int length) {
    int started = 0;
    int surviving = (1 << needleBytes) - 1;
    for (int i = 0; i < length; i++) {
      int place = places[bytes.getByte(at + i) & 0xFF];
      started = ((started | 1) & place) << 1;
      surviving &= place >> i;
    }
    int whole = 1 << needleBytes;
    started = (started & (whole - 1)) | (started >= whole ? whole : 0);
    return length | started << STARTED_SHIFT | surviving << SURVIVING_SHIFT;
  }

  /// Sets the bit of each row that contains the needle. Row `i` has the codes from offset `i` to
  /// the next; the offsets ascend from 0 to the number of codes.
  void search(Rows codes, Rows offsets, Mask found) {
    int end = codes.count();
    for (int row = 0, at = 0; (at = firstHit(codes, at, end)) < end; at = offsets.get(++row)) {
      while (offsets.get(row + 1) <= at) {
        row++;
      }
      // The hit may have begun in the row before.
      int rowEnd = offsets.get(row + 1);
      found.put(row, firstHit(codes, offsets.get(row), rowEnd) < rowEnd);
    }
  }

  /// The first of the codes `[from, to)` that completes the needle, or `to`.
  private int firstHit(Rows codes, int from, int to) {
    int[] entries = this.entries;
    int whole = 1 << needleBytes;
    int state = 0;
    for (int at = from; at < to; at++) {
      int entry = entries[codes.get(at)];
      state =
          (state & entry >>> SURVIVING_SHIFT) << entry | (entry >>> STARTED_SHIFT & STARTED_MASK);
      if (state >= whole) {
        return at;
      }
    }
    return to;
  }
}
