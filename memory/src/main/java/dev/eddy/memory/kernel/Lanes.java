package dev.eddy.memory.kernel;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;

/// The kernels for values of one width. [ScalarLanes] is their specification, and [SimdLanes] its
/// twin; both are written once and copied for each width by [Template].
///
/// Every kernel borrows its spans for the call, ignores validity and allocates nothing. `from` and
/// `to` count values; the SIMD twin needs both to be multiples of 64.
interface Lanes {
  /// Unpacks FastLanes blocks of `bitWidth` (1 to the lane's bits) and adds `reference`.
  void unpack(Span packed, int bitWidth, int blocks, long reference, Span out);

  /// Sets bit `i` of `bits` to whether packed value `i`, less `low` modulo `2^bitWidth`, is at most
  /// `span`. `bitWidth` is below the lane's bits.
  void unpackMatch(Span packed, int bitWidth, int blocks, long low, long span, Span bits);

  /// Writes the packed value at `offset` plus each of `rows`, and adds `reference`. Always scalar,
  /// since the Vector API cannot gather from a segment.
  default void gatherPacked(
      Span packed, int bitWidth, int offset, Rows rows, long reference, Span out) {
    throw new UnsupportedOperationException("gatherPacked has no SIMD twin");
  }

  /// As [#gatherPacked], for the stretches of `rows` numbered `from` to `to`, which end at `ends`.
  /// It may overwrite what follows them in `out`. The SIMD twin takes any `from` and `to`, but
  /// needs [Kernels#SLACK] bytes after each stretch, in `out` and after its last block in `packed`.
  void unpackStretches(
      Span packed,
      int bitWidth,
      int offset,
      Rows rows,
      Rows ends,
      int from,
      int to,
      long reference,
      Span out);

  /// Clears the bit of each value that, less `low` and unsigned, is above `span`. A negative value
  /// is first XORed with `flip`, which turns float bits into keys that order as integers.
  void match(Span values, int from, int to, long flip, long low, long span, Mask mask);

  /// Clears the bit of each code that is not below `size`, or whose bit in `members` is clear. For
  /// codes of one byte, `size` is 256, and so many of `spare` may be overwritten.
  void matchSet(Span codes, int from, int to, Span members, int size, Mask mask, int[] spare);

  /// Adds `reference` to each value, wrapping.
  void add(Span in, int from, int to, long reference, Span out);

  /// Sign-extends values of a smaller width to this one, and ANDs them with `keep`. The SIMD twin
  /// may read up to eight bytes past the last value.
  void widen(Span in, int inWidth, int from, int to, long keep, Span out);

  /// Writes the low half of each signed value, and returns whether all lie from `min` to `max`.
  /// Those bounds fit half a lane, signed or not.
  boolean narrow(Span in, int from, int to, long min, long max, Span out);

  /// Turns integers into floats of the same width (4 or 8), multiplied by `first`, then `second`.
  void alp(Span in, int from, int to, double first, double second, Span out);

  /// For width 2: writes the entry of `table` that the low three bits of each code pick. The table
  /// has [Kernels#SLACK] bytes.
  void highParts(Span codes, Span table, int from, int to, Span out);

  /// Writes each of the u16 values of `high`, shifted left by `lowBits`, ORed with that of `low`.
  /// The SIMD twin may read up to four bytes past the last high part.
  void joinParts(Span high, int lowBits, Span low, int from, int to, Span out);

  /// Writes the table's value at each row. The SIMD twin, for widths 4 and 8, needs a table of
  /// exactly four vectors, whose first `size` values are those in use.
  void lookup(Span table, int size, Rows rows, int from, int to, Span out);

  /// As [#lookup], for values of 16 bytes, such as string views, and a table of any size.
  void lookupPairs(Span table, Rows rows, Span out);

  /// Appends the values whose bit is set to the `kept` already in `out`, and returns the new
  /// number. `out` needs [Kernels#SLACK] spare bytes.
  int compact(Span in, int from, int to, Mask mask, Span out, int kept);

  /// Copies the values whose bit is set to the same places in `out`.
  ///
  /// @param moves -1; or 0 if `in` is one value, repeated over [Kernels#SLACK] bytes
  void blend(Span in, long moves, int from, int to, Mask mask, Span out);

  /// Repeats value `r` up to position `ends[r]`; the ends ascend. `out` needs [Kernels#SLACK] spare
  /// bytes.
  void expandRuns(Span values, Rows ends, int runs, Span out);

  /// Combines integers, and returns the [Kernels#magnitude] of those of `x`, times 64, plus that of
  /// those of `y`.
  int combine(Operation operation, Span x, Span y, int from, int to, Span out);

  /// Multiplies integers by `constant`; or else XORs them with `flip`, and adds it. Returns their
  /// [Kernels#magnitude].
  int combineConstant(
      boolean multiplies, Span x, long flip, long constant, int from, int to, Span out);

  /// Sets the bit of each row where the signed `x` is below `y`, or if `differs` is not `y`, and
  /// clears the others.
  void compare(boolean differs, Span x, Span y, int from, int to, Mask out);

  /// Adds each long to its group's sum, wrapping, and returns their [Kernels#magnitude]. The SIMD
  /// twin makes a pass for every four groups. Only the sums below `groupCount` mean anything.
  int sumByGroup(Span values, Span groups, int from, int to, int groupCount, GroupSums sums);

  /// As [#sumByGroup], for a 1 in each row. The SIMD twin, for width 4, makes a pass for each
  /// group.
  void countByGroup(Span groups, int from, int to, int groupCount, GroupSums counts);

  /// For the pairs of lists of floats numbered `from` to `to`, writes the sum of the products of
  /// their elements, or else of the squares of their `differences`. It takes any `from` and `to`.
  ///
  /// It adds only whole groups of [ListPairs#GROUP_BYTES], and in one order, so that any vector
  /// width gives the same bits. Each place in a group has its own sum. The upper half of those sums
  /// is then added to the lower half, until one is left.
  void sumProducts(boolean differences, ListPairs pairs, int from, int to, Span out);

  /// Adds the elements that [#sumProducts] has left to its sums, one by one in a double. Always
  /// scalar.
  default void addLastProducts(boolean differences, ListPairs pairs, int from, int to, Span sums) {
    throw new UnsupportedOperationException("addLastProducts has no SIMD twin");
  }
}
