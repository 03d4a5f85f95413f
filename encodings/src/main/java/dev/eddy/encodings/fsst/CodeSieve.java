package dev.eddy.encodings.fsst;

import dev.eddy.encodings.array.RowOffsets;
import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// A fast first pass for a LIKE pattern that starts with `%`. It finds the rows that contain the
/// pattern's first nine bytes, called the *goal*, several times faster than [CodeAutomaton]. Each
/// worker has one.
///
/// A kernel looks for the [Anchors] among the codes of all rows at once. Only a row with such a
/// *hit* is then walked. With so few states, all of a code's transitions fit in one long, and a
/// step is a shift with no dependent load.
final class CodeSieve {
  private static final int STATE_BITS = 6;
  private static final int STATE = (1 << STATE_BITS) - 1;
  private static final int MAX_PROGRESS = Long.SIZE / STATE_BITS - 1;

  /// A state is stored as the bit position of its successor within a code's long. That of the goal
  /// is the only odd number, and nothing leaves it.
  private static final long GOAL = STATE_BITS * MAX_PROGRESS + 1;

  /// Codes are sieved this many at a time.
  private static final int PIECE = 1 << 15;

  /// Hits are followed up once there are this many.
  private static final int HITS = 1024;

  private final long[] afterByte = new long[256];
  private final long[] afterCode = new long[256];
  private final long[] hitBits = new long[PIECE / 64];
  private final int[] hits = new int[HITS + 64];
  private final int[] hitRows = new int[hits.length];
  private final Anchors anchors = new Anchors();
  private final RowOffsets offsets = new RowOffsets();

  /// What [#afterByte] was made for.
  private @Nullable Like pattern;

  private long patternVersion;

  private Mask anchorCodes = new Mask();

  /// The words of [#hitBits] that have been listed.
  private int wordsListed;

  /// It lasts as long as scratch memory.
  static CodeSieve of(Workspace w, Like pattern, SymbolTable symbols, Span codes) {
    CodeSieve sieve = w.decoder(CodeSieve.class, CodeSieve::new);
    int goal = Math.min(pattern.floatingBytes(), MAX_PROGRESS);
    if (sieve.pattern != pattern || sieve.patternVersion != pattern.version()) {
      sieve.compile(pattern, goal);
    }
    sieve.lift(symbols, goal);
    sieve.anchorCodes = w.scratch().mask(256);
    sieve.anchors.choose(pattern, symbols, codes, sieve.anchorCodes);
    return sieve;
  }

  /// Whether a row that reaches the goal is sure to match.
  static boolean settles(Like pattern) {
    return pattern.floatingBytes() <= MAX_PROGRESS && pattern.isSettled(pattern.floatingBytes());
  }

  private void compile(Like like, int goal) {
    for (int value = 0; value < 256; value++) {
      long transitions = GOAL << GOAL;
      for (int state = 0; state < goal; state++) {
        int next = like.next(state, value);
        transitions |= (next < goal ? (long) STATE_BITS * next : GOAL) << (STATE_BITS * state);
      }
      afterByte[value] = transitions;
    }
    pattern = like;
    patternVersion = like.version();
  }

  private void lift(SymbolTable symbols, int goal) {
    for (int code = 0; code < 256; code++) {
      long transitions = GOAL << GOAL;
      for (int state = 0; state < STATE_BITS * goal; state += STATE_BITS) {
        long next = state;
        long symbol = symbols.symbol(code);
        for (int left = symbols.length(code); left > 0; left--, symbol >>>= 8) {
          next = afterByte[(int) symbol & 0xFF] >>> next;
        }
        transitions |= (next & STATE) << state;
      }
      afterCode[code] = transitions;
    }
  }

  /// A set bit for each row that reaches the goal, where row `i` has the codes from `starts[i]` to
  /// the next.
  Mask reaching(Span codes, Rows starts, Workspace w) {
    Scratch scratch = w.scratch();
    int rows = offsets.load(starts).rowCount();
    Mask reached = scratch.mask(rows).fill(false);
    if (!anchors.areRare()) {
      for (int row = 0; row < rows; row++) {
        decide(codes, row, reached);
      }
      return reached;
    }
    int end = offsets.start(rows);
    for (int from = offsets.start(0), row = -1, count; from < end; from += count) {
      count = Math.min(PIECE, end - from);
      int words = Mask.wordCount(count);
      int mark = scratch.mark();
      Mask found = scratch.mask(count).fill(true);
      w.kernels().matchSet(1, scratch.slice(codes, from, count), anchorCodes, found, scratch);
      found.words().copyTo(0, hitBits, words);
      scratch.rewind(mark);
      for (wordsListed = 0; wordsListed < words; ) {
        int likely = anchors.keepLikely(codes, from, hits, listHits(words));
        offsets.rowsOf(from, hits, likely, Math.max(row, 0), hitRows);
        row = settleHits(codes, likely, row, reached);
      }
    }
    return reached;
  }

  private int listHits(int words) {
    int found = 0;
    int index = wordsListed;
    for (; index < words && found < HITS; index++) {
      long word = hitBits[index];
      // The first hit is stored even if there is none, so that there is no branch to mispredict.
      hits[found] = 64 * index + Long.numberOfTrailingZeros(word);
      found += (int) ((word | -word) >>> 63);
      for (word &= word - 1; word != 0; word &= word - 1) {
        hits[found++] = 64 * index + Long.numberOfTrailingZeros(word);
      }
    }
    wordsListed = index;
    return found;
  }

  /// Decides each row with a hit, and returns the last such row.
  private int settleHits(Span codes, int found, int lastDecided, Mask reached) {
    int row = lastDecided;
    for (int i = 0; i < found; i++) {
      if (hitRows[i] != row) {
        row = hitRows[i];
        decide(codes, row, reached);
      }
    }
    return row;
  }

  private void decide(Span codes, int row, Mask reached) {
    reached.put(row, reaches(codes, offsets.start(row), offsets.start(row + 1)));
  }

  private boolean reaches(Span codes, int from, int end) {
    long state = 0;
    boolean escaped = false;
    for (int at = from; at < end; at++) {
      int code = codes.getByte(at) & 0xFF;
      if (escaped) {
        state = afterByte[code] >>> state;
        escaped = false;
      } else if (code == SymbolTable.ESCAPE) {
        escaped = true;
      } else {
        state = afterCode[code] >>> state;
      }
    }
    Corrupt.unless(!escaped, "an FSST value ends in the middle of an escape");
    return (state & 1) != 0;
  }
}
