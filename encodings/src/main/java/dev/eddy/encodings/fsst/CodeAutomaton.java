package dev.eddy.encodings.fsst;

import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;

/// A pattern's byte automaton, lifted to take one FSST code for each step. It lives in scratch
/// memory.
///
/// Each state has a twin for "the last code was an escape", so the walk has no special case. The
/// table starts with the accepting states as bits, and then gives each state a row of 256
/// successors.
final class CodeAutomaton {
  private static final int TRANSITIONS = 8;

  private CodeAutomaton() {}

  static Span lift(Like pattern, SymbolTable symbols, Scratch scratch) {
    int states = pattern.stateCount();
    Span table = scratch.allocate(TRANSITIONS + 2 * 256L * states);
    long accepting = 0;
    for (int state = 0; state < states; state++) {
      accepting |= (pattern.accepts(state) ? 1L : 0L) << state;
      for (int value = 0; value < 256; value++) {
        table.setByte(
            TRANSITIONS + 256L * (2 * state + 1) + value, (byte) (2 * pattern.next(state, value)));
      }
    }
    for (int state = 0; state < states; state++) {
      long plain = TRANSITIONS + 256L * (2 * state);
      for (int code = 0; code < 256; code++) {
        int next = state;
        long symbol = symbols.symbol(code);
        for (int left = symbols.length(code); left > 0; left--, symbol >>>= 8) {
          next = afterByte(table, next, (int) symbol & 0xFF);
        }
        table.setByte(plain + code, (byte) (code == SymbolTable.ESCAPE ? 2 * state + 1 : 2 * next));
      }
    }
    table.setLong(0, accepting);
    return table;
  }

  /// The pattern's own state after one plain byte.
  private static int afterByte(Span table, int state, int value) {
    return table.getByte(TRANSITIONS + 256 * (2 * state + 1) + value) >> 1;
  }

  /// Clears bit `i` of `mask` unless the codes from offset `i` to the next are accepted.
  static void match(Span table, Span codes, Rows offsets, Mask mask) {
    long accepting = table.getLong(0);

    for (int row = mask.nextSet(0); row < mask.length(); row = mask.nextSet(row + 1)) {
      int state = 0;
      for (int at = offsets.get(row), end = offsets.get(row + 1); at < end; at++) {
        state = table.getByte(TRANSITIONS + (state << 8 | (codes.getByte(at) & 0xFF)));
      }
      Corrupt.unless((state & 1) == 0, "an FSST value ends in the middle of an escape");
      if ((accepting >>> (state >>> 1) & 1) == 0) {
        mask.clear(row);
      }
    }
  }
}
