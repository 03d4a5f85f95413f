package dev.eddy.encodings.dict;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import java.util.function.Consumer;

/// `vortex.dict`: a code for each row, which picks one of the values. Either may be null.
public final class DictArray extends EncodedArray {
  private final EncodedArray codes;
  private final EncodedArray values;

  public DictArray(ArrayNode node) {
    super(node);
    node.expect(0, 2);
    Proto metadata = node.metadata();
    boolean nullableCodes = metadata.find(3) ? metadata.value() != 0 : type.isNullable();
    node.check(type.isNullable() || !nullableCodes, "has null codes");
    codes = node.child(0, metadata.integerType(2).withNullability(nullableCodes), length);
    values = node.child(1, type, metadata.count(1));
  }

  /// Checks codes against a dictionary of `size` values. A null code gives row 0.
  public static Rows checkedCodes(Vector codes, int size, Workspace w) {
    return Integers.toRows(codes, size, "a dictionary code", w);
  }

  /// As [#checkedCodes] for one row, but a null gives -1 or any valid code.
  public static int checkedCode(EncodedArray codes, int row, int size, Workspace w) {
    long code = codes.longAt(w, row);
    if (code >= 0 && code < size) {
      return (int) code;
    }
    if (!codes.isNullAt(w, row)) {
      throw Integers.outside("a dictionary code", code, size - 1L);
    }
    return -1;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return pick(w, codes.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return codes.locate(w, rows, bytes) & values.locateAll(bytes);
  }

  @Override
  protected Vector unexpandedRange(Workspace w, int begin, int count) {
    Vector picked = codes.decodeUnexpanded(w, begin, count);
    if (picked.runEnds() != null && picked.validity() == null) {
      return picked.replaceValues(pick(w, picked.child(0)));
    }
    picked = Vectors.flatten(picked, w);
    // Decoding all of a large dictionary for each batch would cost more than its codes save.
    if (values.length() == 0 || values.length() > count) {
      return pick(w, picked);
    }
    return w.scratch()
        .vector(type, count)
        .setDictionary(
            checkedCodes(picked, values.length(), w), values.decode(w, 0, values.length()), this)
        .setValidity(picked.validity());
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return pick(w, codes.gather(w, rows));
  }

  private Vector pick(Workspace w, Vector picked) {
    Rows rows = checkedCodes(picked, values.length(), w);
    if (values.length() == 0) {
      return Vectors.nulls(type, rows.count(), w.scratch());
    }
    Vector result =
        values.length() <= rows.count()
            ? Vectors.take(values.decode(w, 0, values.length()), rows, w)
            : values.gather(w, rows);
    return result.addNulls(picked.validity(), w.scratch());
  }

  @Override
  public void prefetch(Workspace w, int row) {
    codes.prefetch(w, row);
  }

  @Override
  public void forEachPatches(Consumer<Patches> action) {
    codes.forEachPatches(action);
  }

  @Override
  public boolean readsRowsAlone() {
    return codes.readsRowsAlone() && values.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return type.isNullable()
        && (codes.isNullAt(w, row)
            || values.isNullAt(w, checkedCode(codes, row, values.length(), w)));
  }

  @Override
  public long longAt(Workspace w, int row) {
    int code = checkedCode(codes, row, values.length(), w);
    return code < 0 ? 0 : values.longAt(w, code);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (values.length() > mask.count()) {
      return false;
    }
    Mask passing = w.scratch().mask(values.length()).fill(true);
    values.match(w, predicate, 0, passing);
    codes.match(w, predicate.forCodes(passing), begin, mask);
    return true;
  }
}
