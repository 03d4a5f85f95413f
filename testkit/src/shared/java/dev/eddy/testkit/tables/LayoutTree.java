package dev.eddy.testkit.tables;

import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.FlatTable;
import dev.eddy.testkit.arrays.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/// A layout node, ready to be written as a file. It shares no code with the product's writer.
///
/// @param array the content of its one segment, or null if it has none
public record LayoutTree(
    String id, long rows, Bytes metadata, ArrayTree array, List<LayoutTree> children) {
  public static LayoutTree of(String id, long rows, Bytes metadata, LayoutTree... children) {
    return new LayoutTree(
        id, rows, metadata, null, Stream.of(children).filter(Objects::nonNull).toList());
  }

  public static LayoutTree flat(long rows, ArrayTree array) {
    return new LayoutTree("vortex.flat", rows, new Bytes(), array, List.of());
  }

  /// One segment in the plainest encoding.
  public static LayoutTree plain(Type type, List<Object> values) {
    return flat(values.size(), new Cascade(new Random(0), 0).encode(type, values));
  }

  public static LayoutTree chunked(LayoutTree... chunks) {
    return of(
        "vortex.chunked", Stream.of(chunks).mapToLong(LayoutTree::rows).sum(), new Bytes(), chunks);
  }

  public static LayoutTree struct(LayoutTree... children) {
    return of("vortex.struct", children[0].rows(), new Bytes(), children);
  }

  /// A `vortex.zoned` layout, whose zone table has a column for each aggregate.
  public static LayoutTree zoned(
      LayoutTree data, int zoneLength, List<String> aggregates, LayoutTree zones) {
    Bytes metadata = new Bytes().fixed(1, 1).number(1, zoneLength);
    for (String aggregate : aggregates) {
      Bytes options =
          aggregate.startsWith("bounded")
              ? new Bytes().fixed(8, 64)
              : new Bytes().flag(1, List.of("min", "max", "sum").contains(aggregate));
      metadata.message(
          2, new Bytes().message(1, new Bytes().raw("vortex." + aggregate)).message(2, options));
    }
    return of("vortex.zoned", data.rows(), metadata, data, zones);
  }

  /// A `vortex.stats` layout, whose zone table has the columns of the bits set.
  public static LayoutTree stats(LayoutTree data, int zoneLength, int bits, LayoutTree zones) {
    return of(
        "vortex.stats", data.rows(), new Bytes().fixed(4, zoneLength).fixed(2, bits), data, zones);
  }

  public byte[] file(Type type) {
    return file(type, Map.of());
  }

  public byte[] file(Type type, Map<String, byte[]> userMetadata) {
    Assembly file = new Assembly();
    FlatTable layout = file.add(this);
    List<FlatTable> entries = new ArrayList<>();
    userMetadata.forEach((key, value) -> entries.add(new FlatTable(key, file.locate(value))));
    FlatTable footer =
        new FlatTable(
            file.arrayIds.stream().map(FlatTable::new).toList(),
            file.layoutIds.stream().map(FlatTable::new).toList(),
            new FlatTable.Structs(file.segments.size() / 16, file.segments));
    byte[] postscript =
        new FlatTable(
                file.locate(Wire.flatType(type).serialize()),
                file.locate(layout.serialize()),
                null,
                file.locate(footer.serialize()),
                entries.isEmpty() ? null : entries)
            .serialize();
    return file.out.raw(postscript).fixed(2, 1).fixed(2, postscript.length).raw("VTXF").toArray();
  }

  private static final class Assembly {
    final Bytes out = new Bytes().raw("VTXF");
    final Bytes segments = new Bytes();
    final List<String> arrayIds = new ArrayList<>();
    final List<String> layoutIds = new ArrayList<>();
    final Random random = new Random(0);

    FlatTable add(LayoutTree node) {
      Bytes numbers = new Bytes();
      if (node.array() != null) {
        byte[] bytes = node.array().serialize(arrayIds, random);
        numbers.fixed(4, segments.size() / 16);
        segments.fixed(8, out.size()).fixed(4, bytes.length).fixed(4, 4);
        out.raw(bytes);
      }
      return new FlatTable(
          FlatTable.of(ArrayTree.numberOf(node.id(), layoutIds)),
          FlatTable.of(node.rows()),
          node.metadata().toArray(),
          node.children().stream().map(this::add).toList(),
          new FlatTable.Structs(numbers.size() / 4, numbers));
    }

    FlatTable locate(byte[] block) {
      int at = out.size();
      out.raw(block);
      return new FlatTable(FlatTable.of(at), FlatTable.of(block.length), FlatTable.of(3));
    }
  }

  @Override
  public String toString() {
    return array != null ? "<" + array + ">" : id + children;
  }
}
