package dev.eddy.exec.aggregate;

import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/// The loops of [StateUpdates], each for a field in an array and for one in a page of records. Row
/// `i` changes the field of its group by `operands[i]`.
final class UpdateLoops {
  static final OwnCompilation COUNT = loop("countInPage");
  static final OwnCompilation ADD = loop("addInPage");
  static final OwnCompilation ADD_DOUBLES = loop("addDoublesInPage");
  static final OwnCompilation MAXIMIZE = loop("maximizeInPage");

  private UpdateLoops() {}

  private static OwnCompilation loop(String name) {
    return new OwnCompilation(
        MethodHandles.lookup(),
        name,
        Span.class,
        int.class,
        int[].class,
        long[].class,
        long.class,
        int.class,
        int.class);
  }

  static void count(long[] field, int[] ids, int count) {
    for (int i = 0; i < count; i++) {
      field[ids[i]]++;
    }
  }

  /// Returns false if a sum wrapped around.
  static boolean add(long[] field, int[] ids, long[] operands, int count) {
    long wrapped = 0;
    for (int i = 0; i < count; i++) {
      long before = field[ids[i]];
      long sum = before + operands[i];
      wrapped |= (before ^ sum) & (operands[i] ^ sum);
      field[ids[i]] = sum;
    }
    return wrapped >= 0;
  }

  static void addDoubles(long[] field, int[] ids, long[] operands, int count) {
    for (int i = 0; i < count; i++) {
      double sum = Double.longBitsToDouble(field[ids[i]]) + Double.longBitsToDouble(operands[i]);
      field[ids[i]] = Double.doubleToRawLongBits(sum);
    }
  }

  /// Among few groups a row seldom wins, so the branch is well predicted.
  static void maximize(long[] field, int[] ids, long[] operands, long flip, int count) {
    for (int i = 0; i < count; i++) {
      long rank = operands[i] ^ flip;
      if (Long.compareUnsigned(rank, field[ids[i]]) > 0) {
        field[ids[i]] = rank;
      }
    }
  }

  // Each loop below changes a field of the records that start at `records[i]` in the page, and
  // returns `to`.

  @SuppressWarnings("unused") // It is called through COUNT.
  private static int countInPage(
      Span page, int field, int[] records, long[] operands, long flip, int from, int to) {
    MemorySegment bytes = page.segment();
    long base = page.offset() + field;
    for (int i = from; i < to; i++) {
      long at = base + records[i];
      bytes.set(Span.I64, at, bytes.get(Span.I64, at) + 1);
    }
    return to;
  }

  /// It stops early at a sum that wraps around, and returns that row.
  @SuppressWarnings("unused") // It is called through ADD.
  private static int addInPage(
      Span page, int field, int[] records, long[] operands, long flip, int from, int to) {
    MemorySegment bytes = page.segment();
    long base = page.offset() + field;
    for (int i = from; i < to; i++) {
      long at = base + records[i];
      long before = bytes.get(Span.I64, at);
      long sum = before + operands[i];
      bytes.set(Span.I64, at, sum);
      if (((before ^ sum) & (operands[i] ^ sum)) < 0) {
        return i;
      }
    }
    return to;
  }

  @SuppressWarnings("unused") // It is called through ADD_DOUBLES.
  private static int addDoublesInPage(
      Span page, int field, int[] records, long[] operands, long flip, int from, int to) {
    MemorySegment bytes = page.segment();
    long base = page.offset() + field;
    for (int i = from; i < to; i++) {
      long at = base + records[i];
      double sum =
          Double.longBitsToDouble(bytes.get(Span.I64, at)) + Double.longBitsToDouble(operands[i]);
      bytes.set(Span.I64, at, Double.doubleToRawLongBits(sum));
    }
    return to;
  }

  @SuppressWarnings("unused") // It is called through MAXIMIZE.
  private static int maximizeInPage(
      Span page, int field, int[] records, long[] operands, long flip, int from, int to) {
    MemorySegment bytes = page.segment();
    long base = page.offset() + field;
    long toSigned = flip ^ Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      long at = base + records[i];
      // The signed maximum has no branch, which would be mispredicted in small groups.
      long best = Math.max(bytes.get(Span.I64, at) ^ Long.MIN_VALUE, operands[i] ^ toSigned);
      bytes.set(Span.I64, at, best ^ Long.MIN_VALUE);
    }
    return to;
  }
}
