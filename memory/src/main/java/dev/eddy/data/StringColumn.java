package dev.eddy.data;

import dev.eddy.memory.batch.BytesView;

/// Text, held as UTF-8: lengths and indices count bytes.
public sealed interface StringColumn extends BinaryColumn permits BytesView {
  /// Orders a value against `text` by UTF-8 bytes, which is code point order: negative if less.
  int compare(int row, CharSequence text);

  default boolean contentEquals(int row, CharSequence text) {
    return compare(row, text) == 0;
  }

  /// Allocates.
  String getString(int row);
}
