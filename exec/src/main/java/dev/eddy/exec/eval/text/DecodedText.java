package dev.eddy.exec.eval.text;

/// A string as UTF-16, for `java.util.regex`, which counts how often a matcher turns to it. Its
/// arrays are on the heap, and grow to fit the longest string.
final class DecodedText implements CharSequence {
  /// Thrown at the call after the last that [#allow] permits.
  static final class OutOfSteps extends RuntimeException {}

  private char[] chars = new char[0];

  /// For each char, and for the end, how many bytes come before its code point.
  private int[] offsets = new int[1];

  private int length;
  private long start;
  private long stepsLeft = Long.MAX_VALUE;

  DecodedText decode(Text text) {
    if (text.byteLength() > chars.length) {
      int room = (int) Math.min(text.byteLength() * 3L / 2 + 64, Integer.MAX_VALUE - 16);
      chars = new char[room];
      offsets = new int[room + 1];
    }
    start = text.start();
    length = 0;
    for (long at = start; at < text.end(); at = text.next(at)) {
      int units = Character.toChars(text.codePointAt(at), chars, length);
      offsets[length] = (int) (at - start);
      offsets[length + units - 1] = (int) (at - start);
      length += units;
    }
    offsets[length] = text.byteLength();
    return this;
  }

  /// The position in the [Text] of the char at `index`.
  long position(int index) {
    return start + offsets[index];
  }

  void allow(long steps) {
    stepsLeft = steps;
  }

  void allowMore(long steps) {
    stepsLeft += steps;
  }

  private void step() {
    if (--stepsLeft < 0) {
      throw new OutOfSteps();
    }
  }

  @Override
  public int length() {
    step();
    return length;
  }

  @Override
  public char charAt(int index) {
    step();
    return chars[index];
  }

  @Override
  public CharSequence subSequence(int from, int to) {
    return new String(chars, from, to - from);
  }

  @Override
  public String toString() {
    return new String(chars, 0, length);
  }
}
