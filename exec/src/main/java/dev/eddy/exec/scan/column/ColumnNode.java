package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.pin.PinnedSegments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs one [PlanNode] for one scan. It keeps no position: each call names what to read and a row
/// within it, so one node serves every chunk, every file of the same shape, every version of a
/// table and every split in flight.
///
/// A *piece* is a run of rows that lies in one segment of each leaf. [#read] and [#match] stay
/// within a piece, for which [#fetch] has returned true during the current split. No call does IO
/// or waits.
///
/// @param <S> what it reads: a table's [PartList], or a [Layout] within one file
public abstract class ColumnNode<S> {
  final ScanContext context;
  private final Selection tested = new Selection();

  ColumnNode(ScanContext context) {
    this.context = context;
  }

  /// Where the piece that holds `row` ends. Until [#fetch] has returned true for that row, this may
  /// be a guess, since the layouts of a file that is not open are unknown. It may lie past the end.
  public abstract long boundary(S from, long row);

  /// Pins whatever the piece at `row` needs, and returns whether all of it has arrived.
  public final boolean fetch(S from, long row) {
    return fetch(from, row, null);
  }

  /// As above. Given `only`, distances from `row` that ascend from 0, it may fetch no more than
  /// they need: then only they may be read, and nothing matched.
  public abstract boolean fetch(S from, long row, @Nullable Rows only);

  /// The selected rows of the span from `begin`, in any of a vector's forms. It borrows scratch
  /// memory and whatever is pinned.
  public abstract Vector read(S from, long begin, Selection selection);

  /// As [#read] for text, but gives the code points in each value as a flat i64 vector; or null
  /// unless that is quicker than reading the text.
  @Nullable Vector readLengths(S from, long begin, Selection selection) {
    return null;
  }

  /// The fetched piece that starts at `row`, if it is one array or codes into one dictionary; or
  /// else null. It allocates.
  ///
  /// @param start the table's number for that row
  public PinnedSegments.@Nullable Piece pieceAt(S from, long row, long start) {
    return null;
  }

  /// Clears bit `i` of `mask` unless row `begin + i` passes.
  public void match(S from, Predicate predicate, long begin, Mask mask) {
    Scratch scratch = context.scratch();
    int done = 0;
    for (int first = mask.nextSet(0); first < mask.length(); first = mask.nextSet(done)) {
      int mark = scratch.mark();
      Selection rows = tested.cut(mask, done, first, mask.length(), begin, context);
      if (rows.denseMask() != null && !canFail()) {
        rows.all(rows.start(), rows.span());
      }
      Mask passed = scratch.mask(rows.count()).fill(true);
      predicate.test(readFlat(from, begin + rows.start(), rows), passed, context.workspace());
      Rows listed = rows.rows();
      if (listed == null) {
        mask.and(rows.start(), passed, 0, rows.count());
      } else {
        mask.keepListed(scratch.shift(listed, rows.start()), passed);
      }
      done = rows.start() + rows.span();
      scratch.rewind(mark);
    }
  }

  /// Whether reading a row that was not asked for could throw.
  boolean canFail() {
    return false;
  }

  /// What statistics prove about `predicate` on the run of rows from `begin`, up or down,
  /// shortening `proof` to where that holds. Null if they have been asked for and must be waited
  /// for.
  public @Nullable Verdict prove(S from, Predicate predicate, long begin, Proof proof) {
    return Verdict.SOME;
  }

  /// Points `zone` at the statistics of the zone that holds `row`.
  public Zone.Search findZone(S from, long row, Zone zone) {
    return Zone.Search.ABSENT;
  }

  final Vector readFlat(S from, long begin, Selection selection) {
    return Vectors.flatten(read(from, begin, selection), context.workspace());
  }

  @SuppressWarnings("unchecked") // An array is quicker to walk than a list, and makes no garbage.
  static <S> ColumnNode<S>[] newArray(int length) {
    return (ColumnNode<S>[]) new ColumnNode<?>[length];
  }

  static int[] toArray(List<Integer> path) {
    int[] numbers = new int[path.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = path.get(i);
    }
    return numbers;
  }
}
