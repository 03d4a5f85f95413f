package dev.eddy.testkit.arrays;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// The encodings of bools, decimals, extensions and nested types.
final class StructuredBuilders extends Builders {
  StructuredBuilders(Cascade below, Type type, List<Object> values) {
    super(below, type, values);
  }

  @Override
  void offer(Map<String, Supplier<ArrayTree>> choices) {
    if (type.storage() != null) {
      choices.put("vortex.ext", this::extension);
      if (type.kind() == Kind.TIMESTAMP) {
        choices.put("vortex.datetimeparts", this::dateTimeParts);
      }
      return;
    }
    switch (type.kind()) {
      case BOOL -> {
        choices.put("vortex.bool", this::bitmap);
        choices.put("vortex.bytebool", this::byteBool);
      }
      case DECIMAL -> {
        choices.put("vortex.decimal", this::decimal);
        if (Values.widthFor(values, 1, random) <= 8) {
          choices.put("vortex.decimal_byte_parts", this::byteParts);
        }
      }
      case STRUCT -> choices.put("vortex.struct", this::struct);
      case LIST -> {
        choices.put("vortex.list", this::list);
        choices.put("vortex.listview", this::listView);
      }
      case MAP -> choices.put("vortex.map", () -> new ArrayTree("vortex.map").children(listView()));
      case FIXED_SIZE_LIST -> choices.put("vortex.fixed_size_list", this::fixedSizeList);
      default -> choices.put("vortex.null", () -> new ArrayTree("vortex.null"));
    }
  }

  private ArrayTree extension() {
    List<Object> stored =
        type.kind() == Kind.UUID ? Cascade.map(values, Values::uuidBytes) : values;
    return new ArrayTree("vortex.ext").children(below.encode(type.storage(), stored));
  }

  private Type typeFor(List<Object> integers) {
    return Values.pick(
        Values.INTEGERS.stream()
            .filter(candidate ->
                integers.stream().allMatch(value -> value == null || fits(candidate, (Long) value)))
            .toList(),
        random);
  }

  private static boolean fits(Type type, long value) {
    return Values.wrap(type, value) == value && (value >= 0 || !type.isUnsigned());
  }

  private ArrayTree dateTimeParts() {
    long perSecond = type.unit() == TimeUnit.SECONDS ? 1 : 1_000_000_000;
    List<Object> ticks = below.filled(type, values);
    List<List<Object>> parts =
        List.of(
            Cascade.mapLongs(values, value -> value / perSecond / 86_400),
            Cascade.mapLongs(ticks, value -> value / perSecond % 86_400),
            Cascade.mapLongs(ticks, value -> value % perSecond));
    Bytes metadata = new Bytes();
    ArrayTree tree = new ArrayTree("vortex.datetimeparts", metadata);
    for (int i = 0; i < 3; i++) {
      Type part = typeFor(parts.get(i)).withNullability(i == 0 && type.isNullable());
      metadata.ptype(i + 1, part);
      tree.children(below.encode(part, parts.get(i)));
    }
    return tree;
  }

  private ArrayTree bitmap() {
    int offset = below.slack(8);
    byte[] bits = new byte[Math.ceilDiv(offset + count, 8) + below.slack(3)];
    random.nextBytes(bits);
    for (int row : rowsWhere(row -> values.get(row) != null)) {
      int bit = 1 << (offset + row) % 8;
      int at = (offset + row) / 8;
      bits[at] = (byte) ((Boolean) values.get(row) ? bits[at] | bit : bits[at] & ~bit);
    }
    return new ArrayTree("vortex.bool", new Bytes().number(1, offset))
        .buffer(new Bytes().raw(bits))
        .children(validity());
  }

  private ArrayTree byteBool() {
    Bytes bytes = new Bytes();
    below
        .filled(type, values)
        .forEach(value -> bytes.fixed(1, (Boolean) value ? 1 + below.slack(255) : 0));
    return new ArrayTree("vortex.bytebool").buffer(bytes).children(validity());
  }

  private ArrayTree decimal() {
    int width = Values.widthFor(values, 32, random);
    Bytes bytes = new Bytes();
    values.forEach(value ->
        bytes.fixed(width, value == null ? new BigInteger(256, random) : (BigInteger) value));
    return new ArrayTree(
            "vortex.decimal", new Bytes().number(1, Integer.numberOfTrailingZeros(width)))
        .buffer(bytes, Math.min(width, 16))
        .children(validity());
  }

  private ArrayTree byteParts() {
    Type part = withOwnNullability(Type.integer(Values.widthFor(values, 8, random), true));
    return new ArrayTree("vortex.decimal_byte_parts", new Bytes().ptype(1, part))
        .children(
            below.encode(
                part,
                Cascade.map(
                    values,
                    value -> value == null ? null : (Object) ((BigInteger) value).longValue())));
  }

  private List<List<?>> filledLists() {
    return below.filled(type, values).stream().<List<?>>map(value -> (List<?>) value).toList();
  }

  private ArrayTree struct() {
    List<List<?>> rows = filledLists();
    ArrayTree tree = new ArrayTree("vortex.struct").children(validity());
    for (int i = 0; i < type.fields().size(); i++) {
      int field = i;
      tree.children(
          below.encode(
              type.fields().type(i), Cascade.map(rows, row -> ((List<?>) row).get(field))));
    }
    return tree;
  }

  private List<Object> unused() {
    return Values.column(type.element(), below.slack(6), random);
  }

  private ArrayTree list() {
    List<Object> elements = new ArrayList<>(unused());
    List<Object> offsets = new ArrayList<>(List.of((long) elements.size()));
    for (List<?> row : filledLists()) {
      elements.addAll(row);
      offsets.add((long) elements.size());
    }
    elements.addAll(unused());
    Type offsetType = below.indexType(elements.size(), true);
    return new ArrayTree("vortex.list", new Bytes().number(1, elements.size()).ptype(2, offsetType))
        .children(
            below.encode(type.element(), elements), below.encode(offsetType, offsets), validity());
  }

  /// Equal rows share their elements, which lie in any order and with gaps.
  private ArrayTree listView() {
    List<List<?>> rows = filledLists();
    List<List<?>> distinct = new ArrayList<>(new LinkedHashSet<>(rows));
    Collections.shuffle(distinct, random);
    List<Object> elements = new ArrayList<>();
    Map<Object, Object> offsetOf = new HashMap<>();
    for (List<?> row : distinct) {
      offsetOf.put(row, (long) elements.size());
      elements.addAll(row);
      elements.addAll(random.nextInt(20) == 0 ? unused() : List.of());
    }
    Type offsetType = below.indexType(elements.size(), true);
    Type sizeType = below.indexType(rows.stream().mapToInt(List::size).max().orElse(0), true);
    return new ArrayTree(
            "vortex.listview",
            new Bytes().number(1, elements.size()).ptype(2, offsetType).ptype(3, sizeType))
        .children(
            below.encode(type.element(), elements),
            below.encode(offsetType, Cascade.map(rows, offsetOf::get)),
            below.encode(sizeType, Cascade.map(rows, row -> (long) ((List<?>) row).size())),
            validity());
  }

  private ArrayTree fixedSizeList() {
    List<Object> elements = new ArrayList<>();
    filledLists().forEach(elements::addAll);
    return new ArrayTree("vortex.fixed_size_list")
        .children(below.encode(type.element(), elements), validity());
  }
}
