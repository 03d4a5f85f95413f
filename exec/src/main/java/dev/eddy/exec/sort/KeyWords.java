package dev.eddy.exec.sort;

import static dev.eddy.exec.sort.Block.ROW_MASK;
import static dev.eddy.exec.sort.KeyColumn.STRING_BYTES;
import static dev.eddy.memory.Span.I64;
import static dev.eddy.memory.vector.Views.INLINE_BYTES;
import static java.lang.invoke.MethodHandles.lookup;

import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Loads one word of the normalised keys for a range of a [BlockSort]'s entries, and finds which of
/// its bits vary there. One thread at a time.
///
/// A *level* names a word. Its high half is the number of the key. Its low half is 0 for the word
/// that says whether the key is null, and otherwise one more than the word of a number or the byte
/// of a string.
final class KeyWords {
  static final long FIRST_LEVEL = 0;

  /// Loading a string's word takes about as long as loading so many numbers.
  private static final int STRING_COST = 4;

  private static final Loop INTEGERS = new Loop(lookup(), "loadIntegers");
  private static final Loop INTEGERS_IN_PLACE = new Loop(lookup(), "loadIntegersInPlace");
  private static final Loop FLOATS = new Loop(lookup(), "loadFloats");
  private static final Loop STRINGS = new Loop(lookup(), "loadStrings");
  private static final Loop SHORT_STRINGS = new Loop(lookup(), "loadShortStrings");
  private static final Loop HIDE_NULLS = new Loop(lookup(), "hideNulls");

  private final KeyColumn[] keys;
  private final StringPages strings;
  private final CommonPrefix prefix;
  private final Span entries;

  /// The word of each row, by its number in the block.
  private final Span words;

  // The loops' input.
  private Span plane;
  private Span tails;
  private boolean inPlace;
  private int width;
  private int byteAt;
  private long flip;
  private long infinity;

  // Of the last load.
  private long level;
  private long min;
  private long max;
  private long varying;
  private long cost;

  KeyWords(SortContext context, Span entries, Span words) {
    keys = context.keys;
    strings = context.strings;
    prefix = new CommonPrefix(strings, entries);
    this.entries = entries;
    this.words = words;
    plane = words;
    tails = words;
  }

  static int keyOf(long level) {
    return (int) (level >>> 32);
  }

  /// The level after the last.
  long endLevel() {
    return (long) keys.length << 32;
  }

  /// Loads the word at `wanted`, or a later one if those between cannot tell the rows apart.
  /// Returns the level that follows.
  ///
  /// @param inPlace whether each entry is still at the position of its row
  long load(Block block, long wanted, int from, int to, boolean inPlace) {
    this.inPlace = inPlace;
    KeyColumn key = keys[keyOf(wanted)];
    long keyLevel = wanted >>> 32 << 32;
    long nextKey = keyLevel + (1L << 32);
    level = wanted;
    cost = to - from;
    if (wanted == keyLevel && block.uses(key.nullPlane)) {
      loadNumbers(block, key.nullPlane, 0, 0, from, to);
      return min != 0 ? nextKey : wanted + 1;
    }
    int first = from;
    while (first < to && key.isNull(block, row(first))) {
      first++;
    }
    int at = Math.max((int) wanted - 1, 0);
    int shared = key.isString && first < to ? prefix.length(block, key, at, first, to) : 0;
    if (first == to || shared == CommonPrefix.IDENTICAL) {
      min = 0;
      max = 0;
      return nextKey;
    }
    at += shared;
    level = keyLevel + at + 1;
    long next;
    if (key.isString) {
      plane = block.plane(key.firstPlane);
      tails = block.plane(key.firstPlane + 1);
      byteAt = at;
      flip = key.flip(0);
      cost *= STRING_COST + shared / 8;
      int longest = plane.getInt(8L * row(first));
      longest = longest > INLINE_BYTES ? longest : SHORT_STRINGS.run(this, from, to);
      longest = longest > INLINE_BYTES ? STRINGS.run(this, from, to) : longest;
      next = longest - at > STRING_BYTES ? level + STRING_BYTES : nextKey;
    } else {
      loadNumbers(block, key.planeOf(at), key.flip(at), key.infinity, from, to);
      next = at + 1 < key.wordCount() ? level + 1 : nextKey;
    }
    if (block.uses(key.nullPlane)) {
      plane = block.plane(key.nullPlane);
      min = words.getLong(8L * row(first));
      HIDE_NULLS.run(this, from, to);
      cost += to - from;
    }
    return next;
  }

  private int row(int position) {
    return entries.getInt(8L * position) & ROW_MASK;
  }

  private void loadNumbers(Block block, int number, long flip, long infinity, int from, int to) {
    plane = block.plane(number);
    width = block.width(number);
    this.flip = flip;
    this.infinity = infinity;
    (infinity != 0 ? FLOATS : inPlace ? INTEGERS_IN_PLACE : INTEGERS).run(this, from, to);
  }

  /// Reads each value as the top of a long, so that one loop serves every width.
  void loadIntegers(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment in = plane.segment();
    MemorySegment out = words.segment();
    long orderAt = entries.offset() + 8L * from;
    long inAt = plane.offset();
    long outAt = words.offset();
    long step = width;
    int shift = 64 - 8 * width;
    long inverted = flip;
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    long ones = 0;
    long common = -1;
    for (int i = 0, count = to - from; i < count; i++) {
      long row = order.get(I64, orderAt + 8L * i) & ROW_MASK;
      long word = in.get(I64, inAt + step * row) << shift ^ inverted;
      out.set(I64, outAt + 8 * row, word);
      if (word < least) {
        least = word;
      }
      if (word > most) {
        most = word;
      }
      ones |= word;
      common &= word;
    }
    note(least, most, ones ^ common);
  }

