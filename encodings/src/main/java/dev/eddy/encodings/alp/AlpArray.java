package dev.eddy.encodings.alp;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// `vortex.alp`: floats that are short decimals, stored as integers and two powers of ten. The rest
/// are patches.
public final class AlpArray extends EncodedArray implements Range.Monotone {
  // The format defines these constants, and a float's is not always the double's cast to float.
  private static final double[] DOUBLE_POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18
  };
  private static final double[] DOUBLE_INVERSES = {
    1e-0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 1e-13, 1e-14,
    1e-15, 1e-16, 1e-17, 1e-18
  };
  private static final float[] FLOAT_POWERS = {
    1e0f, 1e1f, 1e2f, 1e3f, 1e4f, 1e5f, 1e6f, 1e7f, 1e8f, 1e9f, 1e10f
  };
  private static final float[] FLOAT_INVERSES = {
    1e-0f, 1e-1f, 1e-2f, 1e-3f, 1e-4f, 1e-5f, 1e-6f, 1e-7f, 1e-8f, 1e-9f, 1e-10f
  };

  private final EncodedArray integers;
  private final @Nullable Patches patches;
  private final double power;
  private final double inverse;

  public AlpArray(ArrayNode node) {
    super(node);
    node.checkType(type.isFloat() && type.width() >= 4);
    Proto metadata = node.metadata();
    int e = metadata.count(1);
    int f = metadata.count(2);
    boolean single = type.width() == 4;
    node.check(
        Math.max(e, f) < (single ? FLOAT_POWERS.length : DOUBLE_POWERS.length),
        "has too large an exponent");
    power = power(type.width(), f);
    inverse = inverse(type.width(), e);
    Proto patchMetadata = metadata.message(3);
    node.expect(0, 1 + Patches.childCount(patchMetadata));
    integers = node.child(0, node.withOwnNullability(Type.integer(type.width(), true)), length);
    patches = patchMetadata == null ? null : new Patches(node, patchMetadata, 1, type);
  }

  static double power(int width, int exponent) {
    return width == 4 ? FLOAT_POWERS[exponent] : DOUBLE_POWERS[exponent];
  }

  static double inverse(int width, int exponent) {
    return width == 4 ? FLOAT_INVERSES[exponent] : DOUBLE_INVERSES[exponent];
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector floats = scale(w, integers.decode(w, begin, count));
    if (patches != null) {
      patches.apply(w, floats, begin, 0);
    }
    return floats;
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return integers.locate(w, rows, bytes) & Patches.locate(patches, bytes);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Vector floats = scale(w, integers.gather(w, rows));
    if (patches != null) {
      patches.apply(w, floats, rows, 0);
    }
    return floats;
  }

  private Vector scale(Workspace w, Vector values) {
    Span out = Vectors.targetFor(values, w.scratch());
    w.kernels().alp(type.width(), values.data(), values.length(), power, inverse, out);
    return values.setType(type).setData(out);
  }

  @Override
  public long keyOf(long integer) {
    return Keys.ofFloatBits(type.width(), Kernels.alpBits(type.width(), integer, power, inverse));
  }

  @Override
  public void prefetch(Workspace w, int row) {
    integers.prefetch(w, row);
    Patches.prefetch(patches, w, row);
  }

  @Override
  public void forEachPatches(Consumer<Patches> action) {
    integers.forEachPatches(action);
    if (patches != null) {
      action.accept(patches);
    }
  }

  @Override
  public boolean readsRowsAlone() {
    return integers.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return integers.isNullAt(w, row);
  }

  @Override
  public long longAt(Workspace w, int row) {
    return Patches.longAt(
        patches, w, row, Kernels.alpBits(type.width(), integers.longAt(w, row), power, inverse));
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (passesEveryValue(predicate)) {
      integers.match(w, predicate, begin, mask);
      return true;
    }
    if (!(predicate instanceof Range range)) {
      return false;
    }
    Mask candidates = patches == null ? mask : w.scratch().copy(mask);
    long min = Keys.min(integers.type());
    integers.match(w, range.before(this, min, ~min), begin, mask);
    if (patches != null) {
      integers.match(w, range.childRange().setAll(), begin, candidates);
      patches.rematch(w, predicate, begin, candidates, mask);
    }
    return true;
  }
}
