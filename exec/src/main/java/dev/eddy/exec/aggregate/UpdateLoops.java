package dev.eddy.exec.aggregate;

import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/// The loops of [StateUpdates], each for a field in an array and for one in a page of records. Row
/// `i` changes the field of group `ids[i]` by `operands[i]`.
final class UpdateLoops {
  static final OwnCompilation ADD = loop("addInPage");
  static final OwnCompilation ADD_DOUBLES = loop("addDoublesInPage");
  static final OwnCompilation MAXIMIZE = loop("maximizeInPage");

  private UpdateLoops() {}

  private static OwnCompilation loop(String name) {
    return new OwnCompilation(
        MethodHandles.lookup(),
        name,
        Span.class,
        long.class,
        long.class,
        int[].class,
        long[].class,
        int.class,
        int.class);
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
  static void maximize(long[] field, int[] ids, long[] operands, int count) {
    for (int i = 0; i < count; i++) {
      if (Long.compareUnsigned(operands[i], field[ids[i]]) > 0) {
        field[ids[i]] = operands[i];
      }
    }
  }

  // Each loop below changes the field at `base + id * stride` in the page's segment, and returns
  // `to`.

  /// It stops early at a sum that wraps around, and returns that row.
  @SuppressWarnings("unused") // It is called through ADD.
  private static int addInPage(
      Span page, long base, long stride, int[] ids, long[] operands, int from, int to) {
    MemorySegment bytes = page.segment();
    for (int i = from; i < to; i++) {
      long at = base + ids[i] * stride;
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
      Span page, long base, long stride, int[] ids, long[] operands, int from, int to) {
    MemorySegment bytes = page.segment();
    for (int i = from; i < to; i++) {
      long at = base + ids[i] * stride;
      double sum =
          Double.longBitsToDouble(bytes.get(Span.I64, at)) + Double.longBitsToDouble(operands[i]);
      bytes.set(Span.I64, at, Double.doubleToRawLongBits(sum));
    }
    return to;
  }

  @SuppressWarnings("unused") // It is called through MAXIMIZE.
  private static int maximizeInPage(
      Span page, long base, long stride, int[] ids, long[] operands, int from, int to) {
    MemorySegment bytes = page.segment();
    for (int i = from; i < to; i++) {
      long at = base + ids[i] * stride;
      long best = bytes.get(Span.I64, at);
      long offered = operands[i];
      // All ones if `best - offered` borrows. A branch would be mispredicted in small groups.
      long better = ((~best & offered) | (~(best ^ offered) & (best - offered))) >> 63;
      bytes.set(Span.I64, at, best ^ ((best ^ offered) & better));
    }
    return to;
  }
}
