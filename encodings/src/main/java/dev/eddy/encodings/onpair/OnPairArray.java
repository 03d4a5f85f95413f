package dev.eddy.encodings.onpair;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.array.RowOffsets;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.BytesRange;
import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;

/// `vortex.onpair`: strings as codes, each standing for one of the [Tokens].
public final class OnPairArray extends EncodedArray {
  /// Translating a pattern from bytes to this many tokens costs about as much as decoding one row.
  private static final int TOKENS_PER_ROW = 8;

  private final Validity validity;
  private final Tokens tokens;
  private final EncodedArray codes;
  private final EncodedArray offsets;
  private final EncodedArray lengths;

  public OnPairArray(ArrayNode node) {
    super(node);
    node.checkType(type.kind() == DataType.Kind.UTF8 || type.kind() == DataType.Kind.BINARY);
    validity = node.expectWithValidity(1, 4);
    Proto metadata = node.metadata();
    tokens = new Tokens(node, metadata.count(3), metadata.integerType(5));
    codes = node.child(1, metadata.integerType(6), metadata.count(4));
    offsets = node.child(2, metadata.integerType(7), length + 1L);
    lengths = node.child(3, metadata.integerType(1), length);
  }

  private Rows checkedOffsets(Workspace w, Vector stored) {
    return Integers.toRows(stored, codes.length() + 1L, "an OnPair offset", w);
  }

  /// The codes between two offsets.
  private Vector codesBetween(Workspace w, long from, long to) {
    Corrupt.unless(
        from >= 0 && from <= to && to <= codes.length(), "OnPair offsets lie outside their codes");
    return codes.decode(w, (int) from, (int) (to - from));
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector used = codesBetween(w, offsets.longAt(w, begin), offsets.longAt(w, begin + count));
    return expand(w, used, lengths.decode(w, begin, count))
        .setValidity(validity.decode(w, begin, count));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Rows starts = checkedOffsets(w, offsets.gather(w, rows));
    Rows ends = checkedOffsets(w, offsets.gather(w, w.scratch().shift(rows, 1)));
    long total = 0;
    for (int i = 0; i < rows.count(); i++) {
      Corrupt.unless(starts.get(i) <= ends.get(i), "OnPair offsets are out of order");
      total += ends.get(i) - starts.get(i);
    }
    Rows positions = w.scratch().rows(VectorBuilder.checkLength(total));
    for (int i = 0, next = 0; i < rows.count(); i++) {
      for (int at = starts.get(i), end = ends.get(i); at < end; at++) {
        positions.set(next++, at);
      }
    }
    return expand(w, codes.gather(w, positions), lengths.gather(w, rows))
        .setValidity(validity.gather(w, rows));
  }

  private Vector expand(Workspace w, Vector used, Vector storedLengths) {
    Rows sizes = Integers.toRows(storedLengths, Views.MAX_BUFFER_BYTES, "a string's length", w);
    return Vectors.strings(type, tokens.expand(w, used, sizes.sum()), sizes, w.scratch());
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    if (predicate instanceof BytesRange range) {
      lengths.matchLengths(w, range, begin, mask);
    } else if (predicate instanceof Like like
        && like.stateCount() > 0
        && mask.count() >= tokens.count() / TOKENS_PER_ROW) {
      walkTokens(w, like, begin, mask);
      return true;
    }
    return passesEveryValue(predicate);
  }

  private void walkTokens(Workspace w, Like pattern, int begin, Mask mask) {
    Scratch scratch = w.scratch();
    RowOffsets bounds = w.decoder(RowOffsets.class, RowOffsets::new);
    TokenSieve sieve = null;
    if (pattern.floatingBytes() > 0 && mask.count() >= mask.length() / 4) {
      sieve = w.decoder(TokenSieve.class, TokenSieve::new);
      sieve.lift(pattern, tokens, w);
    }
    TokenAutomaton automaton = null;
    if (sieve == null || !sieve.isExact()) {
      automaton = w.decoder(TokenAutomaton.class, TokenAutomaton::new);
      automaton.lift(pattern, tokens, w);
    }
    for (int from = mask.nextSet(0); from < mask.length(); ) {
      int count = Math.min(RowOffsets.MAX_ROWS, mask.length() - from);
      int mark = scratch.mark();
      bounds.load(checkedOffsets(w, offsets.decode(w, begin + from, count + 1)));
      int first = bounds.start(0);
      Span used = tokens.checkedShorts(w, codesBetween(w, first, bounds.start(count)));
      Mask candidates = scratch.mask(count).fill(sieve == null);
      if (sieve != null) {
        sieve.search(used, bounds, candidates);
      }
      // A negated pattern passes the rows that the sieve rules out, as it does the empty string.
      Mask passed = scratch.copy(candidates);
      if (pattern.accepts(0)) {
        passed.invert();
      }
      if (automaton != null) {
        candidates.and(0, mask, from, count);
        for (int row = candidates.nextSet(0); row < count; row = candidates.nextSet(row + 1)) {
          passed.put(
              row,
              automaton.accepts(
                  pattern, used, bounds.start(row) - first, bounds.start(row + 1) - first));
        }
      }
      mask.and(from, passed, 0, count);
      scratch.rewind(mark);
      from = mask.nextSet(from + count);
    }
  }
}
