package dev.eddy.encodings.plain;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// `vortex.varbin`: strings laid end to end, and the offset of each. Decoding lends their bytes.
public final class VarBinArray extends EncodedArray {
  private final Validity validity;
  private final EncodedArray offsets;
  private final int bytesAt;
  private final int byteCount;

  public VarBinArray(ArrayNode node) {
    super(node);
    node.checkType(type.kind() == DataType.Kind.UTF8 || type.kind() == DataType.Kind.BINARY);
    validity = node.expectWithValidity(1, 1);
    offsets = node.child(0, node.metadata().integerType(1), length + 1L);
    bytesAt = node.bufferAt(0);
    byteCount = node.bufferLength(0);
    searchWhereAscending();
  }

  public Validity validity() {
    return validity;
  }

  public EncodedArray offsets() {
    return offsets;
  }

  public int bytesAt() {
    return bytesAt;
  }

  public int byteCount() {
    return byteCount;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return cut(
        w,
        offsets.decode(w, begin, count),
        offsets.decode(w, begin + 1, count),
        validity.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return validity.locate(bytes) & locateRanges(w, offsets, rows, bytesAt, byteCount, bytes);
  }

  /// Locates the offsets of some rows, and then what they cover of the `size` bytes from `at`.
  public static boolean locateRanges(
      Workspace w, EncodedArray offsets, Rows rows, int at, int size, Footprint bytes) {
    Rows following = w.scratch().shift(rows, 1);
    if (!(offsets.locate(w, rows, bytes) & offsets.locate(w, following, bytes))) {
      return false;
    }
    Rows starts = Integers.toRows(offsets.gather(w, rows), size + 1L, "a string's offset", w);
    Rows ends = Integers.toRows(offsets.gather(w, following), size + 1L, "a string's offset", w);
    boolean there = true;
    for (int i = 0; i < rows.count(); i++) {
      there &= bytes.need((long) at + starts.get(i), ends.get(i) - starts.get(i));
    }
    return there;
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return cut(
        w,
        offsets.gather(w, rows),
        offsets.gather(w, w.scratch().shift(rows, 1)),
        validity.gather(w, rows));
  }

  private Vector cut(Workspace w, Vector storedStarts, Vector storedEnds, @Nullable Mask valid) {
    Rows starts = Integers.toRows(storedStarts, byteCount + 1L, "a string's offset", w);
    Rows ends = Integers.toRows(storedEnds, byteCount + 1L, "a string's offset", w);
    Span bytes = w.slice(bytesAt, byteCount);
    Vector strings = w.scratch().fixed(type, starts.count()).addBuffer(bytes).setValidity(valid);
    boolean text = type.kind() == DataType.Kind.UTF8;
    for (int row = 0; row < starts.count(); row++) {
      int start = starts.get(row);
      int size = strings.isNull(row) ? 0 : ends.get(row) - start;
      Corrupt.unless(size >= 0, "string offsets are out of order");
      Corrupt.unless(!text || Utf8.isValid(bytes, start, size), "a string is not valid UTF-8");
      Views.set(strings.data(), row, bytes, 0, start, size);
    }
    return strings;
  }

  @Override
  public void prefetch(Workspace w, int row) {
    offsets.prefetch(w, row);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    return passesEveryValue(predicate);
  }
}
