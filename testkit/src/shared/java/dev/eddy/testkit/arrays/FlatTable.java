package dev.eddy.testkit.arrays;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A FlatBuffers table to be written. A slot holds null, a [Scalar], a [Structs], a String, a
/// byte[], another table, or a List of tables or strings.
public record FlatTable(Object... slots) {
  public record Scalar(long value) {}

  /// A vector of `count` inline elements.
  public record Structs(int count, Bytes bytes) {}

  public static Scalar of(long value) {
    return value == 0 ? null : new Scalar(value);
  }

  public static Scalar of(boolean value) {
    return of(value ? 1 : 0);
  }

  public byte[] serialize() {
    Bytes out = new Bytes().fixed(4, 0);
    Map<Integer, Integer> references = new HashMap<>();
    references.put(0, write(this, out, references));
    ByteBuffer bytes = ByteBuffer.wrap(out.toArray()).order(ByteOrder.LITTLE_ENDIAN);
    references.forEach((at, target) -> bytes.putInt(at, target - at));
    return bytes.array();
  }

  private static int write(Object value, Bytes out, Map<Integer, Integer> references) {
    return switch (value) {
      case FlatTable table -> table.writeTable(out, references);
      case String text -> {
        byte[] bytes = text.getBytes(UTF_8);
        yield vector(bytes.length, new Bytes().raw(bytes).fixed(1, 0), out);
      }
      case byte[] bytes -> vector(bytes.length, new Bytes().raw(bytes), out);
      case Structs structs -> vector(structs.count(), structs.bytes(), out);
      case List<?> items -> {
        int at = vector(items.size(), new Bytes().raw(new byte[4 * items.size()]), out);
        for (int i = 0; i < items.size(); i++) {
          references.put(at + 4 + 4 * i, write(items.get(i), out, references));
        }
        yield at;
      }
      default -> throw new AssertionError(value);
    };
  }

  private static int vector(int count, Bytes content, Bytes out) {
    int at = out.raw(new byte[4 - out.size() & 7]).size();
    out.fixed(4, count).raw(content.toArray());
    return at;
  }

  // Every field gets eight aligned bytes, which read correctly at any width.
  private int writeTable(Bytes out, Map<Integer, Integer> references) {
    int vtable = out.raw(new byte[out.size() & 1]).size();
    out.fixed(2, 4 + 2 * slots.length).fixed(2, 4 + 8 * slots.length);
    Bytes fields = new Bytes();
    for (int i = 0; i < slots.length; i++) {
      out.fixed(2, slots[i] == null ? 0 : 4 + 8 * i);
      fields.fixed(8, slots[i] instanceof Scalar scalar ? scalar.value() : 0);
    }
    int at = out.raw(new byte[4 - out.size() & 7]).size();
    out.fixed(4, at - vtable).raw(fields.toArray());
    for (int i = 0; i < slots.length; i++) {
      if (slots[i] != null && !(slots[i] instanceof Scalar)) {
        references.put(at + 4 + 8 * i, write(slots[i], out, references));
      }
    }
    return at;
  }
}
