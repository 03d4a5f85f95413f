package dev.eddy.io.layout;

import dev.eddy.data.DataType;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The type of a zone table, which no file stores, derived from either kind of zone map's metadata.
final class ZoneSchema {
  private final Type data;
  private final long zoneLength;
  private final List<String> names = new ArrayList<>();
  private final List<Type> types = new ArrayList<>();
  private final Map<Statistic, List<Integer>> paths = new EnumMap<>(Statistic.class);

  private ZoneSchema(Type data, long zoneLength) {
    this.data = data;
    this.zoneLength = zoneLength;
  }

  /// For `vortex.zoned`. Null if the metadata holds anything unknown, since every column's position
  /// depends on those before it.
  static @Nullable ZoneSchema ofAggregates(Span metadata, Type data) {
    if (metadata.length() == 0 || metadata.getByte(0) != 1) {
      return null;
    }
    Proto message = new Proto(metadata, 1, metadata.length() - 1);
    ZoneSchema schema = new ZoneSchema(data, message.number(1) & 0xFFFF_FFFFL);
    for (message.rewind(); message.next(); ) {
      if (message.field() == 2) {
        Proto aggregate = message.message();
        if (!aggregate.find(1) || !schema.addAggregate(Proto.text(aggregate.bytes()))) {
          return null;
        }
      }
    }
    return schema;
  }

  private boolean addAggregate(String id) {
    Type value = data.nullable();
    Type count = Type.U64.nullable();
    Type flag = Type.BOOL.nullable();
    boolean ordered = isOrdered(data);
    switch (id) {
      case "vortex.min", "vortex.bounded_min" -> add(ordered, id, value, Statistic.MIN);
      case "vortex.max" -> add(ordered, id, value, Statistic.MAX);
      case "vortex.bounded_max" -> {
        if (ordered) {
          paths.put(Statistic.MAX, List.of(names.size(), 0));
          add(
              true,
              id,
              Type.struct(new Fields(List.of("bound", "unknown"), List.of(value, Type.BOOL)))
                  .nullable(),
              null);
        }
      }
      case "vortex.sum" -> addSum(!data.isFloat() && !data.isTemporal() && data.width() <= 8);
      case "vortex.null_count" -> add(true, id, count, Statistic.NULL_COUNT);
      case "vortex.nan_count" -> add(data.isFloat(), id, count, Statistic.NAN_COUNT);
      case "vortex.all_null", "vortex.all_non_null" -> add(true, id, flag, null);
      case "vortex.all_nan", "vortex.all_non_nan" -> add(data.isFloat(), id, flag, null);
      case "vortex.uncompressed_size_in_bytes" -> add(true, id, count, null);
      default -> {
        return false;
      }
    }
    return true;
  }

  /// For `vortex.stats`. Null if an unknown bit is set.
  static @Nullable ZoneSchema ofBitSet(Span metadata, Type data) {
    if (metadata.length() < 4 || metadata.length() > 12 || metadata.getLongPadded(4) >>> 9 != 0) {
      return null;
    }
    ZoneSchema schema = new ZoneSchema(data, Integer.toUnsignedLong(metadata.getInt(0)));
    for (long bits = metadata.getLongPadded(4); bits != 0; bits &= bits - 1) {
      switch (Long.numberOfTrailingZeros(bits)) {
        case 0, 1, 2 -> schema.add(true, "flag", Type.BOOL.nullable(), null);
        case 3 -> schema.addBound("max", Statistic.MAX);
        case 4 -> schema.addBound("min", Statistic.MIN);
        case 5 -> schema.addSum(false);
        case 6 -> schema.add(true, "null_count", Type.U64.nullable(), Statistic.NULL_COUNT);
        case 7 -> schema.add(true, "uncompressed_size_in_bytes", Type.U64.nullable(), null);
        default ->
            schema.add(data.isFloat(), "nan_count", Type.U64.nullable(), Statistic.NAN_COUNT);
      }
    }
    return schema;
  }

  private void addBound(String name, Statistic statistic) {
    boolean applies = data.kind() != DataType.Kind.NULL;
    add(applies, name, data.nullable(), statistic);
    add(applies, name + "_is_truncated", Type.BOOL, null);
  }

  /// @param exact false where the order of additions matters, or a writer may have left rows out
  private void addSum(boolean exact) {
    boolean applies = data.shape() == Shape.FIXED || data.shape() == Shape.BITS;
    add(applies, "sum", Statistic.SUM.typeFor(data), exact ? Statistic.SUM : null);
  }

  private void add(boolean applies, String name, Type type, @Nullable Statistic statistic) {
    if (applies) {
      if (statistic != null) {
        paths.put(statistic, List.of(names.size()));
      }
      names.add(name);
      types.add(type);
    }
  }

  private static boolean isOrdered(Type type) {
    return type.storage() != null
        || switch (type.shape()) {
          case NULLS, STRUCT -> false;
          case LIST, FIXED_LIST -> isOrdered(type.element());
          case BITS, FIXED, VIEWS -> type.kind() != DataType.Kind.VARIANT;
        };
  }

  long zoneLength() {
    return zoneLength;
  }

  Type tableType() {
    return Type.struct(new Fields(names, types));
  }

  /// The field numbers that lead to a statistic; null if it is absent, or no predicate could use
  /// it.
  @Nullable List<Integer> path(Statistic statistic) {
    boolean comparable = data.shape() == Shape.BITS || data.width() > 0;
    return comparable || statistic == Statistic.NULL_COUNT ? paths.get(statistic) : null;
  }
}
