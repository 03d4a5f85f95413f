package dev.eddy.testkit.arrays;

import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/// The encodings that hold any type.
final class GeneralBuilders extends Builders {
  GeneralBuilders(Cascade below, Type type, List<Object> values) {
    super(below, type, values);
  }

  @Override
  void offer(Map<String, Supplier<ArrayTree>> choices) {
    choices.put("vortex.dict", this::dict);
    choices.put("vortex.chunked", this::chunked);
    if (count > 0) {
      choices.put("vortex.sparse", this::sparse);
      choices.put("vortex.runend", this::runEnd);
    }
    if (count > 0 && values.stream().allMatch(value -> Objects.equals(value, values.getFirst()))) {
      choices.put(
          "vortex.constant",
          () ->
              new ArrayTree("vortex.constant")
                  .buffer(Wire.scalar(type, values.getFirst(), random)));
    }
    if (type.isNullable() && type.shape() != Shape.NULLS) {
      choices.put(
          "vortex.masked",
          () ->
              new ArrayTree("vortex.masked")
                  .children(
                      below.encode(type.withNullability(false), below.filled(type, values)),
                      validity()));
    }
  }

  /// Its values are in any order, and some are repeated or unused.
  private ArrayTree dict() {
    boolean nullableCodes = type.isNullable() && random.nextBoolean();
    List<Object> entries = new ArrayList<>(new LinkedHashSet<>(values));
    if (nullableCodes && random.nextBoolean()) {
      entries.remove(null);
    }
    entries.addAll(Values.column(type, below.slack(3), random));
    if (!entries.isEmpty() && random.nextBoolean()) {
      entries.add(Values.pick(entries, random));
    }
    Collections.shuffle(entries, random);
    Map<Object, List<Object>> codesOf = new HashMap<>();
    for (long code = 0; code < entries.size(); code++) {
      codesOf.computeIfAbsent(entries.get((int) code), _ -> new ArrayList<>()).add(code);
    }
    if (nullableCodes) {
      codesOf.computeIfAbsent(null, _ -> new ArrayList<>()).add(null);
    }
    Type codeType = below.indexType(entries.size(), true).withNullability(nullableCodes);
    Bytes metadata = new Bytes().number(1, entries.size()).ptype(2, codeType);
    if (nullableCodes != type.isNullable() || random.nextBoolean()) {
      metadata.present(3, nullableCodes ? 1 : 0);
    }
    return new ArrayTree("vortex.dict", metadata)
        .children(
            below.encode(
                codeType, Cascade.map(values, value -> Values.pick(codesOf.get(value), random))),
            below.encode(type, entries));
  }

  private ArrayTree chunked() {
    List<Object> offsets = new ArrayList<>(List.of(0L));
    List<ArrayTree> chunks = new ArrayList<>();
    for (int from = 0, to; from < count || random.nextInt(5) == 0; from = to) {
      to = chunks.size() >= 3 ? count : random.nextInt(from, count + 1);
      offsets.add((long) to);
      chunks.add(below.encode(type, values.subList(from, to)));
    }
    return new ArrayTree("vortex.chunked")
        .children(below.encode(Type.U64, offsets))
        .children(chunks.toArray(ArrayTree[]::new));
  }

  private ArrayTree sparse() {
    Object fill = Values.pick(values, random);
    int needless = random.nextInt(count);
    Cascade.Patches patches =
        below.patches(
            rowsWhere(row -> row == needless || !Objects.equals(values.get(row), fill)),
            type,
            values,
            false);
    return new ArrayTree("vortex.sparse", new Bytes().message(1, patches.metadata()))
        .buffer(Wire.scalar(type, fill, random))
        .children(patches.children());
  }

  /// Its first run may end at the offset, neighbours may be equal, and the last may overshoot.
  private ArrayTree runEnd() {
    long offset = below.slack(300);
    List<Object> ends = new ArrayList<>();
    List<Object> runs = new ArrayList<>();
    if (offset > 0 && random.nextInt(4) == 0) {
      ends.add(offset);
      runs.addAll(Values.column(type, 1, random));
    }
    for (int row = 1; row <= count; row++) {
      if (row == count
          || !Objects.equals(values.get(row), values.get(row - 1))
          || random.nextInt(200) == 0) {
        ends.add(offset + row + (row == count ? below.slack(50) : 0));
        runs.add(values.get(row - 1));
      }
    }
    Type endType = below.indexType((Long) ends.getLast(), false);
    return new ArrayTree(
            "vortex.runend", new Bytes().ptype(1, endType).number(2, ends.size()).number(3, offset))
        .children(below.encode(endType, ends), below.encode(type, runs));
  }
}
