package dev.eddy.memory.hash;

import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ThreadLocalRandom;

/// Seeded 64-bit hashes, all of whose bits are well mixed. They are not cryptographic.
public final class Hash {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private Hash() {}

  /// A seed that whoever chose the keys cannot know, so that no choice of keys is slow.
  public static long randomSeed() {
    return ThreadLocalRandom.current().nextLong();
  }

  /// SplitMix64's finalizer. Each step can be undone, so under one seed no two words have the same
  /// hash.
  public static long ofLong(long word, long seed) {
    long hash = word ^ seed;
    hash = (hash ^ hash >>> 30) * 0xBF58476D1CE4E5B9L;
    hash = (hash ^ hash >>> 27) * 0x94D049BB133111EBL;
    return hash ^ hash >>> 31;
  }

  /// A number of `bits` bits from one multiplication. It is for filters, where a collision costs
  /// little.
  public static int topBits(long word, int bits) {
    return (int) ((word * GOLDEN_RATIO) >>> -bits);
  }

  /// The hash of `length` bytes from `at`.
  public static long ofBytes(Span bytes, long at, int length, long seed) {
    return ofLong(digest(bytes, at, length, seed), seed);
  }

  /// As [#ofBytes], for up to seven bytes that start a word.
  public static long ofShort(long word, int length, long seed) {
    return ofLong(packShort(word, length), seed);
  }

  /// Reduces bytes to a word. Up to seven bytes are packed with their length, so that no two such
  /// strings have the same digest. The digest of a longer string is negative, and may collide.
  public static long digest(Span bytes, long at, int length, long seed) {
    if (length < Long.BYTES) {
      return packShort(bytes.getLongPadded(at), length);
    }
    MemorySegment segment = bytes.segment();
    long start = bytes.offset() + at;
    long last = start + length - Long.BYTES;
    // The length is mixed on its own, so that no first word can cancel it.
    long state = fold(seed + length, GOLDEN_RATIO);
    long secret = fold(state, GOLDEN_RATIO) ^ GOLDEN_RATIO;
    // Two words at a time. The steps are uneven at the end, which also keeps C2 from unrolling.
    for (long first = start; ; first = Math.min(first + 2 * Long.BYTES, last)) {
      long second = Math.min(first + Long.BYTES, last);
      state += fold(state ^ segment.get(Span.I64, first), secret ^ segment.get(Span.I64, second));
      if (second == last) {
        return state | Long.MIN_VALUE;
      }
    }
  }

  /// The digest of the first `length` bytes of a word, for up to seven.
  static long packShort(long word, int length) {
    return (word & ~(-1L << (8 * length))) | (long) length << 56;
  }

  private static long fold(long a, long b) {
    return Math.multiplyHigh(a, b) ^ (a * b);
  }
}
