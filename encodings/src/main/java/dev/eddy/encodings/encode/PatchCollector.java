package dev.eddy.encodings.encode;

import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;

/// Collects the rows that an encoding cannot hold, in order, and writes them as [Patches].
public final class PatchCollector {
  /// About what the two children cost before their first value.
  public static final int FIXED_BYTES = 2 * Encoded.NODE_BYTES + 8;

  private final Scratch scratch;
  private Span rows = new Span();
  private Span values = new Span();
  private int count;

  public PatchCollector(Scratch scratch) {
    this.scratch = scratch;
  }

  /// About the size of `count` patches of `width` bytes.
  public static long byteSize(long count, int width) {
    return count == 0 ? 0 : FIXED_BYTES + count * (width + 3);
  }

  public void add(int row, long value) {
    if (8L * count == rows.length()) {
      rows = grow(rows);
      values = grow(values);
    }
    rows.setLong(8L * count, row);
    values.setLong(8L * count++, value);
  }

  private Span grow(Span full) {
    Span grown = scratch.allocate(Math.max(1024, 4 * full.length()));
    grown.copyFrom(0, full, 0, full.length());
    return grown;
  }

  public int count() {
    return count;
  }

  /// Adds the patches, if there are any, as field `field` of `metadata` and the next two children.
  public Encoded attach(
      Encoded array, ProtoBuilder metadata, int field, Type valueType, Cascade below) {
    if (count > 0) {
      Numbers positions = Numbers.unsigned(rows, count);
      metadata.message(field, describe(positions));
      array
          .child(below.direct().compress(positions))
          .child(below.compress(Numbers.of(valueType, values, count)));
    }
    return array.metadata(metadata);
  }

  public static ProtoBuilder describe(Numbers positions) {
    return new ProtoBuilder().number(1, positions.count()).type(3, positions.type());
  }
}
