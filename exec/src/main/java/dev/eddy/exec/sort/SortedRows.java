package dev.eddy.exec.sort;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.stream.Stream;

/// One thread's rows, held off-heap and given back in order; with a limit, only the best of them.
///
/// A top-N collects rows until it has about twice the limit, then sorts them and drops the rest.
/// The last row kept becomes the *bound*, which later rows must beat. One thread at a time.
public final class SortedRows {
  /// A small limit would otherwise sort after every few rows.
  private static final int MIN_SURPLUS = 256;

  /// The work of one step of the sort, in comparisons of ranks.
  private static final int COMPARED_PER_STEP = 1 << 16;

  // The work of one step of copying the rows that a top-N keeps.
  private static final int VALUES_PER_STEP = 1 << 13;
  private static final int BYTES_PER_STEP = 1 << 20;

  private long limit = Long.MAX_VALUE;
  private final RowOrder order;
  private final MergeSort sort;
  private final Vector[] incoming;

  /// The columns, and then the rows' numbers in the table.
  private PagedVector[] held;

  /// Where [#trim] copies the rows that it keeps.
  private PagedVector[] spares;

  /// The first sort key of the bound.
  private final VectorBuilder boundKey;

  private boolean bounded;

  /// @param terms what each column holds
  public SortedRows(List<Term.Column> terms, List<Relation.SortKey> keys, MemoryAccount memory) {
    order = new RowOrder(keys, terms);
    incoming = new Vector[terms.size() + 1];
    sort = new MergeSort(memory, order);
    held = columns(terms, memory);
    spares = columns(terms, memory);
    boundKey = new VectorBuilder(memory, terms.get(order.firstColumn()).type());
  }

  private static PagedVector[] columns(List<Term.Column> terms, MemoryAccount memory) {
    return Stream.concat(terms.stream().map(Term::type), Stream.of(Type.I64))
        .map(type -> new PagedVector(memory, type))
        .toArray(PagedVector[]::new);
  }

  /// Has it keep only so many rows, at least one. It must hold none.
  public void setLimit(long rows) {
    limit = rows;
  }

  /// Copies those of the next rows that could be in the result. [#isFull] must be false.
  public void add(Chunk chunk, Workspace w) {
    int columns = incoming.length - 1;
    for (int i = 0; i < columns; i++) {
      incoming[i] = Vectors.flatten(chunk.column(i), w);
    }
    Span ranks = order.ranks(incoming, w);
    Rows kept = candidates(ranks, chunk.rowCount(), w.scratch());
    if (kept.count() == 0) {
      return;
    }
    Vector numbers = chunk.rowIndices(kept, w.scratch());
    for (int i = 0; i <= columns; i++) {
      Vector rows =
          i == columns
              ? numbers
              : kept.count() == chunk.rowCount() ? incoming[i] : Vectors.take(incoming[i], kept, w);
      held[i].append(rows, 0, kept.count());
    }
    sort.add(ranks, kept, held);
  }

  /// A row that only equals the bound came later, and so loses.
  private Rows candidates(Span ranks, int count, Scratch scratch) {
    Rows kept = scratch.rows(count);
    long bound = bounded ? sort.rank(lastKept()) : 0;
    long worst = worstUseful(ranks, count);
    int found = 0;
    for (int row = 0; row < count; row++) {
      long rank = ranks.getLong(8L * row);
      if (rank > worst) {
        continue;
      }
      if (!bounded
          || rank < bound
          || (rank == bound && order.breakTie(rank, incoming, row, held, lastKept()) < 0)) {
        kept.set(found++, row);
      }
    }
    kept.truncate(found);
    return kept;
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

  /// Whether it must [#trim] before it takes more rows.
  public boolean isFull() {
    return sort.count() - limit >= (bounded ? Math.max(limit, MIN_SURPLUS) : 0);
  }

  /// Does a bounded part of dropping the rows past the limit, and returns whether that is done.
  public boolean trim(Workspace w) {
    if (!sort()) {
      return false;
    }
    Scratch scratch = w.scratch();
    int copied = spares[0].length();
    Rows rows = sortedRows(copied, Math.min(rowsPerStep(), count() - copied), scratch);
    for (int i = 0; i < held.length; i++) {
      int mark = scratch.mark();
      spares[i].append(held[i].take(rows, scratch), 0, rows.count());
      scratch.rewind(mark);
    }
    sort.renumber(copied, rows.count());
    if (copied + rows.count() < count()) {
      return false;
    }
    PagedVector[] stale = held;
    held = spares;
    spares = stale;
    for (PagedVector spare : spares) {
      spare.clear();
    }
    sort.keepRenumbered();
    boundKey.clear();
    boundKey.append(
        held[order.firstColumn()].take(sortedRows(lastKept(), 1, scratch), scratch), 0, 1);
    bounded = true;
    return true;
  }

  private int rowsPerStep() {
    long bytes = 0;
    for (PagedVector column : held) {
      bytes += column.usedBytes();
    }
    long rowBytes = Math.ceilDiv(bytes, sort.count());
    return (int) Math.max(1, Math.min(VALUES_PER_STEP / held.length, BYTES_PER_STEP / rowBytes));
  }

  /// After a [#trim], the bound's place among the rows held and their entries.
  private int lastKept() {
    return (int) limit - 1;
  }

  /// Whether a [#trim] has been done.
  public boolean isBounded() {
    return bounded;
  }

  /// After a [#trim], a vector that has the first sort key of the bound at [#boundRow].
  public Vector boundColumn() {
    return boundKey.vector();
  }

  public int boundRow() {
    return 0;
  }

  /// Does a bounded part of the sort, and returns whether it is done.
  public boolean sort() {
    return sort.advance(COMPARED_PER_STEP, held);
  }

  /// The rows in the result so far.
  public int count() {
    return (int) Math.min(limit, sort.count());
  }

  private Rows sortedRows(int from, int count, Scratch scratch) {
    Rows rows = scratch.rows(count);
    for (int i = 0; i < count; i++) {
      rows.set(i, sort.row(from + i));
    }
    return rows;
  }

  /// Once sorted, fills `out` with as many of the columns as it has room for.
  public void read(int from, int count, Chunk out, Workspace w) {
    Rows rows = sortedRows(from, count, w.scratch());
    for (int i = 0; i < out.columnCount(); i++) {
      out.setColumn(i, held[i].take(rows, w.scratch()));
    }
    out.setRows(count, held[held.length - 1].take(rows, w.scratch()).data());
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  public void release() {
    sort.release();
    for (int i = 0; i < held.length; i++) {
      held[i].release();
      spares[i].release();
    }
    boundKey.release();
    bounded = false;
  }
}
