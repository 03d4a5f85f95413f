package dev.eddy.encodings.alp;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.dict.DictArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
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

/// `vortex.alprd`: floats cut in two. The high bits come from a small dictionary, or from a patch.
public final class AlpRdArray extends EncodedArray {
  static final int MAX_ENTRIES = 8;

  private final EncodedArray codes;
  private final EncodedArray lowParts;
  private final @Nullable Patches patches;
  private final int lowBits;
  private final short[] dictionary;

  public AlpRdArray(ArrayNode node) {
    super(node);
    node.checkType(type.isFloat() && type.width() >= 4);
    Proto metadata = node.metadata();
    lowBits = metadata.count(1);
    node.check(
        lowBits < 8 * type.width() && metadata.count(2) <= MAX_ENTRIES,
        "has an impossible cut or dictionary");
    node.check(metadata.integerType(4) == Type.U16, "has high parts that are not u16");
    dictionary = new short[metadata.count(2)];
    node.check(
        readDictionary(metadata, dictionary) >= dictionary.length, "has too short a dictionary");
    Proto patchMetadata = metadata.message(5);
    node.expect(0, 2 + Patches.childCount(patchMetadata));
    codes = node.child(0, node.withOwnNullability(Type.U16), length);
    lowParts = node.child(1, Type.integer(type.width(), false), length);
    patches = patchMetadata == null ? null : new Patches(node, patchMetadata, 2, codes.type());
  }

  /// Returns the number of entries present, packed or not.
  private static int readDictionary(Proto metadata, short[] dictionary) {
    int count = 0;
    for (metadata.rewind(); metadata.next(); ) {
      if (metadata.field() == 3 && !metadata.isDelimited()) {
        store(dictionary, count++, metadata.value());
      } else if (metadata.field() == 3) {
        for (Proto packed = metadata.message(); packed.hasMore(); ) {
          store(dictionary, count++, packed.varint());
        }
      }
    }
    return count;
  }

  private static void store(short[] dictionary, int index, long entry) {
    Corrupt.unless(entry >>> 16 == 0, "the high part of a float has more than 16 bits");
    if (index < dictionary.length) {
      dictionary[index] = (short) entry;
    }
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector high = highParts(w, codes.decode(w, begin, count));
    if (patches != null) {
      patches.apply(w, high, begin, 0);
    }
    return join(w, high, lowParts.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return codes.locate(w, rows, bytes)
        & lowParts.locate(w, rows, bytes)
        & Patches.locate(patches, bytes);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Vector high = highParts(w, codes.gather(w, rows));
    if (patches != null) {
      patches.apply(w, high, rows, 0);
    }
    return join(w, high, lowParts.gather(w, rows));
  }

  private Vector highParts(Workspace w, Vector picked) {
    if (!Kernels.allBelow(2, picked.data(), picked.length(), dictionary.length)) {
      // This throws unless every stray code lies under a null.
      DictArray.checkedCodes(picked, dictionary.length, w);
    }
    Span table = w.scratch().allocate(Kernels.SLACK);
    for (int i = 0; i < dictionary.length; i++) {
      table.setShort(2L * i, dictionary[i]);
    }
    Span out = Vectors.targetFor(picked, w.scratch());
    w.kernels().highParts(picked.data(), table, picked.length(), out);
    return picked.setData(out);
  }

  private Vector join(Workspace w, Vector high, Vector low) {
    Span out = Vectors.targetFor(low, w.scratch());
    w.kernels().joinParts(type.width(), high.data(), lowBits, low.data(), low.length(), out);
    return low.setType(type).setData(out).setValidity(high.validity());
  }

  @Override
  public void prefetch(Workspace w, int row) {
    codes.prefetch(w, row);
    lowParts.prefetch(w, row);
    Patches.prefetch(patches, w, row);
  }

  @Override
  public void forEachPatches(Consumer<Patches> action) {
    if (patches != null) {
      action.accept(patches);
    }
  }

  @Override
  public boolean readsRowsAlone() {
    return codes.readsRowsAlone() && lowParts.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return codes.isNullAt(w, row);
  }

  @Override
  public long longAt(Workspace w, int row) {
    int code = DictArray.checkedCode(codes, row, dictionary.length, w);
    long high = Patches.longAt(patches, w, row, code < 0 ? 0 : dictionary[code] & 0xFFFF);
    return high << lowBits | lowParts.longAt(w, row);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (!passesEveryValue(predicate)) {
      return false;
    }
    codes.match(w, predicate, begin, mask);
    return true;
  }
}
