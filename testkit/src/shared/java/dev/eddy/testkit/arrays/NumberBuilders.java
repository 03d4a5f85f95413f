package dev.eddy.testkit.arrays;

import dev.eddy.memory.type.Type;
import dev.eddy.testkit.kernels.Packing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// The encodings of integers and floats.
final class NumberBuilders extends Builders {
  private final int width;
  private final Type unsigned;

  NumberBuilders(Cascade below, Type type, List<Object> values) {
    super(below, type, values);
    width = type.width();
    unsigned = Type.integer(width, false);
  }

  @Override
  void offer(Map<String, Supplier<ArrayTree>> choices) {
    choices.put("vortex.primitive", () -> primitive(longs(below.filled(type, values)), validity()));
    if (count == 0) {
      return;
    }
    choices.put("fastlanes.rle", this::rle);
    choices.put("vortex.patched", this::patched);
    if (type.isInteger()) {
      choices.put("fastlanes.bitpacked", this::bitPacked);
      choices.put("fastlanes.for", this::frameOfReference);
      choices.put("fastlanes.delta", this::delta);
      if (!type.isUnsigned()) {
        choices.put("vortex.zigzag", this::zigZag);
      }
      if (isSequence()) {
        choices.put("vortex.sequence", this::sequence);
      }
    } else if (width >= 4) {
      choices.put("vortex.alp", this::alp);
      choices.put("vortex.alprd", this::alpRd);
    }
  }

  private static long[] longs(List<Object> values) {
    return values.stream().mapToLong(value -> (Long) value).toArray();
  }

  private ArrayTree primitive(long[] stored, ArrayTree validity) {
    Bytes bytes = new Bytes();
    LongStream.of(stored).forEach(value -> bytes.fixed(width, value));
    return new ArrayTree("vortex.primitive").buffer(bytes, width).children(validity);
  }

  /// The values from position `offset` of whole blocks, with garbage around them and under nulls.
  private long[] blocks(int offset) {
    long[] stored = random.longs(Math.ceilDiv(offset + count, 1024) * 1024L).toArray();
    rowsWhere(row -> values.get(row) != null)
        .forEach(row -> stored[offset + row] = (Long) values.get(row));
    return stored;
  }

  private int bitsOf(Object value) {
    return value == null ? 0 : 64 - Long.numberOfLeadingZeros(Values.wrap(unsigned, (Long) value));
  }

  private ArrayTree bitPacked() {
    int bitWidth =
        switch (random.nextInt(4)) {
          case 0 -> random.nextInt(8 * width + 1);
          case 1 -> bitsOf(Values.pick(values, random));
          default ->
              values.stream()
                  .mapToInt(this::bitsOf)
                  .filter(bits -> bits < 8 * width - 2)
                  .max()
                  .orElse(0);
        };
    int offset = below.slack(1024);
    long[] stored = blocks(offset);
    boolean patchEdges = random.nextInt(4) == 0;
    List<Integer> rows =
        rowsWhere(row ->
            bitsOf(values.get(row)) > bitWidth
                || (patchEdges && values.get(row) != null && (offset + row + 1) % 1024 <= 1));
    rows.forEach(row -> stored[offset + row] = random.nextLong());
    Cascade.Patches patches = below.patches(rows, type, values, true);
    return new ArrayTree(
            "fastlanes.bitpacked",
            new Bytes().number(1, bitWidth).number(2, offset).message(3, patches.metadata()))
        .buffer(new Bytes().raw(Packing.pack(stored, width, bitWidth)), width)
        .children(patches.children())
        .children(validity());
  }

  private ArrayTree frameOfReference() {
    long least = Values.least(type);
    long reference =
        random.nextInt(4) == 0
            ? Values.wrap(type, random.nextLong())
            : values.stream()
                    .filter(Objects::nonNull)
                    .map(value -> (Long) value - least)
                    .min(Long::compareUnsigned)
                    .orElse(0L)
                + least;
    // Before 0.45 the child was always unsigned.
    Type child = random.nextInt(4) == 0 ? withOwnNullability(unsigned) : type;
    Cascade cascade =
        child.equals(type)
            ? below
            : new Cascade(
                random, 2, Set.of("fastlanes.bitpacked", "vortex.constant", "vortex.sparse"));
    return new ArrayTree("fastlanes.for", Wire.scalar(type, reference, random))
        .children(
            cascade.encode(
                child, Cascade.mapLongs(values, value -> Values.wrap(child, value - reference))));
  }

