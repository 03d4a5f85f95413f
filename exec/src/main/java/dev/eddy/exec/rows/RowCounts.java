package dev.eddy.exec.rows;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import org.jspecify.annotations.Nullable;

/// The values of a [RowLimit] for one execution. The cursor's thread works them out before the
/// execution starts, and its other threads only read them.
public final class RowCounts {
  /// No limit and no offset.
  public static final RowCounts ALL = new RowCounts(null, null);

  private static final Vector[] NO_INPUTS = {};

  private final @Nullable Evaluator limitTerm;
  private final @Nullable Evaluator offsetTerm;

  /// Whether the values below hold for every execution.
  private boolean settled;

  private boolean varies;
  private long limit = Long.MAX_VALUE;
  private long offset;

  private RowCounts(@Nullable Evaluator limitTerm, @Nullable Evaluator offsetTerm) {
    this.limitTerm = limitTerm;
    this.offsetTerm = offsetTerm;
  }

  public static RowCounts of(RowLimit rows, Parameters parameters) {
    Term limit = rows.limit();
    Term offset = rows.offset();
    RowCounts counts =
        new RowCounts(
            limit == null ? null : new Evaluator(limit, parameters),
            offset == null ? null : new Evaluator(offset, parameters));
    counts.varies =
        (limit != null && Terms.hasParameters(limit))
            || (offset != null && Terms.hasParameters(offset));
    return counts;
  }

  /// Works out the values for the parameters in effect. A null counts as not given.
  ///
  /// @throws BadQueryException if one is negative
  public void evaluate(Workspace w) {
    if (!settled) {
      limit = count(limitTerm, Long.MAX_VALUE, "limit", w);
      offset = count(offsetTerm, 0, "offset", w);
      settled = !varies;
    }
  }

  private static long count(@Nullable Evaluator term, long absent, String name, Workspace w) {
    Vector value = term == null ? null : term.evaluate(NO_INPUTS, 1, w);
    long count = value == null || value.isNull(0) ? absent : value.longAt(0);
    if (count < 0) {
      throw new BadQueryException("the " + name + " cannot be negative: " + count);
    }
    return count;
  }

  /// The most rows to give, or [Long#MAX_VALUE].
  public long limit() {
    return limit;
  }

  public long offset() {
    return offset;
  }

  /// The rows that must be made, those that are skipped included; or [Long#MAX_VALUE].
  public long total() {
    return limit > Long.MAX_VALUE - offset ? Long.MAX_VALUE : limit + offset;
  }
}
