package dev.eddy.encodings.scalar;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A few values of one type, parsed from `ScalarValue` messages. Immutable.
///
/// Strings are kept as positions in the segment that holds the messages, so none is copied.
public final class Scalars {
  static final int NULL = 1;
  static final int BOOL = 2;
  static final int SIGNED = 3;
  static final int UNSIGNED = 4;
  static final int F32 = 5;
  static final int F64 = 6;
  static final int STRING = 7;
  static final int BYTES = 8;
  private static final int LIST = 9;
  static final int F16 = 10;
  private static final int VARIANT = 11;

  /// Variants nest without the bound that a type sets.
  private static final int MAX_DEPTH = 256;

  /// The limit on the placeholder elements of null fixed-size lists. They take heap but no bytes of
  /// the file, so a small file could otherwise exhaust the heap.
  private static final int MAX_HIDDEN = 1 << 16;

  private final Type type;
  private final boolean[] valid;

  /// For each value: its little-endian words; or the position and length of its bytes or elements.
  private final long[] words;

  private final int stride;
  private final Scalars[] children;
  private final @Nullable VariantScalar[] variants;
  private final int depth;

  /// A null message stands for a value that lies under a null parent.
  private Scalars(Type declared, List<@Nullable Proto> messages, int depth) {
    if (depth > MAX_DEPTH) {
      throw new LimitReachedException("a constant nests more than " + MAX_DEPTH + " levels");
    }
    this.depth = depth;
    type = declared.kind() == DataType.Kind.UUID ? requireNonNull(declared.storage()) : declared;
    valid = new boolean[messages.size()];
    stride = type.shape() == Shape.FIXED ? Math.max(1, type.width() / 8) : 2;
    words = new long[stride * valid.length];
    variants = new VariantScalar[type.kind() == DataType.Kind.VARIANT ? valid.length : 0];
    List<@Nullable Proto> nested = new ArrayList<>(0);
    for (int i = 0; i < valid.length; i++) {
      Proto message = messages.get(i);
      if (message != null) {
        Corrupt.unless(message.rewind().next(), "a scalar is empty");
        valid[i] = message.field() != NULL;
        Corrupt.unless(valid[i] || type.isNullable(), "a scalar is null where no null is allowed");
      }
    }
    if (isAllNull()) {
      children = new Scalars[0];
      return;
    }
    long hidden = 0;
    for (int i = 0; i < valid.length; i++) {
      hidden += !valid[i] && type.shape() == Shape.FIXED_LIST ? type.listSize() : 0;
      if (hidden > MAX_HIDDEN) {
        throw new LimitReachedException(
            "a constant has more than " + MAX_HIDDEN + " values under its nulls");
      }
      parse(i, valid[i] ? messages.get(i) : null, nested);
    }
    children = parseChildren(nested);
  }

  public boolean isAllNull() {
    for (boolean present : valid) {
      if (present) {
        return false;
      }
    }
    return true;
  }

  /// Parses one value, whose message lies in the segment that [#toVector] will be given.
  public static Scalars of(Type type, Proto message) {
    return within(type, message, 0);
  }

  /// As [#of], for a value that lies within `depth` others.
  public static Scalars within(Type type, Proto message, int depth) {
    return new Scalars(type, Collections.singletonList(message), depth);
  }

  /// Parses an integer as 64 bits, whichever signedness it was stored with.
  public static long integer(Proto message) {
    Corrupt.unless(
        message.rewind().next() && (message.field() == SIGNED || message.field() == UNSIGNED),
        "a scalar is not an integer");
    long value = message.value();
    return message.field() == SIGNED ? value >>> 1 ^ -(value & 1) : value;
  }

  /// Parses an integer that must fit `type`.
  public static long integer(Type type, Proto message) {
    long value = integer(message);
    boolean sameSign = value >= 0 || (message.field() == UNSIGNED) == type.isUnsigned();
    if (!sameSign
        || Long.compareUnsigned(value - Keys.min(type), Mask.lowBits(Keys.bits(type))) > 0) {
      throw Corrupt.because("the scalar " + value + " does not fit " + type);
    }
    return value;
  }

  private void parse(int index, @Nullable Proto message, List<@Nullable Proto> nested) {
    int at = index * stride;
    if (type.shape() == Shape.STRUCT
        || type.shape() == Shape.LIST
        || type.shape() == Shape.FIXED_LIST) {
      words[at] = nested.size();
      addElements(message, nested);
      words[at + 1] = nested.size() - words[at];
      return;
    }
    if (message == null) {
      return;
    }
    switch (type.kind()) {
      case BOOL -> words[at] = expect(message, BOOL, BOOL).value();
      case F16 -> words[at] = expect(message, F16, UNSIGNED).value();
      case F32 -> words[at] = expect(message, F32, F32).value();
      case F64 -> words[at] = expect(message, F64, F64).value();
      case DECIMAL -> parseDecimal(at, expect(message, BYTES, BYTES).bytes());
      case UTF8, BINARY -> {
        Span bytes = expect(message, STRING, BYTES).bytes();
        Corrupt.unless(
            type.kind() == DataType.Kind.BINARY || Utf8.isValid(bytes, 0, bytes.length()),
            "a string is not valid UTF-8");
        words[at] = message.bytesAt();
        words[at + 1] = bytes.length();
      }
      case VARIANT ->
          variants[index] =
              new VariantScalar(expect(message, VARIANT, VARIANT).message(), depth + 1);
      case NULL, UNSUPPORTED -> expect(message, NULL, NULL);
      default -> words[at] = integer(type, message);
    }
  }

