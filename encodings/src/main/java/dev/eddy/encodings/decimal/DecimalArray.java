package dev.eddy.encodings.decimal;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.plain.PrimitiveArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.WideRange;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.function.Consumer;

/// `vortex.decimal` and `vortex.decimal_byte_parts`: unscaled values, stored in a width that the
/// writer chose for this array alone. Decoding brings them to the width of their type.
public final class DecimalArray extends EncodedArray {
  private static final Type I128 = Type.decimal(38, 0);
  private static final Type I256 = Type.decimal(76, 0);

  private final EncodedArray unscaled;

  private DecimalArray(ArrayNode node, EncodedArray unscaled) {
    super(node);
    this.unscaled = unscaled;
  }

  public static DecimalArray plain(ArrayNode node) {
    node.checkType(node.type().kind() == DataType.Kind.DECIMAL);
    int log2Width = node.metadata().count(1);
    node.check(log2Width <= 5, "has an unknown width");
    Type stored =
        log2Width == 5 ? I256 : log2Width == 4 ? I128 : Type.integer(1 << log2Width, true);
    return new DecimalArray(node, new PrimitiveArray(node, node.withOwnNullability(stored)));
  }

  public static DecimalArray byteParts(ArrayNode node) {
    node.checkType(node.type().kind() == DataType.Kind.DECIMAL);
    Proto metadata = node.metadata();
    if (metadata.number(2) != 0) {
      throw new UnsupportedException(
          "this release of Eddy cannot read decimals split into several parts");
    }
    node.expect(0, 1);
    Type stored = metadata.integerType(1);
    node.check(!stored.isUnsigned(), "has an unsigned child");
    return new DecimalArray(node, node.child(0, node.withOwnNullability(stored), node.length()));
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return resize(w, unscaled.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return unscaled.locate(w, rows, bytes);
  }

  @Override
  protected Vector unexpandedRange(Workspace w, int begin, int count) {
    if (unscaled.type().width() > type.width()) {
      // Narrowing could refuse a dictionary value that no row uses.
      return decodeRange(w, begin, count);
    }
    Vector stored = unscaled.decodeUnexpanded(w, begin, count);
    return stored.isFlat() ? resize(w, stored) : stored.replaceValues(resize(w, stored.child(0)));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return resize(w, unscaled.gather(w, rows));
  }

  private Vector resize(Workspace w, Vector stored) {
    Span in = stored.type().width() < 8 ? Integers.toLongs(stored, w) : stored.data();
    int inWords = Math.max(stored.type().width() / 8, 1);
    int outWords = type.width() / 8;
    if (inWords == outWords) {
      return stored.setType(type).setData(in);
    }
    Span out = w.scratch().allocate((long) stored.length() * type.width());
    for (int row = 0; row < stored.length(); row++) {
      long word = 0;
      for (int i = 0; i < Math.max(inWords, outWords); i++) {
        long extension = word >> 63;
        word = i < inWords ? in.getLong(8 * ((long) row * inWords + i)) : extension;
        if (i < outWords) {
          out.setLong(8 * ((long) row * outWords + i), word);
        } else {
          Corrupt.unless(
              word == extension || stored.isNull(row), "a decimal exceeds its precision");
        }
      }
    }
    return stored.setType(type).setData(out);
  }

  @Override
  public void prefetch(Workspace w, int row) {
    unscaled.prefetch(w, row);
  }

  @Override
  public void forEachPatches(Consumer<Patches> action) {
    unscaled.forEachPatches(action);
  }

  @Override
  public boolean readsRowsAlone() {
    return type.width() == 8 && unscaled.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return unscaled.isNullAt(w, row);
  }

  @Override
  public long longAt(Workspace w, int row) {
    return unscaled.type().width() <= 8 ? unscaled.longAt(w, row) : super.longAt(w, row);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    int storedWidth = unscaled.type().width();
    // A key is the same in any width of up to 8 bytes.
    if (passesEveryValue(predicate) || Math.max(storedWidth, 8) == type.width()) {
      unscaled.match(w, predicate, begin, mask);
      return true;
    }
    if (predicate instanceof WideRange range && storedWidth <= 8) {
      unscaled.match(w, range.forLongs(), begin, mask);
      return true;
    }
    return false;
  }
}
