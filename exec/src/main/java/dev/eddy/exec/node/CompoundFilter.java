package dev.eddy.exec.node;

import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// Filters made of others. A part sees only the rows that those before it left undecided.
abstract class CompoundFilter extends RowFilter {
  final RowFilter[] parts;

  CompoundFilter(RowFilter... parts) {
    this.parts = parts;
  }

  @Override
  public final long boundary(long row) {
    long end = Long.MAX_VALUE;
    for (RowFilter part : parts) {
      end = Math.min(end, part.boundary(row));
    }
    return end;
  }

  @Override
  public final boolean fetch(long generation, long begin, Mask mask) {
    boolean ready = true;
    for (RowFilter part : parts) {
      ready &= part.fetch(generation, begin, mask);
    }
    return ready;
  }

  /// `decisive` if any part says so, and its opposite only if every part says that.
  final @Nullable Verdict combine(Verdict decisive, long generation, long begin, Proof proof) {
    Verdict combined = decisive.negated();
    boolean waiting = false;
    for (RowFilter part : parts) {
      Verdict verdict = part.prove(generation, begin, proof);
      if (verdict == decisive) {
        return decisive;
      }
      waiting |= verdict == null;
      combined = verdict == combined ? combined : Verdict.SOME;
    }
    return waiting ? null : combined;
  }

  static final class AllOf extends CompoundFilter {
    AllOf(RowFilter[] parts) {
      super(parts);
    }

    @Override
    public @Nullable Verdict prove(long generation, long begin, Proof proof) {
      return combine(Verdict.NONE, generation, begin, proof);
    }

    @Override
    public void narrow(long begin, Mask mask) {
      for (RowFilter part : parts) {
        part.narrow(begin, mask);
      }
    }
  }

  static final class AnyOf extends CompoundFilter {
    private final Scratch scratch;

    AnyOf(RowFilter[] parts, Scratch scratch) {
      super(parts);
      this.scratch = scratch;
    }

    @Override
    public @Nullable Verdict prove(long generation, long begin, Proof proof) {
      return combine(Verdict.ALL, generation, begin, proof);
    }

    @Override
    public void narrow(long begin, Mask mask) {
      int mark = scratch.mark();
      Mask undecided = scratch.copy(mask);
      for (RowFilter part : parts) {
        dropPassing(part, begin, undecided, scratch);
      }
      mask.andNot(undecided);
      scratch.rewind(mark);
    }
  }

  static final class Except extends CompoundFilter {
    private final Scratch scratch;

    Except(RowFilter filter, Scratch scratch) {
      super(filter);
      this.scratch = scratch;
    }

    @Override
    public @Nullable Verdict prove(long generation, long begin, Proof proof) {
      Verdict verdict = parts[0].prove(generation, begin, proof);
      return verdict == null ? null : verdict.negated();
    }

    @Override
    public void narrow(long begin, Mask mask) {
      dropPassing(parts[0], begin, mask, scratch);
    }
  }

  static void dropPassing(RowFilter filter, long begin, Mask mask, Scratch scratch) {
    int mark = scratch.mark();
    Mask passing = scratch.copy(mask);
    filter.narrow(begin, passing);
    mask.andNot(passing);
    scratch.rewind(mark);
  }
}