  void loadIntegersInPlace(int from, int to) {
    MemorySegment in = plane.segment();
    MemorySegment out = words.segment();
    long inAt = plane.offset() + (long) width * from;
    long outAt = words.offset() + 8L * from;
    long step = width;
    int shift = 64 - 8 * width;
    long inverted = flip;
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    long ones = 0;
    long common = -1;
    for (int i = 0, count = to - from; i < count; i++, inAt += step) {
      long word = in.get(I64, inAt) << shift ^ inverted;
      out.set(I64, outAt + 8L * i, word);
      if (word < least) {
        least = word;
      }
      if (word > most) {
        most = word;
      }
      ones |= word;
      common &= word;
    }
    note(least, most, ones ^ common);
  }

  void loadFloats(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment in = plane.segment();
    MemorySegment out = words.segment();
    long orderAt = entries.offset() + 8L * from;
    long inAt = plane.offset();
    long outAt = words.offset();
    long step = width;
    int shift = 64 - 8 * width;
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    long ones = 0;
    long common = -1;
    for (int i = 0, count = to - from; i < count; i++) {
      long row = order.get(I64, orderAt + 8L * i) & ROW_MASK;
      long word = KeyColumn.floatWord(in.get(I64, inAt + step * row) << shift, infinity) ^ flip;
      out.set(I64, outAt + 8 * row, word);
      if (word < least) {
        least = word;
      }
      if (word > most) {
        most = word;
      }
      ones |= word;
      common &= word;
    }
    note(least, most, ones ^ common);
  }

  /// Returns the greatest length.
  int loadStrings(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment headPlane = plane.segment();
    MemorySegment tailPlane = tails.segment();
    MemorySegment out = words.segment();
    long orderAt = entries.offset() + 8L * from;
    long headsAt = plane.offset();
    long tailsAt = tails.offset();
    long outAt = words.offset();
    Span[] pages = strings.spans();
    int longest = 0;
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    long ones = 0;
    long common = -1;
    for (int i = 0, count = to - from; i < count; i++) {
      long at = 8 * (order.get(I64, orderAt + 8L * i) & ROW_MASK);
      long head = headPlane.get(I64, headsAt + at);
      long bytes = KeyColumn.bytesAt(head, tailPlane.get(I64, tailsAt + at), byteAt, pages);
      long word = KeyColumn.stringWord(bytes, (int) head - byteAt) ^ flip;
      out.set(I64, outAt + at, word);
      longest = Math.max(longest, (int) head);
      if (word < least) {
        least = word;
      }
      if (word > most) {
        most = word;
      }
      ones |= word;
      common &= word;
    }
    note(least, most, ones ^ common);
    return longest;
  }

  /// As [#loadStrings], but the words are wrong if the result is over the length of an inline
  /// string.
  int loadShortStrings(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment headPlane = plane.segment();
    MemorySegment tailPlane = tails.segment();
    MemorySegment out = words.segment();
    long orderAt = entries.offset() + 8L * from;
    long headsAt = plane.offset();
    long tailsAt = tails.offset();
    long outAt = words.offset();
    int skipped = byteAt;
    long inverted = flip;
    int longest = 0;
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    long ones = 0;
    long common = -1;
    for (int i = 0, count = to - from; i < count; i++) {
      long at = 8 * (order.get(I64, orderAt + 8L * i) & ROW_MASK);
      long head = headPlane.get(I64, headsAt + at);
      long bytes = KeyColumn.inlineBytesAt(head, tailPlane.get(I64, tailsAt + at), skipped);
      long word = KeyColumn.stringWord(bytes, (int) head - skipped) ^ inverted;
      out.set(I64, outAt + at, word);
      longest = Math.max(longest, (int) head);
      if (word < least) {
        least = word;
      }
      if (word > most) {
        most = word;
      }
      ones |= word;
      common &= word;
    }
    note(least, most, ones ^ common);
    return longest;
  }

  /// Gives each null the word in [#min], which is some value's. Nulls then tie, and leave the range
  /// as narrow as it is.
  void hideNulls(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment nulls = plane.segment();
    MemorySegment out = words.segment();
    long orderAt = entries.offset() + 8L * from;
    long nullsAt = plane.offset();
    long outAt = words.offset();
    long substitute = min;
    long least = substitute;
    long most = substitute;
    long differences = 0;
    for (int i = 0, count = to - from; i < count; i++) {
      long row = order.get(I64, orderAt + 8L * i) & ROW_MASK;
      long kept = nulls.get(ValueLayout.JAVA_BYTE, nullsAt + row) - 1L;
      long difference = (out.get(I64, outAt + 8 * row) ^ substitute) & kept;
      long word = substitute ^ difference;
      out.set(I64, outAt + 8 * row, word);
      if (word < least) {
        least = word;
      }
      if (word > most) {
        most = word;
      }
      differences |= difference;
    }
    note(least, most, differences);
  }

  private void note(long min, long max, long varying) {
    this.min = min;
    this.max = max;
    this.varying = varying;
  }

  /// The level of the words that were loaded.
  long level() {
    return level;
  }

  long min() {
    return min;
  }

  /// The bits of the greatest distance from [#min].
  int rangeBits() {
    return 64 - Long.numberOfLeadingZeros(max - min);
  }

  /// How many of those, from the top, can tell words apart.
  int usefulBits() {
    return min == max ? 0 : rangeBits() - Long.numberOfTrailingZeros(varying);
  }

  /// The work of the last load, in the units of [Work].
  long cost() {
    return cost;
  }
}
