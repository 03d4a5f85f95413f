package dev.eddy.exec.scan.filter;

import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.PartList;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Filters made of others. An operand sees only the rows that those before it left undecided.
abstract class CompoundFilter extends RowFilter {
  final RowFilter[] operands;
  private final RowFilter[] readers;
  private final WorkBudget budget;

  /// The operand that an unfinished [#narrow] goes on with.
  int next;

  CompoundFilter(RowFilter[] operands, WorkBudget budget) {
    super(Arrays.stream(operands).mapToInt(operand -> operand.weight).sum());
    this.operands = operands;
    readers = distinctReaders(operands);
    this.budget = budget;
  }

  @Override
  final void addReaders(Map<PlanNode, RowFilter> known) {
    for (RowFilter reader : readers) {
      reader.addReaders(known);
    }
  }

  @Override
  public final long boundary(PartList parts, long row) {
    long end = Long.MAX_VALUE;
    for (RowFilter reader : readers) {
      end = Math.min(end, reader.boundary(parts, row));
    }
    return end;
  }

  @Override
  public final boolean fetch(PartList parts, long generation, long begin, Mask mask) {
    boolean ready = true;
    for (RowFilter reader : readers) {
      ready &= reader.fetch(parts, generation, begin, mask);
    }
    return ready;
  }

  /// `decisive` if any operand says so, and its opposite only if every operand says that.
  final @Nullable Verdict combine(
      Verdict decisive, PartList parts, long generation, long begin, Proof proof) {
    Verdict combined = decisive.negated();
    boolean waiting = false;
    for (RowFilter operand : operands) {
      Verdict verdict = operand.prove(parts, generation, begin, proof);
      if (verdict == decisive) {
        return decisive;
      }
      waiting |= verdict == null;
      combined = verdict == combined ? combined : Verdict.SOME;
      // A long OR that can no longer prune is not worth the rest of its proofs.
      if (verdict == Verdict.SOME && decisive == Verdict.ALL && yields()) {
        break;
      }
    }
    return waiting ? null : combined;
  }

  /// Moves past an operand that is done, and returns whether the step must end here.
  final boolean advance() {
    return ++next < operands.length && yields() && budget.isSpent();
  }

  @Override
  public void abandon() {
    operands[Math.min(next, operands.length - 1)].abandon();
    next = 0;
  }

  static final class AllOf extends CompoundFilter {
    AllOf(RowFilter[] operands, WorkBudget budget) {
      super(operands, budget);
    }

    @Override
    public @Nullable Verdict prove(PartList parts, long generation, long begin, Proof proof) {
      return combine(Verdict.NONE, parts, generation, begin, proof);
    }

    @Override
    public boolean narrow(PartList parts, long begin, Mask mask) {
      while (next < operands.length) {
        if (!operands[next].narrow(parts, begin, mask) || advance()) {
          return false;
        }
      }
      next = 0;
      return true;
    }
  }

  static final class AnyOf extends CompoundFilter {
    // The rows that no operand has passed so far, and those that the current one is testing. They
    // lie in `words` if they must outlast a step, and otherwise in scratch memory.
    private final GrowableBuffer words;
    private final Mask undecided = new Mask();
    private final Mask passing = new Mask();
    private final Span half = new Span();
    private final Scratch scratch;
    private boolean started;
    private boolean withinOperand;

    AnyOf(RowFilter[] operands, WorkBudget budget, ScanContext context) {
      super(operands, budget);
      words = context.resources().newBuffer();
      scratch = context.scratch();
    }

    @Override
    public @Nullable Verdict prove(PartList parts, long generation, long begin, Proof proof) {
      return combine(Verdict.ALL, parts, generation, begin, proof);
    }

    @Override
    public boolean narrow(PartList parts, long begin, Mask mask) {
      int mark = scratch.mark();
      if (!started) {
        start(mask);
      }
      boolean done = true;
      while (done && next < operands.length) {
        done = narrowNext(parts, begin) && !advance();
      }
      if (done) {
        mask.andNot(undecided);
        next = 0;
        started = false;
      }
      scratch.rewind(mark);
      return done;
    }

    private void start(Mask mask) {
      long bytes = BufferPool.align(Mask.byteSize(mask.length()));
      Span both = yields() ? words.reserve(2 * bytes) : scratch.allocate(2 * bytes);
      undecided.wrap(half.wrap(both, 0, bytes).markWritable(), mask.length());
      passing.wrap(half.wrap(both, bytes, bytes).markWritable(), mask.length());
      undecided.clearPadding();
      passing.clearPadding();
      undecided.copy(0, mask.words(), 0, mask.length());
      started = true;
    }

    private boolean narrowNext(PartList parts, long begin) {
      if (!withinOperand) {
        passing.copy(0, undecided.words(), 0, undecided.length());
      }
      withinOperand = !operands[next].narrow(parts, begin, passing);
      if (!withinOperand) {
        undecided.andNot(passing);
      }
      return !withinOperand;
    }

    @Override
    public void abandon() {
      super.abandon();
      started = false;
      withinOperand = false;
    }
  }

  /// Its operand is a single test, and so never yields.
  static final class Except extends CompoundFilter {
    private final Scratch scratch;

    Except(RowFilter test, WorkBudget budget, Scratch scratch) {
      super(new RowFilter[] {test}, budget);
      this.scratch = scratch;
    }

    @Override
    public @Nullable Verdict prove(PartList parts, long generation, long begin, Proof proof) {
      Verdict verdict = operands[0].prove(parts, generation, begin, proof);
      return verdict == null ? null : verdict.negated();
    }

    @Override
    public boolean narrow(PartList parts, long begin, Mask mask) {
      int mark = scratch.mark();
      Mask passing = scratch.copy(mask);
      operands[0].narrow(parts, begin, passing);
      mask.andNot(passing);
      scratch.rewind(mark);
      return true;
    }
  }
}
