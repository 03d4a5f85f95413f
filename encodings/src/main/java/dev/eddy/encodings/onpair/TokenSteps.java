package dev.eddy.encodings.onpair;

import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Span;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// What each token of a dictionary does to a search for the first bytes of a pattern's needle. One
/// thread at a time.
///
/// Bit `i` of a state says that the text so far ends with the needle's first `i` bytes, and a whole
/// token acts on it with a mask, a shift and an OR.
final class TokenSteps {
  /// The bit of an edge which says that the token holds the whole needle.
  static final int WHOLE = 1;

  private static final int MAX_NEEDLE = 12;

  /// An entry holds the token's length, the bits that it sets, and the bits that survive it.
  private static final int STARTED_SHIFT = 5;

  private static final int SURVIVING_SHIFT = STARTED_SHIFT + MAX_NEEDLE + 1;
  private static final int STARTED_MASK = (1 << (MAX_NEEDLE + 1)) - 1;

  /// Tokens are learnt this many at a time, on the heap, where C2 needs the fewest checks.
  private static final int PIECE = 256;

  /// The search for the token at a position skips this many at a time, and then goes one by one.
  private static final int SKIPPED_TOKENS = 32;

  private final long[] pieceTokens = new long[PIECE];

  /// Its length is a power of two, so that a mask can stand in for a bounds check.
  private final byte[] pieceBytes = new byte[PIECE * Tokens.MAX_BYTES];

  /// For each byte, the places in the needle where it stands, and all places past the needle.
  private final int[] places = new int[256];

  private int[] entries = {};
  private int[] edges = {};

  /// What the tables were made for.
  private @Nullable Like pattern;

  private long patternVersion;
  private @Nullable Tokens lifted;
  private int needleBytes;

  /// Readies this for a pattern with [Like#floatingBytes].
  void lift(Like like, Tokens tokens, Workspace w) {
    if (pattern != like || patternVersion != like.version()) {
      lifted = null;
      needleBytes = Math.min(like.needleBytes(), MAX_NEEDLE);
      Arrays.fill(places, -1 << needleBytes);
      for (int i = 0; i < needleBytes; i++) {
        places[like.needleByte(i)] |= 1 << i;
      }
      pattern = like;
      patternVersion = like.version();
    }
    if (lifted == tokens) {
      return;
    }
    lifted = null;
    int count = tokens.count();
    if (entries.length < count) {
      entries = new int[Integer.highestOneBit(2 * count - 1)];
      edges = new int[entries.length];
    }
    Span table = tokens.table(w);
    Span bytes = tokens.bytes(w);
    for (int from = 0; from < count; from += PIECE) {
      int size = Math.min(PIECE, count - from);
      table.copyTo(8L * from, pieceTokens, size);
      int first = (int) pieceTokens[0];
      bytes.copyTo(first, pieceBytes, 0, end(pieceTokens[size - 1]) - first);
      learnEnds(from, size);
    }
    learnHolders(like, table, count, bytes);
    lifted = tokens;
  }

  /// How many of the needle's bytes are sought.
  int needleBytes() {
    return needleBytes;
  }

  /// For each token, the states that it may leave, in the 16 bits above those that it completes.
  /// The length is a power of two.
  int[] edges() {
    return edges;
  }

  /// The state after a token, counting only the matches that start within it.
  int started(int code) {
    return entries[code] >>> STARTED_SHIFT & STARTED_MASK;
  }

  int next(int state, int code) {
    int entry = entries[code];
    return (state & entry >>> SURVIVING_SHIFT) << entry | started(code);
  }

  private static int end(long token) {
    return (int) token + (int) (token >>> 32);
  }

  /// Few states get past two bytes at either end of a token, so those are tested with no branch.
  private void learnEnds(int from, int size) {
    int partial = (1 << needleBytes) - 1;
    int first = (int) pieceTokens[0];
    for (int i = 0; i < size; i++) {
      int at = (int) pieceTokens[i] - first;
      int length = (int) (pieceTokens[i] >>> 32);
      int surviving = partial & ~1 & goOn(at, length, 0) & goOn(at, length, 1);
      for (int next = 2; surviving != 0 && next < length; next++) {
        surviving &= goOn(at, length, next);
      }
      int end = at + length;
      int started = partial & ((2 << length) - 2) & endWith(end, 1) & endWith(end, 2);
      for (int back = 3; started >>> back != 0; back++) {
        started &= endWith(end, back);
      }
      entries[from + i] = length | started << STARTED_SHIFT | surviving << SURVIVING_SHIFT;
      int left = (1 | started | surviving << length) & partial;
      edges[from + i] = left << 16 | (surviving & ~(partial >>> length));
    }
  }

  /// The states that byte `i` of a token does not rule out; all, past the token's end.
  private int goOn(int at, int length, int i) {
    return (placesAt(at + i) >> i) | ((length - 1 - i) >> 31);
  }

  /// The states at a token's `end` that the byte so far `back` from it does not rule out.
  private int endWith(int end, int back) {
    return ~(~placesAt(end - back) << back);
  }

  private int placesAt(int at) {
    return places[pieceBytes[at & (pieceBytes.length - 1)] & (places.length - 1)];
  }

  /// Marks the tokens that hold the whole needle. They lie end to end, so a search runs across
  /// them.
  private void learnHolders(Like like, Span table, int count, Span bytes) {
    for (int code = 0; code < count; code++) {
      long found = like.findNeedle(needleBytes, bytes, table.getInt(8L * code), bytes.length());
      if (found < 0) {
        return;
      }
      for (int step = SKIPPED_TOKENS; step > 0; step /= SKIPPED_TOKENS) {
        while (code + step < count && table.getInt(8L * (code + step)) <= found - needleBytes) {
          code += step;
        }
      }
      if (found <= end(table.getLong(8L * code))) {
        entries[code] |= 1 << (STARTED_SHIFT + needleBytes);
        edges[code] |= WHOLE;
      }
    }
  }
}
