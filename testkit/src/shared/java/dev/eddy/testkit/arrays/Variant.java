package dev.eddy.testkit.arrays;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A variant: a leaf, an array or an object. Two are equal when their JSON is.
public final class Variant {
  /// The names that objects use, in the order of their bytes, each with its JSON.
  static final Map<String, String> KEYS =
      new TreeMap<>(
          Map.of(
              "",
              "\"\"",
              "\n",
              "\"\\n\"",
              "\u0001",
              "\"\\u0001\"",
              "\"",
              "\"\\\"\"",
              "A",
              "\"A\"",
              "a",
              "\"a\"",
              "ab",
              "\"ab\"",
              "é",
              "\"é\""));

  /// Each primitive of Parquet's Variant encoding: its JSON, its bytes, and the same as a typed
  /// value.
  static final List<Variant> LEAVES =
      List.of(
          leaf("null", "00", Type.NULL, null),
          leaf("true", "04", Type.BOOL, true),
          leaf("false", "08", Type.BOOL, false),
          leaf("-7", "0cf9", Type.I8, -7L),
          leaf("-300", "10d4fe", Type.I16, -300L),
          leaf("65536", "1400000100", Type.I32, 65_536L),
          leaf("-9223372036854775808", "180000000000000080", Type.I64, Long.MIN_VALUE),
          leaf("0.1", "1c9a9999999999b93f", Type.F64, 0x3FB999999999999AL),
          leaf("\"-Infinity\"", "1c000000000000f0ff", Type.F64, 0xFFF0000000000000L),
          leaf("0.1", "38cdcccc3d", Type.F32, 0x3DCCCCCDL),
          leaf("\"NaN\"", "380000c07f", Type.F32, 0x7FC00000L),
          leaf("-0.05", "2002fbffffff", Type.decimal(9, 2), BigInteger.valueOf(-5)),
          leaf("0.00", "200200000000", Type.decimal(9, 2), BigInteger.ZERO),
          leaf("4294967296", "24000000000001000000", Type.decimal(18, 0), BigInteger.TWO.pow(32)),
          leaf(
              "-18446744073709551.616",
              "28030000000000000000ffffffffffffffff",
              Type.decimal(38, 3),
              BigInteger.TWO.pow(64).negate()),
          leaf("\"1969-12-31\"", "2cffffffff", Type.DATE, -1L),
          leaf("\"2000-02-29\"", "2c082b0000", Type.DATE, 11_016L),
          leaf(
              "\"1969-12-31T23:59:59.999999Z\"",
              "30ffffffffffffffff",
              Type.timestamp(TimeUnit.MICROSECONDS, "UTC"),
              -1L),
          leaf(
              "\"1970-01-01T00:00:01\"",
              "3440420f0000000000",
              Type.timestamp(TimeUnit.MICROSECONDS, null),
              1_000_000L),
          leaf(
              "\"1970-01-01T00:00:00.000000001Z\"",
              "480100000000000000",
              Type.timestamp(TimeUnit.NANOSECONDS, "UTC"),
              1L),
          leaf(
              "\"1970-01-01T00:00:00.00000001\"",
              "4c0a00000000000000",
              Type.timestamp(TimeUnit.NANOSECONDS, null),
              10L),
          leaf("\"00:00:00.5\"", "4420a1070000000000", Type.time(TimeUnit.MICROSECONDS), 500_000L),
          leaf("\"AP8=\"", "3c0200000000ff", Type.BINARY, "\0\u00ff"),
          leaf("\"YWJjZA==\"", "3c0400000061626364", Type.BINARY, "abcd"),
          leaf("\"\"", "01", Type.UTF8, ""),
          leaf("\"é\\\"}\\\\\\t\"", "19c3a9227d5c09", Type.UTF8, Values.utf8("é\"}\\\t")),
          leaf("\"a,]\"", "4003000000612c5d", Type.UTF8, "a,]"),
          leaf(
              "\"30313233-3435-3637-3839-616263646566\"",
              "5030313233343536373839616263646566",
              Type.UUID,
              "0123456789abcdef"));

  final String json;
  private String hex;