  private ArrayTree zigZag() {
    return new ArrayTree("vortex.zigzag")
        .children(
            below.encode(
                withOwnNullability(unsigned),
                Cascade.mapLongs(values, value -> value < 0 ? -2 * value - 1 : 2 * value)));
  }

  private BigInteger exact(int row) {
    long value = (Long) values.get(Math.min(row, count - 1));
    return new BigInteger(type.isUnsigned() ? Long.toUnsignedString(value) : Long.toString(value));
  }

  private boolean isSequence() {
    if (values.stream().anyMatch(Objects::isNull)) {
      return false;
    }
    BigInteger step = exact(1).subtract(exact(0));
    return step.bitLength() < 64
        && IntStream.range(1, count)
            .allMatch(row -> exact(row).subtract(exact(row - 1)).equals(step));
  }

  private ArrayTree sequence() {
    long step = exact(1).subtract(exact(0)).longValue();
    return new ArrayTree(
        "vortex.sequence",
        new Bytes()
            .message(1, Wire.scalar(type, values.getFirst(), random))
            .message(2, Wire.integer(step, type.isUnsigned() && step >= 0)));
  }

  private ArrayTree delta() {
    int offset = below.slack(1024);
    long[] stored = blocks(offset);
    long[] deltas = new long[stored.length];
    List<Object> bases = new ArrayList<>();
    for (int block = 0; block < stored.length; block += 1024) {
      for (int lane = 0; lane < 128 / width; lane++) {
        int first = block + Packing.transposed(lane);
        long previous = Values.wrap(type, stored[first] - below.slack(5));
        bases.add(previous);
        for (int row = 0; row < 8 * width; row++) {
          deltas[block + Packing.index(row, lane)] =
              Values.wrap(type, stored[first + row] - previous);
          previous = stored[first + row];
        }
      }
    }
    List<Object> child = new ArrayList<>(LongStream.of(deltas).boxed().toList());
    Bytes metadata = new Bytes().number(1, deltas.length).number(2, offset);
    ArrayTree tree =
        new ArrayTree("fastlanes.delta", metadata)
            .children(below.encode(type.withNullability(false), bases));
    if (random.nextBoolean()) {
      ArrayTree validity = validity();
      metadata.flag(3, validity != null);
      return tree.children(below.encode(type.withNullability(false), child), validity);
    }
    // The form of 0.76, whose nulls are those of the deltas.
    List<Integer> nulls = rowsWhere(row -> values.get(row) == null);
    nulls.forEach(
        row -> child.set((offset + row & -1024) + Packing.transposed((offset + row) % 1024), null));
    return tree.children(
        // The deltas under nulls count, so they need an encoding that keeps them.
        nulls.isEmpty()
            ? below.encode(type, child)
            : primitive(deltas, below.validity(type, child)));
  }

  private ArrayTree rle() {
    int offset = below.slack(1024);
    List<Object> padded = new ArrayList<>(Collections.nCopies(offset, values.getFirst()));
    padded.addAll(values);
    padded.addAll(Collections.nCopies(-padded.size() & 1023, values.getLast()));
    long origin = below.slack(100);
    List<Object> runs = new ArrayList<>();
    List<Object> starts = new ArrayList<>();
    List<Object> indices = new ArrayList<>();
    for (int block = 0; block < padded.size(); block += 1024) {
      int first = runs.size();
      starts.add(origin + first);
      for (Object value : padded.subList(block, block + 1024)) {
        if (runs.size() == first || (value != null && !value.equals(runs.getLast()))) {
          runs.add(value == null ? (Object) 0L : value);
        }
        indices.add(value == null ? null : (Object) (runs.size() - 1L - first));
      }
      if (runs.size() == first + 1) {
        long ignored = below.slack(9);
        indices
            .subList(block, block + 1024)
            .replaceAll(index -> index == null ? null : (Object) ignored);
      }
    }
    Type indexType =
        withOwnNullability(runs.size() > 256 || random.nextBoolean() ? Type.U16 : Type.U8);
    Type startType = below.indexType(origin + runs.size(), false);
    return new ArrayTree(
            "fastlanes.rle",
            new Bytes()
                .number(1, runs.size())
                .number(2, indices.size())
                .ptype(3, indexType)
                .number(4, starts.size())
                .ptype(5, startType)
                .number(6, offset))
        .children(
            below.encode(type.withNullability(false), runs),
            below.encode(indexType, indices),
            below.encode(startType, starts));
  }