  private Proto expect(Proto message, int field, int alternative) {
    if (message.field() != field && message.field() != alternative) {
      throw Corrupt.because(
          "a scalar of kind " + message.field() + " cannot be a value of " + type);
    }
    return message;
  }

  private void parseDecimal(int at, Span bytes) {
    int size = (int) bytes.length();
    Corrupt.unless(Integer.bitCount(size) == 1 && size <= 32, "a decimal scalar has an odd size");
    long word = 0;
    for (int i = 0; i < 4; i++) {
      long extension = word >> 63;
      word = 8 * i >= size ? extension : bytes.signedAt(Math.min(size, 8), i);
      if (i < stride) {
        words[at + i] = word;
      } else {
        Corrupt.unless(word == extension, "a decimal scalar exceeds its precision");
      }
    }
  }

  private void addElements(@Nullable Proto message, List<@Nullable Proto> nested) {
    int before = nested.size();
    int required =
        type.shape() == Shape.STRUCT
            ? type.fields().size()
            : type.shape() == Shape.FIXED_LIST ? type.listSize() : -1;
    if (message == null) {
      nested.addAll(Collections.nCopies(Math.max(required, 0), null));
      return;
    }
    for (Proto list = expect(message, LIST, LIST).message(); list.next(); ) {
      if (list.field() == 1) {
        nested.add(list.message());
      }
    }
    Corrupt.unless(
        required < 0 || nested.size() - before == required,
        "a scalar has the wrong number of parts");
  }

  private Scalars[] parseChildren(List<@Nullable Proto> nested) {
    if (type.shape() == Shape.LIST || type.shape() == Shape.FIXED_LIST) {
      return new Scalars[] {new Scalars(type.element(), nested, depth + 1)};
    }
    Scalars[] fields = new Scalars[type.shape() == Shape.STRUCT ? type.fields().size() : 0];
    for (int field = 0; field < fields.length; field++) {
      List<@Nullable Proto> values = new ArrayList<>();
      for (int i = field; i < nested.size(); i += fields.length) {
        values.add(nested.get(i));
      }
      fields[field] = new Scalars(type.fields().type(field), values, depth + 1);
    }
    return fields;
  }

  /// The first value, as `EncodedArray.longAt` gives it.
  public long firstLong() {
    return type.shape() == Shape.BITS && words[0] != 0 ? 1 : words[0];
  }

  /// Writes the values to scratch memory. `declared` is the type that they were parsed as.
  public Vector toVector(Type declared, Workspace w) {
    Scratch scratch = w.scratch();
    int count = valid.length;
    if (isAllNull()) {
      return Vectors.nulls(declared, count, scratch);
    }
    Mask validity = scratch.mask(count);
    for (int i = 0; i < count; i++) {
      validity.put(i, valid[i]);
    }
    Vector vector =
        variants.length > 0 ? VariantScalar.toVector(variants, type, w) : plainValues(w);
    vector.setValidity(validity.count() < count ? validity : null);
    return Vectors.fromStorage(declared, vector, scratch);
  }

  private Vector plainValues(Workspace w) {
    Scratch scratch = w.scratch();
    int count = valid.length;
    Vector vector = type.width() > 0 ? scratch.fixed(type, count) : scratch.vector(type, count);
    switch (type.shape()) {
      case BITS -> vector.setBits(scratch.mask(count));
      case VIEWS -> vector.addBuffer(w.bytes());
      case LIST ->
          vector.setData(scratch.allocate(4L * count)).setSizes(scratch.allocate(4L * count));
      default -> {}
    }
    for (int i = 0; i < count; i++) {
      write(vector, i, w.bytes());
    }
    for (int i = 0; i < children.length; i++) {
      vector.addChild(
          children[i].toVector(
              type.shape() == Shape.STRUCT ? type.fields().type(i) : type.element(), w));
    }
    return vector;
  }

  private void write(Vector vector, int row, Span segment) {
    int at = row * stride;
    switch (type.shape()) {
      case BITS -> vector.bits().put(row, words[at] != 0);
      case FIXED -> {
        for (int i = at; i < at + stride; i++) {
          vector.data().setAt(Math.min(type.width(), 8), i, words[i]);
        }
      }
      case VIEWS -> Views.set(vector.data(), row, segment, 0, words[at], (int) words[at + 1]);
      case LIST -> {
        vector.data().setInt(4L * row, (int) words[at]);
        vector.sizes().setInt(4L * row, (int) words[at + 1]);
      }
      default -> {}
    }
  }
}
