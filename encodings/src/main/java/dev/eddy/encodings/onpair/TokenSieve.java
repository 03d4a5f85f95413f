package dev.eddy.encodings.onpair;

import dev.eddy.encodings.array.RowOffsets;
import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import java.util.Arrays;

/// A fast first pass for a LIKE pattern: finds the rows that contain the first bytes of its needle,
/// the literal text after the leading `%`. One thread at a time.
///
/// Running the [TokenSteps] in order is slow, since each depends on the one before. So the search
/// tests pairs of neighbouring tokens independently: can the second complete a match that the first
/// may have begun? It ignores the ends of rows, and runs the steps only on rows that have such a
/// pair.
final class TokenSieve {
  /// Codes are paired this many at a time, on the heap, where C2 needs the fewest checks.
  private static final int PIECE = 4096;

  private final TokenSteps steps = new TokenSteps();

  /// The code before the piece, and then its own.
  private final char[] piece = new char[PIECE + 1];

  private final int[] hits = new int[PIECE];
  private final int[] hitRows = new int[PIECE];
  private final long[] foundRows = new long[Mask.wordCount(RowOffsets.MAX_ROWS)];
  private boolean exact;

  /// Readies this for a pattern with [Like#floatingBytes].
  void lift(Like like, Tokens tokens, Workspace w) {
    steps.lift(like, tokens, w);
    exact = steps.needleBytes() == like.floatingBytes() && like.isSettled(steps.needleBytes());
  }

  /// Whether containing the needle is all that the pattern asks.
  boolean isExact() {
    return exact;
  }

  /// Sets `found` to the rows that contain the needle. `codes` has those rows' codes.
  void search(Span codes, RowOffsets offsets, Mask found) {
    Arrays.fill(foundRows, 0);
    int first = offsets.start(0);
    int total = offsets.start(offsets.rowCount()) - first;
    int row = -1;
    for (int from = 0, count; from < total; from += count) {
      count = Math.min(PIECE, total - from);
      piece[0] = (char) Tokens.codeAt(codes, Math.max(from - 1, 0));
      codes.copyTo(2L * from, piece, 1, count);
      int hitCount = pair(count);
      offsets.rowsOf(first + from, hits, hitCount, Math.max(row, 0), hitRows);
      row = settleHits(codes, offsets, first + from, hitCount, row);
    }
    found.words().copyFrom(0, foundRows, found.wordCount());
  }

  /// Lists in [#hits] the codes that complete a state which the one before may leave.
  private int pair(int count) {
    int found = 0;
    for (int at = nextHit(0, count); at < count; at = nextHit(at + 1, count)) {
      hits[found++] = at;
    }
    return found;
  }

  private int nextHit(int from, int count) {
    int[] edges = steps.edges();
    char[] in = piece;
    // Masking by the table's own length lets C2 drop its bounds check.
    int left = edges[in[from] & (edges.length - 1)] >>> 16;
    for (int at = from; at < count; at++) {
      int edge = edges[in[at + 1] & (edges.length - 1)];
      if ((left & edge) != 0) {
        return at;
      }
      left = edge >>> 16;
    }
    return count;
  }

  /// Decides each row with a hit in the piece at `origin`, and returns the last such row.
  private int settleHits(Span codes, RowOffsets offsets, int origin, int count, int lastDecided) {
    int[] edges = steps.edges();
    int row = lastDecided;
    for (int i = 0; i < count; i++) {
      if (hitRows[i] != row) {
        row = hitRows[i];
        int at = hits[i];
        int hasNeighbour = (offsets.start(row) - origin - at) >> 31;
        int certain = (steps.started(piece[at]) & hasNeighbour) | TokenSteps.WHOLE;
        if ((certain & edges[piece[at + 1]]) != 0 || contains(codes, offsets, row)) {
          foundRows[row >>> 6] |= 1L << row;
        }
      }
    }
    return row;
  }

  private boolean contains(Span codes, RowOffsets offsets, int row) {
    int first = offsets.start(0);
    int whole = 1 << steps.needleBytes();
    int state = 0;
    for (int at = offsets.start(row), end = offsets.start(row + 1);
        at < end && state < whole;
        at++) {
      state = steps.next(state, Tokens.codeAt(codes, at - first));
    }
    return state >= whole;
  }
}
