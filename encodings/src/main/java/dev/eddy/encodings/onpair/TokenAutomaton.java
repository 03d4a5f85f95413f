package dev.eddy.encodings.onpair;

import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Span;

/// A pattern's byte automaton, lifted to take one OnPair token for each step. One thread at a time.
///
/// FSST lifts the same automaton for every code at once. A dictionary here is far larger, and most
/// states meet few of its tokens, so each step is worked out when it is first taken.
final class TokenAutomaton {
  private static final byte UNKNOWN = -1;

  private Span tokens = new Span();
  private Span tokenBytes = tokens;

  /// For each state, a row with the successor for each token.
  private Span successors = tokens;

  private long tokenCount;
  private long settledStates;

  /// Borrows scratch memory, for the calls to [#accepts] that follow.
  void lift(Like pattern, Tokens dictionary, Workspace w) {
    tokens = dictionary.table(w);
    tokenBytes = dictionary.bytes(w);
    tokenCount = dictionary.count();
    successors = w.scratch().allocate(pattern.stateCount() * tokenCount);
    successors.fill(0, successors.length(), UNKNOWN);
    settledStates = 0;
    for (int state = 0; state < pattern.stateCount(); state++) {
      settledStates |= (pattern.isSettled(state) ? 1L : 0L) << state;
    }
  }

  /// Whether the value made of codes `[from, to)` passes.
  boolean accepts(Like pattern, Span codes, int from, int to) {
    int state = 0;
    for (int at = from; at < to && ((settledStates >>> state) & 1) == 0; at++) {
      int code = Tokens.codeAt(codes, at);
      int next = successors.getByte(state * tokenCount + code);
      state = next == UNKNOWN ? learn(pattern, state, code) : next;
    }
    return pattern.accepts(state);
  }

  private int learn(Like pattern, int state, int code) {
    long entry = tokens.getLong(8L * code);
    int next = state;
    for (long at = (int) entry, end = at + (entry >>> 32); at < end; at++) {
      next = pattern.next(next, tokenBytes.getByte(at) & 0xFF);
    }
    successors.setByte(state * tokenCount + code, (byte) next);
    return next;
  }
}
