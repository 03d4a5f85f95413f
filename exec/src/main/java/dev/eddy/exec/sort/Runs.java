package dev.eddy.exec.sort;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Owns sorted *runs* of rows, in the order in which their rows came. A run is a sequence of
/// blocks, of which all but the last are full. One thread at a time may change it; any may then
/// read it.
final class Runs {
  private final SortContext context;

  /// Null where a run has been given up.
  private final List<@Nullable Block> blocks = new ArrayList<>(0);

  // For each run.
  private int[] firstBlocks = {};
  private int[] lengths = {};

  private int count;

  Runs(SortContext context) {
    this.context = context;
  }

  int count() {
    return count;
  }

  int length(int run) {
    return lengths[run];
  }

  /// The block that has a row of a run, at `row & Block.ROW_MASK`.
  Block block(int run, int row) {
    return requireNonNull(blocks.get(firstBlocks[run] + (row >>> Block.ROW_BITS)));
  }

  /// Takes over a sorted block. It extends the last run if it can, so sorted input is one run.
  void add(Block block) {
    Block last = blocks.isEmpty() ? null : blocks.getLast();
    blocks.add(block);
    if (last == null || last.room() > 0 || context.compare(last, last.size() - 1, block, 0) > 0) {
      if (count == lengths.length) {
        firstBlocks = Arrays.copyOf(firstBlocks, 2 * count + 1);
        lengths = Arrays.copyOf(lengths, firstBlocks.length);
      }
      firstBlocks[count] = blocks.size() - 1;
      lengths[count++] = 0;
    }
    lengths[count - 1] += block.size();
  }

  private int firstBlock(int run) {
    return run < count ? firstBlocks[run] : blocks.size();
  }

  /// Hands the runs from `first` on to `target`, and is then empty. Those before have been
  /// released.
  void moveTo(Runs target, int first) {
    for (int i = firstBlock(first); i < blocks.size(); i++) {
      target.add(requireNonNull(blocks.set(i, null)));
    }
    release();
  }

  /// Gives back the memory of runs `[from, to)`, which keep their numbers.
  void release(int from, int to) {
    for (int i = firstBlock(from); i < firstBlock(to); i++) {
      Block block = blocks.set(i, null);
      if (block != null) {
        context.release(block);
      }
    }
  }

  /// Forgets the runs, and gives all memory back. It can be used again.
  void release() {
    release(0, count);
    blocks.clear();
    count = 0;
  }
}
