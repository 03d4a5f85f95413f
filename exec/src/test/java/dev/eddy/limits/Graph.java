package dev.eddy.limits;

import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.arrays.FlatTable;
import dev.eddy.testkit.arrays.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// A layout block whose nodes may share children, or refer to themselves, as no tree can.
///
/// The first node is the root. Every flat one names the file's only segment.
final class Graph {
  private static final List<String> IDS = List.of("vortex.flat", "vortex.chunked", "vortex.dict");
  private static final int NODE_BYTES = 24;

  private record Node(int id, long rows, int children) {}

  private final List<Node> nodes = new ArrayList<>();
  private final List<int[]> childLists = new ArrayList<>();

  /// The number that the next node will get.
  int next() {
    return nodes.size();
  }

  /// A list of node numbers, which several nodes may use.
  int children(int... numbers) {
    childLists.add(numbers);
    return childLists.size() - 1;
  }

  Graph flat(long rows) {
    nodes.add(new Node(0, rows, children()));
    return this;
  }

  Graph chunked(long rows, int children) {
    nodes.add(new Node(1, rows, children));
    return this;
  }

  Graph dict(long rows, int values, int codes) {
    nodes.add(new Node(2, rows, children(values, codes)));
    return this;
  }

  /// A file of one u8 column, whose segment holds `value` in every row.
  byte[] file(long value) {
    List<String> arrayIds = new ArrayList<>();
    byte[] segment =
        new ArrayTree("vortex.constant")
            .buffer(new Bytes().present(4, value))
            .serialize(arrayIds, new Random(0));
    Bytes out = new Bytes().raw("VTXF").raw(segment);
    FlatTable footer =
        new FlatTable(
            arrayIds.stream().map(FlatTable::new).toList(),
            IDS.stream().map(FlatTable::new).toList(),
            new FlatTable.Structs(1, new Bytes().fixed(8, 4).fixed(4, segment.length).fixed(4, 0)));
    byte[] postscript =
        new FlatTable(
                locate(Wire.flatType(Type.U8).serialize(), out),
                locate(block(), out),
                null,
                locate(footer.serialize(), out))
            .serialize();
    return out.raw(postscript).fixed(2, 1).fixed(2, postscript.length).raw("VTXF").toArray();
  }

  private static FlatTable locate(byte[] block, Bytes out) {
    FlatTable locator = new FlatTable(FlatTable.of(out.size()), FlatTable.of(block.length));
    out.raw(block);
    return locator;
  }

  /// References point forwards, so each list of children follows the last node that has it.
  private byte[] block() {
    int[] nodeStarts = new int[nodes.size()];
    int[] listStarts = new int[childLists.size()];
    int[] lastUsers = new int[childLists.size()];
    for (int i = 0; i < nodes.size(); i++) {
      lastUsers[nodes.get(i).children()] = i;
    }
    int end = 24;
    for (int i = 0; i < nodes.size(); i++) {
      int list = nodes.get(i).children();
      nodeStarts[i] = end;
      end += NODE_BYTES;
      listStarts[list] = end;
      end += lastUsers[list] == i ? 4 + 4 * childLists.get(list).length : 0;
    }
    Bytes out = new Bytes().fixed(4, nodeStarts[0]);
    // The one vtable, padded.
    IntStream.of(14, NODE_BYTES, 4, 8, 0, 16, 20, 0, 0, 0).forEach(entry -> out.fixed(2, entry));
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      out.fixed(4, out.size() - 4).fixed(4, node.id()).fixed(8, node.rows());
      out.fixed(4, listStarts[node.children()] - out.size());
      out.fixed(4, end - out.size());
      if (lastUsers[node.children()] == i) {
        int[] children = childLists.get(node.children());
        out.fixed(4, children.length);
        IntStream.of(children).forEach(child -> out.fixed(4, nodeStarts[child] - out.size()));
      }
    }
    // The one list of segments.
    return out.fixed(4, 1).fixed(4, 0).toArray();
  }
}
