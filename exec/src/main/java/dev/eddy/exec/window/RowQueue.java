package dev.eddy.exec.window;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.List;

/// The rows that a window has been given and may still read, in blocks of one size. Rows are
/// numbered from the start of the input. One thread at a time.
///
/// A constant operand reads as one more column, which all the blocks share.
final class RowQueue {
  /// A place among the rows that is not known yet. It lies after all others.
  static final long UNKNOWN = Long.MAX_VALUE;

  private static final int MIN_BLOCK_ROWS = 64;
  private static final int MAX_BLOCK_ROWS = 4096;
  private static final Vector[] NO_INPUTS = {};

  /// Blocks beyond so many give their memory back when they are dropped.
  private static final int WARM_SPARES = 4;

  final MemoryAccount memory;
  private final List<Term.Column> inputs;
  private final List<Term> operands = new ArrayList<>();
  private final Evaluator[] constants;
  private final VectorBuilder[] constantValues;
  private final KeyChanges[] partitionKeys;
  private final KeyChanges[] orderKeys;
  private final int shift;
  private final int indexMask;
  private final List<RowBlock> spares = new ArrayList<>();

  /// Each block lies at its number, modulo the length, which is a power of two.
  private RowBlock[] ring = new RowBlock[4];

  // The numbers of the first block that is held, and of the one after the last.
  private long firstBlock;
  private long endBlock;
  private long end;
  private boolean ended;

  RowQueue(Relation.Window window, TaskContext context) {
    memory = context.stateMemory();
    inputs = window.input().columns();
    operands.addAll(inputs);
    List<Term> fixed =
        window.functions().stream()
            .flatMap(call -> ((Term.Window) call.term()).arguments().stream())
            .filter(Terms::isConstant)
            .distinct()
            .toList();
    operands.addAll(fixed);
    constants =
        fixed.stream()
            .map(term -> new Evaluator(term, context.parameters()))
            .toArray(Evaluator[]::new);
    constantValues =
        fixed.stream()
            .map(term -> new VectorBuilder(memory, term.type()))
            .toArray(VectorBuilder[]::new);
    partitionKeys = changesOf(window.first().partition());
    orderKeys = changesOf(window.first().order().stream().map(Ordering::term).toList());
    int blockRows =
        Math.clamp(
            Integer.highestOneBit(context.settings().batchRows()), MIN_BLOCK_ROWS, MAX_BLOCK_ROWS);
    shift = Integer.numberOfTrailingZeros(blockRows);
    indexMask = blockRows - 1;
  }

  private KeyChanges[] changesOf(List<Term> keys) {
    return keys.stream()
        .map(key -> new KeyChanges(columnOf(key), key.type()))
        .toArray(KeyChanges[]::new);
  }

  /// The column that holds an operand of one of the calls.
  int columnOf(Term operand) {
    return operands.indexOf(operand);
  }

  int blockRows() {
    return indexMask + 1;
  }

  /// The row after the last that can be read.
  long end() {
    return end;
  }

  /// Whether no more rows will come.
  boolean hasEnded() {
    return ended;
  }

  RowBlock block(long row) {
    return numbered(row >>> shift);
  }

  private RowBlock numbered(long block) {
    return ring[(int) block & (ring.length - 1)];
  }

  /// Where a row lies in its [#block].
  int index(long row) {
    return (int) row & indexMask;
  }

  /// The vector that has a row's value, at its [#index].
  Vector column(int column, long row) {
    return block(row).columns[column];
  }

  boolean isNull(int column, long row) {
    return column(column, row).isNull(index(row));
  }

  /// Copies the rows of a chunk, which it may change.
  void add(Chunk chunk, Workspace w) {
    for (int i = 0; i < inputs.size(); i++) {
      chunk.setColumn(i, Vectors.flatten(chunk.column(i), w));
    }
    for (int from = 0, count; from < chunk.rowCount(); from += count) {
      RowBlock open = hasOpenBlock() ? block(end) : openBlock();
      count = Math.min(chunk.rowCount() - from, blockRows() - open.size());
      open.append(chunk, from, count);
      if (open.size() == blockRows()) {
        seal(open, w);
      }
    }
  }

  /// Makes the last rows readable. It may be called again.
  void finish(Workspace w) {
    if (!ended && hasOpenBlock()) {
      seal(block(end), w);
    }
    ended = true;
  }

  private boolean hasOpenBlock() {
    return endBlock > end >>> shift;
  }

  private RowBlock openBlock() {
    if (endBlock - firstBlock == ring.length) {
      RowBlock[] larger = new RowBlock[2 * ring.length];
      for (long block = firstBlock; block < endBlock; block++) {
        larger[(int) block & (larger.length - 1)] = numbered(block);
      }
      ring = larger;
    }
    RowBlock block =
        spares.isEmpty() ? new RowBlock(inputs, operands.size(), memory) : spares.removeLast();
    ring[(int) endBlock++ & (ring.length - 1)] = block;
    return block;
  }

  private void seal(RowBlock block, Workspace w) {
    block.seal();
    for (int i = 0; i < constants.length; i++) {
      if (end == 0) {
        constantValues[i].append(
            Vectors.repeat(constants[i].evaluate(NO_INPUTS, 1, w), block.size(), w),
            0,
            block.size());
      }
      block.columns[inputs.size() + i] = constantValues[i].vector();
    }
    RowBlock before = end == 0 ? null : block(end - 1);
    if (before == null) {
      block.partitionStarts.set(0);
    }
    for (KeyChanges key : partitionKeys) {
      key.mark(before, block, block.partitionStarts, w);
    }
    block.peerStarts.or(block.partitionStarts);
    for (KeyChanges key : orderKeys) {
      key.mark(before, block, block.peerStarts, w);
    }
    end += block.size();
  }

  /// Lets go of the blocks before that of `row`. The last stays, to be compared with the next.
  void dropBefore(long row) {
    for (long kept = Math.min(row, end - 1) >> shift; firstBlock < kept; firstBlock++) {
      RowBlock block = numbered(firstBlock);
      if (spares.size() < WARM_SPARES) {
        block.clear();
      } else {
        block.release();
      }
      spares.add(block);
    }
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  void release() {
    while (firstBlock < endBlock) {
      spares.add(numbered(firstBlock++));
    }
    for (int i = 0; i < spares.size(); i++) {
      spares.get(i).release();
    }
    for (VectorBuilder constant : constantValues) {
      constant.release();
    }
    firstBlock = 0;
    endBlock = 0;
    end = 0;
    ended = false;
  }
}
