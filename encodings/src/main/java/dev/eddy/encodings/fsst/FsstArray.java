package dev.eddy.encodings.fsst;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.array.RowOffsets;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.plain.VarBinArray;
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
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// `vortex.fsst`: strings as one-byte codes, each standing for a symbol of up to 8 bytes.
public final class FsstArray extends EncodedArray {
  /// Translating one state of a pattern from bytes to codes costs about as much as decoding this
  /// many rows.
  private static final int ROWS_PER_STATE = 32;

  private final Validity validity;
  private final EncodedArray lengths;
  private final EncodedArray offsets;
  private final int symbolCount;
  private final int symbolsAt;
  private final int symbolLengthsAt;
  private final int codesAt;
  private final int codeBytes;

  public FsstArray(ArrayNode node) {
    super(node);
    node.checkType(type.kind() == DataType.Kind.UTF8 || type.kind() == DataType.Kind.BINARY);
    Proto metadata = node.metadata();
    boolean legacy = node.bufferCount() == 2;
    if (legacy) {
      // Before Vortex 0.59 a child held the codes, their offsets and the validity.
      node.expect(2, 2);
      if (!(node.child(0, node.withOwnNullability(Type.BINARY), length)
          instanceof VarBinArray codes)) {
        throw node.corrupt("has codes that are not vortex.varbin");
      }
      validity = codes.validity();
      offsets = codes.offsets();
      codesAt = codes.bytesAt();
      codeBytes = codes.byteCount();
    } else {
      validity = node.expectWithValidity(3, 2);
      offsets = node.child(1, metadata.integerType(2), length + 1L);
      codesAt = node.bufferAt(2);
      codeBytes = node.bufferLength(2);
    }
    lengths = node.child(legacy ? 1 : 0, metadata.integerType(1), length);
    symbolCount = node.bufferLength(1);
    node.check(symbolCount <= SymbolTable.ESCAPE, "has more than 255 symbols");
    symbolsAt = node.bufferOfSize(0, 8L * symbolCount);
    symbolLengthsAt = node.bufferAt(1);
    searchWhereAscending();
  }

  private SymbolTable table(Workspace w) {
    return SymbolTable.load(w, this, symbolsAt, symbolLengthsAt, symbolCount);
  }

  private Rows checkedOffsets(Workspace w, Vector stored) {
    return Integers.toRows(stored, codeBytes + 1L, "an FSST offset", w);
  }

  private Rows checkedLengths(Workspace w, Vector stored) {
    return Integers.toRows(stored, 8L * codeBytes + 1, "a string's length", w);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Rows sizes = checkedLengths(w, lengths.decode(w, begin, count));
    long from = offsets.longAt(w, begin);
    long to = offsets.longAt(w, begin + count);
    Corrupt.unless(
        from >= 0 && from <= to && to <= codeBytes, "FSST offsets lie outside their codes");
    Span bytes = allocate(w, sizes, to - from);
    SymbolTable table = table(w);
    table.start(bytes);
    table.add(w.slice(codesAt, codeBytes), (int) from, (int) to);
    table.finish(bytes.length() - Views.CUT_SLACK);
    return Vectors.strings(type, bytes, sizes, w.scratch())
        .setValidity(validity.decode(w, begin, count));
  }

  /// ASCII has a code point for each byte, and the lengths in bytes are stored.
  @Override
  public @Nullable Vector decodeLengths(Workspace w, int begin, int count) {
    long from = offsets.longAt(w, begin);
    long to = offsets.longAt(w, begin + count);
    Corrupt.unless(
        from >= 0 && from <= to && to <= codeBytes, "FSST offsets lie outside their codes");
    if (!table(w).isAscii(w.slice(codesAt + from, to - from))) {
      return null;
    }
    Rows sizes = checkedLengths(w, lengths.decode(w, begin, count));
    Vector result = w.scratch().fixed(Type.I64.withNullability(type.isNullable()), count);
    w.kernels().widen(8, sizes.distances(), 4, true, count, result.data());
    return result.setValidity(validity.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return validity.locate(bytes)
        & bytes.need(symbolsAt, 8L * symbolCount)
        & bytes.need(symbolLengthsAt, symbolCount)
        & lengths.locate(w, rows, bytes)
        & VarBinArray.locateRanges(w, offsets, rows, codesAt, codeBytes, bytes);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Rows sizes = checkedLengths(w, lengths.gather(w, rows));
    Rows starts = checkedOffsets(w, offsets.gather(w, rows));
    Rows ends = checkedOffsets(w, offsets.gather(w, w.scratch().shift(rows, 1)));
    SymbolTable table = table(w);
    Span codes = w.slice(codesAt, codeBytes);
    Span bytes = allocate(w, sizes, (long) codeBytes * rows.count());
    table.start(bytes);
    table.addEach(codes, starts, ends);
    table.finish(bytes.length() - Views.CUT_SLACK);
    return Vectors.strings(type, bytes, sizes, w.scratch()).setValidity(validity.gather(w, rows));
  }

  private static Span allocate(Workspace w, Rows sizes, long mostCodes) {
    long total = sizes.sum();
    Corrupt.unless(total / 8 <= mostCodes, "FSST values are longer than their codes allow");
    return w.scratch().allocate(Views.checkBufferSize(total) + Views.CUT_SLACK);
  }

  @Override
  public void prefetch(Workspace w, int row) {
    lengths.prefetch(w, row);
    offsets.prefetch(w, row);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    if (predicate instanceof BytesRange range) {
      lengths.matchLengths(w, range, begin, mask);
      return false;
    }
    if (predicate instanceof Like like
        && like.stateCount() > 0
        && mask.count() >= ROWS_PER_STATE * like.stateCount()) {
      walkCodes(w, like, begin, mask);
      return true;
    }
    return passesEveryValue(predicate);
  }

  private void walkCodes(Workspace w, Like like, int begin, Mask mask) {
    Scratch scratch = w.scratch();
    Span codes = w.slice(codesAt, codeBytes);
    SymbolTable symbols = table(w);
    boolean sieves = like.floatingBytes() > 0 && mask.count() >= mask.length() / 8;
    CodeSieve sieve = sieves ? CodeSieve.of(w, like, symbols, codes) : null;
    Span automaton =
        sieves && CodeSieve.settles(like) ? null : CodeAutomaton.lift(like, symbols, scratch);
    // A sieved pattern passes the empty string only if negated. Rows with no hit then pass too.
    boolean othersPass = like.accepts(0);
    for (int from = mask.nextSet(0); from < mask.length(); ) {
      int count = Math.min(RowOffsets.MAX_ROWS, mask.length() - from);
      int mark = scratch.mark();
      Rows starts = checkedOffsets(w, offsets.decode(w, begin + from, count + 1));
      Mask passed = scratch.copy(mask, from, count);
      Mask reached = sieve == null ? null : sieve.reaching(codes, starts, w);
      if (reached != null) {
        passed.and(reached);
      }
      if (automaton != null) {
        CodeAutomaton.match(automaton, codes, starts, passed);
      } else if (othersPass) {
        passed.fill(false);
      }
      if (reached != null && othersPass) {
        reached.invert();
        passed.or(reached);
      }
      mask.and(from, passed, 0, count);
      scratch.rewind(mark);
      from = mask.nextSet(from + count);
    }
  }
}
