package dev.eddy.encodings.fsst;

import dev.eddy.encodings.Corrupt;
import dev.eddy.encodings.RowOffsets;
import dev.eddy.encodings.Workspace;
import dev.eddy.encodings.predicate.Like;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Scratch;
import dev.eddy.memory.Span;
import org.jspecify.annotations.Nullable;

/// Finds the rows that reach a goal, the first nine bytes of a pattern that starts with `%`,
/// several times faster than [CodeAutomaton] walks them. Each worker has one.
///
/// With so few states, all of a code's transitions fit one long, and a step is a shift with no
/// dependent load. It runs straight on across rows, since bytes left over from the row before can
/// only bring the goal nearer, and takes an escape for a hit. Only a row with a hit is walked
/// alone.
final class CodeSieve {
  private static final int STATE_BITS = 6;
  private static final int MAX_PROGRESS = Long.SIZE / STATE_BITS - 1;

  /// The state after a hit, which no code leaves. A state is the position of its own successor's
  /// bits.
  private static final long HIT = STATE_BITS * MAX_PROGRESS;

  private final long[] afterByte = new long[256];
  private final long[] afterCode = new long[256];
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
      long transitions = HIT << HIT;
      for (int state = 0; state < STATE_BITS * goal; state += STATE_BITS) {
        long next = code == SymbolTable.ESCAPE ? HIT : state;
        long symbol = symbols.symbol(code);
        for (int left = symbols.length(code); left > 0; left--, symbol >>>= 8) {
          next = afterByte[(int) symbol & 0xFF] >>> next;
        }
        transitions |= (next & 63) << state;
      }
      afterCode[code] = transitions;
    }
  }

  /// A set bit for each row that reaches the goal, where row `i` has the codes from `starts[i]` to
  /// the next.
  Mask reaching(Span codes, Rows starts, Scratch scratch) {
    int rows = offsets.load(starts).rowCount();
    Mask reached = scratch.mask(rows).fill(false);
    for (int row = 0; row < rows; row++) {
      row = offsets.rowOf(findHit(codes, offsets.start(row), offsets.start(rows)), row);
      if (reaches(codes, offsets.start(row), offsets.start(row + 1))) {
        reached.set(row);
      }
    }
    return reached;
  }

  /// Where the first code with a hit is; or if there is none, where the last few codes start.
  private int findHit(Span codes, int from, int end) {
    long[] table = afterCode;
    long state = 0;
    int at = from;
    for (int last = end - 7; at < last; at += 8) {
      long eight = codes.getLong(at);
      long next = afterFour(table, (int) (eight >>> 32), afterFour(table, (int) eight, state));
      if ((next & 63) == HIT) {
        return at + codesBeforeHit(table, eight, state);
      }
      state = next;
    }
    return at;
  }

  /// Masking by the table's own length, in place of 0xFF, is what lets C2 drop its bounds checks.
  private static long afterFour(long[] table, int codes, long state) {
    int code = table.length - 1;
    long first = table[codes & code] >>> state;
    long second = table[codes >>> 8 & code] >>> first;
    long third = table[codes >>> 16 & code] >>> second;
    return table[codes >>> 24 & code] >>> third;
  }

  private static int codesBeforeHit(long[] table, long eight, long start) {
    long state = start;
    long before = 0;
    for (int shift = 0; shift < 56; shift += 8) {
      state = table[(int) (eight >>> shift) & (table.length - 1)] >>> state;
      before += ((state & 63) - HIT) >>> 63;
    }
    return (int) before;
  }

  private boolean reaches(Span codes, int from, int end) {
    if (end <= codes.length() - 8) {
      int hit = findHit(codes, from, end + 7);
      if (hit >= end || codes.getByte(hit) != (byte) SymbolTable.ESCAPE) {
        return hit < end;
      }
    }
    return reachesWithEscapes(codes, from, end);
  }

  private boolean reachesWithEscapes(Span codes, int from, int end) {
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
    return (state & 63) == HIT;
  }
}
