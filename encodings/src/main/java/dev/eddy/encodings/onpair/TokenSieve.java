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

  /// Codes are paired this many at a time.
  private static final int PIECE = 4096;

  /// The bit of an edge which says that the token holds the whole needle.
  private static final int WHOLE = 1;

  /// The tokens whose bytes fill a piece at most.
  private static final int TOKENS_PER_PIECE = PIECE / Tokens.MAX_BYTES;

  private final int[] piece = new int[PIECE];
  private final int[] hits = new int[PIECE];
  private final int[] hitRows = new int[PIECE];

  /// After each byte of some tokens, bit `i` is clear if the last `i + 1` bytes start the needle.
  private final int[] misses = new int[PIECE + 1];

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
    for (int from = 0; from < tokens.count(); from += TOKENS_PER_PIECE) {
      int to = Math.min(from + TOKENS_PER_PIECE, tokens.count());
      int first = table.getInt(8L * from);
      noteMisses(bytes, first, table.getInt(8L * to - 8) + table.getInt(8L * to - 4) - first);
      learn(table, from, to, bytes, first);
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

  /// Tokens lie end to end, and one loop over them all has no length to mispredict.
  private void noteMisses(Span bytes, int first, int count) {
    int[] table = places;
    int[] after = misses;
    int state = 0;
    for (int i = 0; i < count; i++) {
      // Masking by the table's own length lets C2 drop its bounds check.
      state = state << 1 | ~table[bytes.getByte((long) first + i) & (table.length - 1)];
      after[i + 1] = state;
    }
  }

  private void learn(Span table, int from, int to, Span bytes, int first) {
    int partial = (1 << needleBytes) - 1;
    for (int code = from; code < to; code++) {
      long token = table.getLong(8L * code);
      int at = (int) token;
      int length = (int) (token >>> 32);
      int started = (~misses[at + length - first] & (1 << length) - 1) << 1;
      int surviving = partial & ~1;
      for (int i = 0; i < length && surviving != 0; i++) {
        surviving &= places[bytes.getByte((long) at + i) & (places.length - 1)] >> i;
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
  }

  /// Sets the bit of each row that contains the needle. `codes` has those rows' codes, and a base
  /// of 0.
  void search(Rows codes, RowOffsets offsets, Mask found) {
    int first = offsets.start(0);
    int row = -1;
    for (int from = 0, count; from < codes.count(); from += count) {
      count = Math.min(PIECE, codes.count() - from);
      int hitCount = pair(codes, from, count);
      offsets.rowsOf(first, hits, hitCount, hitRows);
      for (int i = 0; i < hitCount; i++) {
        if (hitRows[i] != row) {
          row = hitRows[i];
          if ((edges[codes.get(hits[i])] & WHOLE) != 0
              || contains(codes, offsets.start(row) - first, offsets.start(row + 1) - first)) {
            found.set(row);
          }
        }
      }
    }
  }

  /// Lists in [#hits] the codes that complete a state which the one before may leave.
  private int pair(Rows codes, int from, int count) {
    codes.distances().copyTo(4L * from, piece, count);
    int left = edges[codes.get(Math.max(from - 1, 0))] >>> 16;
    int found = 0;
    for (int at = nextHit(0, count, left); at < count; at = nextHit(at + 1, count, left)) {
      hits[found++] = from + at;
      left = edges[piece[at]] >>> 16;
    }
    return found;
  }

  private int nextHit(int from, int count, int leftBefore) {
    int[] table = edges;
    int[] in = piece;
    int left = leftBefore;
    for (int at = from; at < count; at++) {
      int edge = table[in[at] & (table.length - 1)];
      if ((left & edge) != 0) {
        return at;
      }
      left = edge >>> 16;
    }
    return count;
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