  // Set for a leaf, an array and an object in turn.
  Type type;
  Object value;
  List<Variant> elements;
  Map<String, Variant> members;

  private Variant(String json) {
    this.json = json;
  }

  public static Variant shownAs(String json) {
    return new Variant(json);
  }

  private static Variant leaf(String json, String hex, Type type, Object value) {
    Variant leaf = new Variant(json);
    leaf.hex = hex;
    leaf.type = type;
    leaf.value = value;
    return leaf;
  }

  static Variant object(Map<String, Variant> members) {
    Variant object =
        new Variant(
            members.keySet().stream()
                .map(key -> KEYS.get(key) + ":" + members.get(key))
                .collect(Collectors.joining(",", "{", "}")));
    object.members = members;
    return object;
  }

  static Variant random(Random random, int depth) {
    int shape = depth == 0 ? -1 : random.nextInt(5);
    if (shape == 0) {
      List<Variant> elements =
          Stream.generate(() -> random(random, depth - 1)).limit(random.nextInt(3)).toList();
      Variant array =
          new Variant(
              elements.stream().map(Variant::toString).collect(Collectors.joining(",", "[", "]")));
      array.elements = elements;
      return array;
    }
    if (shape < 3) {
      return Values.pick(LEAVES, random);
    }
    Map<String, Variant> members = new TreeMap<>();
    KEYS.keySet().stream()
        .filter(_ -> random.nextInt(3) == 0)
        .forEach(key -> members.put(key, random(random, depth - 1)));
    return object(members);
  }

  /// The dictionary of a row whose names are `keys`.
  static String metadata(List<String> keys, Random random) {
    int width = random.nextInt(1, 5);
    Bytes head =
        new Bytes().fixed(1, 1 | (width - 1) << 6).fixed(width, keys.size()).fixed(width, 0);
    Bytes names = new Bytes();
    keys.forEach(key -> head.fixed(width, names.raw(key.getBytes(UTF_8)).size()));
    return new String(head.raw(names.toArray()).toArray(), StandardCharsets.ISO_8859_1);
  }

  /// Parquet's binary form, with any width of count, offset and name number.
  String binary(List<String> keys, Random random) {
    if (hex != null) {
      return new String(HexFormat.of().parseHex(hex), StandardCharsets.ISO_8859_1);
    }
    List<String> parts =
        (members == null ? elements : members.values())
            .stream().map(part -> part.binary(keys, random)).toList();
    int total = parts.stream().mapToInt(String::length).sum();
    int width = random.nextInt(total > 255 ? 2 : 1, 5);
    int idWidth = random.nextInt(1, 5);
    int large = random.nextInt(2);
    Bytes out = new Bytes();
    out.fixed(
        1,
        (width - 1) << 2
            | (members == null ? 3 | large << 4 : 2 | (idWidth - 1) << 4 | large << 6));
    out.fixed(large == 1 ? 4 : 1, parts.size());
    if (members != null) {
      members.keySet().forEach(key -> out.fixed(idWidth, keys.indexOf(key)));
    }
    // The values of an object may lie in any order.
    boolean backwards = members != null && random.nextBoolean();
    int at = 0;
    for (String part : parts) {
      out.fixed(width, backwards ? total - at - part.length() : at);
      at += part.length();
    }
    out.fixed(width, total).raw(String.join("", backwards ? parts.reversed() : parts));
    return new String(out.toArray(), StandardCharsets.ISO_8859_1);
  }

  Bytes scalar(Random random) {
    Type inner = type;
    Object content = value;
    if (elements != null) {
      inner = Type.list(Type.VARIANT);
      content = elements;
    } else if (members != null) {
      inner =
          Type.struct(
              new Fields(
                  List.copyOf(members.keySet()),
                  Collections.nCopies(members.size(), Type.VARIANT)));
      content = List.copyOf(members.values());
    }
    return new Bytes()
        .message(
            11,
            new Bytes()
                .message(1, Wire.protoType(inner))
                .message(2, Wire.scalar(inner, content, random)));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Variant variant && json.equals(variant.json);
  }

  @Override
  public int hashCode() {
    return json.hashCode();
  }

  @Override
  public String toString() {
    return json;
  }
}
