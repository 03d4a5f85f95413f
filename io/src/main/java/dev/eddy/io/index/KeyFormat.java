package dev.eddy.io.index;

import dev.eddy.data.DataType;
import dev.eddy.memory.Span;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How the values of a key's columns become one string of bytes. Equal keys, and only they, have
/// equal bytes. Stored indexes hold these, so the format cannot change. Immutable.
///
/// The values follow one another. An integer of up to 8 bytes is big-endian, counted from its
/// type's least value, so that bytes sort as the values do. A wider decimal is little-endian. Text
/// is its bytes, followed by their number as a little-endian u32 unless it is the key's first text.
public final class KeyFormat {
  public static final int MAX_COLUMNS = 16;

  private final Type[] types;
  private final int firstText;

  /// The bytes in each key if that is at most 8, so that a key is one word; or else 0.
  private final int wordBytes;

  /// @param types each is one that it [#supports]
  public KeyFormat(List<Type> types) {
    this.types = types.toArray(Type[]::new);
    firstText = types.stream().map(Type::shape).toList().indexOf(Shape.VIEWS);
    int bytes = types.stream().mapToInt(Type::width).sum();
    wordBytes = bytes <= Long.BYTES ? bytes : 0;
  }

  public static boolean supports(Type type) {
    return type.shape() == Shape.VIEWS
        ? type.kind() != DataType.Kind.VARIANT
        : type.shape() == Shape.FIXED && !type.isFloat();
  }

  /// Why these columns cannot be a key, or null if they can.
  public static @Nullable String objection(List<?> names, List<Type> types) {
    if (names.isEmpty() || names.size() > MAX_COLUMNS) {
      return "a key has 1 to " + MAX_COLUMNS + " columns";
    }
    for (int i = 0; i < names.size(); i++) {
      if (names.indexOf(names.get(i)) < i) {
        return "the key names " + names.get(i) + " twice";
      }
      if (!supports(types.get(i))) {
        return "%s is %s, and a key is an integer, text, bytes, a uuid, a decimal, a date or a time"
            .formatted(names.get(i), TypeNames.of(types.get(i)));
      }
    }
    return null;
  }

  public int columnCount() {
    return types.length;
  }

  public Type type(int column) {
    return types[column];
  }

  /// Whether every key fits in [KeyBuffer#word].
  public boolean isWord() {
    return wordBytes > 0;
  }

  int wordBytes() {
    return wordBytes;
  }

  /// Whether a column's bytes are followed by their number.
  boolean hasLength(int column) {
    return column != firstText && types[column].shape() == Shape.VIEWS;
  }

  /// Gives each column's value in one key the [KeyBuffer#storedHash] that it would have as a key by
  /// itself. Returns false if no key has those bytes.
  public boolean digestColumns(Span bytes, long at, int length, long[] digests) {
    long before = 0;
    for (int column = 0; column < firstText; column++) {
      before += types[column].width();
    }
    long end = length;
    for (int column = types.length - 1; column >= 0; column--) {
      long size = column == firstText ? end - before : types[column].width();
      if (hasLength(column)) {
        end -= 4;
        size = end < 0 ? -1 : bytes.getInt(at + end);
      }
      if (size < 0 || size > end) {
        return false;
      }
      end -= size;
      digests[column] =
          types[column].isIntegerBacked()
              ? digest(Long.reverseBytes(bytes.getLongPadded(at + end)), column)
              : IndexHash.ofBytes(bytes, at + end, (int) size);
    }
    return end == 0;
  }

  /// As [#digestColumns(Span, long, int, long[])], for a key that is one word.
  public boolean digestColumns(long word, long[] digests) {
    long rest = word;
    for (int column = 0; column < types.length; column++) {
      int bits = 8 * types[column].width();
      digests[column] = digest(rest, column);
      rest = bits == 64 ? 0 : rest << bits;
    }
    return rest == 0;
  }

  /// For the integer at the top of a word.
  private long digest(long word, int column) {
    return IndexHash.ofWord(word & (-1L << (-8 * types[column].width())));
  }
}
