package dev.eddy.plan.scan;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.UnsupportedException;
import dev.eddy.io.file.Failures;
import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.ListLayout;
import dev.eddy.io.layout.Statistic;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.node.Concat;
import dev.eddy.plan.node.Extract;
import dev.eddy.plan.node.ListPack;
import dev.eddy.plan.node.Pack;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.SegmentScan;
import dev.eddy.plan.node.Take;
import dev.eddy.plan.node.Zoned;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Turns one file's layouts into plan nodes, visiting only the columns used.
///
/// A column is lowered once and kept, so later queries pay nothing for the file's length. Guarded
/// by the file's [VortexFile#readMetadata].
final class Lowering {
  private static final UsedFields WHOLE = new UsedFields();

  static {
    WHOLE.add(List.of());
  }

  private final Shapes shapes = new Shapes();
  private final IdentityHashMap<Layout, PlanNode> lowered = new IdentityHashMap<>();

  /// The number of layouts lowered whole so far.
  int loweredCount() {
    return lowered.size();
  }

  PlanNode lower(Layout root, UsedFields used) {
    return new Pass(root.type()).lower(root, used);
  }

  /// One query's lowering. What it makes of partly used structs is of no use to the next.
  private final class Pass {
    private final Shapes partialShapes = new Shapes();
    private final IdentityHashMap<UsedFields, IdentityHashMap<Layout, PlanNode>> partial =
        new IdentityHashMap<>();

    private final Type rootType;

    Pass(Type rootType) {
      this.rootType = rootType;
    }

    PlanNode lower(Layout layout, UsedFields used) {
      boolean whole = used.isWhole();
      IdentityHashMap<Layout, PlanNode> done =
          whole ? lowered : partial.computeIfAbsent(used, _ -> new IdentityHashMap<>());
      PlanNode node = done.get(layout);
      if (node == null) {
        node = (whole ? shapes : partialShapes).intern(create(layout, used));
        done.put(layout, node);
      }
      return node;
    }

    private PlanNode create(Layout layout, UsedFields used) {
      if (layout instanceof ChunkedLayout chunked) {
        return concat(chunked, used);
      }
      if (layout instanceof StructLayout struct) {
        return pack(struct, used);
      }
      if (layout instanceof ListLayout list) {
        Layout validity = list.validity();
        return new ListPack(
            list.type(),
            lower(list.elements(), WHOLE),
            lower(list.offsets(), WHOLE),
            validity == null ? null : lower(validity, WHOLE));
      }
      if (layout instanceof DictLayout dict) {
        return new Take(lower(dict.values(), WHOLE), lower(dict.codes(), WHOLE));
      }
      return layout instanceof ZonedLayout zoned
          ? zoned(zoned, used)
          : new SegmentScan(layout.type());
    }

    private Concat concat(ChunkedLayout chunked, UsedFields used) {
      List<PlanNode> distinct = new ArrayList<>();
      Map<PlanNode, Integer> numbers = new HashMap<>();
      int[] shapeOfChunk = new int[chunked.chunkCount()];
      for (int i = 0; i < shapeOfChunk.length; i++) {
        PlanNode shape = lower(chunked.chunk(i), used);
        if (numbers.putIfAbsent(shape, distinct.size()) == null) {
          distinct.add(shape);
        }
        shapeOfChunk[i] = requireNonNull(numbers.get(shape));
      }
      return new Concat(chunked.type(), distinct, distinct.size() > 1 ? shapeOfChunk : new int[0]);
    }

    private Pack pack(StructLayout struct, UsedFields used) {
      List<Integer> numbers =
          used.isWhole()
              ? IntStream.range(0, struct.type().fields().size()).boxed().toList()
              : List.copyOf(used.fields().keySet());
      List<PlanNode> fields = new ArrayList<>();
      for (int number : numbers) {
        fields.add(
            field(
                struct,
                number,
                used.isWhole() ? WHOLE : requireNonNull(used.fields().get(number))));
      }
      Layout validity = struct.validity();
      return new Pack(
          struct.type(), numbers, fields, validity == null ? null : lower(validity, WHOLE));
    }

    private PlanNode field(StructLayout struct, int number, UsedFields used) {
      try {
        return lower(struct.field(number), used);
      } catch (UnsupportedException e) {
        throw struct.type() == rootType
            ? Failures.at("column \"" + rootType.fields().name(number) + "\"", e)
            : e;
      }
    }

    private Zoned zoned(ZonedLayout zoned, UsedFields used) {
      PlanNode data = lower(zoned.data(), used);
      Layout zones = zoned.zones();
      if (zones == null) {
        return new Zoned(data);
      }
      PlanNode table;
      try {
        table = lower(zones, WHOLE);
      } catch (UnsupportedException e) {
        return new Zoned(data);
      }
      List<Statistic> statistics = new ArrayList<>();
      List<PlanNode> sources = new ArrayList<>();
      for (Statistic statistic : Statistic.values()) {
        List<Integer> path = zoned.path(statistic);
        if (path != null) {
          statistics.add(statistic);
          sources.add(shapes.intern(new Extract(path, table)));
        }
      }
      return new Zoned(data, statistics, sources);
    }
  }
}
