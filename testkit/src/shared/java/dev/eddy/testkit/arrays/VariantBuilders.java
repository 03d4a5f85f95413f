package dev.eddy.testkit.arrays;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// The encodings of variants, each of which may shred some paths into typed children.
final class VariantBuilders extends Builders {
  private static final Type VALUE = Type.BINARY.nullable();

  private final List<String> keys = new ArrayList<>(Variant.KEYS.keySet());

  VariantBuilders(Cascade below, Type type, List<Object> values) {
    super(below, type, values);
    Collections.shuffle(keys, random);
  }

  @Override
  void offer(Map<String, Supplier<ArrayTree>> choices) {
    choices.put("vortex.parquet.variant", this::parquet);
    choices.put("vortex.variant", this::canonical);
  }

  /// The type of a typed child. In Parquet's form each field and element is a pair of a binary
  /// value and a typed one.
  private Type typedType(int depth, boolean parquet) {
    Supplier<Type> part =
        () ->
            parquet
                ? pairType(random.nextInt(5) == 0 ? null : typedType(depth - 1, true))
                : random.nextInt(3) == 0 ? Type.VARIANT.nullable() : typedType(depth - 1, false);
    int shape = depth == 0 ? -1 : random.nextInt(4);
    if (shape <= 0) {
      return Values.pick(Variant.LEAVES.subList(1, Variant.LEAVES.size()), random).type.nullable();
    }
    List<String> names = keys.subList(0, random.nextInt(1, 4));
    return (shape == 1
            ? Type.list(part.get())
            : Type.struct(new Fields(names, Stream.generate(part).limit(names.size()).toList())))
        .nullable();
  }

  private static Type pairType(Type typed) {
    return typed == null
        ? Values.struct(List.of("value"), VALUE)
        : Values.struct(List.of("value", "typed_value"), VALUE, typed);
  }

  /// What a typed child takes of a variant, and what it leaves; either may be null.
  private record Split(Object typed, Variant rest) {}

  private Split split(Variant variant, Type typed, boolean parquet) {
    if (variant == null || typed == null) {
      return new Split(null, variant);
    }
    if (typed.equals(Type.VARIANT.nullable())) {
      return new Split(variant, null);
    }
    if (typed.shape() == Shape.STRUCT && variant.members != null) {
      return splitObject(variant, typed.fields(), parquet);
    }
    if (typed.shape() == Shape.LIST && variant.elements != null) {
      Type element = typed.element();
      if (parquet) {
        return new Split(
            Cascade.map(variant.elements, item -> pair((Variant) item, element)), null);
      }
      List<Split> items =
          variant.elements.stream().map(item -> split(item, element, false)).toList();
      if (items.stream().allMatch(item -> item.rest() == null)) {
        return new Split(items.stream().map(Split::typed).toList(), null);
      }
    }
    boolean fits = variant.type != null && variant.type.nullable().equals(typed);
    return fits ? new Split(variant.value, null) : new Split(null, variant);
  }

  private Split splitObject(Variant variant, Fields fields, boolean parquet) {
    Map<String, Variant> rest = new TreeMap<>(variant.members);
    List<Object> taken = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Variant member = rest.remove(fields.name(i));
      if (parquet) {
        taken.add(pair(member, fields.type(i)));
        continue;
      }
      Split split = split(member, fields.type(i), false);
      taken.add(split.typed());
      if (split.rest() != null) {
        rest.put(fields.name(i), split.rest());
      }
    }
    return new Split(taken, rest.isEmpty() ? null : Variant.object(rest));
  }

  private List<Object> pair(Variant variant, Type pairType) {
    int size = pairType.fields().size();
    Split split = split(variant, size == 1 ? null : pairType.fields().type(1), true);
    String binary = split.rest() == null ? null : split.rest().binary(keys, random);
    return Arrays.asList("\0".equals(binary) && random.nextBoolean() ? "" : binary, split.typed())
        .subList(0, size);
  }

  private ArrayTree parquet() {
    Type typed = random.nextBoolean() ? null : typedType(2, true);
    // Under a null lie bytes that are no variant.
    List<List<Object>> pairs =
        values.stream()
            .map(value ->
                value == null
                    ? Arrays.<Object>asList("\u00ff", null)
                    : pair((Variant) value, pairType(typed)))
            .toList();
    List<Object> binary = pairs.stream().map(List::getFirst).toList();
    boolean hasValue = typed == null || binary.stream().anyMatch(Objects::nonNull);
    boolean nullable = typed != null || random.nextBoolean();
    String metadata = Variant.metadata(keys, random);
    return new ArrayTree(
            "vortex.parquet.variant",
            new Bytes()
                .flag(1, hasValue)
                .message(2, typed == null ? null : Wire.protoType(typed))
                .flag(3, nullable))
        .children(
            validity(),
            below.encode(Type.BINARY, Cascade.map(values, value -> value == null ? "" : metadata)),
            hasValue ? below.encode(VALUE.withNullability(nullable), binary) : null,
            typed == null ? null : below.encode(typed, pairs.stream().map(List::getLast).toList()));
  }

  /// The core keeps either the whole value, or only what was not shredded.
  private ArrayTree canonical() {
    Type typed = random.nextInt(3) == 0 ? null : typedType(2, false);
    boolean keepsWhole = random.nextBoolean();
    List<Object> core = new ArrayList<>();
    List<Object> shredded = new ArrayList<>();
    for (Object value : values) {
      Split split = split((Variant) value, typed, false);
      shredded.add(split.typed());
      core.add(
          keepsWhole || value == null
              ? value
              : Objects.requireNonNullElse(split.rest(), Variant.LEAVES.getFirst()));
    }
    return new ArrayTree(
            "vortex.variant", new Bytes().message(1, typed == null ? null : Wire.protoType(typed)))
        .children(below.encode(type, core), typed == null ? null : below.encode(typed, shredded));
  }
}
