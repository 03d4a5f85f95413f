package dev.eddy.io.layout;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.SegmentStore;
import dev.eddy.memory.Limits;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Parses the nodes of one file's layout tree. A node with several parents is parsed once.
public final class LayoutReader {
  /// Far above a few layouts for each level of the deepest type.
  public static final int MAX_DEPTH = 256;

  private static final int UNFOLDING = 4;

  /// The least that a node takes in the block, beside its children and metadata.
  private static final int NODE_BYTES = 8;

  /// The key includes the depth. Otherwise shared nodes could be chained into a path of any length.
  private record Key(int table, Type type, int depth) {
    // Written out, since the generated methods are slow to link in a short-lived JVM.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && table == key.table
          && depth == key.depth
          && type.equals(key.type);
    }

    @Override
    public int hashCode() {
      return 31 * table + depth;
    }
  }

  final FlatBuffer flat;
  final Footer footer;
  final Limits limits;
  final SegmentStore store;
  final ParsedArrays parsedArrays = new ParsedArrays();
  private final Map<Key, Layout> parsed = new HashMap<>();

  /// Nodes may share their children and metadata, so a small block could otherwise unfold into a
  /// huge tree.
  private long bytesLeft;

  public LayoutReader(FlatBuffer flat, Footer footer, SegmentStore store, Limits limits) {
    this.limits = limits;
    bytesLeft = UNFOLDING * flat.bytes().length();
    this.flat = flat;
    this.footer = footer;
    this.store = store;
  }

  /// Always a layout of structs: a root of any other type becomes one column, named `value`.
  public Layout root(Type type) {
    Layout root = read(flat.root(), type, 0);
    return type.shape() == Shape.STRUCT ? root : new StructLayout("value", root);
  }

  Layout read(int table, Type type, int depth) {
    if (depth > MAX_DEPTH) {
      throw new LimitReachedException("the layout nests more than " + MAX_DEPTH + " levels");
    }
    Key key = new Key(table, type, depth);
    Layout layout = parsed.get(key);
    if (layout == null) {
      long rowCount = flat.unsigned(table, 1, 8);
      Corrupt.unless(rowCount >>> 62 == 0, "a layout has an impossible number of rows");
      String id = footer.layoutId((int) flat.unsigned(table, 0, 2));
      layout = paidFor(new LayoutNode(this, table, id, type, rowCount, depth));
      parsed.put(key, layout);
    }
    return layout;
  }

  private Layout paidFor(LayoutNode node) {
    long bytes = NODE_BYTES + 4L * node.childCount() + node.metadata().length();
    Corrupt.unless(bytes <= bytesLeft, "the layouts unfold to far more than their own size");
    bytesLeft -= bytes;
    try {
      return create(node);
    } catch (RuntimeException e) {
      // A corrupt column may be parsed again and again, and must not use up the budget that other
      // columns need.
      bytesLeft += bytes;
      throw e;
    }
  }

  private static Layout create(LayoutNode node) {
    return switch (node.id()) {
      case "vortex.flat" -> new FlatLayout(node);
      case "vortex.chunked" -> new ChunkedLayout(node);
      case "vortex.struct" -> new StructLayout(node);
      case "vortex.list" -> new ListLayout(node);
      case "vortex.dict" -> new DictLayout(node);
      case "vortex.zoned" ->
          new ZonedLayout(node, ZoneSchema.ofAggregates(node.metadata(), node.type()));
      case "vortex.stats" ->
          new ZonedLayout(node, ZoneSchema.ofBitSet(node.metadata(), node.type()));
      // The other children are indexes, which only speed up filters.
      case "vortex.indexed" -> {
        Corrupt.unless(node.childCount() > 0, "vortex.indexed has no child for its data");
        yield node.alignedChild(0, node.type());
      }
      default ->
          throw new UnsupportedException(
              "this release of Eddy cannot read the layout \"" + node.id() + "\"");
    };
  }
}
