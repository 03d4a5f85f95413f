package dev.eddy.exec.sort;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One thread's rows, held off-heap and given back in order; with a limit, only the best of them.
///
/// A top-N collects rows until it has about twice the limit, then sorts them and drops the rest.
/// The last row kept becomes the *bound*, which later rows must beat. One thread at a time.
final class SortedRows {
  private static final long NO_LIMIT = Long.MAX_VALUE;

  /// A small limit would otherwise sort after every few rows.
  private static final int MIN_SURPLUS = 256;

  // The work of one step of copying the rows that a top-N keeps.
  private static final int VALUES_PER_STEP = 1 << 13;
  private static final int BYTES_PER_STEP = 1 << 20;

  private final SortContext context;
  private final OrderedJobs jobs;
  private final RowOrder order;
  private final Chunk incoming;
  private final Chunk picked;
  private long limit = NO_LIMIT;
  private RowSorter held;

  /// Where [#trim] copies the rows that it keeps. The first one builds it.
  private @Nullable RowSorter kept;

  private final BoundRow boundKeys;
  private long boundRank;
  private boolean bounded;
  private long given;

  /// @param terms what each column holds
  /// @param jobs runs the merge
  SortedRows(
      List<Term.Column> terms, List<Relation.SortKey> keys, SortContext context, OrderedJobs jobs) {
    this.context = context;
    this.jobs = jobs;
    order = new RowOrder(keys, terms);
    incoming = new Chunk(terms.size());
    picked = new Chunk(terms.size());
    held = new RowSorter(context, jobs);
    boundKeys = new BoundRow(keys, order, context.memory);
  }

  /// Has it keep only so many rows, at least one. It must hold none.
  void setLimit(long rows) {
    limit = rows;
  }

  /// Whether the limit could ever drop a row.
  boolean hasLimit() {
    return limit < Integer.MAX_VALUE;
  }

  /// Copies those of the next rows that could be in the result. [#isFull] must be false.
  void add(Chunk chunk, Workspace w) {
    if (!bounded && chunk.rowCount() <= limit) {
      held.add(chunk, w);
      return;
    }
    for (int i = 0; i < incoming.columnCount(); i++) {
      incoming.setColumn(i, Vectors.flatten(chunk.column(i), w));
    }
    Span ranks = order.ranks(incoming.column(order.column(0)), w);
    Rows rows = candidates(ranks, chunk.rowCount(), w.scratch());
    if (rows.count() == 0) {
      return;
    }
    for (int i = 0; i < incoming.columnCount(); i++) {
      Vector column = incoming.column(i);
      boolean all = rows.count() == chunk.rowCount();
      picked.setColumn(i, all ? column : Vectors.take(column, rows, w));
    }
    picked.setRows(rows.count(), chunk.rowIndices(rows, w.scratch()).data());
    held.add(picked, w);
  }

  /// A row that only equals the bound came later, and so loses.
  private Rows candidates(Span ranks, int count, Scratch scratch) {
    Rows rows = scratch.rows(count);
    long bound = boundRank;
    long worst = worstUseful(ranks, count);
    int found = 0;
    for (int row = 0; row < count; row++) {
      long rank = ranks.getLong(8L * row);
      if (rank > worst) {
        continue;
      }
      if (!bounded
          || rank < bound
          || (rank == bound && order.breakTie(rank, incoming, row, boundKeys) < 0)) {
        rows.set(found++, row);
      }
    }
    rows.truncate(found);
    return rows;
  }

  /// A rank that `limit` of these rows reach. It spares copying rows that keep beating the bound,
  /// as they do when they arrive in reverse order.
  private long worstUseful(Span ranks, int count) {
    long best = Long.MAX_VALUE;
    for (long end = count; end >= limit; end -= limit) {
      long worst = Long.MIN_VALUE;
      for (long row = end - limit; row < end; row++) {
        worst = Math.max(worst, ranks.getLong(8 * row));
      }
      best = Math.min(best, worst);
    }
    return best;
  }

  /// About the bytes that the rows fill.
  long usedBytes() {
    return held.usedBytes();
  }

  /// About the memory that it takes to add some rows, [#trim] them if need be, and put them in
  /// order.
  long workingBytes(int moreRows) {
    long blockRows = Math.min((long) held.count() + moreRows, Block.MAX_ROWS);
    long rowBytes = usedBytes() / Math.max(held.count(), 1);
    return blockRows * (context.layout.rowBytes() + BlockSort.bytesPerRow())
        + moreRows * rowBytes
        + (isFull() ? limit * rowBytes : 0);
  }

  /// Whether it must [#trim] before it takes more rows.
  boolean isFull() {
    return held.count() - limit >= (bounded ? Math.max(limit, MIN_SURPLUS) : 0);
  }

  /// Does a bounded part of dropping the rows past the limit, and returns whether that is done.
  boolean trim(Workspace w) {
    if (kept == null) {
      kept = new RowSorter(context, jobs);
    }
    long fitting =
        Math.min(
            VALUES_PER_STEP / (incoming.columnCount() + 1),
            BYTES_PER_STEP / (held.usedBytes() / held.count()));
    int most = (int) Math.clamp(fitting, 1L, limit - kept.count());
    if (held.next(picked, most, false, w) != Step.OUTPUT) {
      return false;
    }
    kept.add(picked, w);
    if (kept.count() < limit) {
      return false;
    }
    boundKeys.set(picked, picked.rowCount() - 1);
    boundRank = order.ranks(boundColumn(), w).getLong(0);
    bounded = true;
    RowSorter stale = held;
    held = requireNonNull(kept);
    kept = stale;
    stale.release();
    return true;
  }

  /// Whether a [#trim] has been done.
  boolean isBounded() {
    return bounded;
  }

  /// After a [#trim], a vector that has the first sort key of the bound at [#boundRow].
  Vector boundColumn() {
    return boundKeys.key(0);
  }

  int boundRow() {
    return 0;
  }

  /// Whether [#sortBlocks] is worth calling now, while some rows are still in the cache.
  boolean hasFullBlock() {
    return held.hasFullBlock();
  }

  /// See [RowSorter#sortBlocks].
  boolean sortBlocks() {
    return held.sortBlocks();
  }

  /// See [RowSorter#adopt]. Neither may have a limit.
  void adopt(SortedRows later) {
    held.adopt(later.held);
  }

  /// Works towards the next rows of the result. After OUTPUT, `out` has up to `most` of them, in as
  /// many of the columns as it has room for. No rows may be added afterwards.
  Step next(Chunk out, int most, Workspace w) {
    if (given == limit) {
      return Step.FINISHED;
    }
    Step step = held.next(out, (int) Math.min(most, limit - given), true, w);
    given += step == Step.OUTPUT ? out.rowCount() : 0;
    return step;
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  void release() {
    held.release();
    if (kept != null) {
      kept.release();
    }
    boundKeys.release();
    bounded = false;
    given = 0;
  }
}
