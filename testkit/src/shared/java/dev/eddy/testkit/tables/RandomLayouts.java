package dev.eddy.testkit.tables;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Question;
import dev.eddy.testkit.arrays.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Spreads a column over a random tree of layouts, with random cascades in its segments.
public final class RandomLayouts {
  private final Random random;
  private final Cascade cascade;

  public RandomLayouts(Random random, Cascade cascade) {
    this.random = random;
    this.cascade = cascade;
  }

  public LayoutTree of(Type type, List<Object> values, int depth) {
    int choice = depth == 0 ? -1 : random.nextInt(8);
    if (choice >= 4 && type.kind() == DataType.Kind.LIST) {
      return list(type, values, depth - 1);
    }
    if (choice >= 4 && type.kind() == DataType.Kind.STRUCT) {
      return struct(type, values, depth - 1);
    }
    return switch (choice) {
      case 0, 1 -> chunked(type, values, depth - 1);
      case 2 -> dict(type, values, depth - 1);
      case 3, 4 -> zoneMap(type, values, depth - 1);
      default -> LayoutTree.flat(values.size(), cascade.encode(type, values));
    };
  }

  private LayoutTree chunked(Type type, List<Object> values, int depth) {
    List<LayoutTree> chunks = new ArrayList<>();
    boolean many = random.nextInt(6) == 0;
    for (int from = 0, to; from < values.size(); from = to) {
      to =
          many
              ? Math.min(values.size(), from + random.nextInt(2 + values.size() / 16))
              : chunks.size() == 3 ? values.size() : random.nextInt(from, values.size() + 1);
      chunks.add(of(type, values.subList(from, to), many ? 0 : depth));
    }
    return LayoutTree.chunked(chunks.toArray(LayoutTree[]::new));
  }

  private LayoutTree dict(Type type, List<Object> values, int depth) {
    List<Object> entries = new ArrayList<>(new LinkedHashSet<>(values));
    Map<Object, Long> codeOf = new HashMap<>();
    entries.forEach(entry -> codeOf.put(entry, (long) codeOf.size()));
    // Before 0.55 the codes were as nullable as the column, and did not say so.
    boolean old = random.nextBoolean();
    Type codeType =
        Values.pick(List.of(Type.U16, Type.I32), random).withNullability(old && type.isNullable());
    List<Object> codes =
        values.stream()
            .map(value -> value == null && old ? null : (Object) codeOf.get(value))
            .toList();
    Bytes metadata = new Bytes().ptype(1, codeType);
    return LayoutTree.of(
        "vortex.dict",
        values.size(),
        old ? metadata : metadata.present(2, 0),
        of(type, entries, depth),
        of(codeType, codes, depth));
  }

  private LayoutTree validity(Type type, List<Object> values, int depth) {
    return type.isNullable()
        ? of(Type.BOOL, values.stream().map(value -> (Object) (value != null)).toList(), depth)
        : null;
  }

  private List<List<?>> withGarbage(Type type, List<Object> values) {
    Supplier<Object> garbage = Values.source(type, random);
    return values.stream()
        .<List<?>>map(value -> (List<?>) (value == null ? garbage.get() : value))
        .toList();
  }

  private LayoutTree struct(Type type, List<Object> values, int depth) {
    List<List<?>> rows = withGarbage(type, values);
    // Before 0.55 there was no validity child.
    boolean old = values.stream().allMatch(Objects::nonNull) && random.nextInt(4) == 0;
    LayoutTree[] children = new LayoutTree[1 + type.fields().size()];
    children[0] = old ? null : validity(type, values, depth);
    for (int i = 1; i < children.length; i++) {
      int field = i - 1;
      children[i] =
          of(
              type.fields().type(field),
              rows.stream().<Object>map(row -> row.get(field)).toList(),
              depth);
    }
    return LayoutTree.of("vortex.struct", values.size(), new Bytes(), children);
  }

  public LayoutTree list(Type type, List<Object> values, int depth) {
    List<Object> elements =
        new ArrayList<>(Values.column(type.element(), random.nextInt(3), random));
    List<Object> offsets = new ArrayList<>(List.of((long) elements.size()));
    for (List<?> row : withGarbage(type, values)) {
      elements.addAll(row);
      offsets.add((long) elements.size());
    }
    Type offsetType = Values.pick(List.of(Type.I32, Type.U64), random);
    return LayoutTree.of(
        "vortex.list",
        values.size(),
        new Bytes().ptype(1, offsetType),
        of(type.element(), elements, depth),
        of(offsetType, offsets, depth),
        validity(type, values, depth));
  }

  /// Either kind of zone map: with bounds where values have an order, and a count of nulls.
  public LayoutTree zoneMap(Type type, List<Object> values, int depth) {
    int length = random.nextInt(1, random.nextInt(4) == 0 ? 4 : Math.max(40, values.size() / 3));
    boolean old = random.nextBoolean();
    boolean bounded = Question.isOrdered(type) && random.nextInt(8) > 0;
    boolean countsNans = type.isFloat() && random.nextInt(4) > 0;
    boolean shortens = type.kind() == DataType.Kind.BINARY && random.nextBoolean();
    List<Type> types = new ArrayList<>();
    List<String> aggregates = new ArrayList<>();
    for (String bound : bounded ? List.of("max", "min") : List.<String>of()) {
      types.addAll(old ? List.of(type.nullable(), Type.BOOL) : List.of(type.nullable()));
      aggregates.add(shortens && bound.equals("min") ? "bounded_min" : bound);
    }
    for (String count : countsNans ? List.of("null_count", "nan_count") : List.of("null_count")) {
      types.add(Type.U64.nullable());
      aggregates.add(count);
    }
    boolean sums = !old && type.isInteger() && type.width() < 8 && random.nextBoolean();
    if (sums) {
      types.add((type.isUnsigned() ? Type.U64 : Type.I64).nullable());
      aggregates.add("sum");
    }
    List<Object> zones = new ArrayList<>();
    for (int from = 0; from < values.size(); from += length) {
      List<Object> zone = values.subList(from, Math.min(from + length, values.size()));
      List<Object> present = zone.stream().filter(Objects::nonNull).toList();
      List<Object> ordered = present.stream().filter(value -> !isNan(type, value)).toList();
      List<Object> row = new ArrayList<>();
      if (bounded) {
        Object min = ordered.stream().min(Question.order(type)).orElse(null);
        row.add(ordered.stream().max(Question.order(type)).orElse(null));
        row.addAll(old ? List.of(false) : List.of());
        row.add(shortens && min instanceof String s ? s.substring(0, s.length() / 2) : min);
        row.addAll(old ? List.of(shortens) : List.of());
      }
      row.add((long) zone.size() - present.size());
      row.addAll(countsNans ? List.of((long) present.size() - ordered.size()) : List.of());
      row.addAll(sums ? List.of(present.stream().mapToLong(n -> (Long) n).sum()) : List.of());
      zones.add(row);
    }
    Type tableType =
        Type.struct(
            new Fields(IntStream.range(0, types.size()).mapToObj(i -> "s" + i).toList(), types));
    LayoutTree table =
        LayoutTree.flat(zones.size(), cascade.encodeAs("vortex.struct", tableType, zones));
    LayoutTree data = of(type, values, depth);
    return old
        ? LayoutTree.stats(data, length, (bounded ? 0x58 : 0x40) | (countsNans ? 0x100 : 0), table)
        : LayoutTree.zoned(data, length, aggregates, table);
  }

  private static boolean isNan(Type type, Object value) {
    return type.isFloat() && Double.isNaN(Values.floatValue(type, (Long) value));
  }
}
