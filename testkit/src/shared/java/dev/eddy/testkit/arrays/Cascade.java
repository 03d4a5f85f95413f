package dev.eddy.testkit.arrays;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/// Encodes a column as a random cascade of whichever encodings can hold it.
///
/// The builders follow the format alone and share no code with the product. They choose freely
/// among its legal forms, and so make much that no stock writer does.
public final class Cascade {
  final Random random;
  private final int depth;
  private final Set<String> allowed;

  /// In a spine, how many arrays are left plain before the one that goes deep. Otherwise null.
  private Integer untilDeep;

  /// Children are plain once they are `depth` levels down.
  public Cascade(Random random, int depth) {
    this(random, depth, null);
  }

  /// Uses only the `allowed` encodings where one of them fits.
  public Cascade(Random random, int depth, Set<String> allowed) {
    this.random = random;
    this.depth = depth;
    this.allowed = allowed;
  }

  /// Goes `depth` levels down through just one child of each array, where there is one.
  public static Cascade spine(Random random, int depth, Set<String> allowed) {
    Cascade cascade = new Cascade(random, depth, allowed);
    cascade.untilDeep = 0;
    return cascade;
  }

  public ArrayTree encode(Type type, List<Object> values) {
    if (untilDeep != null && untilDeep-- != 0) {
      return new Cascade(random, 0).encode(type, values);
    }
    Map<String, Supplier<ArrayTree>> choices = choices(type, values);
    List<String> ids = new ArrayList<>(choices.keySet());
    String plain = ids.getFirst();
    ids.removeIf(id -> allowed != null && !allowed.contains(id));
    // Those that fit only rarely, and those of one type, get more than an even share.
    ids.addAll(
        ids.stream()
            .filter(id ->
                !List.of(
                        "vortex.dict",
                        "vortex.masked",
                        "vortex.sparse",
                        "vortex.runend",
                        "vortex.chunked")
                    .contains(id))
            .toList());
    return choices.get(depth <= 0 || ids.isEmpty() ? plain : Values.pick(ids, random)).get();
  }

  /// Encodes with `id` at the root.
  public ArrayTree encodeAs(String id, Type type, List<Object> values) {
    return choices(type, values).get(id).get();
  }

  /// The encodings that can hold the column, the plainest first.
  private Map<String, Supplier<ArrayTree>> choices(Type type, List<Object> values) {
    Cascade below = new Cascade(random, depth - 1, allowed);
    below.untilDeep = untilDeep == null ? null : (Integer) (random.nextInt(12) / 10);
    Map<String, Supplier<ArrayTree>> choices = new LinkedHashMap<>();
    if (type.storage() != null || type.width() == 0 || type.kind() == Kind.DECIMAL) {
      new StructuredBuilders(below, type, values).offer(choices);
    } else if (type.kind() == Kind.VARIANT) {
      new VariantBuilders(below, type, values).offer(choices);
    } else if (type.shape() == Shape.VIEWS) {
      new StringBuilders(below, type, values).offer(choices);
    } else {
      new NumberBuilders(below, type, values).offer(choices);
    }
    new GeneralBuilders(below, type, values).offer(choices);
    return choices;
  }

  /// The validity child, or null where it may be and is left out.
  ArrayTree validity(Type type, List<Object> values) {
    boolean needed = values.stream().anyMatch(Objects::isNull);
    return needed || (type.isNullable() && random.nextInt(3) == 0)
        ? encode(Type.BOOL, map(values, Objects::nonNull))
        : null;
  }

  /// The values with garbage in place of each null.
  List<Object> filled(Type type, List<Object> values) {
    Supplier<Object> garbage = Values.source(type, random);
    return map(values, value -> value == null ? garbage.get() : value);
  }

  /// Any integer type that holds values from 0 to `most`.
  Type indexType(long most, boolean maybeSigned) {
    return Values.pick(
        Values.INTEGERS.stream()
            .filter(type -> (maybeSigned || type.isUnsigned()) && Values.wrap(type, most) == most)
            .toList(),
        random);
  }

  /// Mostly 0, and otherwise below `bound`.
  int slack(int bound) {
    return random.nextBoolean() ? 0 : random.nextInt(4) == 0 ? bound - 1 : random.nextInt(bound);
  }

  static List<Object> map(List<?> values, Function<Object, Object> mapping) {
    return values.stream().map(mapping).toList();
  }

  static List<Object> mapLongs(List<Object> values, LongUnaryOperator mapping) {
    return map(values, value -> value == null ? null : (Object) mapping.applyAsLong((Long) value));
  }

  /// The message and children of patches on some rows of a column; none if there are no such rows.
  record Patches(Bytes metadata, ArrayTree... children) {}

  Patches patches(List<Integer> rows, Type type, List<Object> column, boolean mayIndex) {
    if (rows.isEmpty()) {
      return new Patches(null);
    }
    int offset = slack(3000);
    Type indexType = indexType(offset + column.size(), false);
    Bytes metadata = new Bytes().number(1, rows.size()).number(2, offset).ptype(3, indexType);
    ArrayTree index = null;
    if (mayIndex && random.nextBoolean()) {
      List<Object> counts = new ArrayList<>();
      for (int start = -(offset % 1024); start < column.size(); start += 1024) {
        int bound = start;
        counts.add(rows.stream().filter(row -> row < bound).count());
      }
      Type countType = indexType(rows.size(), false);
      metadata.present(4, counts.size()).present(5, Wire.ptype(countType));
      index = encode(countType, counts);
    }
    return new Patches(
        metadata,
        encode(indexType, map(rows, row -> (long) offset + (Integer) row)),
        encode(type, map(rows, row -> column.get((Integer) row))),
        index);
  }
}
