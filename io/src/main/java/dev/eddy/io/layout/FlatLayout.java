package dev.eddy.io.layout;

import dev.eddy.encodings.Encodings;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.SerializedArray;
import dev.eddy.encodings.nested.StructArray;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.cache.Segment;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `vortex.flat`: one segment, holding one array. It keeps that array's description once parsed.
public final class FlatLayout extends Layout {
  /// An array, and those of its fields that have been asked for. Threads that race make equal
  /// copies.
  private static final class Parsed {
    final EncodedArray array;
    final @Nullable Parsed[] fields;

    Parsed(EncodedArray array) {
      this.array = array;
      fields = new Parsed[array.type().shape() == Shape.STRUCT ? array.type().fields().size() : 0];
    }
  }

  private final Segment segment;
  private final @Nullable Span inlinedTree;
  private volatile @Nullable Parsed parsed;

  FlatLayout(LayoutNode node) {
    super(node);
    node.expectChildren(0);
    if (rowCount() > Integer.MAX_VALUE) {
      throw new LimitReachedException(
          "a segment has " + rowCount() + " rows, above the limit of 2^31 - 1");
    }
    segment = node.onlySegment();
    Proto metadata = new Proto(node.metadata());
    inlinedTree = metadata.find(1) ? metadata.bytes() : null;
  }

  public Segment segment() {
    return segment;
  }

  public boolean isParsed() {
    return parsed != null;
  }

  /// The array's description, if it is still kept from an earlier read.
  public @Nullable EncodedArray parsedArray() {
    Parsed found = parsed;
    return found == null ? null : found.array;
  }

  /// The array in `bytes`, which are this layout's segment; or the field of it at `path`.
  public EncodedArray array(Span bytes, int[] path) {
    Parsed found = parsed;
    if (found == null) {
      found = parse(bytes);
    }
    for (int index : path) {
      Parsed field = found.fields[index];
      if (field == null) {
        field = new Parsed(StructArray.field(found.array, index));
        found.fields[index] = field;
      }
      found = field;
    }
    return found.array;
  }

  private synchronized Parsed parse(Span bytes) {
    Parsed found = parsed;
    if (found == null) {
      found = new Parsed(serialized(bytes).parse(type(), (int) rowCount()));
      parsed = found;
      node.reader().parsedArrays.keep(this);
    }
    return found;
  }

  /// The unparsed tree of the array in `bytes`.
  public SerializedArray serialized(Span bytes) {
    return new SerializedArray(
        bytes, inlinedTree, encodingIds(), node.reader().limits, Encodings::parse);
  }

  /// The ids by which the array names its encodings.
  public List<String> encodingIds() {
    return node.reader().footer.arrayIds();
  }

  void forget() {
    parsed = null;
  }
}
