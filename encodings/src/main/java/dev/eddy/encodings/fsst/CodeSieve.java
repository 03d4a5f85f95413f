package dev.eddy.encodings.fsst;

import dev.eddy.encodings.array.RowOffsets;
import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A fast first pass for a LIKE pattern that starts with `%`. It finds the rows that contain the
/// pattern's first nine bytes, called the *goal*, several times faster than [CodeAutomaton]. Each
/// worker has one.
///
/// With so few states, all of a code's transitions fit in one long, and a step is a shift with no
/// dependent load. The pass records the state after each code, and calls reaching the goal a *hit*.
/// It does not stop at the ends of rows, and it counts every escape as a hit. Both can only add
/// false hits, so a row is checked again alone only if one of them may have caused its hit.
final class CodeSieve {
  private static final int STATE_BITS = 6;
  private static final int STATE = (1 << STATE_BITS) - 1;
  private static final int MAX_PROGRESS = Long.SIZE / STATE_BITS - 1;

  /// A state is stored as the bit position of its successor within a code's long. The state after a
  /// hit is the only odd number, and it has the same transitions as the start.
  private static final long HIT = STATE_BITS * MAX_PROGRESS + 1;

  private static final long HIT_IN_EACH_BYTE = 0x0101_0101_0101_0101L;

  /// Codes are sieved this many at a time, on the heap, where C2 needs the fewest checks.
  private static final int PIECE = 4096;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /// Here no byte leaves [#HIT].
  private final long[] afterByte = new long[256];

  private final long[] afterCode = new long[256];
  private final byte[] piece = new byte[PIECE];
  private final byte[] states = new byte[PIECE];

  /// A set bit for each of [#states] that is a hit.
  private final byte[] hitBits = new byte[PIECE / 8];

  private final int[] hits = new int[PIECE + 1];
  private final int[] hitRows = new int[PIECE];
  private final RowOffsets offsets = new RowOffsets();

  /// What [#afterByte] was made for.
  private @Nullable Like pattern;

  private long patternVersion;

  static CodeSieve of(Workspace w, Like pattern, SymbolTable symbols) {
    CodeSieve sieve = w.decoder(CodeSieve.class, CodeSieve::new);
    int goal = Math.min(pattern.floatingBytes(), MAX_PROGRESS);
    if (sieve.pattern != pattern || sieve.patternVersion != pattern.version()) {
      sieve.compile(pattern, goal);
    }
    sieve.lift(symbols, goal);
    return sieve;
  }

  /// Whether a row that reaches the goal is sure to match.
  static boolean settles(Like pattern) {
    return pattern.floatingBytes() <= MAX_PROGRESS && pattern.isSettled(pattern.floatingBytes());
  }

  private void compile(Like like, int goal) {
    for (int value = 0; value < 256; value++) {
      long transitions = HIT << HIT;
      for (int state = 0; state < goal; state++) {
        int next = like.next(state, value);
        transitions |= (next < goal ? (long) STATE_BITS * next : HIT) << (STATE_BITS * state);
      }
      afterByte[value] = transitions;
    }
    pattern = like;
    patternVersion = like.version();
  }

  private void lift(SymbolTable symbols, int goal) {
    for (int code = 0; code < 256; code++) {
      long transitions = 0;
      for (int state = 0; state < STATE_BITS * goal; state += STATE_BITS) {
        long next = code == SymbolTable.ESCAPE ? HIT : state;
        long symbol = symbols.symbol(code);
        for (int left = symbols.length(code); left > 0; left--, symbol >>>= 8) {
          next = afterByte[(int) symbol & 0xFF] >>> next;
        }
        transitions |= (next & STATE) << state;
      }
      afterCode[code] = transitions | (transitions & STATE) << HIT;
    }
  }

  /// A set bit for each row that reaches the goal, where row `i` has the codes from `starts[i]` to
  /// the next.
  Mask reaching(Span codes, Rows starts, Scratch scratch) {
    int rows = offsets.load(starts).rowCount();
    Mask reached = scratch.mask(rows).fill(false);
    int end = offsets.start(rows);
    for (int from = offsets.start(0), row = -1, count; from < end; from += count) {
      count = Math.min(PIECE, end - from);
      codes.copyTo(from, piece, 0, count);
      noteStates(count);
      noteHits(count);
      int found = listHits(count);
      offsets.rowsOf(from, hits, found, Math.max(row, 0), hitRows);
      row = settleHits(codes, from, found, row, reached);
    }
    return reached;
  }

  /// Each step depends on the one before, so the two halves are interleaved to keep the processor
  /// busy. Neither half knows its starting state, so each starts with an escape, which has that row
  /// checked again.
  private void noteStates(int count) {
    long[] table = afterCode;
    byte[] in = piece;
    byte[] out = states;
    int half = (count + 1) / 2;
    in[0] = (byte) SymbolTable.ESCAPE;
    in[half] = (byte) SymbolTable.ESCAPE;
    long first = 0;
    long second = 0;
    for (int i = 0; i < half; i++) {
      // Masking by the table's length, and not by 0xFF, lets C2 drop its bounds checks.
      first = table[in[i] & (table.length - 1)] >>> first;
      second = table[in[half + i] & (table.length - 1)] >>> second;
      out[i] = (byte) first;
      out[half + i] = (byte) second;
    }
  }

  private void noteHits(int count) {
    int bytes = 8 * Mask.wordCount(count);
    Arrays.fill(states, count, 8 * bytes, (byte) 0);
    for (int i = 0; i < bytes; i++) {
      long eight = (long) WORDS.get(states, 8 * i) & HIT_IN_EACH_BYTE;
      // The product has the eight bits side by side in its top byte.
      hitBits[i] = (byte) ((eight * 0x0102_0408_1020_4080L) >>> 56);
    }
  }

  private int listHits(int count) {
    int found = 0;
    for (int base = 0; base < count; base += 64) {
      long word = (long) WORDS.get(hitBits, base >>> 3);
      // The first hit is stored even if there is none, so that there is no branch to mispredict.
      hits[found] = base + Long.numberOfTrailingZeros(word);
      found += (int) ((word | -word) >>> 63);
      for (word &= word - 1; word != 0; word &= word - 1) {
        hits[found++] = base + Long.numberOfTrailingZeros(word);
      }
    }
    return found;
  }

  /// Decides each row with a hit in the piece at `from`, and returns the last such row.
  private int settleHits(Span codes, int from, int found, int lastDecided, Mask reached) {
    int row = lastDecided;
    for (int i = 0; i < found; i++) {
      if (hitRows[i] != row) {
        row = hitRows[i];
        int start = offsets.start(row);
        boolean sure =
            piece[hits[i]] != (byte) SymbolTable.ESCAPE && (states[start - from - 1] & STATE) == 0;
        if (sure || reaches(codes, start, offsets.start(row + 1))) {
          reached.set(row);
        }
      }
    }
    return row;
  }

  private boolean reaches(Span codes, int from, int end) {
    long state = 0;
    long seen = 0;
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
      seen |= state;
    }
    Corrupt.unless(!escaped, "an FSST value ends in the middle of an escape");
    return (seen & 1) != 0;
  }
}
