package dev.eddy.exec.keys;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Packs keys of fixed-width columns into as few 64-bit words as hold them. Keys are equal just if
/// their words are. One thread at a time.
///
/// Among several columns, a null is zeros and a set bit. The words of a single column's nulls are
/// arbitrary, and the caller must look at its validity.
final class KeyPacker {
  /// A field's part if it holds whether the column is null.
  private static final int NULL_BIT = -1;

  /// Some bits of a word.
  ///
  /// @param part which word of a wide decimal they hold, or [#NULL_BIT]; otherwise 0
  private record Field(int column, int part, int word, int shift, int bits) {}

  private final List<Type> types;
  private final Order[] orders;
  private final Field[] fields;
  private final Span[] words;

  KeyPacker(List<Type> types) {
    this.types = List.copyOf(types);
    orders = types.stream().map(Order::of).toArray(Order[]::new);
    List<Field> placed = new ArrayList<>();
    List<Integer> used = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      int width = types.get(column).width();
      for (int part = 0; part < Math.max(1, width / 8); part++) {
        placed.add(place(column, part, Math.clamp(8L * width, 1, 64), used));
      }
    }
    for (int column = 0; types.size() > 1 && column < types.size(); column++) {
      if (types.get(column).isNullable()) {
        placed.add(place(column, NULL_BIT, 1, used));
      }
    }
    fields = placed.toArray(Field[]::new);
    words = new Span[used.size()];
    Arrays.fill(words, new Span());
  }

  /// Puts a field in the first word that has room, given the bits `used` in each.
  private static Field place(int column, int part, int bits, List<Integer> used) {
    int word = 0;
    while (word < used.size() && used.get(word) + bits > 64) {
      word++;
    }
    if (word == used.size()) {
      used.add(0);
    }
    return new Field(column, part, word, used.set(word, used.get(word) + bits), bits);
  }

  List<Type> types() {
    return types;
  }

  int wordCount() {
    return words.length;
  }

  /// For each word, its value in each row. They are in scratch or borrowed, until the next call.
  Span[] pack(Vector[] columns, Workspace w) {
    Scratch scratch = w.scratch();
    int rows = columns[0].length();
    for (Field field : fields) {
      Vector column = columns[field.column];
      Mask valid = columns.length > 1 ? column.validity() : null;
      if (field.part == NULL_BIT && valid == null && field.shift > 0) {
        continue;
      }
      Span values = field.part == NULL_BIT ? null : valuesOf(field, column, w);
      if (values != null && valid == null && (field.bits == 64 || fields.length == 1)) {
        words[field.word] = values;
        continue;
      }
      if (field.shift == 0) {
        words[field.word] = scratch.allocate(8L * rows);
      }
      for (int from = 0; from < rows; from += Blocks.LENGTH) {
        pack(
            field, values, valid, from, Math.min(Blocks.LENGTH, rows - from), scratch.heapBlocks());
      }
    }
    return words;
  }

  private Span valuesOf(Field field, Vector column, Workspace w) {
    Order order = orders[field.column];
    if (order.hasWholeKeys()) {
      return order.keys(column, w);
    }
    Span part = w.scratch().allocate(8L * column.length());
    long width = column.type().width();
    for (int row = 0, rows = column.length(); row < rows; row++) {
      part.setLong(8L * row, column.data().getLong(row * width + 8L * field.part));
    }
    return part;
  }

  /// Adds a field to its word, for one block of rows. The first field of a word overwrites it.
  ///
  /// @param values null for a null bit
  private void pack(
      Field field, @Nullable Span values, @Nullable Mask valid, int from, int size, Blocks block) {
    long[] bits = block.longs;
    long[] word = block.moreLongs;
    if (values == null) {
      Arrays.fill(bits, 0, size, 0);
    } else {
      values.copyTo(8L * from, bits, size);
    }
    if (valid != null) {
      valid.fillWhereClear(from, size, bits, values == null ? 1 : 0);
    }
    if (field.shift == 0) {
      Arrays.fill(word, 0, size, 0);
    } else {
      words[field.word].copyTo(8L * from, word, size);
    }
    merge(bits, Mask.lowBits(field.bits), field.shift, size, word);
    words[field.word].copyFrom(8L * from, word, size);
  }

  private static void merge(long[] bits, long mask, int shift, int size, long[] word) {
    for (int i = 0; i < size; i++) {
      word[i] |= (bits[i] & mask) << shift;
    }
  }
}
