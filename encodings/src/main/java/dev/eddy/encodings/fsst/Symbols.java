package dev.eddy.encodings.fsst;

/// Up to 255 symbols, in the order that a file needs: by length from 2 to 8, and then the single
/// bytes. Immutable.
///
/// @param words the bytes of each symbol, the first lowest, padded with zeros
record Symbols(long[] words, byte[] lengths) {
  static final Symbols NONE = new Symbols(new long[0], new byte[0]);

  int count() {
    return words.length;
  }
}
