package dev.eddy.encodings.onpair;

import dev.eddy.encodings.RowOffsets;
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
/// Bit `i` of a state says that the text so far ends with the needle's first `i` bytes, and a whole
/// token acts on it with a mask, a shift and an OR. Each such step waits for the last, so the
/// search only asks of each two neighbours whether the second completes a state that the first may
/// leave. That runs straight on across rows, and just the rows with such a pair are walked.
final class TokenSieve {
  private static final int MAX_NEEDLE = 12;

  /// An entry holds the token's length, the bits that it sets, and the bits that survive it.
  private static final int STARTED_SHIFT = 5;

  private static final int SURVIVING_SHIFT = STARTED_SHIFT + MAX_NEEDLE + 1;
  private static final int STARTED_MASK = (1 << (MAX_NEEDLE + 1)) - 1;

  /// Codes are paired this many at a time, on the heap, where C2 needs no checks and vectorises.
  private static final int PIECE = 2048;

  private static final int[] NO_HITS = new int[PIECE];

  /// The bit of an edge or a hit which says that the token holds the whole needle.
  private static final int WHOLE = 1;

  private final int[] piece = new int[PIECE + 1];
  private final int[] hits = new int[PIECE];

  /// For each byte, the places in the needle where it stands, and all places past the needle.
  private final int[] places = new int[256];

  private int[] entries = {};

  /// For each token, the states that it may leave, in the 16 bits above those that it completes.
  private int[] edges = {};

  /// What the tables were made for.
  private @Nullable Like pattern;

  private long patternVersion;
  private @Nullable Tokens lifted;
  private int needleBytes;
  private boolean exact;

  /// Readies this for a pattern with [Like#floatingBytes].
  void lift(Like like, Tokens tokens, Workspace w) {
    if (pattern != like || patternVersion != like.version()) {
      lifted = null;
      needleBytes = findNeedle(like, places);
      exact = needleBytes == like.floatingBytes() && like.isSettled(needleBytes);
      pattern = like;
      patternVersion = like.version();
    }
    if (lifted == tokens) {
      return;
    }
    lifted = null;
    if (entries.length < tokens.count()) {
      entries = new int[2 * Integer.highestOneBit(tokens.count())];
      edges = new int[entries.length];
    }
    Span table = tokens.table(w);
    Span bytes = tokens.bytes(w);
    for (int code = 0; code < tokens.count(); code++) {
      long token = table.getLong(8L * code);
      learn(code, bytes, (int) token, (int) (token >>> 32));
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

  private void learn(int code, Span bytes, int at, int length) {
    int whole = 1 << needleBytes;
    int partial = whole - 1;
    int started = 0;
    int surviving = partial & ~1;
    long next = bytes.getLong(at);
    long later = bytes.getLong(at + 8L);
    for (int i = 0; i < length; i++) {
      int place = places[(int) next & (places.length - 1)];
      next = next >>> 8 | later << 56;
      later >>>= 8;
      started = ((started | 1) & place) << 1;
      surviving &= place >> i;
    }
    int holdsNeedle = (partial - started) >>> 31;
    started &= partial;
    entries[code] =
        length
            | (started | holdsNeedle << needleBytes) << STARTED_SHIFT
            | surviving << SURVIVING_SHIFT;
    int left = (1 | started | surviving << length) & partial;
    edges[code] = left << 16 | (surviving & ~(partial >>> length)) | holdsNeedle;
  }

  /// Sets the bit of each row that contains the needle. `codes` has those rows' codes, and a base
  /// of 0.
  void search(Rows codes, RowOffsets offsets, Mask found) {
    int first = offsets.start(0);
    int row = 0;
    // Rows that end by here are decided.
    int decided = 0;
    for (int from = 0, count; from < codes.count(); from += count) {
      count = Math.min(PIECE, codes.count() - from);
      pair(codes, from, count);
      for (int at = Math.max(decided - from, 0); at < count; at = decided - from) {
        int quiet = Arrays.mismatch(hits, at, count, NO_HITS, at, count);
        if (quiet < 0) {
          break;
        }
        row = offsets.rowOf(first + from + at + quiet, row);
        decided = offsets.start(row + 1) - first;
        if ((hits[at + quiet] & WHOLE) != 0
            || contains(codes, offsets.start(row) - first, decided)) {
          found.set(row);
        }
      }
    }
  }

  /// Sets each of [#hits] to the states that its code completes and the one before may leave.
  private void pair(Rows codes, int from, int count) {
    int[] table = edges;
    int[] met = piece;
    int[] both = hits;
    codes.distances().copyTo(4L * from, both, count);
    met[0] = table[codes.get(Math.max(from - 1, 0))];
    for (int i = 0; i < count; i++) {
      // Masking by the table's own length lets C2 drop its bounds check.
      met[i + 1] = table[both[i] & (table.length - 1)];
    }
    for (int i = 0; i < count; i++) {
      both[i] = met[i] >>> 16 & met[i + 1];
    }
  }

  private boolean contains(Rows codes, int from, int to) {
    int whole = 1 << needleBytes;
    int state = 0;
    for (int at = from; at < to && state < whole; at++) {
      int entry = entries[codes.get(at)];
      state =
          (state & entry >>> SURVIVING_SHIFT) << entry | (entry >>> STARTED_SHIFT & STARTED_MASK);
    }
    return state >= whole;
  }
}
