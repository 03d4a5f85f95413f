package dev.eddy.io.write.stage;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.math.BigDecimal;
import java.util.Arrays;

/// A column, or a field or the elements within one: its type, its name in messages, and its rules.
final class Field {
  /// The parts of a map that no schema can make nullable are told apart, for their messages.
  private enum Role {
    VALUE,
    ENTRY,
    KEY
  }

  final String path;
  final Type type;
  final ValueRange range;
  final Field[] children;
  private final Role role;
  private final long[] words = new long[ValueRange.DECIMAL_WORDS];

  private Field(String path, Type type, Role role) {
    this.path = path;
    this.type = type;
    this.role = role;
    range = new ValueRange(type);
    children =
        switch (type.shape()) {
          case STRUCT -> of(path + ".", type.fields(), role == Role.ENTRY ? Role.KEY : Role.VALUE);
          case LIST, FIXED_LIST -> {
            Role element = type.kind() == Kind.MAP ? Role.ENTRY : Role.VALUE;
            yield new Field[] {new Field(path + "[]", type.element(), element)};
          }
          default -> new Field[0];
        };
  }

  static Field[] of(Fields columns) {
    return of("", columns, Role.VALUE);
  }

  private static Field[] of(String prefix, Fields fields, Role first) {
    Field[] all = new Field[fields.size()];
    Arrays.setAll(
        all, i -> new Field(prefix + fields.name(i), fields.type(i), i == 0 ? first : Role.VALUE));
    return all;
  }

  IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException("column \"" + path + "\" of type " + type + ": " + reason);
  }

  void require(boolean suitable, String setter) {
    if (!suitable) {
      throw refusal(setter + " does not suit it");
    }
  }

  IllegalArgumentException nullRefusal() {
    return refusal(
        switch (role) {
          case VALUE -> "it is not nullable, but was given a null";
          case ENTRY -> "the entries of a map cannot be null";
          case KEY -> "the keys of a map cannot be null";
        });
  }

  /// Refuses a column of `other` unless its values mean the same here. Nullability may differ.
  void checkType(Type other) {
    boolean same =
        switch (type.shape()) {
          case STRUCT -> other.shape() == Shape.STRUCT && other.fields().size() == children.length;
          case LIST -> other.shape() == Shape.LIST;
          case FIXED_LIST ->
              other.shape() == Shape.FIXED_LIST && other.listSize() == type.listSize();
          default -> other.nullable().equals(type.nullable());
        };
    if (!same) {
      throw refusal("it was given values of type " + other);
    }
    for (int i = 0; i < children.length; i++) {
      children[i].checkType(
          type.shape() == Shape.STRUCT ? other.fields().type(i) : other.element());
    }
  }

  /// Refuses the rows of `[from, to)` unless all suit this field. Nothing under a null is looked
  /// at.
  void checkValues(Vector values, int from, int to) {
    Mask valid = values.validity();
    if (valid == null || valid.count(from, to) == to - from) {
      checkPresent(values, from, to);
      return;
    }
    if (!type.isNullable()) {
      throw nullRefusal();
    }
    for (int start = valid.nextSet(from, to); start < to; ) {
      int end = start + 1;
      while (end < to && valid.get(end)) {
        end++;
      }
      checkPresent(values, start, end);
      start = valid.nextSet(end, to);
    }
  }

  private void checkPresent(Vector values, int from, int to) {
    switch (type.kind()) {
      case UTF8 -> checkText(values, from, to);
      case DECIMAL, TIME -> checkRange(values, from, to);
      case STRUCT -> {
        for (int i = 0; i < children.length; i++) {
          children[i].checkValues(values.child(i), from, to);
        }
      }
      case LIST, MAP -> {
        for (int row = from; row < to; row++) {
          children[0].checkValues(
              values.child(0),
              values.listOffset(row),
              values.listOffset(row) + values.listSize(row));
        }
      }
      case FIXED_SIZE_LIST ->
          children[0].checkValues(values.child(0), values.listOffset(from), values.listOffset(to));
      default -> {}
    }
  }

  private void checkText(Vector values, int from, int to) {
    Span views = values.data();
    for (int row = from; row < to; row++) {
      int length = values.byteLength(row);
      boolean shortAscii =
          length <= Views.INLINE_BYTES
              && ((views.getLong(16L * row) | views.getLong(16L * row + 8)) & 0x8080808080808080L)
                  == 0;
      if (!shortAscii) {
        checkText(values.byteSpan(row), values.byteOffset(row), length);
      }
    }
  }

  void checkText(Span bytes, long from, long length) {
    if (!Utf8.isValid(bytes, from, length)) {
      throw refusal("it was given bytes that are not valid UTF-8");
    }
  }

  private void checkRange(Vector values, int from, int to) {
    int wordCount = type.width() / 8;
    for (int row = from; row < to; row++) {
      if (wordCount <= 1) {
        checkRange(values.longAt(row));
      } else {
        for (int i = 0; i < words.length; i++) {
          words[i] =
              i < wordCount
                  ? values.data().getLong(8 * ((long) row * wordCount + i))
                  : words[i - 1] >> 63;
        }
        checkRange(words);
      }
    }
  }

  void checkRange(long value) {
    if (!range.contains(value)) {
      if (value == Long.MIN_VALUE && type.kind() == Kind.DECIMAL) {
        throw tooManyDigits();
      }

      throw refusal(
          (type.kind() == Kind.DECIMAL
                  ? BigDecimal.valueOf(value, type.scale())
                  : Long.toString(value))
              + " is out of range");
    }
  }

  void checkRange(long[] unscaled) {
    if (!range.contains(unscaled)) {
      throw tooManyDigits();
    }
  }

  IllegalArgumentException tooManyDigits() {
    return refusal("a value is out of range, with more than " + type.precision() + " digits");
  }
}