  private ArrayTree patched() {
    int offset = below.slack(1024);
    int lanes = width == 8 ? 16 : 32;
    long[] stored = blocks(offset);
    Supplier<Object> garbage = Values.source(type, random);
    List<Object> inner = new ArrayList<>(values);
    List<Object> laneStarts = new ArrayList<>(List.of(0L));
    List<Object> indices = new ArrayList<>();
    List<Object> patches = new ArrayList<>();
    for (int block = 0; block < stored.length; block += 1024) {
      for (int lane = 0; lane < lanes; lane++) {
        for (int index = lane; index < 1024; index += lanes) {
          if (random.nextInt((index + 1) % 1024 <= 1 ? 2 : 25) == 0) {
            int row = block + index - offset;
            indices.add((long) index);
            patches.add(Values.wrap(type, stored[block + index]));
            if (row >= 0 && row < count && inner.get(row) != null) {
              inner.set(row, garbage.get());
            }
          }
        }
        laneStarts.add((long) indices.size());
      }
    }
    return new ArrayTree(
            "vortex.patched",
            new Bytes().number(1, indices.size()).number(2, lanes).number(3, offset))
        .children(
            below.encode(type, inner),
            below.encode(Type.U32, laneStarts),
            below.encode(Type.U16, indices),
            below.encode(type.withNullability(false), patches));
  }

  private ArrayTree alp() {
    int f = below.slack(width == 4 ? 9 : 17);
    int e = random.nextInt(5) == 0 ? random.nextInt(11) : f + 2;
    double scale = Math.pow(10, e - f);
    Type integer = withOwnNullability(Type.integer(width, true));
    List<Object> encoded =
        Cascade.mapLongs(
            values,
            bits -> Values.wrap(integer, Math.round(Values.floatValue(type, bits) * scale)));
    String power = "1e" + f;
    String inverse = "1e-" + e;
    List<Object> decoded =
        Cascade.mapLongs(
            encoded,
            x ->
                width == 4
                    ? Float.floatToRawIntBits(
                        (float) x * Float.parseFloat(power) * Float.parseFloat(inverse))
                    : Double.doubleToRawLongBits(
                        (double) x * Double.parseDouble(power) * Double.parseDouble(inverse)));
    Cascade.Patches patches =
        below.patches(
            rowsWhere(row -> !Objects.equals(decoded.get(row), values.get(row))),
            type,
            values,
            true);
    return new ArrayTree(
            "vortex.alp", new Bytes().number(1, e).number(2, f).message(3, patches.metadata()))
        .children(below.encode(integer, encoded))
        .children(patches.children());
  }

  private ArrayTree alpRd() {
    int lowBits = 8 * width - random.nextInt(1, 17);
    List<Object> stored =
        Cascade.mapLongs(below.filled(type, values), bits -> Values.wrap(unsigned, bits));
    List<Object> high = Cascade.mapLongs(stored, bits -> bits >>> lowBits);
    List<Object> dictionary = high.stream().distinct().limit(random.nextInt(1, 9)).toList();
    Bytes metadata = new Bytes().number(1, lowBits).number(2, dictionary.size());
    boolean packed = random.nextBoolean();
    Bytes entries = new Bytes();
    for (Object entry : dictionary) {
      (packed ? entries : metadata.varint(3 << 3)).varint((Long) entry);
    }
    Cascade.Patches patches =
        below.patches(rowsWhere(row -> !dictionary.contains(high.get(row))), Type.U16, high, false);
    metadata.message(3, packed ? entries : null).ptype(4, Type.U16).message(5, patches.metadata());
    List<Object> codes =
        IntStream.range(0, count)
            .mapToObj(row ->
                values.get(row) == null
                    ? null
                    : (Object) (long) Math.max(dictionary.indexOf(high.get(row)), 0))
            .toList();
    return new ArrayTree("vortex.alprd", metadata)
        .children(
            below.encode(withOwnNullability(Type.U16), codes),
            below.encode(unsigned, Cascade.mapLongs(stored, bits -> bits & ~(-1L << lowBits))))
        .children(patches.children());
  }
}
