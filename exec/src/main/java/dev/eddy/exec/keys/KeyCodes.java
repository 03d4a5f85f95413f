package dev.eddy.exec.keys;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Vector;
import java.util.Arrays;
import java.util.List;

/// Gives keys *codes*, small numbers that can index an array. A code has a [Digit] for each column,
/// of which the first is the most significant. Different keys have different codes. One thread at a
/// time.
final class KeyCodes {
  /// In place of the code of a key that lies outside some digit's range.
  static final int NONE = -1;

  private final Digit[] digits;

  /// A bit for each row of a block that has no code.
  private final long[] outside = new long[Blocks.LENGTH / 64];

  private boolean complete;

  KeyCodes(List<Type> types) {
    digits = types.stream().map(Digit::new).toArray(Digit[]::new);
  }

  /// Whether every column is a dictionary, or flat integers.
  static boolean suit(Vector[] columns) {
    boolean suit = true;
    for (Vector column : columns) {
      suit &= Digit.suits(column);
    }
    return suit;
  }

  /// Whether the columns have the dictionaries that were last measured, and no others.
  boolean match(Vector[] columns) {
    boolean match = true;
    for (int i = 0; i < digits.length; i++) {
      match &= digits[i].matches(columns[i]);
    }
    return match;
  }

  /// Takes the columns' dictionaries, and widens the ranges to hold their integers. A [#layOut]
  /// must follow.
  void measure(Vector[] columns, Workspace w) {
    for (int i = 0; i < digits.length; i++) {
      digits[i].measure(columns[i], w);
    }
  }

  /// Numbers what was measured, with `1 / 2^slack` of each range to spare on each side. Returns the
  /// number of codes, or [Digit#TOO_MANY].
  long layOut(int slack) {
    long codes = 1;
    for (Digit digit : digits) {
      codes = Math.min(codes * digit.layOut(slack), Digit.TOO_MANY);
    }
    return codes;
  }

  /// Lets the first column's range go on upwards, as far as a code allows.
  ///
  /// @param laidOut what [#layOut] returned
  void openUpwards(long laidOut) {
    digits[0].stretch((Digit.TOO_MANY - 1) / laidOut);
  }

  /// The code of each row, or [#NONE], in scratch or borrowed. The columns [#match].
  Rows encode(Vector[] columns, Workspace w) {
    complete = true;
    Rows given = columns[0].codes();
    if (columns.length == 1 && given != null && columns[0].validity() == null) {
      return w.scratch().shift(given, Digit.FIRST_VALUE);
    }
    for (int i = 0; i < digits.length; i++) {
      digits[i].load(columns[i], w);
    }
    Rows codes = w.scratch().rows(columns[0].length());
    Blocks block = w.scratch().heapBlocks();
    for (int from = 0; from < codes.count(); from += Blocks.LENGTH) {
      int count = Math.min(Blocks.LENGTH, codes.count() - from);
      boolean inside = digits[0].number(columns[0], from, count, block.ints, outside, block);
      for (int i = 1; i < digits.length; i++) {
        inside &= digits[i].number(columns[i], from, count, block.moreInts, outside, block);
        append(block.ints, digits[i].radix(), block.moreInts, count);
      }
      if (!inside) {
        strikeOut(block.ints, count);
      }
      codes.distances().copyFrom(4L * from, block.ints, count);
    }
    return codes;
  }

  private static void append(int[] codes, int radix, int[] digits, int count) {
    for (int i = 0; i < count; i++) {
      codes[i] = codes[i] * radix + digits[i];
    }
  }

  private void strikeOut(int[] codes, int count) {
    for (int i = 0; i < count; i++) {
      codes[i] |= -(int) (outside[i >>> 6] >>> i & 1);
    }
    Arrays.fill(outside, 0);
    complete = false;
  }

  /// Whether the last [#encode] had a code for every row.
  boolean wasComplete() {
    return complete;
  }

  /// Forgets what was measured.
  void clear() {
    for (Digit digit : digits) {
      digit.clear();
    }
  }
}
