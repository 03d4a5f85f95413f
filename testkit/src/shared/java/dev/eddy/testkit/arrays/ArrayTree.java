package dev.eddy.testkit.arrays;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/// An array node, ready to be serialized.
public final class ArrayTree {
  private record Stored(byte[] bytes, int alignment) {}

  private final String id;
  private final Bytes metadata;
  private final List<Stored> buffers = new ArrayList<>();
  private final List<ArrayTree> children = new ArrayList<>();

  public ArrayTree(String id) {
    this(id, new Bytes());
  }

  public ArrayTree(String id, Bytes metadata) {
    this.id = id;
    this.metadata = metadata;
  }

  public String id() {
    return id;
  }

  public ArrayTree buffer(Bytes bytes) {
    return buffer(bytes, 1);
  }

  public ArrayTree buffer(Bytes bytes, int alignment) {
    buffers.add(new Stored(bytes.toArray(), alignment));
    return this;
  }

  /// Skips nulls, which stand for children that are left out.
  public ArrayTree children(ArrayTree... more) {
    Stream.of(more).filter(Objects::nonNull).forEach(children::add);
    return this;
  }

  /// The bytes of a segment, with its buffers at any alignment. Adds new encodings to `ids`.
  public byte[] serialize(List<String> ids, Random random) {
    List<Stored> all = new ArrayList<>();
    FlatTable root = table(ids, all);
    Bytes segment = new Bytes();
    Bytes descriptors = new Bytes();
    for (Stored buffer : all) {
      byte[] padding = new byte[random.nextInt(8)];
      segment.raw(padding).raw(buffer.bytes());
      descriptors
          .fixed(2, padding.length)
          .fixed(2, Integer.numberOfTrailingZeros(buffer.alignment()))
          .fixed(4, buffer.bytes().length);
    }
    byte[] tree = new FlatTable(root, new FlatTable.Structs(all.size(), descriptors)).serialize();
    return segment.raw(new byte[-segment.size() & 7]).raw(tree).fixed(4, tree.length).toArray();
  }

  /// The position of `id` in `ids`, to which it is added if it is new.
  public static int numberOf(String id, List<String> ids) {
    if (!ids.contains(id)) {
      ids.add(id);
    }
    return ids.indexOf(id);
  }

  private FlatTable table(List<String> ids, List<Stored> all) {
    Bytes numbers = new Bytes();
    for (Stored buffer : buffers) {
      numbers.fixed(2, all.size());
      all.add(buffer);
    }
    return new FlatTable(
        FlatTable.of(numberOf(id, ids)),
        metadata.size() == 0 ? null : metadata.toArray(),
        children.stream().map(child -> child.table(ids, all)).toList(),
        new FlatTable.Structs(buffers.size(), numbers));
  }

  @Override
  public String toString() {
    return id + (children.isEmpty() ? "" : children);
  }
}
